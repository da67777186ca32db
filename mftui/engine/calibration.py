"""The ridge and the noise level for newcomers, for models that do not learn their own.

Both are chosen on a panel of users whom the movies' side has not seen.
"""

from dataclasses import dataclass, replace

import numpy as np

from mftui.engine.fitted import dots
from mftui.engine.ratings import Ratings
from mftui.engine.solver import Floats, Indices, Pulse
from mftui.engine.taste import REACH, Prior
from mftui.engine.update import solve_users

PANEL_SHARE = 0.2
PANEL_SIZES = (10, 200)  # fewer would say nothing, and more would only take longer
PANEL_RATINGS = 4  # the fewest that can be split into shown and hidden
LEVEL_RIDGE = 4.0  # a person's level is believed after about this many ratings
PLAIN_NOISE = 0.6  # for a crowd that is too small to measure it on


@dataclass(frozen=True)
class Calibration:
    ridge: float
    noise: float


def choose_panel(counts: Indices, rng: np.random.Generator) -> np.typing.NDArray[np.bool_]:
    """For each user, whether they are on the panel. A small crowd has nobody to spare."""
    able = np.flatnonzero(counts >= PANEL_RATINGS)
    size = min(int(PANEL_SHARE * len(able)), PANEL_SIZES[1])
    panel = np.zeros(len(counts), bool)
    panel[rng.choice(able, size if size >= PANEL_SIZES[0] else 0, replace=False)] = True
    return panel


def ridge_prior(
    offset: Floats,
    traits: Floats,
    level_ridge: float | None,
    calibration: Calibration,
    scale: tuple[float, float],
) -> Prior:
    """The prior whose taste minimises Σ error² + ridge ‖w‖² + level_ridge b², for the prediction
    offset + w · traits + b. With no `level_ridge` there is no b."""
    design = traits * (calibration.noise / calibration.ridge) ** 0.5
    if level_ridge:
        level = np.full(len(design), (calibration.noise / level_ridge) ** 0.5)
        design = np.column_stack([design, level])
    design = design.astype(np.float32)
    noise = np.full(len(design), calibration.noise, np.float32)
    pull, trend = np.zeros_like(design), np.zeros(design.shape[1], np.float32)
    return Prior(offset.astype(np.float32), design, noise, pull, trend, REACH, *scale)


def solve_crowd(prior: Prior, ratings: Ratings, pulse: Pulse) -> Floats:
    """Every user's factors under a `ridge_prior`."""
    surprises = replace(ratings, stars=ratings.stars - prior.offset[ratings.movies])
    return solve_users(prior, surprises.by_user(pulse))


def calibrate(
    offset: Floats,
    traits: Floats,
    level_ridge: float | None,
    ridges: Floats,
    panel: Ratings,
    rng: np.random.Generator,
    pulse: Pulse,
) -> Calibration:
    """The ridge that best predicts a fifth of the panel's ratings from the rest."""
    if not len(panel):
        return Calibration(float(np.median(ridges)), PLAIN_NOISE)
    _, users = np.unique(panel.users, return_inverse=True)
    rows, movies = np.unique(panel.movies, return_inverse=True)
    panel = Ratings(users, movies, panel.stars, users.max() + 1, len(rows))
    is_hidden = rng.permutation(len(panel)) % 4 == 0
    shown, hidden = panel.only(~is_hidden), panel.only(is_hidden)

    def error(ridge: float) -> float:
        prior = ridge_prior(offset[rows], traits[rows], level_ridge, Calibration(ridge, 1), (0, 0))
        factors = solve_crowd(prior, shown, pulse)
        guesses = prior.offset[hidden.movies] + dots(
            factors, prior.design, hidden.users, hidden.movies
        )
        return float(np.mean((guesses - hidden.stars) ** 2))

    least, ridge = min((error(ridge), ridge) for ridge in ridges)
    return Calibration(float(ridge), max(0.95 * least, 0.01))
