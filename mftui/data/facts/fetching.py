"""Downloading IMDb's files, one at a time, and only those that have changed."""

import logging
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path

import polars as pl

from mftui import net, storage
from mftui.data.facts import imdb, installing, store
from mftui.data.facts.store import Extract, Facts
from mftui.errors import MftuiError
from mftui.paths import find_paths
from mftui.progress import Progress

SITE = "https://datasets.imdbws.com"
# The share of a file's progress bar that is for downloading; the rest is for reading.
_DOWNLOADING = 0.9
_log = logging.getLogger(__name__)


def fetch_imdb(files: Sequence[imdb.ImdbFile], progress: Progress, cast_follows: bool) -> None:
    """Download some of IMDb's files and install them at once. Other installed files are kept.

    The crew and the cast both need IMDb's name.basics file. If `cast_follows`, the cast is to be
    fetched next, so that file is kept on disk.
    """
    extracts, year = _installed_extracts(), date.today().year
    net.check_space(find_paths().downloads, max(file.megabytes for file in files) * 10**6)
    for at, (file, stage) in enumerate(installing.by_size(progress, files).items()):
        wanted = file.wanted(Facts(extracts, year).frames, year)
        known = storage.fetch(_pending(file), "extract", Extract) or extracts.get(file.name)
        if known and file is imdb.NAMES and imdb.CREW not in files and has_names():
            extracts[file.name] = _read_held(file, known, wanted, stage)
        else:
            bytes_after = sum(later.megabytes for later in files[at + 1 :]) * 10**6
            hold = cast_follows and file is imdb.NAMES
            extracts[file.name] = _fetch(file, wanted, known, stage, bytes_after, hold)
        stage.report(1)
    progress.stage(1, 1, "Saving the facts").report(1)
    installing.install(Facts(extracts, year))
    discard_unfinished(file for file in files if not (cast_follows and file is imdb.NAMES))


def _installed_extracts() -> dict[str, Extract]:
    try:
        installed = store.open_installed()
        return dict(installed.read().extracts) if installed else {}
    except MftuiError as error:
        _log.warning("The installed facts will be replaced: %s", error)
        return {}


def _fetch(
    file: imdb.ImdbFile,
    wanted: pl.Series | None,
    known: Extract | None,
    progress: Progress,
    bytes_after: int,
    hold: bool,
) -> Extract:
    def use(came: net.Download) -> Extract:
        rows = imdb.read_file(file, came.path, wanted, progress.stage(_DOWNLOADING, 1))
        extract = Extract(rows, wanted, came.written, came.version)
        # Save the parsed rows, so that a failure in a later file does not waste this download.
        with suppress(OSError):
            storage.save(_pending(file), extract=extract)
            if hold:
                came.path.replace(_held(file))
        return extract

    # Fetch an unchanged file again if the old extract lacks some of the wanted ids.
    unless = known.version if known and known.covers(wanted) else None
    url, stage = f"{SITE}/{file.name}.tsv.gz", progress.stage(0, _DOWNLOADING)
    extract = net.download(url, use, stage, unless, bytes_after) or known
    assert extract
    return extract


def _read_held(
    file: imdb.ImdbFile, known: Extract, wanted: pl.Series | None, progress: Progress
) -> Extract:
    """Parse the download kept on disk again, for ids that `known` lacks."""
    try:
        rows = imdb.read_file(file, _held(file), wanted, progress)
    except MftuiError:
        _held(file).unlink()
        raise
    return Extract(rows, wanted, known.written, known.version)


def _pending(file: imdb.ImdbFile) -> Path:
    return find_paths().downloads / f"{file.name}.extract"


def _held(file: imdb.ImdbFile) -> Path:
    return find_paths().downloads / f"{file.name}.held"


def has_names() -> bool:
    """Whether IMDb's file of people's names is still on disk, for the cast's fetch to reuse."""
    return _held(imdb.NAMES).exists()


def discard_unfinished(files: Iterable[imdb.ImdbFile] = imdb.FILES) -> bool:
    """Delete these files' partial downloads and saved extracts. Return whether there were any."""
    folder = find_paths().downloads
    kept = [p for file in files for p in folder.glob(f"{file.name}.*") if p.suffix != ".lock"]
    for path in kept:
        path.unlink()
    storage.sweep(folder)
    return bool(kept)
