"""Listing the files of a zip or a folder. A zip is read in place, never extracted."""

import lzma
import math
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO
from urllib.parse import unquote

from mftui.errors import MftuiError
from mftui.text import plain

MOST_FILES = 20_000
_WORKBOOKS = (".xlsx", ".xlsm")
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError)


@dataclass(frozen=True)
class Member:
    name: str  # the path within the zip or folder, such as "deleted/diary.csv"
    size: int  # the unzipped size in bytes; zipfile reads no further than this
    path: Path  # the file on disk: the member itself, or its zip
    entry: zipfile.ZipInfo | None = None
    sheet: str | None = None  # the workbook's sheet to read
    encoding: str | None = None  # the encoding that a person stated

    @property
    def is_workbook(self) -> bool:
        return self.name.lower().endswith(_WORKBOOKS)

    def with_answers(self, sheet: str | None, encoding: str | None) -> "Member":
        return replace(self, sheet=self.sheet or sheet, encoding=encoding)

    @contextmanager
    def open(self, megabytes: float = math.inf) -> Iterator[IO[bytes]]:
        if self.size > megabytes * 1_000_000:
            raise MftuiError(
                f"{self.name} is too large: {self.size / 1e6:,.0f} MB"
                f"{' unzipped' if self.entry else ''}, and the limit is {megabytes:,} MB"
            )
        with reading(self.path):
            if self.entry is None:
                with self.path.open("rb") as file:
                    yield file
            elif self.entry.flag_bits & 1:
                raise MftuiError(f"{self.path.name} has a password: unzip it, and give the folder")
            else:
                with zipfile.ZipFile(self.path) as archive, archive.open(self.entry) as file:
                    yield file

    def read(self, megabytes: int) -> bytes:
        """Read the whole file, unless it is larger than the limit."""
        with self.open(megabytes) as file:
            return file.read(self.size)


def typed_path(given: str | os.PathLike[str]) -> Path:
    """Undo the quotes, backslashes or `file://` of a path that was dropped on a terminal."""
    text = os.path.expanduser(given)  # noqa: PTH111 (Path.expanduser can raise)
    if not os.path.lexists(text):
        text = text.strip().strip("'\"").replace("'\\''", "'")
        if address := re.fullmatch(r"file:/*(?:localhost/)?(.*)", text):
            text = unquote(address[1] if os.name == "nt" else f"/{address[1]}")
        elif os.name != "nt":
            text = re.sub(r"\\(.)", r"\1", text)
    return Path(os.path.expanduser(text))  # noqa: PTH111


def list_members(path: Path, depth: int = 3) -> list[Member]:
    """The files of a zip, of a folder down to `depth`, or the one file that `path` is.

    Hidden files are left out. If all the files are in one folder, their names omit that folder.
    """
    with reading(path):
        if not (path.is_dir() or is_zip(path)):
            return [file_member(path)]
        found = _walk(path, path, depth) if path.is_dir() else _entries(path)
        is_crowded = path.is_file() and _last_entries(path) > MOST_FILES
        members = [] if is_crowded else list(islice(found, MOST_FILES + 1))
    if is_crowded or len(members) > MOST_FILES:
        raise MftuiError(f"{path} holds too many files: the limit is {MOST_FILES:,}")
    while len({m.name.partition("/")[:2] for m in members}) == 1 and "/" in members[0].name:
        members = [replace(m, name=m.name.partition("/")[2]) for m in members]
    return sorted(members, key=lambda member: member.name)


def file_member(path: Path) -> Member:
    with reading(path):
        size = path.stat().st_size
    if not path.is_file():
        raise MftuiError(f"{path} is not an ordinary file")
    return Member(plain(path.name), size, path)


def is_zip(path: Path) -> bool:
    suffix = path.suffix.lower()
    if suffix in (".ods", ".numbers"):
        raise MftuiError(f"{path.name} is a spreadsheet: save it as CSV or .xlsx first")
    if suffix in _WORKBOOKS or not path.is_file():
        return False
    return suffix == ".zip" or zipfile.is_zipfile(path)


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name == "__MACOSX"


def _walk(root: Path, folder: Path, depth: int) -> Iterator[Member]:
    for path in folder.iterdir():
        if _is_hidden(path.name):
            continue
        if path.is_file():
            yield Member(plain(path.relative_to(root).as_posix()), path.stat().st_size, path)
        elif depth > 1 and path.is_dir():
            yield from _walk(root, path, depth - 1)


def _last_entries(path: Path) -> int:
    """Count the directory entries in a zip's last 6 MB. `zipfile` is slow to list a huge zip."""
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - 300 * MOST_FILES))
        return file.read().count(b"PK\x01\x02")


def _entries(path: Path) -> Iterator[Member]:
    with zipfile.ZipFile(path) as archive:
        for entry in archive.infolist():
            name = PurePosixPath(entry.filename.replace("\\", "/"))
            if not entry.filename.endswith("/") and not any(map(_is_hidden, name.parts)):
                yield Member(plain(str(name)), entry.file_size, path, entry)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise MftuiError(f"{path} does not exist") from None
    except OSError as error:
        raise MftuiError(f"{path} cannot be read: {error.strerror or error}") from error
    except _DAMAGE as error:
        kind = "workbook" if path.suffix.lower() in _WORKBOOKS else "zip"
        raise MftuiError(f"{path.name} is a damaged {kind}: {plain(str(error))}") from error
