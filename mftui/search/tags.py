"""What the films of a catalog are about, and the series that they belong to."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mftui.arrays import Rows

Numbers = NDArray[np.int32]
FITS = 0.35  # A film has a tag if the tag's strength is at least this.


def _no_numbers() -> Numbers:
    return np.empty(0, np.int32)


@dataclass(frozen=True, eq=False)
class Tags:
    """A sparse films × tags matrix. Entries are sorted by row, and then the most relevant first."""

    names: tuple[str, ...] = ()  # the commonest first
    rows: Numbers = field(default_factory=_no_numbers)
    tags: Numbers = field(default_factory=_no_numbers)  # indices into `names`
    strengths: NDArray[np.float32] = field(default_factory=lambda: np.empty(0, np.float32))
    moods: tuple[str, ...] = ()  # the names that say how a film feels, such as "cosy"
    synonyms: Mapping[str, str] = field(default_factory=dict)  # "cozy": "cosy"

    @cached_property
    def counts(self) -> Rows:
        return np.bincount(self.tags, minlength=len(self.names))

    def of(self, row: int) -> list[str]:
        first, end = np.searchsorted(self.rows, np.array([row, row + 1], np.int32))
        return [self.names[tag] for tag in self.tags[first:end]]

    def matrix(self, rows: Rows | Numbers, most: int | list[int] = 200) -> NDArray[np.float32]:
        """Return the strengths as films × tags.

        `most` is a number of the commonest tags, or a list of indices into `names`.
        """
        chosen = list(range(min(most, len(self.names)))) if isinstance(most, int) else most
        column = np.full(len(self.names), -1)  # the other tags go to a last column, which is cut
        column[chosen] = np.arange(len(chosen))
        first, end = np.searchsorted(self.rows, rows), np.searchsorted(self.rows, rows, "right")
        films = np.repeat(np.arange(len(rows)), end - first)
        entries = np.arange(len(films)) + (end - np.cumsum(end - first))[films]
        matrix = np.zeros((len(rows), len(chosen) + 1), np.float32)
        matrix[films, column[self.tags[entries]]] = self.strengths[entries]
        return matrix[:, :-1]

    def films(self, names: list[str]) -> tuple[Numbers, NDArray[np.float32]]:
        """Return the row and strength of every entry for these tags. A row may repeat."""
        is_named = np.zeros(len(self.names), bool)
        is_named[[self._places[name] for name in names if name in self._places]] = True
        entries = np.flatnonzero(is_named[self.tags])
        return self.rows[entries], self.strengths[entries]

    def table(self) -> pl.DataFrame:
        """Return a table with the columns row, tag and strength."""
        names = pl.Series(self.names, dtype=pl.String).gather(self.tags)
        return pl.DataFrame({"row": self.rows, "tag": names, "strength": self.strengths})

    def take(self, order: Rows) -> "Tags":
        """Renumber the rows for a catalog that holds only the rows of `order`, in that order."""
        moved_to = np.full(max(self.rows.max(initial=0), order.max(initial=0)) + 1, -1, np.int32)
        moved_to[order] = np.arange(len(order))
        rows = moved_to[self.rows]
        kept = np.argsort(rows, kind="stable")[np.count_nonzero(rows < 0) :]
        return replace(self, rows=rows[kept], tags=self.tags[kept], strengths=self.strengths[kept])

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: at for at, name in enumerate(self.names)}


@dataclass(frozen=True, eq=False)
class Series:
    """The series of every film. A film is in one series at most."""

    names: tuple[str, ...]  # the best known first
    ids: Numbers  # for each film, an index into `names`, or -1
    places: Numbers  # for each film, its place in its series by release, from 1; or 0

    @classmethod
    def none(cls, n_films: int) -> "Series":
        return cls((), np.full(n_films, -1, np.int32), np.zeros(n_films, np.int32))

    @cached_property
    def sizes(self) -> Numbers:
        sizes, rows = np.zeros(len(self.names), np.int32), np.flatnonzero(self.places)
        np.maximum.at(sizes, self.ids[rows], self.places[rows])
        return sizes

    def films(self, series: int) -> Rows:
        """List a series' rows in order. A film with two rows appears once."""
        rows = np.flatnonzero(self.ids == series)
        return rows[np.unique(self.places[rows], return_index=True)[1]]

    def take(self, order: Rows) -> "Series":
        """Renumber the rows for a catalog that holds only the rows of `order`, in that order."""
        return Series(self.names, self.ids[order], self.places[order])
