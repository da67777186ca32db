"""The crowd's ratings, by dense index."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from mftui.engine.solver import Floats, Indices, Pulse, Sparse, carry_on, pack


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

    def only(self, chosen: NDArray[np.bool_] | Indices | slice) -> "Ratings":
        users, movies, stars = self.users[chosen], self.movies[chosen], self.stars[chosen]
        return replace(self, users=users, movies=movies, stars=stars)

    def keys(self) -> Indices:
        """One rising number for each (user, movie)."""
        keys = self.users.astype(np.int64)
        keys <<= 32
        keys |= self.movies
        return keys

    def by_user(self, pulse: Pulse = carry_on) -> Sparse:
        return pack(self.users, self.movies, self.stars, (self.n_users, self.n_movies), pulse)

    def by_movie(self, pulse: Pulse = carry_on) -> Sparse:
        return pack(self.movies, self.users, self.stars, (self.n_movies, self.n_users), pulse)


def in_order(ratings: Ratings) -> Ratings:
    """Sort the ratings, so that no result depends on the order of a file's lines."""
    keys = ratings.keys()
    return ratings if np.all(keys[1:] > keys[:-1]) else ratings.only(np.argsort(keys))
