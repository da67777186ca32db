"""The installed facts: one file of IMDb's and one of Wikidata's, each replaced whole."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from mftui import storage
from mftui.data.facts.claims import Claims
from mftui.errors import MftuiError
from mftui.paths import find_paths

# The dataclasses below are stored by field name, so renaming a field breaks installed facts.
FORMAT = 1
_REMEDY = ": `mftui facts get` replaces it"
CLAIMS = "origins"  # the name under which the claims are stored in wikidata.zip


@dataclass(frozen=True, eq=False)
class Extract:
    """The rows and columns that were kept from one of IMDb's files."""

    rows: pl.DataFrame
    wanted: pl.Series | None  # the ids that were looked for; None for all
    written: float  # the file's modification time, in seconds since 1970
    version: Mapping[str, str] = field(default_factory=dict)  # the file's ETag and Last-Modified

    def covers(self, ids: pl.Series | None) -> bool:
        return self.wanted is None or (ids is not None and ids.is_in(self.wanted.implode()).all())


@dataclass(frozen=True, eq=False)
class Facts:
    extracts: Mapping[str, Extract]  # keyed by the name of IMDb's file
    year: int  # The year when the files were read, which decides which films count as recent.
    claims: Claims = field(default_factory=Claims)

    @property
    def frames(self) -> dict[str, pl.DataFrame]:
        return {name: extract.rows for name, extract in self.extracts.items()}


@dataclass(frozen=True)
class Summary:
    format: int
    digest: str
    year: int
    written: float
    films: int
    people: int
    files: tuple[str, ...]


def imdb_path() -> Path:
    return find_paths().facts / "imdb.zip"


def wikidata_path() -> Path:
    return find_paths().facts / "wikidata.zip"


def unfinished_path() -> Path:
    """The file that holds a Wikidata run's progress. It exists only until the run is finished."""
    return find_paths().facts / "wikidata-unfinished.zip"


class Installed:
    """The installed facts. The files stay open, so a later install does not change what is read."""

    def __init__(self) -> None:
        self._imdb = storage.Stored(imdb_path(), in_cache=False, remedy=_REMEDY)
        self.summary = self._imdb.get("summary", Summary)
        if self.summary.format != FORMAT:
            raise MftuiError(f"{imdb_path()} was written by a later release of mftui")
        self.digest, self.n_asked, self._wikidata = self.summary.digest, 0, None
        self.trouble = ""  # Says why wikidata.zip is unreadable. IMDb's facts work without it.
        try:
            if wikidata_path().exists():
                wikidata = storage.Stored(wikidata_path(), in_cache=False, remedy=_REMEDY)
                wikidata.verify()
                self.digest = storage.cache_key(self.digest, wikidata.get("digest", str))
                self.n_asked, self._wikidata = wikidata.get("films", int), wikidata
        except MftuiError as error:
            self.trouble = str(error)

    def verify(self) -> None:
        """Check all of imdb.zip for damage. Opening it reads only the summary."""
        self._imdb.verify()

    def read(self) -> Facts:
        extracts = {name: self._imdb.get(name, Extract) for name in self.summary.files}
        claims = self._wikidata.get(CLAIMS, Claims) if self._wikidata else Claims()
        return Facts(extracts, self.summary.year, claims)


def open_installed() -> Installed | None:
    return Installed() if imdb_path().exists() else None


def stamp() -> str:
    """Return a key of the installed files' sizes and times, which changes when the facts do."""
    stats = []
    for path in (imdb_path(), wikidata_path()):
        with suppress(OSError):
            stat = path.stat()
            stats.append((path.name, stat.st_size, stat.st_mtime_ns))
    return storage.cache_key(stats)
