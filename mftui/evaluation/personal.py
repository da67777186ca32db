"""How well a model predicts one person's latest ratings from their earlier ones."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from mftui.data.dataset import Catalog
from mftui.engine.solver import Floats, Indices
from mftui.errors import MftuiError
from mftui.evaluation import metrics
from mftui.evaluation.validation import Run
from mftui.model.model import Model
from mftui.model.taste import rank
from mftui.text import count

FEWEST_RATINGS = 20
HIDDEN_SHARE, MOST_HIDDEN = 0.2, 100
LIST_LENGTH = 50  # A top ten would hold too few of one person's films to tell models apart.
DAMPING = 5  # pseudo-ratings that shrink a film's mean toward the overall mean
USUAL_SLOPE_RATINGS = 3  # pseudo-ratings that shrink a linear baseline's slope toward 1


@dataclass(frozen=True, eq=False)
class PersonalSplit:
    rows: Indices  # catalog rows: first the films shown to the model, then those hidden from it
    stars: Floats
    days: Floats  # each rating's `date.toordinal()`, or NaN if unknown
    n_shown: int

    @property
    def n_hidden(self) -> int:
        return len(self.rows) - self.n_shown

    @property
    def since(self) -> date | None:
        """The day of the first hidden rating. None if it is undated, or all ratings share a day."""
        before, first, last = np.nan_to_num(self.days[[0, self.n_shown, -1]])
        return date.fromordinal(int(first)) if first and before < last else None

    @property
    def today(self) -> date:
        return date.fromordinal(int(self.days[-1])) if self.since else date.today()


def hide_latest(rows: Indices, stars: Floats, days: Floats) -> PersonalSplit:
    """Hide the latest fifth of the ratings, up to MOST_HIDDEN.

    Undated ratings count as the oldest, and ties are broken at random.
    """
    if len(rows) < FEWEST_RATINGS:
        raise MftuiError(
            f"This takes {FEWEST_RATINGS} ratings of films in the catalog, "
            f"and the profile has {count(len(rows), 'such rating')}"
        )
    order = np.lexsort((np.random.default_rng(0).random(len(rows)), np.nan_to_num(days)))
    n_shown = len(rows) - min(int(HIDDEN_SHARE * len(rows)), MOST_HIDDEN)
    return PersonalSplit(rows[order], stars[order], days[order], n_shown)


def score_model(model: Model, split: PersonalSplit) -> Run:
    n = split.n_shown
    taste = model.taste_of(split.rows[:n], split.stars[:n], split.days[:n], split.today)
    stars, (low, high) = split.stars[n:], taste.range_of(split.rows[n:])
    errors = taste.stars_of(split.rows[n:]) - stars
    ndcg = _ndcg(rank([taste], LIST_LENGTH)[0], split)
    coverage = float(np.mean((low <= stars) & (stars <= high)))
    return Run(model.name, metrics.rmse(errors), metrics.mae(errors), ndcg, coverage)


def score_baselines(
    catalog: Catalog, counts: Indices, means: Floats, split: PersonalSplit
) -> list[Run]:
    """Score the baselines: the person's mean, lines fitted to films' means, and popular lists.

    `counts` and `means` are the number and the mean of the crowd's ratings of each catalog film.
    """
    n, sums = split.n_shown, np.nan_to_num(means) * counts
    crowd = (sums + DAMPING * sums.sum() / counts.sum()) / (counts + DAMPING)
    mean_ratings = {"your mean": np.zeros(len(catalog)), "the crowd's mean": crowd}
    popularity = {"most popular": 1.0 * counts}
    if catalog.has_facts:
        imdb = catalog.movies["imdb_rating"].to_numpy() / 2
        mean_ratings["IMDb's rating"] = np.where(np.isnan(imdb), crowd, imdb)
        popularity["IMDb's most voted"] = 1.0 * catalog.movies["votes"].fill_null(0).to_numpy()
    scores = []
    for name, mean_rating in mean_ratings.items():
        centred = mean_rating[split.rows] - mean_rating[split.rows[:n]].mean()
        slope = (centred[:n] @ split.stars[:n] + USUAL_SLOPE_RATINGS) / (
            centred[:n] @ centred[:n] + USUAL_SLOPE_RATINGS
        )
        line = split.stars[:n].mean() + slope * centred[n:]
        errors = np.clip(line, catalog.scale.low, catalog.scale.high) - split.stars[n:]
        scores.append(Run(name, metrics.rmse(errors), metrics.mae(errors)))
    is_out = catalog.movies["year"].fill_null(0).to_numpy() <= split.today.year
    unrated = ~np.isin(catalog.twins, catalog.twins[split.rows[:n]])
    rows = np.flatnonzero(catalog.listable & is_out & unrated)
    for name, votes in popularity.items():
        top = rows[np.argsort(-votes[rows], kind="stable")[:LIST_LENGTH]]
        scores.append(Run(name, ndcg=_ndcg(top, split)))
    return scores


def _ndcg(top: Indices, split: PersonalSplit) -> float | None:
    hidden = dict(zip(split.rows[split.n_shown :], split.stars[split.n_shown :], strict=True))
    return metrics.ndcg([top.tolist()], [hidden], LIST_LENGTH)
