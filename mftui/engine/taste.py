"""One person's ratings as a Bayesian linear regression with a conjugate prior.

Every model describes a newcomer in the same way:

    stars_i = offset_i + design_i · f + e_i      f ~ N(shift, s² I)      e_i ~ N(0, s² noise_i)

`shift` follows from which films they rated, as in SVD++ (Koren, 2008). `s²` is how widely this
person's ratings scatter: it widens or narrows their ranges, and leaves their predictions linear.
The design may have a sparse part, for the films' makers.
"""

from dataclasses import dataclass

import numpy as np

from mftui.engine.credits import Credits, no_credits, ridge
from mftui.engine.solver import Floats, Indices

# A history of fewer ratings counts as this many, since crowds seldom have shorter ones.
HISTORY_FLOOR = 20
SCATTER_RATINGS = 10.0  # The prior value of s² weighs as much as this many ratings.
# The makers' weights are solved to this tolerance, far under the hundredth of a star that is shown.
TOLERANCE = 3e-4
# Over SINGLE_FROM ratings are solved in float32, unless ‖design‖² / noise reaches SINGLE_TRACE,
# which means that the problem is ill-conditioned.
SINGLE_FROM, SINGLE_TRACE = 300, 3e5


@dataclass(frozen=True, eq=False)
class Prior:
    offset: Floats  # movies: the stars expected of someone who has rated nothing
    design: Floats  # movies × dimensions
    noise: Floats  # movies: the variance that no taste explains
    implicit: Floats  # movies × dimensions: how having rated a film shifts f's prior mean
    trend: Floats  # dimensions: how the log count of ratings shifts f's prior mean
    lowest: float  # the lowest and the highest stars
    highest: float
    usual_length: float = 0  # the crowd's median log count, as `history` gives it

    def shift(self, rows: Indices) -> Floats:
        """The prior mean of f for someone who has rated these films."""
        weight, length = history(len(rows))
        # Assume at least the usual length, since a newcomer has seen more than they have rated.
        if len(rows):
            length = np.maximum(length, self.usual_length)
        implicit = self.implicit[rows].sum(axis=0, dtype=np.float64)
        return np.asarray(weight * implicit + length * self.trend)


def history(count: int | Indices) -> tuple[Floats, Floats]:
    """For a history of `count` ratings, return each one's implicit weight, and the log count."""
    floored = np.maximum(count, HISTORY_FLOOR)
    return np.asarray(floored**-0.5), np.asarray(np.log(floored / HISTORY_FLOOR))


@dataclass(frozen=True, eq=False)
class Posterior:
    weights: Floats  # dimensions: the mean of f, less its prior mean
    covariance: Floats  # dimensions × dimensions: f's covariance / s², given the makers' weights
    maker_weights: Floats  # makers
    maker_variances: Floats  # makers: each weight's variance / s², given all other weights
    scatter: float  # s²

    def doubt(self, design: Floats, credits: Credits | None = None) -> Floats:
        """The part of each prediction's variance that more ratings would remove, in units of s²."""
        doubt = np.maximum(np.vecdot(design @ self.covariance, design), 0)
        return np.asarray(doubt + (credits.squared().times(self.maker_variances) if credits else 0))


def solve(
    design: Floats,
    surprises: Floats,
    noise: Floats,
    credits: Credits | None = None,
    scatter: float = 1,
) -> Posterior:
    """Solve one person's regression. `surprises` are their stars less the prior means.

    `scatter` is the prior value of s².
    """
    credits = credits or no_credits(len(design))
    precisions = np.asarray(noise, np.float64) ** -0.5
    is_single = len(design) > SINGLE_FROM and np.vdot(design, design) < SINGLE_TRACE * noise.min()
    dense = np.multiply(design, precisions[:, None], dtype=np.float32 if is_single else np.float64)
    targets = surprises * precisions
    sparse, makers = credits.scaled(precisions).compact()
    weights, found, covariance = ridge(dense, sparse, targets, TOLERANCE)
    residuals = targets - dense @ weights - sparse.times(found)
    maker_weights = np.zeros(credits.n_makers, np.float32)
    maker_variances = np.ones(credits.n_makers, np.float32)
    maker_weights[makers] = found
    maker_variances[makers] = 1 / (1 + sparse.squared().totals(np.ones(len(design))))
    misfit = float(residuals @ targets)
    scatter = (SCATTER_RATINGS * scatter + misfit) / (SCATTER_RATINGS + len(design))
    return Posterior(weights, covariance, maker_weights, maker_variances, scatter)
