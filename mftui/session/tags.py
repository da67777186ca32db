"""Tags and series as the screens show them."""

from dataclasses import dataclass

from mftui.search.query import Query
from mftui.session.session import Session

MOODS = ("feel-good", "funny", "cosy", "romantic", "tense", "scary", "sad", "mind-bending")
FEWEST_FOR_A_MOOD = 10  # a mood is offered only if at least this many films have its tag
MOST_SHOWN = 5  # the most tags shown for one film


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
    place: int  # the film's position in the series, from 1
    size: int
    query: Query


def film_tags(session: Session, row: int) -> list[FilmTag]:
    """List a film's most relevant tags, and then any guesses."""
    guesses = session.model.guesses if session.model else None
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
