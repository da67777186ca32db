"""The columns that a list of movies can have."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from mftui.search.people import Person
from mftui.session.cards import Card
from mftui.session.session import Session
from mftui.ui.widgets import glyphs
from mftui.ui.widgets.spans import Line, Span, quiet

MOST_PEOPLE = 5  # the most people who get a column on a movie night
# A surname with its particles. A short or hyphenated last word is left alone, since it may be
# part of a given name, as in Bong Joon Ho and Park Chan-wook.
_SURNAME = re.compile(
    r" ((?:(?:d[aeiou]s?|de[lnr]|della|l[ae]|v[ao]n|al|el|ben|st\.) )*[^ -]{3,}(?: [JS]r\.)?)$",
    re.I,
)


@dataclass(frozen=True, eq=False)
class Column:
    label: str
    width: int  # in cells; 0 makes the column stretch over a share of the spare width
    cell: Callable[[Card], Line]
    sort: str | None = None  # the order that a click on its header sets
    right: bool = False
    drop: int = 0  # A list that lacks room drops the highest number first, and never 0.
    # Texts to try, in order, if the cell's own text does not fit.
    shorter: Callable[[Card], Iterable[str]] = lambda card: ()


def verdict(card: Card) -> Line:
    """Draw the person's stars for a film, or else its mark, such as "seen" or "watchlist"."""
    if card.mine is not None:
        return [Span(glyphs.stars(card.mine), "star"), *heart(card)]
    mark = "".join(card.marks[:1]).replace("listed", "watchlist")
    return [Span(mark, "accent")] if mark else heart(card)


def heart(card: Card) -> Line:
    return [Span(" ♥", "bad")] if card.entry and card.entry.liked else []


def _title(card: Card) -> Line:
    style = "accent" if isinstance(card.item, Person) else "plain"
    return [Span(card.title, style), quiet(f"  {card.note}" if card.note else "")]


def _predicted(card: Card) -> Line:
    if not card.predicted:
        return []
    stars = card.predicted[0]
    return [Span(f"{glyphs.stars(round(stars, 1)):<5}", "star"), Span(f" {stars:.1f}")]


def _figure(label: str, width: int, sort: str, drop: int, of: Callable[[Card], object]) -> Column:
    """A right-aligned column of numbers or days, blank where the card has none."""
    return Column(label, width, lambda card: [quiet(str(of(card) or ""))], sort, True, drop)


def _less_about(card: Card) -> Iterator[str]:
    """Yield shorter texts for About: ever fewer tags, then each tag or genre alone."""
    yield from (", ".join(card.about[:n]) for n in range(len(card.about) - 1, 0, -1))
    yield from (*card.about, *card.genres)


def _shorter_names(card: Card) -> Iterator[str]:
    more = " +" * (len(card.directors) > 1)
    for name in card.directors[:1]:
        yield name + more
        if surname := _SURNAME.search(name):
            yield from (f"{name[0]}. {surname[1]}{more}", surname[1])


def guess(label: str, person: int = 0) -> Column:
    """A column of predictions as bare numbers, so that they are not taken for ratings."""

    def cell(card: Card) -> Line:
        unrated = card.predicted and (person or card.mine is None)
        return [Span(f"{card.predicted[person]:.1f}")] if unrated else []

    width = min(10, max(4, len(label) + 1))
    return Column(
        label, width, cell, f"predicted {person}" if person else "predicted", right=True, drop=2
    )


TITLE = Column("Title", 0, _title, "title")
YEAR = _figure("Year", 5, "year", 1, lambda card: card.year)
ABOUT = Column(
    "About", 0, lambda card: [quiet(", ".join(card.about))], "about", drop=9, shorter=_less_about
)
DIRECTOR = Column(
    "Director",
    0,
    lambda card: [quiet(", ".join(card.directors))],
    "director",
    drop=8,
    shorter=_shorter_names,
)
RUNTIME = _figure("Min", 4, "runtime", 7, lambda card: card.runtime)
MINE = Column("Yours", 9, verdict, "mine")
PREDICTED = Column("For you", 9, _predicted, "predicted")
RATED_ON = _figure("Rated", 10, "rated_on", 5, lambda card: card.entry and card.entry.rated_on)
LISTED_ON = _figure("Added", 10, "listed_on", 5, lambda card: card.entry and card.entry.listed_on)
MEAN = _figure("Crowd", 6, "mean", 4, lambda card: card.mean and f"{card.mean:.1f}")
COUNT = _figure("Ratings", 8, "count", 6, lambda card: card.row is not None and f"{card.count:,}")
IMDB = _figure("IMDb", 5, "imdb_rating", 4, lambda card: card.imdb_rating)
VOTES = _figure("Votes", 6, "votes", 6, lambda card: glyphs.brief(card.votes))


def about(session: Session) -> list[Column]:
    """The columns that describe a film, without those that this catalog cannot fill."""
    has_directors, has_runtimes = len(session.catalog.people) > 0, session.has_runtimes
    return [TITLE, YEAR, *[DIRECTOR] * has_directors, *[RUNTIME] * has_runtimes, ABOUT]


def rating_and_votes(session: Session) -> tuple[Column, Column]:
    """Columns for the mean rating and vote count: IMDb's if installed, else the crowd's."""
    return (IMDB, VOTES) if session.catalog.has_facts else (MEAN, COUNT)


def predictions(session: Session, alone: Column) -> list[Column]:
    """A column of predicted stars for each person on a movie night, or else just `alone`."""
    each = [guess(profile.name, at) for at, profile in enumerate(session.party[:MOST_PEOPLE])]
    return [replace(column, drop=0) for column in each] if session.guests else [alone]
