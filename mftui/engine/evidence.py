"""Splitting a prediction into its terms, from which the reasons are worded."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mftui.arrays import distinct
from mftui.engine.credits import ROLES, SERIES, MakerRole
from mftui.engine.films import Films, Placement
from mftui.engine.solver import Floats, Indices
from mftui.engine.viewer import Viewer

# Maps each group of the table's columns to the `Part.kind` that sums it. Other groups go to
# "level".
KINDS = {
    "design": "factors",
    "audience": "factors",
    "genres": "genres",
    "year": "era",
    "novelty": "era",
    "origin": "origin",
    "tags": "tags",
    "runtime": "runtime",
    "niches": "niches",
}
LABELLED = ("genres", "year", "origin", "tags", "niches")


@dataclass(frozen=True, eq=False)
class Maker:
    role: MakerRole
    who: int  # an index in the catalog's people or, for a series, its first film's row
    rated: Indices  # the positions in the history of the maker's films, in any role
    weight: float  # the person's weight on the maker, in stars


@dataclass(frozen=True, eq=False)
class Part:
    kind: str  # baseline, level, feature, maker, or one of KINDS' values
    stars: float
    labels: tuple[str, ...] = ()  # the film's genres, tags or the like, the weightiest first
    maker: Maker | None = None
    weight: float = 0  # the person's weight on the feature, if `kind` is "feature"


@dataclass(frozen=True, eq=False)
class Evidence:
    person: Viewer
    features: tuple[str, ...] = ()  # the names of the design's columns, if it has any

    def parts(self, row: int) -> list[Part]:
        """Split the unclipped stars into the baseline, the person's level and the other parts."""
        film, stars, placement = self._films([row]), self.person.stars, self._placement
        # Count what a column adds to an ordinary film as part of the person's level.
        usual = placement.usual * (not self.features)
        terms = (film.table[0].astype(np.float64) - usual) * stars.weights
        kinds = np.array([KINDS.get(group, "level") for group in placement.groups])
        found = []
        for at, name in enumerate(self.features[:-1]):  # the last is the person's level
            found.append(
                Part("feature", float(terms[at]), (name,), weight=float(stars.weights[at]))
            )
        kinds[: len(self.features)] = ""
        for kind in dict.fromkeys(KINDS.values()):
            if total := float(terms[kinds == kind].sum()):
                labels = self._labels(film, np.abs(terms) * (kinds == kind))
                found.append(Part(kind, total, labels))
        for slot, part in enumerate(stars.by_slot(film).tolist()):
            if part:
                found.append(Part("maker", part, maker=self._maker(film, slot)))
        baseline = float(stars.model.baseline(film)[0])
        level = float(stars.mean(film)[0]) - baseline - sum(part.stars for part in found)
        return [Part("baseline", baseline), Part("level", level), *found]

    def makers(self, row: int) -> list[Maker]:
        """Return the film's makers and series of whom the person has rated a film."""
        film = self._films([row])
        makers = (self._maker(film, slot) for slot in np.flatnonzero(film.credits.makers).tolist())
        return [maker for maker in makers if len(maker.rated)]

    def weights(self) -> tuple[Floats, dict[str, float], list[Maker]]:
        """Return the person's factors, their named weights on other columns, and their makers."""
        stars, placement = self.person.stars, self._placement
        design = placement.columns["design"]
        named = {"how you rate overall": stars.level} if stars.level else {}
        for column in np.flatnonzero(stars.weights[design.stop :]) + design.stop:
            named[placement.names[column]] = float(stars.weights[column])
        slots = stars.credits.makers
        numbers, cells = np.unique(slots, return_index=True)
        makers = [
            Maker(role, int(placement.credited[number]), np.arange(0), weight)
            for number, slot in zip(numbers, cells // max(slots.shape[1], 1), strict=True)
            for role in [ROLES[slot]]
            if number and (weight := self._weight(number, role))
        ]
        return stars.weights[design], named, makers

    def _labels(self, film: Films, weights: Floats) -> tuple[str, ...]:
        placement = self._placement
        is_label = placement.by_group(**dict.fromkeys(LABELLED, 1)) * film.table[0] > 0.5
        columns = sorted(np.flatnonzero(is_label & (weights > 0)), key=lambda at: -weights[at])
        return tuple(placement.names[at] for at in columns)

    def _maker(self, film: Films, slot: int) -> Maker:
        credited, number = self._placement.credited, int(film.credits.makers[slot, 0])
        if slot == SERIES:
            rated = np.flatnonzero(self.person.stars.credits.makers[SERIES] == number)
        else:
            people, places = self._rated_people
            start, stop = np.searchsorted(people, credited[number] + np.arange(2, dtype=np.int32))
            rated = distinct(places[start:stop])
        role = ROLES[slot]
        return Maker(role, int(credited[number]), rated, self._weight(number, role))

    def _weight(self, maker: int, role: MakerRole) -> float:
        stars = self.person.stars
        return float(stars.posterior.maker_weights[maker] * stars.model.role_scales.get(role, 0))

    def _films(self, rows: list[int] | Indices) -> Films:
        return self._placement.films(np.asarray(rows), self.person.history.now)

    @property
    def _placement(self) -> Placement:
        return self.person.star_model.placement

    @cached_property
    def _rated_people(self) -> tuple[Indices, Indices]:
        """Two arrays for the rated films' credits, sorted by person: who, and which rating."""
        slots = self.person.stars.credits.makers[:SERIES]
        people, places = self._placement.credited[slots[slots > 0]], np.nonzero(slots)[1]
        order = np.argsort(people)
        return people[order], places[order]
