"""Which films one person chooses to watch.

A logistic regression over the whole catalog predicts whether the person has watched a film, with
popularity as its offset. Unrated films are sampled, and weighted by their inverse probability.
"""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from mftui.engine.films import Films, History, Placement
from mftui.engine.solver import Floats, Indices

# The prior deviation of a person's weight on each group of the table's columns.
SCALES = {
    "votes": 0.25,
    **dict.fromkeys(("rating", "runtime"), 0.4),
    **dict.fromkeys(("genres", "origin"), 0.3),
    **dict.fromkeys(("year", "novelty"), 0.5),
    "lovers": 1.0,
    "audience": 1.0,
    **dict.fromkeys(("tags", "niches"), 0.5),
}
SAMPLED = 3200  # This many unrated films are sampled.
MOST_WATCHED = 1200  # A longer history is sampled down to this many films.
# A maker's expected count is summed over this many popular films; the rest add almost nothing.
CORE = 3000
BROAD = 12_000  # `candidate_scores` applies a person's weights to only this many popular films.
MAKER_FILMS = 2  # `Watching.lifts` adds this to the watched and expected counts, as damping.
ERAS, ERA_KERNEL, ERA_FILMS = 36, (0.15, 0.6, 1, 0.6, 0.15), 3
NEWTON_STEPS, HESSIAN_STEPS = 4, (0, 2)
HESSIAN_FILMS = 700  # The Hessian is estimated on about this many films, since it is the slow part.
LATELY = 60  # A rating's recency is exp(−the number of later ratings / LATELY).
# `niche_lifts` is damped: NICHE_FILMS ordinary films are added to the history, and RARE_NICHE to
# both of the shares that it compares.
NICHE_FILMS, RARE_NICHE = 2, 0.005
DEVOTED = 0.3  # A genre, origin or niche gets `devotion` once it exceeds this share of a history.


@dataclass(frozen=True, eq=False)
class Background:
    """The films that had come out by `now`: the most popular (`core`), and a weighted sample."""

    now: float
    core: Films
    sample: Films
    design: Floats  # the sample's design matrix
    weights: Floats  # how many films each sampled film stands for


@dataclass(frozen=True, eq=False)
class WatchModel:
    """The parts of the watching regression that are the same for every person."""

    placement: Placement
    groups: frozenset[str]  # the table's groups that are used
    _last: list[Background] = field(default_factory=list)

    @cached_property
    def scales(self) -> Floats:
        groups = self.groups & set(SCALES)
        if "niches" in self.placement.columns:  # With niches, tags only add time.
            groups -= {"tags"}
        return self.placement.by_group(**{group: SCALES[group] for group in groups})

    @cached_property
    def broad(self) -> tuple[Indices, Floats]:
        """The BROAD most popular rows, and their values in the columns that are used.

        The "lovers" and "novelty" columns are 0 here. Filling them gives no better shortlist.
        """
        placement = self.placement
        rows = placement.order[:BROAD]
        codes = placement.codes.take(rows, axis=0).take(self.used, axis=1)
        return rows, np.multiply(codes, placement.steps[self.used], dtype=np.float32)

    @cached_property
    def used(self) -> Indices:
        return np.flatnonzero(self.scales)

    def design(self, films: Films) -> Floats:
        """Scale the used columns by their priors, and add an intercept with a wide prior."""
        scaled = films.table.take(self.used, axis=1) * self.scales[self.used]
        return np.column_stack([scaled, np.full(len(films), 5, np.float32)])

    def background(self, now: float) -> Background:
        for known in self._last:
            if known.now == now:
                return known
        placement = self.placement
        rows = placement.order[placement.stats.year[placement.order] <= now]
        rows = rows if len(rows) else placement.order
        sampled, weights = _sample(np.exp(0.7 * placement.popularity[rows]), SAMPLED)
        sample = placement.films(rows[sampled], now)
        made = Background(
            now, placement.films(rows[:CORE], now), sample, self.design(sample), weights
        )
        self._last[:] = [made]
        return made


def _sample(sizes: Floats, n: int) -> tuple[Indices, Floats]:
    """Sample n items in proportion to their sizes, and return their inverse chances too."""
    largest = np.sort(sizes.astype(np.float64))[::-1] + 1e-30
    tails = np.cumsum(largest[::-1])[::-1][:n]
    # If the k largest are taken for certain, the other items share the remaining n − k places.
    rates = (n - np.arange(len(tails))) / tails
    uncertain = np.flatnonzero(rates * largest[: len(tails)] < 1)
    chances = np.minimum(sizes * rates[uncertain[0]], 1) if len(uncertain) else np.ones(len(sizes))
    chosen = np.flatnonzero(np.diff(np.floor(np.cumsum(chances) + 0.5), prepend=0))
    return chosen, (1 / chances[chosen]).astype(np.float32)


