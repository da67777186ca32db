"""The installed facts: one file of IMDb's and one of Wikidata's, each replaced whole."""

import os
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from itertools import accumulate, pairwise
from pathlib import Path

import polars as pl

from mftui import storage
from mftui.data.dataset import NAMES
from mftui.data.facts import imdb
from mftui.data.facts.claims import Claims
from mftui.errors import MftuiError
from mftui.paths import find_paths
from mftui.progress import SILENT, Progress

# The dataclasses below are stored by field name, so renaming a field breaks installed facts.
FORMAT = 1
_REMEDY = ": `mftui facts get` replaces it"
_CLAIMS = "origins"  # the name under which the claims are stored in wikidata.zip


@dataclass(frozen=True, eq=False)
class Extract:
    """What was kept of one of IMDb's files."""

    rows: pl.DataFrame
    wanted: pl.Series | None  # the ids that were looked for; None for all
    written: float  # the file's modification time, in seconds since 1970
    version: Mapping[str, str] = field(default_factory=dict)  # the file's ETag and Last-Modified

    def covers(self, ids: pl.Series | None) -> bool:
        return self.wanted is None or (ids is not None and ids.is_in(self.wanted.implode()).all())


@dataclass(frozen=True, eq=False)
class Facts:
    extracts: Mapping[str, Extract]  # keyed by the name of IMDb's file
    year: int  # The year the files were read. "Recent" is measured from it.
    claims: Claims = field(default_factory=Claims)

    @property
    def frames(self) -> imdb.Frames:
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


def by_size(progress: Progress, files: Sequence[imdb.ImdbFile]) -> dict[imdb.ImdbFile, Progress]:
    """Divide a progress bar among the files, in proportion to their sizes."""
    ends = [0, *accumulate(file.megabytes for file in files)]
    shares = pairwise(end / ends[-1] for end in ends)
    return {file: progress.stage(*share) for file, share in zip(files, shares, strict=True)}


def read_folder(folder: str | os.PathLike[str], progress: Progress = SILENT) -> Facts:
    paths, year = imdb.find_files(Path(folder).expanduser()), date.today().year
    extracts: dict[str, Extract] = {}
    for file, stage in by_size(progress, list(paths)).items():
        wanted = file.wanted(Facts(extracts, year).frames, year)
        rows = imdb.read_file(file, paths[file], wanted, stage)
        extracts[file.name] = Extract(rows, wanted, min(paths[file].stat().st_mtime, time.time()))
    return Facts(extracts, year)


def install(facts: Facts) -> None:
    frames = facts.frames
    if not (films := len(imdb.kept_titles(frames, facts.year))):
        raise MftuiError(f"The files hold no film with {imdb.FEWEST_VOTES} votes, and none is new")
    summary = Summary(
        FORMAT,
        storage.cache_key(facts.year, *map(_digest, frames.values())),
        facts.year,
        min(facts.extracts[file.name].written for file in (imdb.RATINGS, imdb.BASICS)),
        films,
        len(frames.get(imdb.NAMES.name, ())),
        tuple(frames),
    )
    _save(imdb_path(), {"summary": summary, **facts.extracts})


def install_claims(claims: Claims) -> None:
    digest = _digest(claims.named().drop("asked"))
    _save(wikidata_path(), {"digest": digest, "films": len(claims.rows), _CLAIMS: claims})


def keep_unfinished(claims: Claims, unasked: pl.Series) -> None:
    _save(unfinished_path(), {"claims": claims, "unasked": unasked})


def unfinished_claims() -> tuple[Claims, pl.Series] | None:
    """Return an unfinished run's claims so far, and the ids that it has still to look up."""
    claims = storage.fetch(unfinished_path(), "claims", Claims)
    unasked = storage.fetch(unfinished_path(), "unasked", pl.Series)
    return None if claims is None or unasked is None else (claims, unasked)


def _digest(rows: pl.DataFrame) -> str:
    lists = pl.selectors.list().cast(NAMES).list.join("|")
    return storage.cache_key(int(rows.with_columns(lists).hash_rows().to_numpy().sum()))


def _save(path: Path, values: Mapping[str, object]) -> None:
    try:
        # Delete all partial files: the caller holds the lock, so no other process is writing one.
        storage.sweep(path.parent, seconds=0)
        storage.save(path, **values)
    except OSError as error:
        raise MftuiError(f"The facts could not be saved: {error.strerror}") from error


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
        claims = self._wikidata.get(_CLAIMS, Claims) if self._wikidata else Claims()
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
