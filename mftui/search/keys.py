"""A catalog's titles in the forms that matching compares, looked up for many films at once."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from mftui.search.catalog import Titled, cached, folded_names
from mftui.search.titles import fold, fold_all, loosen, loosen_all

SUBTITLE = re.compile(r": | [-–—] ")
# Patterns, and replacements that put a line break between a title's parts, shown here as |:
# "Title|Subtitle", "Monty Python's|The Meaning of Life", "Birdman|The Unexpected Virtue...".
_BEFORE_PART = {
    rf"{SUBTITLE.pattern}|[,;] or[,:]? | or: | or \(": "\n",
    r"(?: or|(\w\w\w['’]s)) The ": "${1}\nThe ",
}

LEAST_ALIKE = 80  # Two keys with a similarity below this, out of 100, are never alike.
_AT_ONCE = 500  # This many keys are compared at once, to bound the memory used.
# A shorter key must match exactly: "Nostalgia" is "Nostalghia", but "Exile" is not "Exiled".
_SHORTEST_ALIKE = 9


class Known(NamedTuple):
    """A name under which the catalog knows a movie: its title, an alias, or a part of its title."""

    row: int
    name: str  # The name without case, accents or punctuation. See `titles.fold`.
    key: str  # `name` without articles or spaces. See `titles.loosen`.
    year: int | None
    is_alias: bool
    is_part: bool  # True if the name is only what stands before or after a colon or the like.
    imdb_id: str | None
    tmdb_id: int | None


Found = defaultdict[str, list[Known]]  # The catalog's names, by key.


def key_of(title: str) -> str:
    return loosen(fold(title))


class TitleKeys:
    def __init__(self, catalog: Titled, cache: Path | None) -> None:
        self._catalog, self._cache = catalog, cache
        self._alike: dict[tuple[str, int], list[tuple[float, Known]]] = {}

    @cached_property
    def table(self) -> pl.DataFrame:
        """Return the columns row, name, key, year, is_alias and is_part, sorted by year."""
        return cached(self._catalog, self._cache, "title-keys", pl.DataFrame, self._build)

    def look_up(self, keys: Iterable[str]) -> Found:
        found: Found = defaultdict(list)
        if wanted := list(set(keys)):
            for known in self.known(self.table.filter(pl.col("key").is_in(wanted))):
                found[known.key].append(known)
        return found

    def alike(self, key: str, year: int, least: int) -> list[Known]:
        """Find that year's names with the same digits as `key`, and at least `least`% similar."""
        self.compare([(key, year)])
        return [known for score, known in self._alike.get((key, year), ()) if score >= least]

    def compare(self, keys: Iterable[tuple[str, int]]) -> None:
        """Fill the cache of `alike` for many pairs of key and year. That is far faster in bulk."""
        from rapidfuzz import fuzz, process

        by_year = defaultdict(list)
        for key, year in set(keys):
            if len(key) >= _SHORTEST_ALIKE and (key, year) not in self._alike:
                by_year[year].append(key)
        for year, wanted in by_year.items():
            first, end = self.table["year"].search_sorted(pl.Series([year, year + 1]), "left")
            names = self.table[first:end]
            others = names["key"].to_list()
            for start in range(0, len(wanted), _AT_ONCE):
                some = wanted[start : start + _AT_ONCE]
                scores = process.cdist(some, others, scorer=fuzz.ratio, score_cutoff=LEAST_ALIKE)
                found: dict[str, list[tuple[float, Known]]] = {key: [] for key in some}
                which, at = np.nonzero(scores > 0)
                pairs = zip(which, scores[which, at], self.known(names[at]), strict=True)
                for one, score, known in pairs:
                    # Require the same digits, since a sequel differs from its original by one.
                    if not known.is_part and _digits(known.key) == _digits(some[one]):
                        found[some[one]].append((score, known))
                self._alike |= {(key, year): alike for key, alike in found.items()}

    def known(self, names: pl.DataFrame) -> list[Known]:
        """Convert rows of `table` to `Known`s, adding their movies' ids."""
        if names.is_empty():
            return []
        ids = self._catalog.movies[["imdb_id", "tmdb_id"]][names["row"]]
        return list(map(Known._make, names.hstack(ids).iter_rows()))

    def _build(self) -> pl.DataFrame:
        movies = self._catalog.movies
        marked = movies["title"]
        for pattern, mark in _BEFORE_PART.items():
            marked = marked.str.replace_all(pattern, mark)
        split = pl.DataFrame({"name": marked}).with_row_index("row")
        split = split.filter(pl.col("name").str.contains("\n", literal=True))
        parts = pl.concat(
            split.with_columns(pl.col("name").str.split("\n").list.get(at)) for at in (0, -1)
        )
        parts = parts.with_columns(name=fold_all(parts["name"]), is_alias=False, is_part=True)
        names = pl.concat([folded_names(movies).with_columns(is_part=False), parts])
        key, year = loosen_all(names["name"]), movies["year"].gather(names["row"])
        names = names.with_columns(key=key, year=year).select(Known._fields[:-2])
        return names.sort("year", maintain_order=True).rechunk()


def _digits(key: str) -> str:
    return re.sub(r"\D", "", key)
