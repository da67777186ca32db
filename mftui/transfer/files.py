"""Choosing the files that an import reads, and reading each as a table, within size limits."""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from mftui.errors import MftuiError
from mftui.tables.archive import Member, is_zip, list_members, typed_path
from mftui.tables.delimited import Table, join_tables
from mftui.tables.guess import find_header
from mftui.tables.members import read_member
from mftui.tables.services import EXPORTED_FILES

MOST_MEGABYTES = 100  # the limit for all the files of an import together, unzipped
MOST_ROWS = 200_000
MOST_FILES = 200
MOST_COLUMNS = 500
MOST_CELLS = 6_000_000  # the limit for one file
_MOST_LINES = 1_100_000  # A spreadsheet may save all its million rows, though they are empty.

_TOP_TABLES = re.compile(r"[^/]*\.(csv|tsv|json|xlsx)")
# Files that are never read: Letterboxd's account details, comments and deleted items.
_PRIVATE = re.compile(r"(profile|comments|likes/(reviews|lists))\.csv|(deleted|orphaned)/.*")
_FOLDERS = re.compile(r"/((?:deleted|orphaned)(?:/lists)?|likes|lists)$")


@contextmanager
def as_files(typed: Sequence[str]) -> Iterator[list[Path]]:
    """Yield the paths. Standard input is saved to a file, to be read again after each answer."""
    if "-" not in typed:
        yield list(map(typed_path, typed))
        return
    raw = sys.stdin.buffer.read(MOST_MEGABYTES * 1_000_000 + 1)
    with TemporaryDirectory() as folder:
        is_workbook = raw.startswith(b"PK") and b"xl/workbook.xml" in raw
        (kept := Path(folder, "standard input" + ".xlsx" * is_workbook)).write_bytes(raw)
        yield [kept if each == "-" else typed_path(each) for each in typed]


def choose_members(paths: Sequence[Path]) -> tuple[dict[Path, list[Member]], list[str]]:
    """The files to read in each zip, folder or lone file, and the names of the others."""
    chosen, ignored = {}, []
    for path in paths:
        members = list(map(_placed, list_members(path)))
        wanted = [member for member in members if not _PRIVATE.fullmatch(member.name.lower())]
        if path.is_dir() or is_zip(path):
            wanted = _named(wanted, EXPORTED_FILES) or _named(wanted, _TOP_TABLES)
            if not wanted:
                raise MftuiError(
                    f"{path} holds no export, such as ratings.csv or ratings-movies.json"
                )
        chosen[path] = wanted
        if sum(map(len, chosen.values())) > MOST_FILES:
            raise MftuiError(f"too many files: an import's limit is {MOST_FILES}")
        ignored += [member.name for member in members if member not in wanted]
    if not (files := [member for members in chosen.values() for member in members]):
        raise MftuiError(f"{', '.join(ignored) or 'nothing'} holds no ratings, and is never read")
    if (size := sum(member.size for member in files)) > MOST_MEGABYTES * 1_000_000:
        raise MftuiError(
            f"{max(files, key=lambda member: member.size).name} is too large: the import has "
            f"{size / 1e6:,.0f} MB, and the limit is {MOST_MEGABYTES} MB"
        )
    return chosen, ignored


def _placed(member: Member) -> Member:
    """Add a lone file's folder to its name if that changes its meaning: deleted/diary.csv."""
    folder = _FOLDERS.search(member.path.absolute().parent.as_posix())
    is_alone = folder and not member.entry and "/" not in member.name
    return replace(member, name=f"{folder[1]}/{member.name}") if folder and is_alone else member


def _named(members: list[Member], pattern: re.Pattern[str]) -> list[Member]:
    return [member for member in members if pattern.fullmatch(member.name.lower())]


def read_table(member: Member, rows_so_far: int = 0) -> Table:
    too_large = MftuiError(
        f"{member.name} has too many rows or cells: an import's limits are {MOST_ROWS:,} rows, "
        f"and {MOST_COLUMNS} columns and {MOST_CELLS:,} cells in a file"
    )
    if not member.is_workbook and member.read(MOST_MEGABYTES).count(b"\n") > _MOST_LINES:
        raise too_large
    blocks, rows = [], 0
    for block in read_member(member, partial(find_header, file=member.name, needs_people=False)):
        rows, width = rows + len(block.frame) + len(block.flaws), block.frame.width
        if rows_so_far + rows > MOST_ROWS or width > MOST_COLUMNS or rows * width > MOST_CELLS:
            raise too_large
        blocks.append(block)
    return join_tables(blocks)
