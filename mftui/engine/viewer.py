"""The inputs to signals.py: values per person (Viewer), and per candidate film (Pairing)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mftui.engine.audience import DAMPING, Audience
from mftui.engine.films import Films, FilmStats, History, largest
from mftui.engine.hyperparameters import Conditions
from mftui.engine.likeness import FilmPoints, Likeness, chance
from mftui.engine.settings import EvidenceKind
from mftui.engine.solver import Floats, Indices
from mftui.engine.stars import StarModel, StarRegression
from mftui.engine.watching import Watching, WatchModel

# Candidates are compared with at most this many of the person's loved, and hidden, films.
MOST_LOVED, MOST_HIDDEN = 60, 40
# A watchlist film weighs as much as one rated a quarter of a star above the person's mean.
LISTED_WEIGHT = 0.75
MOST_FOR_EASE = 1000  # A longer history is sampled down to this many films.
EASE_RIDGES = (2, 0.3)


@dataclass(frozen=True, eq=False)
class Viewer:
    """One person's history and a model. Each regression is solved when it is first needed."""

    star_model: StarModel
    watch_model: WatchModel
    likeness: Likeness
    audience: Audience
    evidence: frozenset[EvidenceKind]  # the kinds of evidence that the model may use
    history: History

    @cached_property
    def stars(self) -> StarRegression:
        return StarRegression(self.star_model, self.history)

    @cached_property
    def watching(self) -> Watching:
        return Watching(self.watch_model, self.history)

    def conditions(self, finds: float) -> Conditions:
        placement = self.star_model.placement
        has = {kind: kind in self.evidence for kind in ("crowd", "content")}
        lacking = {
            f"no {kind}": not it for kind, it in (has | {"facts": placement.has_facts}).items()
        }
        leanings = self.watching.sample.stats.lovers_votes
        mainstream = float(np.clip((0.5 - leanings.sum()) / (len(leanings) + 2), 0, 1))
        own = {**self.history.conditions, "mainstream": mainstream, "finds": finds}
        return {**placement.conditions, **own, **lacking}

    @cached_property
    def loved(self) -> tuple[FilmPoints, Floats]:
        """The person's best-loved and watchlist films, and a weight for each."""
        history, listed = self.history, self.history.marks.listed
        weights = history.stars - self.stars.usual + 0.5 + 0.01 / (1 + history.later / MOST_LOVED)
        weights = np.concatenate([weights, np.full(len(listed), LISTED_WEIGHT)])
        return self._heaviest(np.concatenate([history.rows, listed]), weights, MOST_LOVED)

    @cached_property
    def hidden(self) -> tuple[FilmPoints, Floats]:
        rows = self.history.marks.hidden
        return self._heaviest(rows, np.ones(len(rows)), MOST_HIDDEN)

    def _heaviest(self, rows: Indices, weights: Floats, most: int) -> tuple[FilmPoints, Floats]:
        best = largest(weights, rows, most)
        best = best[weights[best] > 0]
        return self.likeness.points_of(rows[best]), weights[best].astype(np.float32)

    @cached_property
    def affection(self) -> Floats:
        """For each maker, how far the person rates their films above the person's mean, damped."""
        above = self.stars.credits.counts(self.history.stars - self.stars.usual)
        return np.asarray(above / (self.watching.counts + 1), np.float32)

    @cached_property
    def ease_queries(self) -> Floats:
        rows, interest = self.history.watched
        known = np.flatnonzero(self.star_model.placement.stats.counts[rows])
        known = known[:: 1 + len(known) // MOST_FOR_EASE]
        return self.audience.queries(rows[known], interest[known], EASE_RIDGES)


@dataclass(frozen=True, eq=False)
class Pairing:
    """One person and the candidate films being scored."""

    person: Viewer
    films: Films

    @property
    def film(self) -> FilmStats:
        return self.films.stats

    @property
    def watching(self) -> Watching:
        return self.person.watching

    @cached_property
    def stars(self) -> Floats:
        return self.person.stars.mean(self.films)

    def log_chance_above(self, stars: float) -> Floats:
        return self.person.stars.log_chance_above(stars, self.films, self.stars)

    def by_makers(self, values: Floats, **roles: float) -> Floats:
        return self.films.credits.weighted(**roles).times(values)

    def near_loved(self, power: float) -> Floats:
        """For each candidate, the weighted mean of `Likeness.shares` ** power over loved films."""
        weights = self.person.loved[1]
        return np.asarray(weights @ self._loved_shares**power / (weights.sum() + 1e-9))

    def near_hidden(self) -> Floats:
        """A penalty for each film's likeness to hidden films, offset by likeness to loved ones."""
        points, weights = self.person.hidden
        if not len(weights):
            return 0 * self.films.age
        hidden = chance(self.person.likeness.shares(points, self._points)).sum(axis=0)
        return np.asarray(np.log1p(hidden**2 / (1 + chance(self._loved_shares).sum(axis=0) ** 2)))

    @cached_property
    def ease(self) -> Floats:
        """Each film's log `Audience.lifts`, per EASE ridge; 0 if the crowd has not rated it."""
        counts, person = self.film.counts, self.person
        lifts = np.zeros((2, len(counts)), np.float32)
        lifts[:, counts > 0] = person.audience.lifts(
            self.films.rows[counts > 0], person.ease_queries
        )
        broad, sharp = np.maximum(lifts, 0)
        logs = np.log((broad + 0.2) / 1.2), np.log((sharp + 1) / 2)
        known = np.count_nonzero(person.watching.sample.stats.counts)
        return np.asarray(np.array(logs) * counts / (counts + DAMPING) * known / (known + 2))

    @cached_property
    def _points(self) -> FilmPoints:
        return self.person.likeness.points(self.films)

    @cached_property
    def _loved_shares(self) -> Floats:
        return self.person.likeness.shares(self.person.loved[0], self._points)
