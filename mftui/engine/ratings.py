"""The crowd's ratings, by dense index."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mftui.arrays import Mask
from mftui.engine.solver import Floats, Indices, Sparse, in_parallel, pack
from mftui.progress import SILENT, Progress


@dataclass(frozen=True, eq=False)
class Ratings:
    """One entry for each known rating, in order of user and then of movie."""

    users: Indices
    movies: Indices
    stars: Floats
    n_users: int
    n_movies: int

    def __len__(self) -> int:
        return len(self.stars)

    @cached_property
    def mean(self) -> float:
        return float(self.stars.mean(dtype=np.float64))

    def only(self, chosen: Mask | Indices | slice) -> "Ratings":
        users, movies, stars = self.users[chosen], self.movies[chosen], self.stars[chosen]
        return replace(self, users=users, movies=movies, stars=stars)

    def keys(self) -> Indices:
        """One number for each (user, movie), which sorts as the pair does."""
        keys = self.users.astype(np.int64)
        keys <<= 32
        keys |= self.movies
        return keys

    def find(self, others: "Ratings") -> tuple[Indices, Mask]:
        """For each (user, movie) of `others`: where it sorts in `self`, and whether it is there."""
        keys, wanted = self.keys(), others.keys()
        places = np.searchsorted(keys, wanted)
        known = keys.take(places, mode="clip") == wanted if len(self) else wanted < 0
        return places, known

    def by_user(self, progress: Progress = SILENT) -> Sparse:
        return pack(self.users, self.movies, self.stars, (self.n_users, self.n_movies), progress)

    def by_movie(self, progress: Progress = SILENT) -> Sparse:
        return pack(self.movies, self.users, self.stars, (self.n_movies, self.n_users), progress)


@dataclass(frozen=True, eq=False)
class RatingMatrix:
    ratings: Ratings
    by_user: Sparse
    by_movie: Sparse

    @property
    def mean(self) -> float:
        return self.ratings.mean


def packed(ratings: Ratings, progress: Progress = SILENT) -> RatingMatrix:
    sides = ratings.by_user, ratings.by_movie
    return RatingMatrix(ratings, *in_parallel(lambda side: side(progress), sides, progress))


def in_order(ratings: Ratings) -> Ratings:
    """Sort the ratings, so that no result depends on the order of a file's lines."""
    keys = ratings.keys()
    return ratings if np.all(keys[1:] > keys[:-1]) else ratings.only(np.argsort(keys))
