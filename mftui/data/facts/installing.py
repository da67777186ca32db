"""Reading IMDb's files from a folder, and writing the files that store.py reads."""

import os
import time
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import accumulate, pairwise
from pathlib import Path

import polars as pl

from mftui import storage
from mftui.data.dataset import NAMES
from mftui.data.facts import imdb
from mftui.data.facts.claims import Claims
from mftui.data.facts.store import (
    CLAIMS,
    FORMAT,
    Extract,
    Facts,
    Summary,
    imdb_path,
    unfinished_path,
    wikidata_path,
)
from mftui.errors import MftuiError
from mftui.progress import SILENT, Progress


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
    _save(wikidata_path(), {"digest": digest, "films": len(claims.rows), CLAIMS: claims})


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
