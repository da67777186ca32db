"""How well a model does on ratings, people and films that it was not trained on."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from mftui.data.dataset import Dataset
from mftui.engine.biases import damped_biases
from mftui.engine.calibration import solve_crowd
from mftui.engine.fitted import dots
from mftui.engine.ratings import packed
from mftui.engine.settings import Value
from mftui.engine.solver import Floats
from mftui.errors import MftuiError
from mftui.evaluation import metrics, splits
from mftui.evaluation.splits import Newcomer
from mftui.model.factorization import Factorization
from mftui.model.indexing import indexed, indexed_of_known_users, with_new_ids
from mftui.model.model import Model
from mftui.model.training import Monitor, OnPass, train
from mftui.progress import SILENT, Progress
from mftui.text import count

FEWEST_RATINGS = 500
FEWEST_USERS = 20
MOST_RATINGS = 1_200_000  # A larger data set is cut to about this many, by sampling users.
HELD_RATINGS = 0.1
HELD_PEOPLE = 0.15
HELD_FILMS = 0.05
RIDGE_PATH = np.geomspace(0.1, 1000, 13)
RIDGE_PATH_RATINGS = 100_000
MOST_PEOPLE = 300
SEED = 0  # every run gets the same split, so that runs can be compared


@dataclass(frozen=True)
class Run:
    """The scores of a model or a baseline. A measure that does not apply is None."""

    model: str
    rmse: float | None = None
    mae: float | None = None
    ndcg: float | None = None
    coverage: float | None = None  # the share of hidden ratings inside their 80% range
    seconds: float = 0.0  # the time that the fit took
    new_film_rmse: float | None = None  # the RMSE on films that were held out whole
    settings: Mapping[str, Value] = field(default_factory=dict)
    ridge: float | None = None  # the λ of `features`
    ridge_path: Sequence[tuple[float, float, float]] = ()  # λ, training and validation RMSE


@dataclass(frozen=True, eq=False)
class Split:
    training: Dataset
    held: pl.DataFrame  # held-out ratings by the users of `training`
    people: list[Newcomer]
    new_films: pl.DataFrame  # all the ratings of the films that were held out whole


def can_validate(data: Dataset) -> bool:
    users = splits.users_with_history(data.ratings)
    return len(data.ratings) >= FEWEST_RATINGS and len(users) >= FEWEST_USERS


def split(data: Dataset, with_new_films: bool = False) -> Split:
    """Hold out people, ratings and optionally films. Unrated films added from IMDb are dropped."""
    data, ratings = data.own, data.ratings
    if len(ratings) > MOST_RATINGS:
        bucket = pl.col("user_id").hash(SEED) % len(ratings)
        ratings = ratings.filter(bucket < MOST_RATINGS)
    if not can_validate(replace(data, ratings=ratings)):
        raise MftuiError(
            f"{data.catalog.name} is too small to validate on: that takes {FEWEST_RATINGS} "
            f"ratings, and {FEWEST_USERS} users with {splits.FEWEST_TO_SPLIT} or more each"
        )
    ratings, histories = splits.hold_out_people(ratings, HELD_PEOPLE, MOST_PEOPLE, SEED)
    new_films = ratings.clear()
    if with_new_films:
        ratings, new_films = splits.hold_out_films(ratings, HELD_FILMS, SEED)
    training, held = splits.hold_out_ratings(ratings, HELD_RATINGS, SEED)
    people = [splits.newcomer(history) for history in histories]
    return Split(replace(data, ratings=training), held, people, new_films)


def evaluate(
    data: Dataset,
    settings_by_model: Mapping[str, Mapping[str, object]],
    report: Callable[[str], None],
) -> list[Run]:
    parts = split(data, with_new_films=True)
    report(
        f"Training on {count(len(parts.training.ratings), 'rating')} of {len(data.ratings):,}; "
        f"testing on {len(parts.held):,}, on {count(len(parts.people), 'newcomer')}, and on "
        f"{count(parts.new_films['movie_id'].n_unique(), 'film')} held out whole"
    )
    runs = baselines(parts)
    for model, settings in settings_by_model.items():
        report(f"Fitting {model}")
        runs.append(run(parts, model, settings, SILENT))
    return runs


def run(
    parts: Split,
    name: str,
    settings: Mapping[str, object],
    progress: Progress,
    on_pass: OnPass | None = None,
) -> Run:
    start = time.perf_counter()
    monitor = on_pass and Monitor(parts.held, on_pass)
    fitted = train(parts.training, name, settings, progress.stage(0, 0.5), monitor=monitor)
    model = Model(fitted, parts.training.catalog)
    seconds = time.perf_counter() - start
    errors = model.predict(parts.held) - parts.held["rating"].to_numpy()
    lists, covered = [], []
    for done, person in enumerate(parts.people):
        progress.report(0.5 + 0.5 * done / len(parts.people))
        taste = model.taste(person.shown)
        lists.append(taste.recommend(metrics.LIST_LENGTH)["movie_id"].to_list())
        low, high = taste.range_of(model.catalog.rows(list(person.hidden)))
        stars = list(person.hidden.values())
        covered.append((low <= stars) & (high >= stars))
    ndcg = metrics.ndcg(lists, (person.hidden for person in parts.people))
    coverage = float(np.concatenate(covered).mean())
    new_errors = model.predict(parts.new_films) - parts.new_films["rating"].to_numpy()
    new_rmse = metrics.rmse(new_errors) if len(new_errors) else None
    rmse, mae = metrics.rmse(errors), metrics.mae(errors)
    result = Run(name, rmse, mae, ndcg, coverage, seconds, new_rmse, model.settings)
    if fitted.dimensions and on_pass:
        path = _ridge_path(fitted, parts.held, progress)
        return replace(result, ridge=fitted.ridge, ridge_path=path)
    return result


def _ridge_path(
    fitted: Factorization, held: pl.DataFrame, progress: Progress
) -> list[tuple[float, float, float]]:
    """Return (λ, training RMSE, validation RMSE) for `features`, refitting only the users."""
    prior, ratings, user_ids = fitted.prior, fitted.memory().ratings, fitted.user_ids
    every = 1 + len(ratings) // RIDGE_PATH_RATINGS
    both = ratings, indexed_of_known_users(held, user_ids, fitted.catalog, progress)
    parts = [part.only(part.users % every == 0) for part in both]
    path = []
    for ridge in RIDGE_PATH:
        design = prior.design.copy()
        design[:, :-1] *= (fitted.ridge / ridge) ** 0.5  # the last column is the user's bias
        users = solve_crowd(replace(prior, design=design), parts[0], progress)
        stars = (prior.offset[p.movies] + dots(users, design, p.users, p.movies) for p in parts)
        training, validation = (
            metrics.rmse(np.clip(predicted, prior.lowest, prior.highest) - part.stars)
            for predicted, part in zip(stars, parts, strict=True)
        )
        path.append((float(ridge), training, validation))
    return path


def baselines(parts: Split) -> list[Run]:
    """The scores to beat: the mean, the biases, and the most popular films."""
    catalog, training = parts.training.catalog, parts.training.ratings
    everyone = pl.concat([parts.held["user_id"], parts.new_films["user_id"]])
    user_ids = with_new_ids(training["user_id"].unique().sort(), everyone)
    ratings, held, new = (
        indexed(part, user_ids, catalog, SILENT) for part in (training, parts.held, parts.new_films)
    )

    def by_stars(name: str, start: float, of_users: Floats, of_movies: Floats) -> Run:
        seconds, low, high = time.perf_counter() - start, catalog.scale.low, catalog.scale.high
        errors, new_errors = (
            np.clip(of_users[part.users] + of_movies[part.movies], low, high) - part.stars
            for part in (held, new)
        )
        new_rmse = metrics.rmse(new_errors) if len(new) else None
        return Run(name, metrics.rmse(errors), metrics.mae(errors), None, None, seconds, new_rmse)

    def ndcg(scores: Floats) -> float | None:
        ranked = catalog.movies["movie_id"].gather(np.argsort(-scores, kind="stable")).to_list()
        lists = [splits.first_unrated(ranked, person.shown) for person in parts.people]
        return metrics.ndcg(lists, (person.hidden for person in parts.people))

    start, overall = time.perf_counter(), np.full(len(user_ids), ratings.stars.mean())
    mean = by_stars("mean", start, overall, np.zeros(len(catalog)))
    start, crowd = time.perf_counter(), packed(ratings)
    of_users, of_movies = damped_biases(crowd, np.zeros((len(catalog), 0)), rounds=4)
    biases = by_stars("biases", start, overall + of_users, of_movies)
    popular = Run("most popular", ndcg=ndcg(1.0 * crowd.by_movie.counts))
    return [mean, replace(biases, ndcg=ndcg(of_movies)), popular]
