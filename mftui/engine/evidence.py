"""Splitting a film's predicted stars into additive parts, which become the reasons shown."""

from dataclasses import dataclass

import numpy as np

from mftui.engine.credits import ROLES, SERIES, SLOTS, MakerRole
from mftui.engine.films import Films, Placement
from mftui.engine.solver import Floats, Indices
from mftui.engine.viewer import Viewer

# For each group of `Placement` columns, the `Part.kind` that its stars count toward. Any other
# group counts toward "level", which is how high the person rates in general.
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
    rated: Indices  # the positions of the maker's films among the person's ratings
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
        """Split a film's unclipped stars into the baseline, the person's level and other parts."""
        stars, placement = self.person.stars, self._placement
        film = placement.films(np.array([row]), self.person.history.now)
        # Measure each column from an ordinary film's value; the remainder goes to "level".
        usual = placement.usual * (not self.features)
        terms = (film.table[0].astype(np.float64) - usual) * stars.weights
        kinds = np.array([KINDS.get(group, "level") for group in placement.groups])
        found = []
        for at, name in enumerate(self.features[:-1]):  # the last feature is the person's bias
            found.append(
                Part("feature", float(terms[at]), (name,), weight=float(stars.weights[at]))
            )
        kinds[: len(self.features)] = ""
        for kind in dict.fromkeys(KINDS.values()):
            if total := float(terms[kinds == kind].sum()):
                labels = self._labels(film, np.abs(terms) * (kinds == kind))
                found.append(Part(kind, total, labels))
        makers = zip(film.credits.makers[:, 0], ROLES, stars.by_slot(film).tolist(), strict=True)
        for number, role, part in makers:
            if part:
                rated = (
                    self._in_role(number, role) if role == "series" else self._in_any_role(number)
                )
                found.append(Part("maker", part, maker=self._maker(number, role, rated)))
        baseline = float(stars.model.baseline(film)[0])
        level = float(stars.mean(film)[0]) - baseline - sum(part.stars for part in found)
        return [Part("baseline", baseline), Part("level", level), *found]

    def makers(self, row: int) -> list[Maker]:
        """Return the film's makers who have the same role on a film that the person rated."""
        return [
            self._maker(number, role, rated)
            for number, role in zip(self._placement.makers[:, row], ROLES, strict=True)
            if number and len(rated := self._in_role(number, role))
        ]

    def weights(self) -> tuple[Floats, dict[str, float], list[Maker]]:
        """Return the person's factors, other weights by name, and makers with a nonzero weight."""
        stars, placement = self.person.stars, self._placement
        design = placement.columns["design"]
        named = {"how you rate overall": stars.level} if stars.level else {}
        for column in np.flatnonzero(stars.weights[design.stop :]) + design.stop:
            named[placement.names[column]] = float(stars.weights[column])
        slots = stars.credits.makers
        numbers, cells = np.unique(slots, return_index=True)
        makers = (
            self._maker(number, ROLES[slot], np.arange(0))
            for number, slot in zip(numbers, cells // max(slots.shape[1], 1), strict=True)
            if number
        )
        return stars.weights[design], named, [maker for maker in makers if maker.weight]

    def _labels(self, film: Films, weights: Floats) -> tuple[str, ...]:
        placement = self._placement
        is_label = placement.by_group(**dict.fromkeys(LABELLED, 1)) * film.table[0] > 0.5
        columns = sorted(np.flatnonzero(is_label & (weights > 0)), key=lambda at: -weights[at])
        return tuple(placement.names[at] for at in columns)

    def _maker(self, number: int, role: MakerRole, rated: Indices) -> Maker:
        stars = self.person.stars
        weight = stars.posterior.maker_weights[number] * stars.model.role_scales.get(role, 0)
        return Maker(role, int(self._placement.credited[number]), rated, float(weight))

    def _in_role(self, number: int, role: MakerRole) -> Indices:
        """The positions in the history of the films on which a maker has this role."""
        return np.flatnonzero((self.person.stars.credits.makers[SLOTS[role]] == number).any(axis=0))

    def _in_any_role(self, number: int) -> Indices:
        """The positions in the history of the films on which a maker has any role."""
        credited, makers = self._placement.credited, self.person.stars.credits.makers[:SERIES]
        is_same_person = credited == credited[number]
        is_same_person[0] = False  # Maker 0 is a blank.
        return np.flatnonzero(is_same_person.take(makers).any(axis=0))

    @property
    def _placement(self) -> Placement:
        return self.person.star_model.placement
