"""Predicting the stars that one person would give each film.

Each person has one regression (see taste.py). Its inputs are the film's factors or features and,
depending on the model, its metadata and makers (directors, writers, cast and series).

Under `hybrid`, if the ratings have dates, the person's level (their bias) and their weight on a
film's mean rating drift, by a random walk back from today, as in timeSVD++ (Koren, 2009).
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mftui.engine.credits import SLOTS, Credits
from mftui.engine.films import USUAL_FILMS, Films, History, Placement
from mftui.engine.hyperparameters import Conditions, Hyperparameters, weights_under
from mftui.engine.solver import Floats
from mftui.engine.taste import Prior, solve

CROWD_RATINGS = 30  # A film's `residual` gets half of its weight at this many ratings.
DRIFT_DAYS = 7 * 2 ** np.arange(10)  # the ages in days at which the random walk takes a step
FROM_MEMORY = 20  # Over this many ratings on one day are taken to be of films seen long ago.
QUANTILE = 1.25  # half the 80% range in standard deviations, before a fitted correction
FEW = 12  # A mean of fewer ratings than this is shrunk toward an ordinary film's stars.
# Only this many of the latest ratings are solved: more add little, and slow every keypress.
MOST_SOLVED = 1500
FOLDS = 10
ROLE_SCALES = {"director": "author", "writer": "author", "cast": "cast", "series": "series"}
IMPLICIT_GROUPS = ("design", "audience", "niches")


@dataclass(frozen=True, eq=False)
class StarModel:
    """The parts of the star regression that are the same for every person."""

    placement: Placement
    prior: Prior  # the crowd's prior, over the crowd's own films
    hyperparameters: Hyperparameters
    conditions: Conditions
    # The groups of `Placement` columns that are used, plus any of "people", "level" and "drift".
    groups: frozenset[str]

    def weights(self, part: str) -> dict[str, float]:
        return self._weights[part]

    @cached_property
    def _weights(self) -> dict[str, dict[str, float]]:
        parts = ("stars", "log scales", "log noise")
        return {part: weights_under(self.conditions, self.hyperparameters[part]) for part in parts}

    def scale(self, group: str) -> float:
        """The prior deviation of a person's weight on a group's columns, or on a maker."""
        return float(np.exp(self.weights("log scales")[group]))

    @cached_property
    def scales(self) -> Floats:
        """The prior deviation of the weight on each of the table's columns."""
        used = self.groups & set(self.placement.groups)
        return self.placement.by_group(**{group: self.scale(group) for group in used})

    @cached_property
    def role_scales(self) -> dict[str, float]:
        scales = {role: self.scale(name) for role, name in ROLE_SCALES.items()}
        return scales if "people" in self.groups else {}

    def makers(self, credits: Credits) -> Credits:
        return credits.weighted(**self.role_scales)

    def baseline(self, films: Films) -> Floats:
        """The stars expected of someone who has rated nothing."""
        return films.stats.offset + weighted(self.weights("stars"), baseline_terms(films))

    def noise(self, films: Films) -> Floats:
        """The variance of a rating that no taste explains."""
        log_ratio = weighted(self.weights("log noise"), noise_terms(films))
        return np.asarray(films.stats.noise * np.exp(log_ratio))


def weighted(weights: Mapping[str, float], terms: Mapping[str, Floats]) -> Floats:
    return np.asarray(sum(weights.get(name, 0) * values for name, values in terms.items()))


def baseline_terms(films: Films) -> dict[str, Floats]:
    """Return the terms that, once weighted, are added to a film's offset to give its baseline."""
    film = films.stats
    return {
        "constant": np.ones(len(films), np.float32),
        "offset": film.offset - 3.5,
        "rating": film.rating,
        "rating × new": film.rating * np.exp(-films.age / 3),
        "lovers' rating": film.lovers_rating,
        "residual": film.residual * film.counts / (film.counts + CROWD_RATINGS),
    }


def noise_terms(films: Films) -> dict[str, Floats]:
    film = films.stats
    return {
        "constant": np.ones(len(films), np.float32),
        "crowd's noise": np.log(film.noise),
        "unrated": (film.counts == 0).astype(np.float32),
        "rating": film.rating,
    }


