"""Half a sweep of the Gibbs sampler. Users and movies are treated alike, each as a side.

A row is [factors, bias]. Given the other side, with v_j = [its factors, 1]:

    stars_ij − mean − bias_j ~ N(row_i · v_j, 1 / (precision_i precision_j))
    row_i ~ N(Aᵀ covariates_i, Σ)        A_f ~ N(0, Σ / penalty_f)
"""

from dataclasses import dataclass, replace

import numpy as np

from mftui.engine.fitted import with_ones
from mftui.engine.solver import Block, Floats, Sparse, conjugate_gradient, padded

STEPS = 3
INTERCEPT_PENALTY = 0.01
PENALTY_SHAPE, PENALTY_RATE = 1.0, 0.01
HEAT = 1.0
WISHART = 1.0
TIE = 0.0
RELAX = 0.0


@dataclass(frozen=True, eq=False)
class Known:
    """What is given about one side."""

    ratings: Sparse
    covariates: Floats  # rows × covariates; the first is 1
    gram: Floats  # covariates × covariates, over the rows that have ratings
    noise_ratings: float  # how many ratings the belief that a row has the usual noise is worth
    tie: float = 0


@dataclass(frozen=True, eq=False)
class Side:
    """The chain's state for one side."""

    sample: Floats  # rows × (factors + 1)
    mean: Floats  # rows × (factors + 1): the centre that the sample was drawn around
    precision: Floats  # rows
    weights: Floats  # covariates × (factors + 1): A
    covariance: Floats  # (factors + 1) × (factors + 1): Σ
    penalties: Floats  # covariates


def know(ratings: Sparse, covariates: Floats, noise_ratings: float, tie: float = 0) -> Known:
    covariates = np.column_stack([np.ones(len(covariates)), covariates]).astype(np.float32)
    rated = covariates[ratings.counts > 0].astype(np.float64)
    return Known(ratings, covariates, rated.T @ rated, noise_ratings, tie)


def first_side(known: Known, rows: Floats, precision: float) -> Side:
    (count, width), n_covariates = rows.shape, len(known.gram)
    rows = rows.astype(np.float32)
    return Side(
        sample=rows,
        mean=rows,
        precision=np.full(count, precision, np.float32),
        weights=np.zeros((n_covariates, width), np.float32),
        covariance=np.diag([*[0.05] * (width - 1), 0.15]),
        penalties=np.array([INTERCEPT_PENALTY, *[10.0] * (n_covariates - 1)]),
    )


def jitter(rng: np.random.Generator, shape: tuple[int, ...]) -> Floats:
    """Noise of mean 0 and variance 1. Every use sums many of these, so uniform numbers serve as
    well as normal ones, at a fifth of the cost."""
    noise = rng.random(shape, np.float32)
    noise -= 0.5
    noise *= 12**0.5 * HEAT
    return noise


def draw_rows(
    known: Known,
    own: Side,
    other: Side,
    other_known: Known,
    mean: float,
    usual: float,
    rng: np.random.Generator,
) -> Side:
    """Draw every row given the other side, and then estimate its precision.

    In coordinates where the prior is N(y₀, I), a row's mean solves (XᵀX + I) y = Xᵀ t + y₀, and
    its sample adds the solution for Xᵀ ε + ε₀. The coordinates also make the average XᵀX diagonal,
    so that a few conjugate-gradient steps from the last mean solve both.
    """
    counts, other_counts = known.ratings.counts, other_known.ratings.counts
    trust = np.sqrt(other.precision)
    vectors = with_ones(other.sample[:, :-1]) * trust[:, None]
    shares = (other_counts / other_counts.sum()).astype(np.float32)
    root = np.linalg.cholesky(own.covariance)
    information, turn = np.linalg.eigh(root.T @ ((vectors.T * shares) @ vectors) @ root)
    information = np.maximum(information, 0).astype(np.float32)
    outward = (root @ turn).T.astype(np.float32)
    inward = np.linalg.inv(outward)

    table = padded(vectors @ outward.T)
    trusts, levels = padded(trust), padded((mean + other.sample[:, -1]) * trust)
    prior_means = known.covariates @ (own.weights @ inward)
    last_means = own.mean @ inward
    means, deviations = prior_means.copy(), jitter(rng, prior_means.shape)
    squares = np.zeros(len(counts), np.float32)
    seeds = rng.integers(2**63, size=len(known.ratings.blocks))
    firm = (own.precision / own.precision[counts > 0].mean()) ** known.tie
    deviations /= np.sqrt(firm)[:, None]

    def draw(block: Block) -> None:
        rows = block.rows
        design = block.gather(table)  # rows × length × width
        precision = (own.precision[rows] / firm[rows])[:, None, None]
        start = last_means[rows][:, None, :]
        errors = block.values * block.gather(trusts) - block.gather(levels)
        errors -= (start @ design.mT)[:, 0]
        noise = jitter(np.random.default_rng(seeds[block.number]), errors.shape)
        noise /= np.sqrt(own.precision[rows])[:, None]
        residual = precision * (np.stack([errors, noise], axis=1) @ design)
        residual[:, 0] += prior_means[rows] - start[:, 0]
        residual[:, 1] += deviations[rows]
        diagonal = 1 + precision * block.counts[:, None, None].astype(np.float32) * information
        moves = conjugate_gradient(
            lambda x: x + precision * (x @ design.mT @ design), residual, diagonal, STEPS
        )
        means[rows], deviations[rows] = start[:, 0] + moves[:, 0], moves[:, 1]
        errors -= (moves.sum(axis=1, keepdims=True) @ design.mT)[:, 0]
        squares[rows] = np.vecdot(errors, errors)

    known.ratings.each(draw)
    variance = usual or squares.sum() / counts.sum()
    precision = (known.noise_ratings + counts) / (known.noise_ratings * variance + squares)
    if RELAX:
        deviations = (1 - RELAX**2) ** 0.5 * deviations + RELAX * (own.sample @ inward - means)
    return replace(
        own,
        sample=(means + deviations) @ outward,
        mean=means @ outward,
        precision=precision.astype(np.float32),
    )


def draw_prior(known: Known, side: Side, rng: np.random.Generator) -> Side:
    """Draw Σ (inverse Wishart), A (a Bayesian ridge) and A's penalties (Gamma), given the rows."""
    rated = known.ratings.counts > 0
    rows = side.sample * rated[:, None]
    width = rows.shape[1]
    cross = (known.covariates.T @ rows).astype(np.float64)
    root = np.linalg.inv(np.linalg.cholesky(known.gram + np.diag(side.penalties))).T
    explained = root.T @ cross
    scatter = WISHART * np.eye(width) + rows.T @ rows - explained.T @ explained
    freedom = width + 2 + np.count_nonzero(rated)
    bartlett = np.tril(rng.standard_normal((width, width)), -1)
    bartlett += np.diag(np.sqrt(rng.chisquare(freedom - np.arange(width))))
    spread = np.linalg.solve(bartlett, np.linalg.cholesky(scatter).T)  # Σ = spreadᵀ spread
    weights = root @ (explained + rng.standard_normal(cross.shape) @ spread)
    sizes = np.sum(np.linalg.solve(spread.T, weights.T) ** 2, axis=0)
    penalties = rng.gamma(PENALTY_SHAPE + width / 2, 1 / (PENALTY_RATE + sizes / 2))
    penalties[0] = INTERCEPT_PENALTY
    return replace(
        side, weights=weights.astype(np.float32), covariance=spread.T @ spread, penalties=penalties
    )
