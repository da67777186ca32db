"""The kinds of film that a sentence can name: tags, niches, countries and genres."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mftui.data.dataset import Catalog
from mftui.engine.films import USUAL_FILMS, Placement
from mftui.engine.solver import Indices

# A sentence can name a film's niche (such as slow cinema) if its membership is over IN_NICHE. A
# niche that holds BROAD or more of the popular films says too little to be named.
IN_NICHE, BROAD = 0.5, 0.13


@dataclass(frozen=True, eq=False)
class FilmKinds:
    catalog: Catalog
    placement: Placement

    def niches(self, rows: Indices) -> list[list[str]]:
        """List each film's niches, the strongest first."""
        placement, columns = self.placement, self.placement.niches
        names, table = placement.names[columns], placement.films(rows).table[:, columns]
        table = table * (placement.usual[columns] < BROAD)
        counts, orders = (table > IN_NICHE).sum(axis=1), np.argsort(-table)
        return [[names[at] for at in order[:n]] for order, n in zip(orders, counts, strict=True)]

    def counts(self, rows: Indices) -> Counter[str]:
        """Count some films' tags, countries and niches (or else genres), worded for a sentence."""
        tags = self.catalog.tags
        tagged = np.count_nonzero(tags.matrix(rows.astype(np.intp)), axis=0)
        counts = Counter({f"“{tags.names[at]}”": int(tagged[at]) for at in np.flatnonzero(tagged)})
        films = self.catalog.movies["country", "genres"][rows].iter_rows()
        for (countries, genres), niches in zip(films, self.niches(rows), strict=True):
            counts.update([*(f"from {country}" for country in countries), *(niches or genres)])
        return counts

    def usual_share(self, kind: str) -> float:
        """The share of popular films that are of this kind, counting one extra to avoid 0."""
        return (self._usual_counts[kind] + 1) / min(USUAL_FILMS, len(self.catalog))

    @cached_property
    def _usual_counts(self) -> Counter[str]:
        return self.counts(self.placement.order[:USUAL_FILMS])
