"""Fitting the crowd: from settings to passes, with progress and checkpoints."""

import hashlib
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np
import polars as pl

from mftui import storage
from mftui.data.dataset import Dataset
from mftui.engine.audience import fit_audience
from mftui.engine.effort import plan_for
from mftui.engine.fitted import Fitted, Problem, Trainer, Units
from mftui.engine.ratings import Ratings, packed
from mftui.engine.settings import MODELS, Value, resolve
from mftui.engine.solver import one_blas_thread
from mftui.errors import MftuiError
from mftui.model.factorization import ENGINE_VERSION, CrowdUsers, Factorization, chosen_features
from mftui.model.indexing import indexed, indexed_of_known_users
from mftui.progress import SILENT, Progress

CHECKPOINT_SECONDS = 20.0
SCORED_RATINGS = 20_000
PREVIEW_RATINGS = 2_000_000
# The progress that is reported after packing the ratings, after the SVD, and after set-up.
PACKED, DECOMPOSED, STARTED = 0.03, 0.1, 0.14

OnPass = Callable[[float, float], object]  # gets the training and the validation RMSE


@dataclass(frozen=True)
class Monitor:
    validation: pl.DataFrame
    on_pass: OnPass


class Fit:
    """A model's trainer, set up on a data set."""

    def __init__(
        self, data: Dataset, model: str, settings: Mapping[str, Value], progress: Progress
    ) -> None:
        catalog = data.catalog.own
        self.model, self.settings, self.catalog = model, settings, catalog
        if data.ratings.is_empty():
            raise MftuiError("There are no ratings to learn from")
        progress.report(0)
        self.user_ids = data.ratings["user_id"].unique().sort()
        self.ratings = indexed(data.ratings, self.user_ids, catalog, progress)
        crowd, plan = packed(self.ratings, progress), plan_for(settings, len(self.ratings))
        seed, stage = int(settings.get("seed", 0)), progress.stage(PACKED, DECOMPOSED)
        self.audience = fit_audience(crowd, plan, seed, stage)
        features, names = chosen_features(catalog, MODELS[model], settings)
        scale = catalog.scale.low, catalog.scale.high
        problem = Problem(crowd, self.audience, features, names, settings, plan, scale)
        self.trainer: Trainer[Any] = resolve_name(MODELS[model].trainer)(problem)

    def factorization(self, fitted: Fitted) -> Factorization:
        ratings, drift = self.ratings, np.zeros(len(self.catalog), np.float32)
        users = CrowdUsers(
            self.user_ids, fitted.users, fitted.movie_root, ratings, len(ratings), 0, drift
        )
        ones = np.ones(fitted.prior.design.shape[1], np.float32)
        return Factorization(
            self.model,
            self.settings,
            self.catalog,
            fitted.prior,
            self.audience,
            fitted.dimensions,
            fitted.units or Units(ones, 0 * ones, ratings.mean),
            users.itself,
        )


def train(
    data: Dataset,
    model: str,
    changes: Mapping[str, object],
    progress: Progress = SILENT,
    *,
    monitor: Monitor | None = None,
    checkpoint: Path | None = None,
) -> Factorization:
    """Fit a model. If cancelled, a call with the same `checkpoint` resumes to the same result."""
    settings = resolve(model, data.catalog.defaults.get(str(model), {}), changes)
    with one_blas_thread():
        fit = Fit(data, model, settings, progress)
        return fit.factorization(_run(fit, monitor, progress.stage(STARTED, 1), checkpoint))


def preview(data: Dataset) -> Factorization:
    """Fit a rough `hybrid` to use while the real model trains. A large crowd is sampled."""
    share = 1 + len(data.ratings) // PREVIEW_RATINGS
    if share > 1:
        data = replace(data, ratings=data.ratings.filter(pl.col("user_id").hash() % share == 0))
    with one_blas_thread():
        fit = Fit(data, "hybrid", resolve("hybrid") | {"effort": "preview"}, SILENT)
        return fit.factorization(_run(fit, None, SILENT, None))


def _run(fit: Fit, monitor: Monitor | None, progress: Progress, checkpoint: Path | None) -> Fitted:
    trainer, fingerprint = fit.trainer, _fingerprint(fit) if checkpoint else ""
    if monitor:
        held = indexed_of_known_users(monitor.validation, fit.user_ids, fit.catalog, progress)
    state, first, saved = trainer.begin(), 0, time.monotonic()
    # The state is saved under the fit's fingerprint, so another fit's checkpoint is ignored.
    if checkpoint and (resumed := storage.fetch(checkpoint, fingerprint, type(state))):
        state, first = resumed, storage.fetch(checkpoint, "passes", int) or 0
    for number in range(first, trainer.passes):
        if (later := trainer.advance(state, number)) is None:
            break
        state = later
        if checkpoint and time.monotonic() - saved >= CHECKPOINT_SECONDS:
            storage.keep(checkpoint, passes=number + 1, **{fingerprint: state})
            saved = time.monotonic()
        if monitor:
            monitor.on_pass(_rmse(fit, state, fit.ratings), _rmse(fit, state, held))
        progress.report((number + 1) / trainer.passes)
    return trainer.conclude(state)


def _fingerprint(fit: Fit) -> str:
    ratings, about = fit.ratings, (ENGINE_VERSION, fit.model, fit.settings, len(fit.catalog))
    digest = hashlib.sha256(repr(about).encode())
    for array in (ratings.users, ratings.movies, ratings.stars, fit.catalog.features.values):
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()


def _rmse(fit: Fit, state: object, ratings: Ratings) -> float:
    """The RMSE on a sample of the ratings, which is cheap enough to compute after every pass."""
    ratings = ratings.only(slice(None, None, 1 + len(ratings) // SCORED_RATINGS))
    stars, scale = fit.trainer.predict(state, ratings.users, ratings.movies), fit.catalog.scale
    return float(np.sqrt(np.mean((np.clip(stars, scale.low, scale.high) - ratings.stars) ** 2)))
