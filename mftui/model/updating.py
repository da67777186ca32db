"""Adding ratings to a model: by a quick update while they are few, and else by a new fit."""

from dataclasses import replace

import numpy as np
import polars as pl

from mftui.data.dataset import Catalog, Dataset, check_ratings
from mftui.engine.audience import update_audience
from mftui.engine.effort import LARGE
from mftui.engine.ratings import Ratings
from mftui.engine.solver import Floats, one_blas_thread
from mftui.engine.taste import Prior
from mftui.engine.update import combined, histories, updated
from mftui.model.factorization import Factorization, chosen_features
from mftui.model.indexing import indexed, with_new_ids
from mftui.model.training import train
from mftui.progress import SILENT, Progress

# An update is approximate: it keeps the features' weights and the noise, and undoes a replaced
# rating only to first order. So the model is refitted once its updates pass any limit below.
MOST_NEW, MOST_CHANGED = 0.25, 0.01  # new and replaced ratings, as shares of those first fitted
MOST_DRIFT, DRIFT_BY_CHANCE = 0.15, 2  # a movie may move by 0.15 + 2 / √(its ratings) stars


def update(model: Factorization, frame: pl.DataFrame) -> Factorization:
    """Add ratings by old or new users. A user's second rating of a movie replaces the first."""
    frame = check_ratings(frame, model.catalog)
    if frame.is_empty():
        return model
    user_ids = with_new_ids(model.user_ids, frame["user_id"])
    new = indexed(frame, user_ids, model.catalog, SILENT)
    if stepped := _step(model, new, user_ids, SILENT):
        return stepped
    ratings = combined(model.memory().ratings, new)
    everything = pl.DataFrame(
        {
            "user_id": user_ids.gather(ratings.users),
            "movie_id": model.catalog.movies["movie_id"].gather(ratings.movies),
            "rating": ratings.stars,
        }
    )
    return train(Dataset(model.catalog, everything), model.name, model.settings)


def catch_up(model: Factorization, data: Dataset, progress: Progress) -> Factorization | None:
    """The model updated to a later state of its data set, or None if a new fit is needed.

    The data set's movies must begin with the model's, unchanged: see `only_gained_movies`.
    """
    _, features = chosen_features(data.catalog.own, model.kind, model.settings)
    if model.dimensions and model.dimensions[:-1] != features:
        return None
    model = model.over(data.catalog.own)
    user_ids = with_new_ids(model.user_ids, data.ratings["user_id"])
    ratings = indexed(data.ratings, user_ids, model.catalog, progress)
    progress.report(0.2)
    if np.count_nonzero(model.memory().ratings.find(ratings)[1]) < len(model.memory().ratings):
        return None  # ratings were deleted, and an update cannot take them out
    return _step(model, ratings, user_ids, progress)


def only_gained_movies(before: Catalog, after: Catalog) -> bool:
    """Whether the scale, movies and features are unchanged, apart from movies added at the end."""
    return (
        after.scale == before.scale
        and after.movies.head(len(before)).equals(before.movies)
        and after.own_features.names == before.own_features.names
        and np.array_equal(after.own_features.values[: len(before)], before.own_features.values)
    )


def _step(
    model: Factorization, ratings: Ratings, user_ids: pl.Series, progress: Progress
) -> Factorization | None:
    """Apply the new and changed ratings in one Kalman update. Return None if a refit is due."""
    old = model.memory()
    places, known = old.ratings.find(ratings)
    differs = old.ratings.stars.take(places, mode="clip") != ratings.stars
    changed = old.changed + int(np.count_nonzero(known & differs))
    # A small crowd is quick to fit again, so any changed rating triggers a refit.
    most_changed = MOST_CHANGED * old.fitted_on if old.fitted_on > LARGE else 0
    grown_to = len(old.ratings) + np.count_nonzero(~known)
    if changed > most_changed or grown_to > (1 + MOST_NEW) * old.fitted_on:
        return None
    if not len(new := ratings.only(~known | differs)):
        return model
    with one_blas_thread():
        progress.report(0.3)
        was, now = histories(old.ratings, new, progress)
        fitted = updated(model.fitted(), old.ratings, new, was, now)
        drift = old.drift + _moves(model.prior, fitted.prior)
        if np.any((drift - MOST_DRIFT) * np.sqrt(model.counts) > DRIFT_BY_CHANCE):
            return None
        progress.report(0.6)
        audience = update_audience(model.audience, was, now)
    ratings = combined(old.ratings, new)
    memory = replace(
        old, user_ids=user_ids, users=fitted.users, ratings=ratings, changed=changed, drift=drift
    )
    return replace(model, prior=fitted.prior, audience=audience, memory=memory.itself)


def _moves(before: Prior, after: Prior) -> Floats:
    """How far each movie's predictions have moved, for a typical user."""
    turned = np.linalg.norm(after.design - before.design, axis=1)
    return np.asarray(np.hypot(after.offset - before.offset, turned))
