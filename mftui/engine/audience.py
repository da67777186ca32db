"""Which movies are watched together: a truncated SVD of who rated what, as in PureSVD (Cremonesi,
Koren and Turrin, "Performance of recommender algorithms on top-N recommendation tasks", 2010).

X is the crowd's users × movies matrix: about 1 for "rated", more for "loved", and 0 for a blank.
V and s are its top singular vectors and values.
"""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from mftui.engine.effort import Plan
from mftui.engine.ratings import RatingMatrix
from mftui.engine.solver import Floats, Indices, Sparse, svd, whitening
from mftui.progress import SILENT, Progress

Product = Callable[[Floats], Floats]

# The rank is lowered until V has at most MOST_CELLS cells, but never below LOWEST_RANK.
MOST_CELLS, LOWEST_RANK = 14_000_000, 32
# X's rows and columns are divided by these powers of their counts, so that neither the busiest
# users nor the most famous films decide the SVD.
USER_POWER, MOVIE_POWER = 0.15, 0.35
STARS_POWER = 1.5
RIDGE_RANK, RIDGE_HISTORY = 32, 30
DAMPING = 8  # This is added to each count of ratings, so that a small count has little effect.


@dataclass(frozen=True, eq=False)
class Audience:
    vectors: Floats  # movies × rank: V
    strengths: Floats  # rank: s², the largest first
    counts: Indices  # movies: how many ratings the crowd gave each

    def extended(self, more: int) -> "Audience":
        """Add `more` unrated movies after the existing ones."""
        vectors = np.pad(self.vectors, ((0, more), (0, 0)))
        return Audience(vectors, self.strengths, np.pad(self.counts, (0, more)))

    @cached_property
    def scale(self) -> Floats:
        """The factor by which each movie's column of X was multiplied."""
        return _scale(self.counts, MOVIE_POWER)

    def queries(self, rated: Indices, weights: Floats, ridges: tuple[float, ...]) -> Floats:
        """Turn a person's rated films into one query vector per ridge, to pass to `lifts`.

        This is EASE (Steck, 2019) through the SVD: x V diag(s² / (s² + λ)) Vᵀ. Each λ is one of
        `ridges` times the s² of direction RIDGE_RANK, and falls as the person rates more films.
        """
        unit = self.strengths[:RIDGE_RANK][-1] * (RIDGE_HISTORY / max(len(rated), 10)) ** 0.75
        kept = 1 / (1 + (np.array(ridges)[:, None] * unit / self.strengths) ** 1.25)
        queries = (weights * self.scale[rated]) @ self.vectors[rated] * kept
        return np.asarray(queries / np.maximum(queries @ self._totals, 1e-6)[:, None], np.float32)

    def lifts(self, rows: Indices, queries: Floats) -> Floats:
        """Return queries × rows: a film's share of all EASE scores, over its share of ratings."""
        shares = (self.counts[rows] + 1) / self.counts.sum()
        return np.asarray(queries @ self.vectors[rows].T / (self.scale[rows] * shares), np.float32)

    @cached_property
    def _totals(self) -> Floats:
        return np.asarray((1 / self.scale) @ self.vectors)


def fit_audience(crowd: RatingMatrix, plan: Plan, seed: int, progress: Progress) -> Audience:
    counts, iterations, done = crowd.by_movie.counts, plan.svd_iterations, itertools.count()
    rank = min(plan.svd_rank, max(MOST_CELLS // len(counts), LOWEST_RANK))
    products = _products(crowd, counts, lambda: progress.report(next(done) / (2 * iterations + 1)))
    values, vectors = svd(
        *products, crowd.ratings.n_users, rank, np.random.default_rng(seed), iterations
    )
    return Audience(vectors, values**2, counts)


def update_audience(audience: Audience, before: RatingMatrix, after: RatingMatrix) -> Audience:
    """Run one more iteration of the SVD, given the old and new ratings of the changed users.

    The iteration needs XᵀX V. The old SVD approximates the old XᵀX, and only the changed users'
    terms are recomputed.
    """
    counts = audience.counts + after.by_movie.counts - before.by_movie.counts
    vectors = audience.vectors
    rescaled = vectors * (_scale(counts, MOVIE_POWER) / audience.scale)[:, None]
    image = rescaled @ (audience.strengths[:, None] * (rescaled.T @ vectors))
    for sign, crowd in ((1, after), (-1, before)):
        times, transposed_times = _products(crowd, counts, SILENT.check)
        image += sign * transposed_times(times(vectors))
    image = image @ whitening(vectors.T @ image, 1e-6)
    strengths, rotation = np.linalg.eigh(image.T @ image)
    vectors = image @ (rotation / np.sqrt(strengths))[:, ::-1]
    return Audience(vectors, strengths[::-1], counts)


def _products(
    crowd: RatingMatrix, counts: Indices, tick: Callable[[], None]
) -> tuple[Product, Product]:
    """Return functions that multiply by the scaled X and by its transpose."""
    users = _scale(crowd.by_user.counts, USER_POWER)[:, None]
    movies = _scale(counts, MOVIE_POWER)[:, None]

    def product(matrix: Sparse, before: Floats, after: Floats, table: Floats) -> Floats:
        tick()
        return matrix.times(table * before) * after

    return (
        partial(product, crowd.by_user.mapped(_weight), movies, users),
        partial(product, crowd.by_movie.mapped(_weight), users, movies),
    )


def _weight(stars: Floats) -> Floats:
    """Map stars to X's values, so that every rating counts and a high one counts more."""
    return np.asarray((np.maximum(stars, 0.5) / 4) ** STARS_POWER)


def _scale(counts: Indices, power: float) -> Floats:
    return (counts + DAMPING).astype(np.float32) ** -power
