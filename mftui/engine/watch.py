"""How likely a person is to watch each movie, from which movies are watched together.

With X the crowd's users × movies matrix of interest, and V, s its top singular vectors and values,
the ridge regression of every movie on the others gives someone with the history x the scores

    x V diag(s² / (s² + λ)) Vᵀ

Keeping V and s, and not their product, lets λ follow the length of each person's history.
"""

import itertools
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from mftui.engine.ratings import Crowd
from mftui.engine.solver import Floats, Indices, Sparse, orthonormal, svd

Product = Callable[[Floats], Floats]
Tick = Callable[[float], None]  # told the share that is done

# The rank of the SVD, and its iterations.
EFFORTS = {"preview": (48, 1), "quick": (96, 1), "normal": (192, 2), "thorough": (256, 3)}


@dataclass(frozen=True, eq=False)
class Watch:
    vectors: Floats  # movies × rank: V
    strengths: Floats  # rank: s², falling
    counts: Indices  # movies: ratings by the crowd
    means: Floats  # movies: the crowd's stars, damped toward its overall mean
    traits: Floats  # movies × features, from 0 to 1

    def moved(self, old_rows: Indices, features: Floats) -> "Watch":
        """For another catalog, given each of its rows' old row, or -1 for a new movie."""
        known = old_rows >= 0
        return replace(
            self,
            vectors=self.vectors[old_rows] * known[:, None],
            counts=self.counts[old_rows] * known,
            means=np.where(known, self.means[old_rows], self.means.mean()),
            traits=_traits(features),
        )

    def log_chance(self, rows: Indices, stars: Floats) -> Floats:
        """Of watching each movie, up to a constant."""
        weights = _interest(stars) * self._scale[rows]
        ridge = self.strengths[:33][-1] * (40 / (len(rows) + 1)) ** 0.5
        query = weights @ self.vectors[rows] * (self.strengths / (self.strengths + ridge))
        along = self.vectors @ query.astype(np.float32) / self._scale
        return np.log(np.maximum(along, 0) + 0.01 * self.fame)

    def likeness(self, rows: Indices, others: Indices | slice) -> Floats:
        """rows × others, about 1 for a sequel and about 0 for an unrelated film."""
        together = _cosines(self.vectors, self._lengths[0], rows, others)
        return 0.7 * together + 0.3 * _cosines(self.traits, self._lengths[1], rows, others)

    @cached_property
    def fame(self) -> Floats:
        """Each movie's audience, as a share of the largest."""
        return ((self.counts + 0.5) / (self.counts.max() + 0.5)).astype(np.float32)

    @cached_property
    def _scale(self) -> Floats:
        return _movie_scale(self.counts)

    @cached_property
    def _lengths(self) -> tuple[Floats, Floats]:
        return _lengths(self.vectors), _lengths(self.traits)


def fit_watch(crowd: Crowd, features: Floats, *, effort: str, seed: int, tick: Tick) -> Watch:
    rank, iterations = EFFORTS[effort]
    times, transposed_times = _products(crowd, 2 * iterations + 1, tick)
    rng = np.random.default_rng(seed)
    _, values, vectors = svd(times, transposed_times, crowd.ratings.n_users, rank, rng, iterations)
    return Watch(vectors, values**2, crowd.by_movie.counts, _means(crowd), _traits(features))


def update_watch(watch: Watch, crowd: Crowd, features: Floats, tick: Tick) -> Watch:
    """One more iteration of the SVD, from where it stood, on all the ratings."""
    times, transposed_times = _products(crowd, 2, tick)
    image = transposed_times(orthonormal(times(watch.vectors)))
    strengths, turn = np.linalg.eigh(image.T @ image)
    vectors = image @ (turn / np.sqrt(strengths))[:, ::-1]
    return Watch(vectors, strengths[::-1], crowd.by_movie.counts, _means(crowd), _traits(features))


def _products(crowd: Crowd, expected: int, tick: Tick) -> tuple[Product, Product]:
    """With X and with Xᵀ, scaled so that neither busy users nor famous films decide the SVD."""
    users = _user_scale(crowd.by_user.counts)[:, None]
    movies = _movie_scale(crowd.by_movie.counts)[:, None]
    done = itertools.count()

    def product(matrix: Sparse, before: Floats, after: Floats, table: Floats) -> Floats:
        tick(next(done) / expected)
        return matrix.times(table * before, _interest) * after

    return (
        partial(product, crowd.by_user, movies, users),
        partial(product, crowd.by_movie, users, movies),
    )


def _interest(stars: Floats) -> Floats:
    return np.clip((stars - 1) / 3, 0.2, 1)


def _user_scale(counts: Indices) -> Floats:
    return (counts + 1).astype(np.float32) ** -0.15


def _movie_scale(counts: Indices) -> Floats:
    return (counts + 10).astype(np.float32) ** -0.35


def _means(crowd: Crowd) -> Floats:
    sums, counts = crowd.by_movie.sums(), crowd.by_movie.counts
    return np.asarray((sums + 5 * crowd.mean) / (counts + 5), np.float32)


def _traits(features: Floats) -> Floats:
    return np.clip(features, 0, 1).astype(np.float32)


def _lengths(table: Floats) -> Floats:
    return np.asarray(np.sqrt(np.vecdot(table, table)) + 1e-9)


def _cosines(table: Floats, lengths: Floats, rows: Indices, others: Indices | slice) -> Floats:
    return np.asarray(table[rows] @ table[others].T / lengths[rows, None] / lengths[others])
