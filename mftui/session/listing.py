"""The person's own films, and the card that a list draws for each item."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import polars as pl

from mftui.arrays import Rows
from mftui.film import Film
from mftui.journal.state import Entry
from mftui.search.people import Person
from mftui.session.cards import Card, Item
from mftui.session.recommender import Recommender
from mftui.session.session import Session

T = TypeVar("T", bound=Item)

TAGS_ON_A_CARD = 2
_ON_A_CARD = ("title", "year", "genres", "directors", "runtime", "imdb_rating", "votes", "type")
_OWN_PAGES: dict[str, Callable[[Entry], bool]] = {
    "ratings": lambda entry: entry.stars is not None,
    "watchlist": lambda entry: entry.listed,
    "seen": lambda entry: entry.seen and entry.stars is None,
    "hidden": lambda entry: entry.hidden,
    "unmatched": lambda entry: entry.row is None or bool(entry.others),
}


def item_of(entry: Entry) -> int | Film:
    return entry.film if entry.row is None else entry.row


@dataclass(frozen=True)
class Listing:
    """Builds and orders the lines of a list. It is stateless."""

    session: Session

    def own(self, page: str) -> list[Item]:
        """The films of one page of the Yours tab, the latest first."""
        entries = filter(_OWN_PAGES[page], reversed(self.session.profile.entries()))
        return list(map(item_of, entries))

    def by_match(self, items: Sequence[T], matches: Iterable[int]) -> list[T]:
        """Sort unseen films in the order of `matches`, then seen ones, then items not in it."""
        unseen = Recommender(self.session).unseen()
        in_order = sorted(matches, key=lambda row: not unseen[row])
        places: dict[Item, int] = {row: place for place, row in enumerate(in_order)}
        return sorted(items, key=lambda item: places.get(item, len(places)))

    def listed_by_all(self) -> set[int]:
        """The rows on the person's watchlist and on every guest's. Empty if there is no guest."""
        session = self.session
        if not session.guests:
            return set()
        return set.intersection(*(set(each.marked("listed").tolist()) for each in session.party))

    def shared_first(self, items: Sequence[T]) -> list[T]:
        shared = self.listed_by_all()
        return sorted(items, key=lambda item: item not in shared)

    def card(self, item: Item) -> Card:
        if isinstance(item, int):
            return self.cards([item])[0]
        if isinstance(item, Person):
            return Card(item, item.name, note=item.role.replace("cast", "actor"))
        return Card(item, item.title or str(item), item.year, self.session.entry(item), "unmatched")

    def cards(self, items: Sequence[Item]) -> list[Card]:
        """Build the items' cards. Pass a screenful at once: it costs little more than one item."""
        session, crowd, catalog = self.session, self.session.crowd, self.session.catalog
        movies = session.latest("on cards", None, lambda: catalog.movies.select(_ON_A_CARD))
        rows = np.array([item for item in items if isinstance(item, int)], np.intp)
        tastes = [session.taste(each) for each in session.party if session.model]
        stars, cards = [taste.stars_of(rows).tolist() for taste in tastes], dict[Item, Card]()
        for row, *predicted in zip(rows.tolist(), *stars, strict=True):
            movie = movies.row(row, named=True)
            entry, kind, ratings = session.entry(row), movie.pop("type"), int(crowd.counts[row])
            note = "one of several" if entry and entry.others else kind if kind != "feature" else ""
            tags = catalog.tags.of(row)[:TAGS_ON_A_CARD]
            cards[row] = Card(
                row,
                entry=entry,
                note=note or "",
                about=tags or sorted(movie["genres"], key=self.genre_places().__getitem__),
                count=ratings,
                mean=float(crowd.means[row]) if ratings else None,
                predicted=predicted,
                **movie,
            )
        return [cards.get(item) or self.card(item) for item in items]

    def first_about(self, rows: Rows) -> pl.Series:
        """The first item of each card's `about`, computed in bulk for sorting."""
        catalog, places = self.session.catalog, self.genre_places()
        names = pl.Enum(list(places))
        rarest = catalog.movies["genres"][rows].cast(pl.List(names)).list.sort().list.first()
        tags = catalog.tags.table().unique("row", keep="first")
        tag = pl.Series(rows).replace_strict(tags["row"], tags["tag"], default=None)
        return tag.cast(pl.String).fill_null(rarest.cast(pl.String))

    def genre_places(self) -> dict[str, int]:
        """Number the genres from the rarest up, since a rare genre says the most about a film."""

        def places() -> dict[str, int]:
            genres = self.session.catalog.movies["genres"].explode(empty_as_null=False)
            counted = genres.drop_nulls().value_counts().sort("count", "genres")
            return {genre: place for place, genre in enumerate(counted["genres"])}

        return self.session.latest("genre places", None, places)
