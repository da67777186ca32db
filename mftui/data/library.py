"""The data sets that have a name: bundled, added, downloaded, or available to download."""

import json
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from mftui.data.editions import EDITIONS
from mftui.data.sources import (
    BUNDLED,
    LINK_FORMAT,
    NAME,
    Source,
    download_path,
    find_source,
    link_path,
)
from mftui.errors import MftuiError
from mftui.paths import find_paths
from mftui.progress import SILENT, Progress
from mftui.storage import replacing
from mftui.tables.answers import Answers
from mftui.tables.archive import reading, typed_path
from mftui.text import plain


@dataclass(frozen=True)
class LibraryEntry:
    name: str
    status: Literal["bundled", "added", "downloaded", "available"]
    description: str
    megabytes: int | None = None  # the size of the download


def list_datasets() -> list[LibraryEntry]:
    bundled = [LibraryEntry(name, "bundled", about) for name, (_, about) in BUNDLED.items()]
    names = sorted(path.stem for path in find_paths().datasets.glob("*.json"))
    added = [
        LibraryEntry(name, "added", _whereabouts(name)) for name in names if NAME.fullmatch(name)
    ]
    editions = [
        LibraryEntry(
            name,
            "downloaded" if download_path(name).is_file() else "available",
            edition.description,
            edition.megabytes,
        )
        for name, edition in EDITIONS.items()
        if name not in names
    ]
    return bundled + added + editions


def _whereabouts(name: str) -> str:
    try:
        path = find_source(name).path
    except MftuiError as error:
        return str(error)
    return plain(str(path)) + ("" if path.exists() else " (missing)")


def add_dataset(
    path: str | os.PathLike[str],
    name: str | None = None,
    movies: Path | None = None,
    answers: Answers | None = None,
    progress: Progress = SILENT,
    tell: Callable[[str], None] = lambda _: None,
) -> str:
    """Check every row of a data set, then record its path. It is not copied, so it can grow.

    `tell` is called with each line of a report on how the files were read. If they can be read in
    more than one way, Ambiguous is raised.
    """
    from mftui.data.reading import read_and_describe, read_catalog

    found = find_source(typed_path(path))
    name = re.sub(r"[^\w.-]+", "-", found.name).strip("-.")[:60] if name is None else name
    name = name.lower()
    if not NAME.fullmatch(name):
        raise MftuiError(
            f"'{plain(name)}' cannot name a data set: use up to 60 letters, digits, dots and dashes"
        )
    source = Source(name, found.path, movies and movies.absolute(), answers or Answers())
    is_taken = name in BUNDLED or link_path(name).exists() or download_path(name).exists()
    if is_taken and find_source(name).path != source.path:
        raise MftuiError(f"There is already a data set called {name}: remove it, or give a --name")
    _check_hash(source.path)
    ratings, lines = read_and_describe(source, read_catalog(source), progress)
    if len(ratings) > 2 and ratings["rating"].min() == ratings["rating"].max():
        raise MftuiError(
            f"Every rating in {plain(source.path.name)} is the same, and equal ratings teach "
            "nothing: a data set needs films that people liked more, and less"
        )
    link = {"path": str(source.path), "movies": source.movies and str(source.movies)}
    try:
        with replacing(link_path(name)) as scratch:
            scratch.write_text(
                json.dumps(link | {"answers": source.answers.given(), "format": LINK_FORMAT})
            )
    except OSError as error:
        raise MftuiError(f"{name} was not added: {error.strerror}") from error
    for line in lines:
        tell(line)
    return name


def _check_hash(path: Path) -> None:
    """Verify a zip that has an edition's name, as in ml-32m.zip or a browser's ml-32m (1).zip."""
    named = re.fullmatch(r"(.+?)(?: ?\(\d+\))?\.zip", path.name.lower())
    edition = named and path.is_file() and EDITIONS.get(named[1])
    with reading(path):
        if edition and not edition.is_published_as(path):
            raise MftuiError(
                f"{plain(path.name)} is not the {edition.name} that GroupLens published: its "
                "checksum differs. Fetch it again or, if you changed it, give the file another name"
            )


def remove_dataset(name: str) -> None:
    """Delete a download, or forget an added data set. A person's own files are never touched."""
    name = name.lower()
    if name in BUNDLED:
        raise MftuiError(f"{name} is part of mftui, and cannot be removed")
    ours = [link_path(name), download_path(name)] if NAME.fullmatch(name) else []
    if not (ours := [path for path in ours if path.is_file()]):
        raise MftuiError(f"No data set called {plain(name)} has been added or downloaded")
    try:
        ours[0].unlink()
    except OSError as error:
        raise MftuiError(f"{name} was not removed: {error.strerror}") from error
