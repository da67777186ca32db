"""How alike two films are: the chance that one is among the other's 100 nearest neighbours.

"Nearest" is by how a large crowd would watch and like the films.

    score(a, b) = Σ wᵢ φᵢ(a) · φᵢ(b)  +  Σ vⱼ ψⱼ(b)

For a film a, a softmax of the scores over the catalog, times 100, gives each film b its share of
a's neighbours. Each φ is a term of `pair_terms`, each ψ one of `own_terms`, and the weights are
fitted.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mftui.arrays import Mask, Rows
from mftui.engine.credits import DIRECTOR, LEAD, SERIES
from mftui.engine.films import Films, Placement
from mftui.engine.hyperparameters import Hyperparameters, weights_under
from mftui.engine.solver import Floats, Indices

NEIGHBOURS = 100
# Films at least this alike count as neighbours. A large crowd agrees about four times in five.
NEIGHBOUR = 0.5
# `nearest` searches this many popular films, plus any with the same director, lead or series.
SHORTLIST = 8000
FEWEST_CANDIDATES = 2000
# A shared director or series adds this to the score. The amounts are not fitted.
KINSHIP = {DIRECTOR: 0.7, SERIES: 1.5}
# The softmax's denominator is estimated from about every tenth of the 6000 most popular films.
REFERENCE, REFERENCE_STEP = 6000, 10
EMBEDDINGS = ("design", "audience", "niches", "genres", "origin")
APART = ("Animation", "Children", "Documentary", "Horror")  # genres with audiences of their own
ERA_FREQUENCY = 1.8


@dataclass(frozen=True, eq=False)
class FilmPoints:
    vectors: Floats  # films × dimensions: every √w φ
    biases: Floats  # films: Σ v ψ

    def scores(self, others: "FilmPoints") -> Floats:
        return np.asarray(self.vectors @ others.vectors.T + others.biases)


@dataclass(frozen=True, eq=False)
class Likeness:
    placement: Placement
    hyperparameters: Hyperparameters

    def between(self, rows: Indices, others: Indices) -> Floats:
        """Return the likeness of rows × others, from 0 for unrelated films to 1."""
        shares = self.shares(self.points_of(rows), self.points_of(others))
        return chance(shares * np.exp(self._kinship(rows, others)))

    def nearest(self, row: int, n: int, allowed: Mask, twins: Indices) -> Rows:
        """Return the n allowed films that are most like one film, the nearest first."""
        order, makers, film = self.placement.order, self.placement.makers, np.array([row])
        popular, rest = order[:SHORTLIST], order[SHORTLIST:]
        is_kin = np.zeros(len(order), bool)
        for slot in (DIRECTOR, LEAD, SERIES):
            is_kin |= makers[slot] == (makers[slot, row] or -1)
        # Add obscure films if a narrow query leaves few popular ones.
        more = max(FEWEST_CANDIDATES, 2 * n) - np.count_nonzero(allowed[popular])
        others = rest[(is_kin & allowed)[rest]]
        if more > 0:
            others = np.union1d(others, rest[allowed[rest]][:more])
        point, rows = self.points_of(film), np.concatenate([popular, others])
        scores = np.hstack([point.scores(self._popular), point.scores(self.points_of(others))])
        rows = rows[np.argsort(-(scores + self._kinship(film, rows))[0])]
        rows = rows[allowed[rows] & (twins[rows] != twins[row])][: 3 * n]
        first = np.sort(np.unique(twins[rows], return_index=True)[1])
        return np.asarray(rows[first[:n]], np.intp)

    def _kinship(self, rows: Indices, others: Indices) -> Floats:
        scores = np.zeros((len(rows), len(others)), np.float32)
        for slot, score in KINSHIP.items():
            own, theirs = self.placement.makers[slot, rows], self.placement.makers[slot, others]
            scores += np.float32(score) * ((own[:, None] == theirs) & (theirs > 0))
        return scores

    def shares(self, films: FilmPoints, others: FilmPoints) -> Floats:
        """Return films × others: the softmax of the scores, scaled to sum to NEIGHBOURS."""
        reference = films.scores(self._reference)
        highest = reference.max(axis=1, keepdims=True)
        reference = np.exp(reference - highest)
        # Scale the sample's sum up, except for its top film, which may be the film itself.
        total = self._step * (reference.sum(axis=1, keepdims=True) - 1) + 1
        return np.asarray(np.exp(films.scores(others) - (highest + np.log(total / NEIGHBOURS))))

    def points_of(self, rows: Indices) -> FilmPoints:
        return self.points(self.placement.films(rows))

    def points(self, films: Films) -> FilmPoints:
        weights = self._weights
        pairs = self.pair_terms(films).items()
        vectors = [term * weights[name] ** 0.5 for name, term in pairs if weights.get(name, 0) > 0]
        biases = [weights.get(name, 0) * term for name, term in self.own_terms(films).items()]
        return FilmPoints(np.hstack(vectors, dtype=np.float32), np.sum(biases, 0, dtype=np.float32))

    def pair_terms(self, films: Films) -> dict[str, Floats]:
        """Return each φ: unit-length embeddings, the era's cosine and sine, and `_measures`."""
        placement, terms = self.placement, {}
        for group in EMBEDDINGS:
            if columns := placement.columns.get(group):
                block = films.table[:, columns] * self._scales[columns] - self._centre[columns]
                # The added constant keeps an obscure film's short vector from being scaled up.
                terms[group] = block / np.sqrt(np.vecdot(block, block) + 0.05)[:, None]
        # Take the log of the age, since a year matters more between recent films.
        era = np.log(np.maximum(placement.last_year + 9 - films.stats.year, 1))
        terms["era"] = np.column_stack([np.cos(ERA_FREQUENCY * era), np.sin(ERA_FREQUENCY * era)])
        return terms | {name: values[:, None] for name, values in self._measures(films).items()}

    def own_terms(self, films: Films) -> dict[str, Floats]:
        """Return each ψ: the terms of score(a, b) that depend on film b alone.

        A measure's ψ (−b²/2) has the same name and weight as its φ product (ab). They sum to a
        squared distance: ab − b²/2 is −(a − b)²/2, up to a term in a alone.
        """
        stats = films.stats
        return {name: -(values**2) / 2 for name, values in self._measures(films).items()} | {
            "more votes": stats.log_votes,
            "more reach": stats.reach,
            "more lovers' votes": stats.lovers_votes,
            "more rating": stats.rating,
        }

    def _measures(self, films: Films) -> dict[str, Floats]:
        stats, columns = films.stats, self.placement.named(*APART, "runtime")
        return {name: films.table[:, column] for name, column in columns.items()} | {
            "votes": np.maximum(stats.log_votes, -4),
            "rating": stats.rating,
            "makers' rating": stats.makers_rating,
            "lovers' votes": stats.lovers_votes,
            "lovers' rating": stats.lovers_rating,
            "reach": stats.reach,
        }

    @cached_property
    def _weights(self) -> dict[str, float]:
        return weights_under(self.placement.conditions, self.hyperparameters["likeness"])

    @cached_property
    def _scales(self) -> Floats:
        """Inverse document frequencies, so that a rare genre or origin counts for more."""
        is_label = self.placement.by_group(genres=1, origin=1, niches=1)
        return np.where(is_label, np.sqrt(-np.log(self.placement.usual.clip(0.01, 0.9))), 1)

    @cached_property
    def _centre(self) -> Floats:
        return self.placement.usual * self.placement.by_group(design=1)

    @property
    def _step(self) -> int:
        return 1 + min(len(self.placement), REFERENCE - 1) * REFERENCE_STEP // REFERENCE

    @cached_property
    def _popular(self) -> FilmPoints:
        return self.points_of(self.placement.order[:SHORTLIST])

    @cached_property
    def _reference(self) -> FilmPoints:
        return self.points_of(self.placement.order[: REFERENCE : self._step])


def chance(shares: Floats) -> Floats:
    """Turn softmax shares into the chance of being among the neighbours."""
    return np.asarray(shares / (1 + shares))
