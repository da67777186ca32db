"""Tags and series as the screens show them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mftui.arrays import Rows
from mftui.search.query import Query
from mftui.session.querying import query_context
from mftui.session.session import Session

MOODS = ("feel-good", "funny", "cosy", "romantic", "tense", "scary", "sad", "mind-bending")
FEWEST_FOR_A_MOOD = 10  # films
FEWEST_RATED = 3  # A tag is reported only if the person has rated this many films with it.
DAMPING = 4  # Each tag's mean is shrunk by adding this many films at the person's mean rating.
LEAST_LIFT = 0.15  # A tag is reported only if it is this many stars from the person's mean.
MOST_SHOWN = 5  # tags for one film


@dataclass(frozen=True)
class FilmTag:
    name: str
    guessed: bool = False

    @property
    def query(self) -> Query:
        return Query().setting("tag", [self.name])


@dataclass(frozen=True)
class SeriesPlace:
    name: str
    place: int  # from 1
    size: int
    query: Query


@dataclass(frozen=True)
class TagLeaning:
    name: str
    films: int  # How many films with the tag the person has rated.
    stars: float  # The person's mean stars for those films.
    lift: float  # Stars above the person's mean, shrunk towards 0 if the films are few.

    @property
    def query(self) -> Query:
        return FilmTag(self.name).query


def film_tags(session: Session, row: int) -> list[FilmTag]:
    """List a film's most relevant tags, and then any guesses."""
    guesses = query_context(session).guesses
    guessed = [FilmTag(name, True) for name in guesses.of(row)] if guesses else []
    return [*map(FilmTag, session.catalog.tags.of(row)), *guessed][:MOST_SHOWN]


def series_place(session: Session, row: int) -> SeriesPlace | None:
    series = session.catalog.series
    if (number := int(series.ids[row])) < 0:
        return None
    name, size = series.names[number], int(series.sizes[number])
    return SeriesPlace(name, int(series.places[row]), size, Query().setting("series", [name]))


def moods(session: Session) -> list[str]:
    """List the moods to offer, leaving out any for which the catalog has few films."""
    tags = session.catalog.tags
    counts = dict(zip(tags.names, tags.counts, strict=True))
    return [mood for mood in MOODS if counts.get(mood, 0) >= FEWEST_FOR_A_MOOD]


def tag_leanings(
    session: Session, n: int, rated: tuple[Rows, NDArray[Any]]
) -> tuple[list[TagLeaning], list[TagLeaning]]:
    """Find the tags that the person rates furthest above their mean, and furthest below.

    `rated` holds the person's rows and stars. The mean is over their films that have any tag.
    """
    tags, (rows, given) = session.catalog.tags, rated
    stars = np.full(len(session.catalog), np.nan)
    stars[rows] = given
    if not len(entries := np.flatnonzero(~np.isnan(stars[tags.rows]))):
        return [], []
    usual = stars[np.unique(tags.rows[entries])].mean()
    films = np.bincount(tags.tags[entries])
    totals = np.bincount(tags.tags[entries], stars[tags.rows[entries]])
    lifts = (totals - usual * films) / (films + DAMPING)
    leanings = [
        TagLeaning(tags.names[at], int(films[at]), float(totals[at] / films[at]), float(lifts[at]))
        for at in np.argsort(-np.abs(lifts), kind="stable")
        if films[at] >= FEWEST_RATED and abs(lifts[at]) >= LEAST_LIFT
    ]
    loved, avoided = ([each for each in leanings if sign * each.lift > 0] for sign in (1, -1))
    return loved[:n], avoided[:n]
