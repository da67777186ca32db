"""How likely a person is to watch each movie, from which movies are watched together.

With X the crowd's users × movies matrix of interest, and V, s its top singular vectors and values,
the ridge regression of every movie on the others gives someone with the history x the scores

    x V diag(s² / (s² + λ)) Vᵀ

Keeping V and s, and not their product, lets λ follow the length of each person's history.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mftui.engine.solver import Floats, Indices, Sparse, one_blas_thread, orthonormal, svd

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


def fit_watch(
    by_user: Sparse, by_movie: Sparse, features: Floats, *, effort: str, seed: int
) -> Watch:
    rank, iterations = EFFORTS[effort]
    matrix = _Interest(by_user, by_movie)
    rng = np.random.default_rng(seed)
    with one_blas_thread():
        _, values, vectors = svd(
            matrix.times, matrix.transposed_times, len(by_user.counts), rank, rng, iterations
        )
    return Watch(vectors, values**2, by_movie.counts, _means(by_movie), _traits(features))


def update_watch(watch: Watch, by_user: Sparse, by_movie: Sparse, features: Floats) -> Watch:
    """One more iteration of the SVD, from where it stood, on all the ratings."""
    matrix = _Interest(by_user, by_movie)
    with one_blas_thread():
        image = matrix.transposed_times(orthonormal(matrix.times(watch.vectors)))
        strengths, turn = np.linalg.eigh(image.T @ image)
        vectors = image @ (turn / np.sqrt(strengths))[:, ::-1]
    return Watch(vectors, strengths[::-1], by_movie.counts, _means(by_movie), _traits(features))


@dataclass(frozen=True)
class _Interest:
    """X, scaled so that neither the busiest users nor the best-known films decide the SVD."""

    by_user: Sparse
    by_movie: Sparse

    def times(self, table: Floats) -> Floats:
        scaled = table * _movie_scale(self.by_movie.counts)[:, None]
        return self.by_user.times(scaled, _interest) * _user_scale(self.by_user.counts)[:, None]

    def transposed_times(self, table: Floats) -> Floats:
        scaled = table * _user_scale(self.by_user.counts)[:, None]
        return self.by_movie.times(scaled, _interest) * _movie_scale(self.by_movie.counts)[:, None]


def _interest(stars: Floats) -> Floats:
    return np.clip((stars - 1) / 3, 0.2, 1)


def _user_scale(counts: Indices) -> Floats:
    return (counts + 1).astype(np.float32) ** -0.15


def _movie_scale(counts: Indices) -> Floats:
    return (counts + 10).astype(np.float32) ** -0.35


def _means(by_movie: Sparse) -> Floats:
    sums = by_movie.sums()
    overall = sums.sum() / by_movie.counts.sum()
    return np.asarray((sums + 5 * overall) / (by_movie.counts + 5), np.float32)


def _traits(features: Floats) -> Floats:
    return np.clip(features, 0, 1).astype(np.float32)


def _lengths(table: Floats) -> Floats:
    return np.asarray(np.sqrt(np.vecdot(table, table)) + 1e-9)


def _cosines(table: Floats, lengths: Floats, rows: Indices, others: Indices | slice) -> Floats:
    return np.asarray(table[rows] @ table[others].T / lengths[rows, None] / lengths[others])
