"""Finding the person's rated films that resemble a given film, for a reason to name."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mftui.arrays import Rows
from mftui.data.dataset import Catalog
from mftui.engine.films import History, Placement
from mftui.engine.likeness import NEIGHBOUR, Likeness
from mftui.engine.solver import Indices

LOVED, DISLIKED = 4.5, 2.5  # stars
USUAL, USUAL_RATINGS = 3.25, 5  # The person's mean is shrunk by adding 5 ratings of 3.25 stars.
COMPARED = 500  # Only this many best (or worst) rated films are compared, for speed.
KEPT = 12  # the most neighbours that are returned for one film


@dataclass(frozen=True)
class RatedFilm:
    row: int
    title: str
    stars: float


@dataclass(frozen=True, eq=False)
class RatedFilms:
    catalog: Catalog
    placement: Placement
    history: History

    @cached_property
    def mean(self) -> float:
        stars = self.history.stars
        return float((stars.sum() + USUAL * USUAL_RATINGS) / (len(stars) + USUAL_RATINGS))

    @property
    def least_liked(self) -> float:
        return min(max(self.mean, 3.5), 4)

    @cached_property
    def liked(self) -> Indices:
        """The liked films' positions in the history, sorted by stars and then by recency."""
        order = np.lexsort((self.history.days, -self.history.stars))[:COMPARED]
        return order[self.history.stars[order] >= self.least_liked]

    @cached_property
    def disliked(self) -> Indices:
        order = np.lexsort((self.history.days, self.history.stars))[:COMPARED]
        return order[self.history.stars[order] <= min(self.mean, DISLIKED)]

    def near(
        self, rows: Sequence[int] | Rows, among: Indices, likeness: Likeness
    ) -> list[list[RatedFilm]]:
        """For each row, find the similar rated films. `among` holds positions in the history.

        Each list is sorted by likeness times distance from 3 stars, the largest first.
        """
        if not (len(among) and len(rows)):
            return [[] for _ in rows]
        asked = np.asarray(rows, np.intp)
        alike = likeness.between(asked, self.history.rows[among])
        nearest = np.argsort(-alike, axis=1, kind="stable")[:, :KEPT]
        # Likeness is not symmetric. Two films are neighbours if it reaches NEIGHBOUR either way.
        columns, places = np.unique(nearest, return_inverse=True)
        back = likeness.between(self.history.rows[among[columns]], asked)
        titles, twins, found = self.catalog.movies["title"], self.catalog.twins, []
        for n, (row, own) in enumerate(zip(asked, nearest, strict=True)):
            rated, stars = self.history.rows[among[own]], self.history.stars[among[own]]
            either = np.maximum(alike[n, own], back[places.reshape(nearest.shape)[n], n])
            is_near = (either >= NEIGHBOUR) & (twins[rated] != twins[row])
            order = np.argsort(-either * np.abs(stars - 3), kind="stable")
            chosen = order[is_near[order]]
            pairs = zip(rated[chosen].tolist(), stars[chosen].tolist(), strict=True)
            found.append([RatedFilm(other, titles[other], given) for other, given in pairs])
        return found


def listed(words: Iterable[str]) -> str:
    """Join words as "a, b and c"."""
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def felt(films: Sequence[RatedFilm]) -> str:
    least = min(film.stars for film in films)
    return "loved" if least >= LOVED else "liked" if least > DISLIKED else "disliked"


def titles(films: Sequence[RatedFilm]) -> str:
    return listed(film.title for film in films)