class StarRegression:
    def __init__(self, model: StarModel, history: History) -> None:
        self.model, self.whole = model, history
        self.credits = model.placement.credits(history.rows)  # the whole history's credits
        self._directed = self.credits.weighted(director=1).counts(np.ones(len(history)))
        self.history = history = history.latest(MOST_SOLVED)
        self.rated = rated = model.placement.films(
            history.rows, history.now - history.days / 365.25
        )
        self._used = np.flatnonzero(model.scales)
        self._level = model.scale("level") * ("level" in model.groups)

        weights = weights_under(self.conditions, model.hyperparameters["stars"])
        before = self._shift + weighted(weights, self.prior_terms())
        expected = model.baseline(rated) + rated.table @ before[:-1] + before[-1]
        expected += weighted(weights, self.rating_terms())
        self.design = np.hstack([self.design_of(rated), self._drift()])
        self.posterior = solve(
            self.design,
            history.stars - expected,
            model.noise(rated),
            model.makers(rated.credits),
            model.scale("scatter"),
        )
        self.weights = before[:-1].astype(np.float32)  # a weight for each of the table's columns
        found, n_used = self.posterior.weights, len(self._used)
        self.weights[self._used] += found[:n_used] * model.scales[self._used]
        self.level = float(before[-1] + found[n_used] * self._level)

    def prior_terms(self) -> dict[str, Floats]:
        """Return the terms of the prior mean of the weights: people like what they seek out.

        Each term follows from which films were rated. It has a value for each of the table's
        columns and, last, one for the person's level.
        """
        placement, n = self.model.placement, len(self.history)
        lean = (self.rated.table.sum(axis=0) - n * placement.usual) / (n + 5)
        chosen = {group: lean[placement.columns[group]].sum() for group in ("votes", "rating")}
        slopes = {f"chosen {g}": lean * placement.by_group(**{g: 1}) for g in IMPLICIT_GROUPS}
        slopes["rating by chosen votes"] = placement.by_group(rating=chosen["votes"])
        # Whoever chooses films as film lovers do also rates them as film lovers do.
        slopes["chosen lovers"] = np.zeros_like(lean)
        slopes["chosen lovers"][placement.columns["lovers"]] = lean[placement.columns["lovers"]][0]
        terms = {name: np.append(each, -each @ placement.usual) for name, each in slopes.items()}
        terms |= {f"level by chosen {g}": np.append(0 * lean, size) for g, size in chosen.items()}
        return terms | {"crowd's shift": self._shift}

    def rating_terms(self) -> dict[str, Floats]:
        """Return terms that explain each past rating. Only "familiarity" enters predictions too."""
        history, (days, sizes) = self.history, self.history.day_groups
        return {
            "from memory": history.dated * (sizes[days] > FROM_MEMORY),
            "favourite": history.favourites,
            "favourite's surprise": history.favourites
            * (history.stars - self.model.baseline(self.rated)),
            "familiarity": self.familiarity(self.rated, own=1),
        }

    def mean(self, films: Films) -> Floats:
        """Predict each film's stars, without clipping them to the scale."""
        people = self.model.makers(films.credits).times(self.posterior.maker_weights)
        people = people + self.model.weights("stars")["familiarity"] * self.familiarity(films)
        return np.asarray(
            self.model.baseline(films) + films.table @ self.weights + self.level + people
        )

    def expected(self, films: Films) -> Floats:
        return self._on_scale(self.mean(films))

    def doubt(self, films: Films) -> Floats:
        """The part of each prediction's variance that more ratings would remove, in units of s²."""
        design = self.design_of(films)
        today = np.pad(design, [(0, 0), (0, len(self.posterior.weights) - design.shape[1])])
        return self.posterior.doubt(today, self.model.makers(films.credits))

    def margin(self, films: Films) -> Floats:
        """Half of each film's 80% range."""
        model, variance = self.model, self.doubt(films) + self.model.noise(films)
        wider = weights_under(self.conditions, model.hyperparameters["log range"])["width"]
        deviations = QUANTILE * np.exp(wider)
        return np.asarray(deviations * np.sqrt(self.posterior.scatter * variance))

    def likely(self, films: Films) -> tuple[Floats, Floats]:
        """The low and the high end of each film's 80% range."""
        stars, margin = self.expected(films), self.margin(films)
        return self._on_scale(stars - margin), self._on_scale(stars + margin)

    def log_chance_above(self, stars: float, films: Films, mean: Floats) -> Floats:
        """Return the log chance that each film gets more than `stars`.

        A logistic curve stands in for the normal CDF, to within 0.01. All films get one typical
        `doubt`, since it is slow to compute and small beside the noise.
        """
        spread = np.sqrt(self.posterior.scatter * (self._usual_doubt + self.model.noise(films)))
        chance = 0.5 + 0.5 * np.tanh(0.851 * (mean - stars) / spread)
        return np.asarray(np.log(chance + 1e-4), np.float32)

    @cached_property
    def conditions(self) -> Conditions:
        return {**self.model.conditions, **self.history.conditions}

    @cached_property
    def usual(self) -> float:
        """The person's mean rating, discounting the films that they entered as favourites.

        The mean of a first few ratings is shrunk toward an ordinary film's offset.
        """
        history, placement = self.whole, self.model.placement
        as_it_came = 1 - history.favourites * (history.favourites.sum() > 2)
        imagined = 4 * max(1 - as_it_came.sum() / FEW, 0)
        ordinary = placement.stats.offset[placement.order[:USUAL_FILMS]].mean()
        total = as_it_came @ history.stars + imagined * ordinary
        return float(total / (as_it_came.sum() + imagined))

    def familiarity(self, films: Films, own: int = 0) -> Floats:
        """Return the log count of the person's other rated films by each film's director.

        People come back to directors whom they like. Pass `own=1` for films that are rated.
        """
        others = np.maximum(self._directed - own, 0) if own else self._directed
        count = films.credits.weighted(director=1).squared().times(others)
        return np.log1p(count * ("people" in self.model.groups), dtype=np.float32)

    def by_slot(self, film: Films) -> Floats:
        """Return the stars that each of one film's makers adds to its prediction."""
        credits, parts = film.credits, np.zeros(len(film.credits.makers))
        if len((makers := self.model.makers(credits)).makers):
            parts += (self.posterior.maker_weights[makers.makers] * makers.shares)[:, 0]
        directors = SLOTS["director"]
        known = self._directed[credits.makers[directors, 0]]
        familiarity = self.model.weights("stars")["familiarity"] * self.familiarity(film)[0]
        parts[directors] += familiarity * known / (known.sum() or 1)
        return parts

    def left_out(self) -> Floats:
        """Each rated film's stars as predicted from the others, by ten-fold cross-validation."""
        history = self.whole
        folds, stars = np.arange(len(history)) % FOLDS, np.zeros(len(history))
        for fold in np.unique(folds):
            films = self.model.placement.films(history.rows[folds == fold], history.now)
            others = StarRegression(self.model, history.only(folds != fold))
            stars[folds == fold] = others.expected(films)
        return stars

    def design_of(self, films: Films) -> Floats:
        scaled = films.table.take(self._used, axis=1) * self.model.scales[self._used]
        return np.column_stack([scaled, np.full(len(films), self._level, np.float32)])

    def _drift(self) -> Floats:
        days = self.history.days
        steps = (days - days.min(initial=np.inf))[:, None] > DRIFT_DAYS
        steps = steps[:, steps.any(axis=0) & ("drift" in self.model.groups)]
        level = steps * np.float32(self.model.scale("drift"))
        return np.hstack([level, level * self.rated.stats.rating[:, None]])

    @cached_property
    def _shift(self) -> Floats:
        """The prior mean of the factors, which the crowd's model infers from the films rated."""
        placement = self.model.placement
        shift = np.zeros(len(placement.groups) + 1, np.float32)
        known = self.history.rows[self.rated.stats.counts > 0]
        shift[placement.columns["design"]] = self.model.prior.shift(known)
        return shift

    @cached_property
    def _usual_doubt(self) -> float:
        placement = self.model.placement
        return float(self.doubt(placement.films(placement.order[:2000:50])).mean())

    def _on_scale(self, stars: Floats) -> Floats:
        return np.clip(stars, self.model.prior.lowest, self.model.prior.highest)
