"""The Matrix page's data: a few users × a few movies of the ratings, with their P and Q."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from mftui.data.dataset import MovieId
from mftui.engine.solver import Floats, Indices
from mftui.model.indexing import positions
from mftui.model.inspection import best_known
from mftui.model.model import Model
from mftui.model.passes import Pass
from mftui.model.taste import Taste
from mftui.progress import Progress
from mftui.session.inspection import passes_of
from mftui.session.session import Session

MOST_USERS = 40


@dataclass(frozen=True, eq=False)
class Excerpt:
    model: Model
    user_ids: pl.Series
    rows: Indices
    known: Floats  # the ratings, users × movies; NaN if unrated
    columns: list[str]  # the names of the columns of P and Q, as in `Model.factors`
    p: Floats  # users × columns
    q: Floats  # movies × columns
    passes: list[Pass]  # the fit after each training pass; empty unless the data set is tiny

    def own(self, taste: Taste) -> tuple[Floats, Floats]:
        """The person's row of P, and the part of each of their predictions that p · q omits."""
        stars, placement = taste.person.stars, taste.placement
        _, weights = self.model.factorization.weights(stars.weights[placement.columns["design"]])
        row = np.pad(weights, (0, len(self.columns) - len(weights)), constant_values=1)
        return row, stars.mean(placement.films(self.rows, taste.person.history.now)) - self.q @ row

    def after(self, step: Pass) -> "Excerpt":
        """A copy with P and Q as they were after a training pass. Columns it lacks are zero."""
        users = positions(self.model.factorization.user_ids, self.user_ids)
        is_same = np.equal.outer(step.columns, self.columns)
        return replace(self, p=step.p[users] @ is_same, q=step.q[self.rows] @ is_same)


def excerpt_of(
    session: Session,
    model: Model,
    n_movies: int,
    prefer: Sequence[MovieId],
    keep: MovieId | None,
    progress: Progress,
) -> Excerpt:
    """Choose users and movies that show both known ratings and blanks. A tiny set is shown whole.

    The movies include `keep`. `prefer` is the person's rated films; the most rated of them fill
    up to half of the columns.
    """
    own, crowd = model.catalog.own, model.factorization
    preferred, kept = own.rows(prefer), own.rows([] if keep is None else [keep])
    rows = _movies(model, n_movies, preferred[preferred >= 0])
    for row in np.setdiff1d(kept[kept >= 0], rows):
        rows[-1] = row
    movie_ids = own.movies["movie_id"][rows]
    everyone = session.crowd.dataset(progress).ratings
    ratings = everyone.filter(pl.col("movie_id").is_in(movie_ids.implode()))
    # Take the users who rated closest to half of these movies: their rows mix ratings and blanks.
    users = (
        ratings.filter(positions(crowd.user_ids, ratings["user_id"]) >= 0)
        .group_by("user_id")
        .agg(gap=(pl.len().cast(pl.Int64) - len(rows) // 2).abs())
        .bottom_k(MOST_USERS, by=["gap", "user_id"])
        .select("user_id")
        .sort("user_id")
    )
    cells = users.join(movie_ids.to_frame(), how="cross", maintain_order="left_right").join(
        ratings, on=["user_id", "movie_id"], how="left", maintain_order="left"
    )
    known, ids = cells["rating"].to_numpy().reshape(len(users), len(rows)), users["user_id"]
    columns, p, q = crowd.factors(*model.design_and_offset(rows))
    p, passes = p[positions(crowd.user_ids, ids)], passes_of(session, model, progress)
    return Excerpt(model, ids, rows, known, columns, p, q, passes)


def _movies(model: Model, n: int, prefer: Indices) -> Indices:
    if (n_own := model.catalog.n_own) <= n:
        return np.arange(n_own)
    own = prefer[np.argsort(-model.factorization.counts[prefer], kind="stable")][: n // 2]
    popular = best_known(model, n + len(prefer))
    others = popular[np.argsort(np.isin(popular, prefer), kind="stable")]
    return np.concatenate([own, others[~np.isin(others, own)]])[:n]
