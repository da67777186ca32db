"""Exporting a profile, in mftui's lossless CSV or JSON, or for Letterboxd."""

from datetime import date
from pathlib import Path
from typing import Literal

import polars as pl

from mftui.errors import MftuiError
from mftui.journal.profile import Profile
from mftui.storage import replacing
from mftui.tables.writing import to_csv, to_json
from mftui.transfer import to_letterboxd
from mftui.transfer.own_rows import COLUMNS, profile_rows

What = Literal["ratings", "watchlist", "recommendations"]
To = Literal["csv", "json", "letterboxd"]
Since = date | Literal["last"] | None


class Exists(MftuiError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is there already")


def export(
    profile: Profile,
    what: What,
    to: To,
    recommendations: pl.DataFrame | None = None,
    since: Since = None,
) -> list[bytes]:
    """Return each file's contents. There are several only because of Letterboxd's size limit."""
    if since and (to != "letterboxd" or what == "recommendations"):
        raise MftuiError("--since is for your ratings or your watchlist, with --to letterboxd")
    if what == "recommendations":
        assert recommendations is not None
        links = profile.catalog.movies.select("movie_id", "imdb_id", "tmdb_id")
        frame = recommendations.join(links, on="movie_id", how="left", maintain_order="left")
        # Rename "stars", or a prediction could be imported as a rating.
        frame = frame.rename({"stars": "predicted"}).with_columns(pl.col(pl.Float64).round(2))
        columns, rows = frame.columns, frame.to_dicts()
        if to == "letterboxd":
            return to_letterboxd.files(to_letterboxd.FILM_COLUMNS, rows)
    elif to == "letterboxd":
        return to_letterboxd.export(profile, what == "watchlist", since)
    else:
        columns, rows = list(COLUMNS), profile_rows(profile, only_listed=what == "watchlist")
    return [to_json(rows) if to == "json" else to_csv(columns, rows)]


def write_export(
    profile: Profile,
    what: What,
    to: To,
    path: Path,
    recommendations: pl.DataFrame | None = None,
    overwrite: bool = False,
    since: Since = None,
) -> list[Path]:
    parts = export(profile, what, to, recommendations, since)
    try:
        path = path.expanduser()
        if path.is_dir():
            raise MftuiError(f"{path} is a folder; name a file in it")
        if not path.parent.is_dir():
            raise MftuiError(f"there is no folder {path.parent}")
        paths = [path, *(path.with_stem(f"{path.stem}-{n}") for n in range(2, len(parts) + 1))]
        for taken in filter(Path.is_file, paths):
            if taken.samefile(profile.journal.paths.journal):
                raise MftuiError(f"{taken} is the journal itself")
            # Do not overwrite an earlier export with an empty one: it may not be uploaded yet.
            if since and len(parts[0].splitlines()) == 1:
                raise MftuiError(f"nothing is new, so {taken} was left as it is")
            if not overwrite:
                raise Exists(taken)
        for target, part in zip(paths, parts, strict=True):
            _write(target, part)
    except OSError as error:
        raise MftuiError(f"could not write {path}: {error.strerror}") from error
    if since:
        to_letterboxd.note_written(profile, what == "watchlist")
    return paths


def _write(path: Path, content: bytes) -> None:
    if path.exists() and not path.is_file():  # Write into a pipe or a device, not over it.
        path.write_bytes(content)
        return
    with replacing(path.resolve()) as scratch:
        scratch.touch(mode=0o600)
        scratch.write_bytes(content)
