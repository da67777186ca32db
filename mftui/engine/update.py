"""Updating a fitted model with new ratings, in time proportional to their number.

The fitted model is the prior, and only the new ratings are evidence, as in Kalman (1960).
Solving a user afresh would count their old ratings twice, since the movies were fitted to them.
"""

from dataclasses import replace

import numpy as np

from mftui.engine.biases import log_counts
from mftui.engine.embedding import imputed
from mftui.engine.fitted import Fitted, dots, with_ones
from mftui.engine.ratings import RatingMatrix, Ratings, packed
from mftui.engine.solver import Block, Floats, Indices, Sparse, padded, ridge
from mftui.engine.taste import Prior, history
from mftui.progress import Progress

SAMPLED_RATINGS = 20_000


def combined(old: Ratings, new: Ratings) -> Ratings:
    """Merge two sorted sets of ratings. A new rating replaces the same user's old one."""
    places, known = old.find(new)
    fresh, gaps = new.only(~known), places[~known]
    stars = np.insert(old.stars, gaps, fresh.stars)
    stars[places[known] + np.cumsum(~known)[known]] = new.stars[known]
    users = np.insert(old.users, gaps, fresh.users)
    return replace(new, users=users, movies=np.insert(old.movies, gaps, fresh.movies), stars=stars)


def solve_users(prior: Prior, residuals: Sparse) -> Floats:
    """Each user's ridge regression of their residuals on the design: users × dimensions."""
    weight = prior.noise**-0.5
    table, weights = padded(prior.design * weight[:, None]), padded(weight)
    factors = np.zeros((len(residuals.counts), table.shape[1]), np.float32)

    def solve(block: Block) -> None:
        factors[block.rows] = ridge(block.gather(table), block.values * block.gather(weights))

    residuals.each(solve)
    return factors


def histories(old: Ratings, new: Ratings, progress: Progress) -> tuple[RatingMatrix, RatingMatrix]:
    """All the ratings of the users who appear in `new`: before the update, and after it."""
    touched = np.bincount(new.users, minlength=new.n_users) > 0
    before = replace(old.only(touched[old.users]), n_users=new.n_users)
    return packed(before, progress), packed(combined(before, new), progress)


def updated(
    fitted: Fitted, old: Ratings, new: Ratings, was: RatingMatrix, now: RatingMatrix
) -> Fitted:
    """Update the users who have new ratings, then fit the movies to the errors that remain."""
    prior, before, progress = fitted.prior, was.ratings, was.by_user.progress
    users = np.pad(fitted.users, ((0, new.n_users - len(fitted.users)), (0, 0)))
    places, known = before.find(new)
    # A changed rating's residual is the size of its change.
    changed, targets = places[known], new.stars.copy()
    targets[known] -= _residuals(replace(fitted, users=users), before.only(changed)).stars
    new = replace(new, stars=targets)

    # More rated films shift a user's prior mean, which gives their old ratings residuals too.
    shifts = _shifts(prior, now.by_user) - _shifts(prior, was.by_user)
    old_residuals = replace(before, stars=-dots(shifts, prior.design, before.users, before.movies))
    users += shifts
    residuals = combined(old_residuals, _residuals(replace(fitted, users=users), new))
    fitted = replace(fitted, users=users + solve_users(prior, residuals.by_user(progress)))
    # Do not iterate: solving the users again, against movies that they have moved, overfits.
    replaced = np.bincount(new.movies[known], minlength=old.n_movies)
    return _move_movies(fitted, old, replaced, _residuals(fitted, new).by_movie(progress))


def _shifts(prior: Prior, rated: Sparse) -> Floats:
    weight, length = history(rated.counts)
    implicit = rated.mapped(np.ones_like).times(prior.implicit)
    return np.asarray(weight[:, None] * implicit + length[:, None] * prior.trend, np.float32)


def _residuals(fitted: Fitted, ratings: Ratings) -> Ratings:
    return replace(ratings, stars=ratings.stars - fitted.predict(ratings.users, ratings.movies))


def _move_movies(fitted: Fitted, old: Ratings, replaced: Indices, residuals: Sparse) -> Fitted:
    """A Bayesian update of each movie. Its old ratings are only counted, not read again: each is
    assumed to have been as informative as the average rating."""
    prior, counts = fitted.prior, np.bincount(old.movies, minlength=old.n_movies)
    noise = float(np.average(prior.noise, weights=counts))
    kept = counts - replaced
    raters = with_ones(fitted.users) @ fitted.movie_root.T / noise**0.5  # users × traits
    typical = raters[old.users[:: 1 + len(old) // SAMPLED_RATINGS]]
    information, rotation = np.linalg.eigh(typical.T @ typical / len(typical))
    information = np.maximum(information, 0)
    table = padded(raters @ rotation)
    moves = np.zeros((old.n_movies, len(rotation)), np.float32)

    def solve(block: Block) -> None:
        deviations = (1 + kept[block.rows, None] * information) ** -0.5
        design = block.gather(table) * deviations[:, None, :]
        moves[block.rows] = deviations * ridge(design, block.values / noise**0.5)

    residuals.each(solve)
    moves = moves @ (rotation.T @ fitted.movie_root)

    def variance(ratings: Indices) -> Floats:
        return np.asarray(np.sum(information / (1 + ratings[:, None] * information), axis=1))

    learnt = noise * (variance(counts) - variance(kept + residuals.counts))
    prior = replace(
        prior,
        design=prior.design + moves[:, :-1],
        offset=prior.offset + moves[:, -1],
        noise=np.maximum(prior.noise - learnt, np.minimum(prior.noise, noise)).astype(np.float32),
    )
    return replace(fitted, prior=prior)


def extended(prior: Prior, features: Floats, counts: Indices) -> Prior:
    """Append new movies to the prior. `features` and `counts` cover the old and the new movies.

    A new movie's rows are predicted from its features, by a regression on the old movies.
    """
    covariates = np.column_stack([features, log_counts(counts)])
    more, known = len(counts) - len(prior.offset), np.arange(len(counts)) < len(prior.offset)

    def longer(table: Floats) -> Floats:
        return imputed(np.resize(table, (len(counts), *table.shape[1:])), covariates, known)

    return replace(
        prior,
        offset=longer(prior.offset),
        design=longer(prior.design),
        noise=np.maximum(longer(prior.noise), prior.noise.min()),
        implicit=np.pad(prior.implicit, ((0, more), (0, 0))),
    )
