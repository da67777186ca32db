"""The For you tab's three pages, with arrows for films whose rank has changed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Literal, cast

import numpy as np
from numpy.typing import NDArray

from mftui.search.query import Query
from mftui.search.selection import Selection
from mftui.session.cards import Card, Item
from mftui.session.notices import SMALLEST_CATALOG
from mftui.session.recommender import LENGTH
from mftui.session.session import Session
from mftui.session.steering import Steering
from mftui.text import count
from mftui.ui.views.base import ListView
from mftui.ui.widgets import glyphs
from mftui.ui.widgets.columns import PREDICTED, Column, about, predictions, verdict
from mftui.ui.widgets.spans import Line, Span, joined, quiet

# The quick round is offered until a profile has this many ratings.
NEWCOMER = 5
BAR = 8
ABOUT = {
    "picks": "Films that you are likely to love",
    "finds": "Little-known films that suit you",
    "new": "The latest films, the best for you first",
}


def match_column(matches: Callable[[], Mapping[int, float]], shows_verdicts: bool = True) -> Column:
    """Make the Match column: a bar for each film that is not rated, seen or hidden.

    Any other film shows its stars or its mark if `shows_verdicts`, and otherwise nothing.
    """

    def cell(card: Card) -> Line:
        if card.mine is not None or set(card.marks) - {"listed"}:
            return verdict(card) if shows_verdicts else []
        match = 0 if card.row is None else matches().get(card.row, 0)
        # The poorest match still gets half a cell, since a blank would look like a missing value.
        return [Span(glyphs.bar(match and max(match, 0.5 / BAR), BAR), "accent")]

    return Column("Match", BAR, cell, "match", drop=3)


def steering_labels(session: Session) -> list[str]:
    """Return labels for the movie night's guests and the steering dials that are in effect."""
    guests = ", ".join(guest.name for guest in session.guests)
    return [*[f"Movie night with {guests}"] * bool(guests), *session.steering.dials()]


class Movements:
    """Each item's place in a ranking, and how far it has moved from the ranking before."""

    def __init__(self) -> None:
        self.now: dict[Item, int] = {}
        self._before: list[Item] = []
        self._was: dict[Item, int] = {}

    def record(self, items: Sequence[Item], done: set[Item], same_step: bool = False) -> None:
        """Store a new ranking. When a film in `done` leaves, those below it do not count as moved.

        With `same_step`, moves are still measured from the ranking before the last one.
        """
        if list(items) == list(self.now):
            return
        if not same_step:
            self._before = list(self.now)
        self.now = {item: place for place, item in enumerate(items, 1)}
        left = (item for item in self._before if item in self.now or item not in done)
        self._was = {item: place for place, item in enumerate(left, 1)}

    def movement(self, item: Item) -> Line:
        if not self._before or item not in self.now:
            return []
        gain = self._was[item] - self.now[item] if item in self._was else None
        if gain is None or gain > 99:
            return [Span("↑↑", "good")]
        if gain < 0:
            return [Span(f"↓{min(99, -gain)}", "bad")]
        return [Span(f"↑{gain}", "good")] if gain else []


class ForYou(ListView):
    takes_dials = True
    orders = ("match", "predicted", "title", "year")

    def set_up(self) -> None:
        super().set_up()
        self.kind = cast(Literal["picks", "finds", "new"], self.page)
        self._match: dict[int, float] = {}
        self._guessed: set[int] = set()  # the films that match the query only through a guessed tag
        self._places, self._same_film = Movements(), False
        self._ranked_under: object = None

    @property
    def wanted(self) -> Query:
        return self.session.steering.query

    @wanted.setter
    def wanted(self, query: Query) -> None:
        self.session.steering = replace(self.session.steering, query=query)

    def cards(self, items: Sequence[Item]) -> list[Card]:
        return [replace(card, note=self._note(card)) for card in super().cards(items)]

    def _note(self, card: Card) -> str:
        if "listed" in card.marks:
            return "watchlist"
        return "a guess" if card.row in self._guessed else card.note

    def hints(self) -> str:
        first = "rate_1..rate_5=rate, watchlist, hide, search, next_page, half_up half_down=half"
        return f"{first}, log, open, undo, movie_night, people, seen, sort, model, palette"

    def lead(self) -> Line:
        return [*super().lead(), *self._remark()]

    def _remark(self) -> Line:
        session = self.session
        if asked := steering_labels(session):
            return [Span("  "), *joined([Span(phrase, "accent")] for phrase in asked)]
        if not session.model:
            return [quiet("  The most rated, until the first model is ready")]
        profile = session.profile
        if len(session.catalog) < SMALLEST_CATALOG:
            only = quiet(f"  Only {count(len(session.catalog), 'film')} here: ")
            return [only, *self.hint("data_sets", "changes the data set")]
        if profile.n_rated < NEWCOMER:
            start = self.hint("quick_round", "starts a quick round, ")
            bring = self.hint("import", "imports your ratings")
            return [Span("  New here? ", "strong"), *start, *bring]
        if profile.n_counted < profile.n_rated * 0.9 and session.awaits_facts:
            return [quiet("  Many of your films are missing: "), *self.hint("facts", "gets them")]
        return [quiet(f"  {ABOUT[self.kind]}")]

    def tally(self) -> Line:
        return super().tally() if self.list.total < LENGTH else []

    def pool(self) -> NDArray[np.bool_]:
        return self.recommender.candidates(self.kind) & self.session.select(self.wanted).eligible

    def note(self) -> Line:
        return self.hint("steer", "steer")

    def columns(self) -> Sequence[Column]:
        return (
            Column("#", 3, self._place, right=True),
            Column("", 3, lambda card: self._places.movement(card.item), drop=4),
            *about(self.session),
            match_column(lambda: self._match),
            *predictions(self.session, PREDICTED),
        )

    def items(self, selection: Selection) -> list[Item]:
        ranking, held = self.recommender.page(self.kind, LENGTH), self.list.pinned
        # Keep the match of the film under the cursor, so that its bar survives watchlisting.
        self._match = {row: match for row, match in self._match.items() if row == held} | ranking
        sure = selection.sure
        self._guessed = {row for row in ranking if not sure[row]}
        conditions = self.session.serving is None, self.wanted, steering_labels(self.session)
        if conditions != self._ranked_under:  # Reset the arrows: no rating caused these moves.
            self._places, self._ranked_under = Movements(), conditions
        done = {item for item in self._places.now if self.session.entry(item)}
        done |= set() if self.list.pinned is None else {self.list.pinned}
        self._places.record(list(ranking), done, self._same_film)
        self._same_film = False
        return list(ranking)

    def forget(self) -> None:
        super().forget()
        self._places = Movements()

    def hold(self) -> None:
        self._same_film = self.list.pinned is not None
        super().hold()

    def empty(self) -> str:
        if self.wanted:
            return f"No film fits.\nPress {self.key('back')} to lift the query."
        if not self.session.model:
            return "This page waits for the first model."
        return (
            "This catalog has no more films for this page.\n"
            f"Press {self.key('data_sets')} for a larger data set."
        )

    def command(self, name: str) -> bool:
        session = self.session
        if name == "back" and session.steering:
            session.steer(Steering())
        elif name == "back" and session.guests:
            session.invite([])
        else:
            return False
        self.list.rewind()
        return True

    def _place(self, card: Card) -> Line:
        place = self._places.now.get(card.item)
        return [quiet(str(place))] if place else [Span("✓" * bool(card.entry), "good")]
