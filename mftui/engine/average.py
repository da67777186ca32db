"""The running average of many factorizations, kept at a fixed rank.

The samples would not all fit in memory. Their factors cannot be averaged, since each sample has its
own rotation, but their products P Qᵀ can. So a new sample's columns are appended to the average's,
and the weakest directions are dropped, as in an incremental SVD (Brand, 2006).
"""

from dataclasses import dataclass

import numpy as np

from mftui.engine.solver import Floats


@dataclass(frozen=True, eq=False)
class Average:
    """Sums over `count` factorizations. The sum of their predictions is offset + users moviesᵀ."""

    count: int
    offset: Floats  # movies
    noise: Floats  # movies: the variance of a rating that the factors leave unexplained
    movies: Floats  # movies × rank
    users: Floats  # users × rank
    weights: Floats  # covariates × rank: maps a user's covariates to their prior mean
    covariance: Floats  # rank × rank: the covariance of a user's factors around that mean


def merged(first: Average, second: Average, importance: Floats, rank: int) -> Average:
    """Add two averages, keeping the `rank` strongest directions. `importance` weights movies."""
    movies = np.hstack([first.movies, second.movies])
    _, directions = np.linalg.eigh(((movies.T * importance) @ movies).astype(np.float64))
    rotation = directions[:, ::-1][:, :rank].astype(np.float32)
    upper, lower = np.split(rotation, [first.movies.shape[1]])
    kept = movies @ rotation
    dropped = np.maximum(np.vecdot(movies, movies) - np.vecdot(kept, kept), 0)
    return Average(
        count=first.count + second.count,
        offset=first.offset + second.offset,
        noise=first.noise + second.noise + dropped,
        movies=kept,
        users=first.users @ upper + second.users @ lower,
        weights=first.weights @ upper + second.weights @ lower,
        covariance=upper.T @ first.covariance @ upper + lower.T @ second.covariance @ lower,
    )
