"""Directors, writers and actors by name, the best known first."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mftui.arrays import Rows
from mftui.search.catalog import DOMINANT, Searchable, cached
from mftui.search.index import ENTIRE, INSIDE, STARTS, WHOLE, Points, WordIndex
from mftui.search.titles import fold, fold_all

# The share of a film's popularity that goes to its director, its writer and its lead actor.
ROLES = {"director": 1.0, "writer": 0.3, "cast": 0.5}
SURNAME = WHOLE + 10  # The points for a text that ends with a whole surname.
_WEIGHED = 200  # Only this many of the best-known namesakes are considered.


@dataclass(frozen=True)
class Person:
    index: int  # An index into the catalog's people.
    name: str
    role: str  # The role in which they are best known.
    films: int


class People:
    def __init__(
        self, catalog: Searchable, popularity: NDArray[np.float64], cache: Path | None
    ) -> None:
        self._catalog, self._popularity, self._cache = catalog, popularity, cache

    def find(self, folded: str, typos: bool, role: str | None = None) -> tuple[Rows, Points]:
        """Find the people who match a name (at most _WEIGHED), and the points of each match."""
        found, points = self.index.find(folded, typos)
        people = self.index.order[found].astype(np.intp)
        known = self.popularity[role][people]
        best = np.flatnonzero(known)
        if len(best) > _WEIGHED:
            weights = known[best] * np.exp(points[best] / 10.0)
            best = best[np.argpartition(-weights, _WEIGHED)[:_WEIGHED]]
        people, points, joined = people[best], points[best], self.index.joined.gather(found[best])
        # The index rewards a match at the start, which suits titles. Reward the surname instead.
        points[(points > WHOLE) & (points < ENTIRE)] -= STARTS
        if " " not in folded:
            points[points == ENTIRE] = WHOLE
        points[(points == WHOLE) & joined.str.ends_with(folded.split()[-1]).to_numpy()] = SURNAME
        return people, points

    def ranked(self, text: str, role: str) -> Rows:
        """List the people in a role whose name could complete this text, the likeliest first."""
        if not (folded := fold(text)):
            known = self.popularity[role]
            best = np.flatnonzero(known > known.max(initial=0) / DOMINANT)
            ranked: Rows = best[np.argsort(-known[best], kind="stable")]
            return ranked
        return self._weighed(folded, role, begun=0.5, first_name=0.5)[0]

    def meant(self, text: str, role: str, unfinished: bool) -> Rows:
        """Find whom a name means in a role: the best known, and any over a tenth as popular."""
        if not (folded := fold(text)):
            return np.empty(0, np.intp)
        people, weights = self._weighed(folded, role, 0.1 if unfinished else 1e-4, 0.02)
        return people[np.flatnonzero(weights * DOMINANT > weights.max(initial=0))]

    def _weighed(
        self, folded: str, role: str, begun: float, first_name: float
    ) -> tuple[Rows, NDArray[np.float64]]:
        people, points = self.find(folded, False, role)
        # Allow typos, unless the text is the exact name of someone well known in another role.
        if not len(people) and not self._is_famous(folded):
            people, points = self.find(folded, True, role)
        fits = [points == ENTIRE, points == SURNAME, points == WHOLE, points > INSIDE]
        weights = self.popularity[role][people] * np.select(
            fits, [1e4, 1, first_name, begun], begun
        )
        order = np.argsort(-weights, kind="stable")
        return people[order], weights[order]

    def _is_famous(self, folded: str) -> bool:
        (people, points), known = self.find(folded, False), self.popularity[None]
        return bool((known[people[points >= WHOLE]] > known.max(initial=0) / 1000).any())

    def credits(self, people: Rows, role: str | None = None) -> pl.DataFrame:
        """Return these people's credits, each with their `share` of the film's popularity."""
        credits = self._catalog.credits
        theirs = credits.filter(credits["person"].is_in(people.tolist()))
        return (theirs.filter(role=role) if role else theirs).with_columns(share=_SHARE)

    def describe(self, person: int) -> Person:
        role = max(ROLES, key=lambda role: self.popularity[role][person])
        films = self.credits(np.array([person]))["row"].n_unique()
        return Person(person, self._catalog.people[person], role, films)

    @cached_property
    def index(self) -> WordIndex:
        def build() -> WordIndex:
            return WordIndex.of(fold_all(self._catalog.people))

        return cached(self._catalog, self._cache, "people", WordIndex, build)

    @cached_property
    def popularity(self) -> dict[str | None, NDArray[Any]]:
        """Each person's share of their films' popularity, by role. The key None sums the roles."""
        credits, size = self._catalog.credits, len(self._catalog.people)
        people, shares = credits["person"].to_numpy(), credits.select(_SHARE).to_series().to_numpy()
        known = shares * (self._popularity[credits["row"].to_numpy()] + 1)
        by_role: dict[str | None, NDArray[Any]] = {
            role: np.bincount(people, known * (credits["role"] == role).to_numpy(), size)
            for role in ROLES
        }
        return by_role | {None: np.sum(list(by_role.values()), axis=0)}


_SHARE = (
    pl.when(pl.col("role") == "director")
    .then(ROLES["director"])
    .when(pl.col("role") == "writer")
    .then(ROLES["writer"])
    .otherwise(ROLES["cast"] / (1 + pl.col("order") / 3))
)