class Watching:
    def __init__(self, model: WatchModel, history: History) -> None:
        self.model, self.history = model, history
        self.background = background = model.background(history.now)
        self.rows, interest = history.watched
        n = len(self.rows)
        stride = 1 + n // MOST_WATCHED
        self.sample = model.placement.films(self.rows[::stride], history.now)
        # a weight for each film of the sample
        self.interest = interest[::stride] * np.float32(stride)
        # a weight for each of the table's columns
        self.weights = np.zeros(len(model.scales), np.float32)
        self.change = np.zeros_like(self.weights)  # how those weights have changed lately
        self.intercept = -np.inf
        if not n:
            return
        others, own = background.sample, model.design(self.sample)
        unrated = background.weights * ~np.isin(others.rows, self.rows, kind="table")
        weights = np.concatenate([self.interest / interest.mean(), unrated]).astype(np.float32)
        base = np.concatenate([self.sample.stats.popularity, others.stats.popularity])
        start = np.log(n / (weights @ np.exp(base)))
        design = np.vstack([own, background.design])
        found, hessian = _logistic(design, base + start, weights, len(own))
        scales = model.scales[model.used]
        self.weights[model.used], self.intercept = found[:-1] * scales, start + 5 * found[-1]
        if history.dated:
            # Estimate `change` by one Newton step from these weights toward the latest ratings.
            recency = np.exp(-history.later / LATELY).astype(np.float32)
            latest = np.argsort(history.later, kind="stable")[: 4 * LATELY]
            lately = model.design(model.placement.films(history.rows[latest], history.now))
            curvature = hessian * (recency.sum() / n) + 2 * np.eye(len(found))
            step = np.linalg.solve(curvature, recency[latest] @ (lately - own.mean(axis=0)))
            self.change[model.used] = step[:-1] * scales * history.dated

    def log_odds(self, films: Films) -> Floats:
        return films.stats.popularity + films.table @ self.weights + np.float32(self.intercept)

    @cached_property
    def counts(self) -> Floats:
        """For each maker, how many of their films the person has watched."""
        credits = self.model.placement.credits(self.rows)
        return credits.counts(np.ones(len(self.rows))).astype(np.float32)

    @cached_property
    def lifts(self) -> Floats:
        """For each maker, the log ratio of `counts` to the count that the regression expects."""
        core, own = self.background.core, self.sample
        expected = core.credits.counts(_sigmoid(self.log_odds(core)))
        beyond = ~np.isin(own.rows, core.rows, kind="table") * len(self.rows) / max(len(own), 1)
        expected += own.credits.counts(_sigmoid(self.log_odds(own)) * beyond)
        ratios = (self.counts + MAKER_FILMS) / (expected.astype(np.float32) + MAKER_FILMS)
        return np.asarray(np.log(ratios))

    def era_lifts(self, films: Films) -> Floats:
        """Return the log ratio of watched to expected films, in the years around each film's."""
        others = self.background.sample
        own = np.full(len(self.sample), len(self.rows) / max(len(self.sample), 1))
        expected = _sigmoid(self.log_odds(others)) * self.background.weights
        watched, usual = (
            np.convolve(np.bincount(_eras(each), weights, ERAS), ERA_KERNEL, "same") + ERA_FILMS
            for each, weights in ((self.sample, own), (others, expected))
        )
        return np.asarray(np.log(watched / usual)[_eras(films)], np.float32)

    def niche_lifts(self, films: Films) -> Floats:
        """Average, over each film's niches, log(share of the history / share of popular films)."""
        placement, interest = self.model.placement, self.interest
        columns = placement.niches
        usual, niches = placement.usual[columns], films.table[:, columns]
        watched = interest @ self.sample.table[:, columns] + NICHE_FILMS * usual
        shares = watched / (interest.sum() + NICHE_FILMS)
        lifts = np.log((shares + RARE_NICHE) / (usual + RARE_NICHE))
        return np.asarray(niches @ lifts / (niches.sum(axis=1) + 0.1), np.float32)

    @cached_property
    def devotion(self) -> Floats:
        """A weight for the genres, origins and niches that are over-represented in the history.

        The regression's normal prior shrinks too hard for someone who watches only horror.
        """
        placement, interest = self.model.placement, self.interest
        usual = np.clip(placement.usual, 0.01, 0.99)
        share = np.clip((interest @ self.sample.table + usual) / (interest.sum() + 1), 0.01, 0.99)
        lift = np.log(share / usual) * placement.by_group(genres=1, origin=1, niches=1)
        return np.asarray(np.maximum(lift, 0) * np.maximum(share - DEVOTED, 0), np.float32)


def _eras(films: Films) -> Indices:
    """Bin films by log age, so that a recent year has its own bin and old years share one."""
    return np.asarray(np.minimum(11 * np.log1p(films.age / 5), ERAS - 1), np.intp)


def _sigmoid(log_odds: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * log_odds))


def _logistic(design: Floats, base: Floats, weights: Floats, n: int) -> tuple[Floats, Floats]:
    """Fit a logistic regression under a N(0, I) prior, where the first n rows are the positives.

    Return the mode and the likelihood's Hessian. Newton's steps are halved until the loss falls.
    """
    ones = (np.arange(len(design)) < n).astype(np.float32)

    def loss(log_odds: Floats, found: Floats) -> float:
        softplus = np.maximum(log_odds, 0) + np.log1p(np.exp(-np.abs(log_odds)))
        return float(weights @ (softplus - ones * log_odds) + found @ found / 2)

    found, log_odds = np.zeros(design.shape[1], np.float32), base.astype(np.float32)
    least = loss(log_odds, found)
    for number in range(NEWTON_STEPS):
        chances = 1 / (1 + np.exp(-np.clip(log_odds, -40, 40)))
        if number in HESSIAN_STEPS:
            bends = weights * chances * (1 - chances)
            kept, stand_for = _sample(bends, HESSIAN_FILMS)
            scaled = design[kept] * np.sqrt(bends[kept] * stand_for)[:, None]
            hessian = scaled.T @ scaled
            curvature = hessian + np.eye(len(found), dtype=np.float32)
        gradient = (weights * (ones - chances)) @ design - found
        step = np.linalg.solve(curvature, gradient).astype(np.float32)
        change = design @ step
        for size in 0.5 ** np.arange(8, dtype=np.float32):
            if (now := loss(log_odds + size * change, found + size * step)) < least:
                found, log_odds, least = found + size * step, log_odds + size * change, now
                break
    return found, hessian
