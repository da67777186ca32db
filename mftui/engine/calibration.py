"""Choosing the ridge penalty and noise variance for new users, if a model does not learn them.

Both are chosen on the "panel": validation users, left out while the movies' side is fitted.
"""

from dataclasses import dataclass, replace

import numpy as np

from mftui.arrays import Mask
from mftui.engine.fitted import dots
from mftui.engine.ratings import RatingMatrix, Ratings
from mftui.engine.solver import Floats, Indices
from mftui.engine.taste import Prior
from mftui.engine.update import solve_users
from mftui.progress import Progress

PANEL_SHARE = 0.2
PANEL_SIZES = (10, 200)  # the fewest and the most users on a panel
PANEL_RATINGS = 4  # a panel user needs this many ratings, so that a quarter can be hidden
BIAS_RIDGE = 5.0  # the λ of a user's bias, which acts like this many ratings at the mean
DEFAULT_NOISE = 0.6  # the noise variance assumed when the crowd is too small for a panel
LEAST_NOISE = 0.01
NOISE_SHARE = 0.9  # the share of the panel's squared error that is noise, not uncertain factors


@dataclass(frozen=True)
class Calibration:
    ridge: float
    noise: float


def choose_panel(counts: Indices, rng: np.random.Generator) -> Mask:
    """For each user, whether they are on the panel. A small crowd has no panel."""
    able = np.flatnonzero(counts >= PANEL_RATINGS)
    size = min(int(PANEL_SHARE * len(able)), PANEL_SIZES[1])
    panel = np.zeros(len(counts), bool)
    panel[rng.choice(able, size if size >= PANEL_SIZES[0] else 0, replace=False)] = True
    return panel


def ridge_prior(
    offset: Floats,
    features: Floats,
    bias_ridge: float | None,
    calibration: Calibration,
    scale: tuple[float, float],
) -> Prior:
    """The prior that is equivalent to a ridge regression, stars ≈ offset + w · features + b.

    Its posterior mean minimises Σ error² + ridge ‖w‖² + bias_ridge b². If `bias_ridge` is None,
    there is no user bias b.
    """
    design = features * (calibration.noise / calibration.ridge) ** 0.5
    if bias_ridge:
        bias = np.full(len(design), (calibration.noise / bias_ridge) ** 0.5)
        design = np.column_stack([design, bias])
    design = design.astype(np.float32)
    noise = np.full(len(design), calibration.noise, np.float32)
    implicit, trend = np.zeros_like(design), np.zeros(design.shape[1], np.float32)
    return Prior(offset.astype(np.float32), design, noise, implicit, trend, *scale)


def solve_crowd(prior: Prior, ratings: Ratings, progress: Progress) -> Floats:
    """Solve for every user's factors, given a prior that `ridge_prior` made."""
    residuals = replace(ratings, stars=ratings.stars - prior.offset[ratings.movies])
    return solve_users(prior, residuals.by_user(progress))


def calibrate(
    offset: Floats,
    features: Floats,
    bias_ridge: float | None,
    ridges: Floats,
    crowd: RatingMatrix,
    panel: Mask,
    rng: np.random.Generator,
) -> Calibration:
    """Pick from `ridges` the one that best predicts a quarter of the panel's ratings."""
    if not panel.any():
        return Calibration(float(np.median(ridges)), DEFAULT_NOISE)
    ratings = crowd.ratings.only(panel[crowd.ratings.users])
    _, users = np.unique(ratings.users, return_inverse=True)
    rows, movies = np.unique(ratings.movies, return_inverse=True)
    ratings = Ratings(users, movies, ratings.stars, users.max() + 1, len(rows))
    is_hidden = rng.permutation(len(ratings)) % 4 == 0
    shown, hidden = ratings.only(~is_hidden), ratings.only(is_hidden)

    def error(ridge: float) -> float:
        prior = ridge_prior(offset[rows], features[rows], bias_ridge, Calibration(ridge, 1), (0, 0))
        factors = solve_crowd(prior, shown, crowd.by_user.progress)
        personal = dots(factors, prior.design, hidden.users, hidden.movies)
        return float(np.mean((prior.offset[hidden.movies] + personal - hidden.stars) ** 2))

    least, ridge = min((error(ridge), ridge) for ridge in ridges)
    return Calibration(float(ridge), max(NOISE_SHARE * least, LEAST_NOISE))
