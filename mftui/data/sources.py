"""Finding a data set by name or path. A launch imports this, and not the slower reading.py."""

import hashlib
import json
import os
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from mftui.data.editions import EDITIONS
from mftui.errors import MftuiError
from mftui.paths import find_paths
from mftui.tables.answers import Answers, check_answers
from mftui.tables.archive import Member, file_member, is_zip, list_members, reading, typed_path
from mftui.text import plain, quoted

if TYPE_CHECKING:
    from mftui.tables.delimited import Table

BUNDLED = {  # name: folder, description
    "bundled": ("ml-latest-small-2016", "100,004 ratings, films up to 2016"),
    "tiny-blanks": ("tiny-blanks", "For teaching: blanks to fill in"),
    "tiny-romance": ("tiny-romance", "For teaching: romance and action"),
}
NAME = re.compile(r"\w[\w.-]{0,59}")

_TABLE = r"\.(csv|tsv|txt|dat|parquet|pq|xlsx)"
_ONLY_TABLES = (".csv", ".tsv", ".parquet", ".xlsx", ".inter")
LINK_FORMAT = 2
# The options for a data set that was added under link format 1. It is read as it was then: with the
# likeliest columns and scale, and with every row, whatever its type or status.
_FORMAT_1 = Answers(
    dict.fromkeys(("type", "episode", "status", "seen", "listed"), ""),
    encoding="cp1252",
    never_ask=True,
)
_FILE_NAMES = {
    "ratings": rf"ratings?{_TABLE}|u\.data",
    "movies": rf"(movie|item|film)s?{_TABLE}|u\.item",
    "links": rf"links?{_TABLE}",
    "tags": rf"tags?{_TABLE}",
    "genome": rf"genome[-_]scores{_TABLE}",
    "genome tags": rf"genome[-_]tags{_TABLE}",
    "manifest": r"dataset\.toml",
}


@dataclass(frozen=True)
class Source:
    name: str
    path: Path  # a folder, a zip, or a ratings file
    movies: Path | None = None  # a movies table with an unusual name, or in another folder
    answers: Answers = field(default_factory=Answers)  # the options for reading the ratings
    table: "Table | None" = None  # The ratings of a data set that has no files.

    def files(self) -> dict[str, Member]:
        """The data set's files, keyed by role: "ratings", "movies" and so on."""
        if self.table:
            return {}
        files = {"movies": file_member(self.movies)} if self.movies else {}
        if self.path.is_dir() or is_zip(self.path):
            members = _top_files(self.path)
        else:
            files["ratings"] = file_member(self.path)
            members = [m for m in list_members(self.path.parent, depth=1) if m.path != self.path]
        for role, pattern in _FILE_NAMES.items():
            named = [m for m in members if re.fullmatch(pattern, m.name, re.IGNORECASE)]
            if len(named) > 1 and role not in files:
                raise MftuiError(
                    f"{self.path} has both {named[0].name} and {named[1].name}: keep one"
                )
            if named:
                files.setdefault(role, named[0])
        if "ratings" not in files:
            tables = [m for m in members if m.name.lower().endswith(_ONLY_TABLES)]
            if len(tables := [table for table in tables if table not in files.values()]) != 1:
                raise MftuiError(f"{self.path} has no ratings.csv, or other file named as ratings")
            files["ratings"] = tables[0]
        return _with_sheets(files) if files["ratings"].is_workbook else files

    def location(self) -> str:
        """The ratings' path, whether the data set was opened by name, folder or file."""
        return "" if self.table else str(self.files()["ratings"].path.resolve())

    def stamp(self) -> str:
        """A key that changes whenever one of the files does. No file's content is read."""
        with reading(self.path):
            stats = [(str(path), path.stat()) for path in self._paths()]
        marks = [(path, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for path, s in stats]
        return hashlib.sha256(ascii([marks, self.answers]).encode()).hexdigest()[:32]

    def digest(self) -> str:
        """A hash of the files' content and the reading options, but not of the files' paths."""
        about = [sorted(self.files()), self.answers.given()]
        digest = hashlib.sha256(json.dumps(about, sort_keys=True).encode())
        for path in self._paths():
            with file_member(path).open() as file:
                while block := file.read(1 << 22):
                    digest.update(block)
            digest.update(b"\0")
        return digest.hexdigest()[:32]

    def _paths(self) -> list[Path]:
        return list(dict.fromkeys(member.path for _, member in sorted(self.files().items())))


def _with_sheets(files: dict[str, Member]) -> dict[str, Member]:
    """If the workbook has a sheet called Ratings, treat its sheets as the data set's files."""
    from mftui.tables.workbook import sheet_names

    book = files["ratings"]
    sheets = {
        role: replace(book, sheet=name)
        for name in sheet_names(book)
        for role, pattern in _FILE_NAMES.items()
        if re.fullmatch(pattern, f"{name}.csv", re.IGNORECASE)
    }
    return sheets | files | {"ratings": sheets["ratings"]} if "ratings" in sheets else files


def _top_files(path: Path) -> list[Member]:
    """The top-level files of a folder or zip or, if it has none, those of its only subfolder."""
    members = list_members(path, depth=1) or list_members(path, depth=2)
    return [member for member in members if "/" not in member.name]


def find_source(name_or_path: str | os.PathLike[str] | None = None) -> Source:
    """Find a data set by name or path. A name wins, so write ./NAME for a file of that name."""
    given = "bundled" if name_or_path is None else name_or_path
    if not isinstance(given, str | os.PathLike) or given == "":
        raise MftuiError(f"A data set is a name, a path or a DataFrame, not {quoted(repr(given))}")
    if isinstance(given, str) and (source := _named_source(given.lower())):
        return source
    path = Path(os.path.abspath(typed_path(given)))  # noqa: PTH100
    if os.path.exists(path):  # noqa: PTH110 (Path.exists can raise on odd input)
        return Source(plain(path.name if path.is_dir() else path.stem), path)
    if given in EDITIONS:
        raise MftuiError(f"{given} is not downloaded yet: run `mftui data get {given}`")
    raise MftuiError(f"No data set or file is called {plain(str(given))}: see `mftui data list`")


def _named_source(name: str) -> Source | None:
    if name in BUNDLED:
        return Source(name, bundled_folder() / BUNDLED[name][0])
    if not NAME.fullmatch(name):
        return None
    if link_path(name).is_file():
        return _follow(name)
    return Source(name, download_path(name)) if download_path(name).is_file() else None


def bundled_folder() -> Path:
    """Find the bundled data: inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).parents[1]
    return (package if (package / "datasets").is_dir() else package.parent) / "datasets"


def link_path(name: str) -> Path:
    """The JSON file that records an added data set's path and reading options."""
    return find_paths().datasets / f"{name}.json"


def download_path(name: str) -> Path:
    return find_paths().datasets / f"{name}.zip"


def _follow(name: str) -> Source:
    try:
        link = json.loads(link_path(name).read_bytes())
        answers = check_answers(**link.get("answers", {"shape": "list"}))
        if link.get("format", 1) == 1:
            answers = _FORMAT_1 | answers
        return Source(name, Path(link["path"]), link["movies"] and Path(link["movies"]), answers)
    except (OSError, ValueError, LookupError, TypeError, AttributeError, MftuiError) as error:
        raise MftuiError(f"{link_path(name)} is damaged: remove {name} and add it again") from error
