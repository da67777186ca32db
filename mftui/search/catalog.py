"""The protocols by which search and matching read a catalog, and the cache of their indexes."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Protocol, TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mftui.arrays import Mask
from mftui.search.tags import Series, Tags
from mftui.search.titles import fold_all
from mftui.storage import fetch, keep

T = TypeVar("T")
Counts = NDArray[np.integer[Any]]

# An ambiguous name means the film or person at least this many times as popular as any other.
DOMINANT = 10
# Raise this when the code would build a different index from the same catalog, or match a film
# differently: journal/resolver.py caches matches.
INDEX_VERSION = 2
_VOTES_PER_RATING = 30  # IMDb has about this many votes for each rating in MovieLens 32M.
_WORTH_CACHING = 2_000  # A catalog of fewer films builds its index as fast as it would read it.


class Titled(Protocol):
    @property
    def movies(self) -> pl.DataFrame: ...


class Searchable(Titled, Protocol):
    @property
    def people(self) -> pl.Series: ...

    @property
    def credits(self) -> pl.DataFrame: ...

    @property
    def tags(self) -> Tags: ...

    @property
    def series(self) -> Series: ...

    @property
    def listable(self) -> Mask: ...

    @property
    def adult(self) -> Mask: ...

    @property
    def country_codes(self) -> Mapping[str, str]: ...

    @property
    def has_facts(self) -> bool: ...


def popularity(movies: pl.DataFrame, counts: Counts) -> NDArray[np.float64]:
    """How many people know each film, by IMDb's votes and the crowd's ratings together."""
    votes = movies.get_column("votes", default=pl.Series([0])).fill_null(0).to_numpy().clip(0)
    return np.asarray(votes + counts * (_VOTES_PER_RATING if votes.any() else 1), float)


def folded_names(movies: pl.DataFrame) -> pl.DataFrame:
    """Return every title and alias, folded, in the columns row, name and is_alias."""
    movies = movies.select("title", "aliases").with_row_index("row")
    aliases = movies.explode("aliases", empty_as_null=False).drop_nulls("aliases")
    titles = movies.select("row", name="title", is_alias=False)
    names = pl.concat([titles, aliases.select("row", name="aliases", is_alias=True)])
    return names.with_columns(name=fold_all(names["name"]))


def cached(
    catalog: Titled, stem: Path | None, name: str, kind: type[T], build: Callable[[], T]
) -> T:
    """Read an index from the cache file that starts with `stem`, or build it and cache it."""
    if stem is None or len(catalog.movies) < _WORTH_CACHING:
        return build()
    path = stem.with_name(f"{stem.name}.{name}{INDEX_VERSION}")
    if (index := fetch(path, "index", kind)) is None:
        keep(path, index=(index := build()))
    return index
