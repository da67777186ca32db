"""The watchlist, the person's named lists, and the index of those lists."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar, NamedTuple

from mftui.search.query import Query
from mftui.search.selection import Selection
from mftui.session.cards import Card, Item
from mftui.session.diary import film_list, film_lists, move_in_list
from mftui.session.listing import Listing, item_of
from mftui.text import count, plain
from mftui.ui.views.base import RATING, Subject, View
from mftui.ui.views.for_you import match_column, steering_labels
from mftui.ui.views.yours import Yours
from mftui.ui.widgets import glyphs
from mftui.ui.widgets.columns import (
    DIRECTOR,
    LISTED_ON,
    MINE,
    PREDICTED,
    Column,
    about,
    guess,
    predictions,
    rating_and_votes,
)
from mftui.ui.widgets.row_list import RowList
from mftui.ui.widgets.spans import Line, Span, apart, fit, joined, quiet, width_of

_MOVES = {"move_up": -1, "move_down": 1}


class Matched(Yours):
    """A page of films to choose from, with a match column that follows steering and guests."""

    takes_dials = True

    def set_up(self) -> None:
        super().set_up()
        self._matches: dict[int, float] = {}
        self._asked: list[str] = []  # the steering's labels as of the last update

    def enter(self) -> None:
        self._asked = steering_labels(self.session)

    def update(self) -> None:
        # Sort by match after a dial or a guest has changed, since that order shows the change.
        if (asked := steering_labels(self.session)) != self._asked:
            self._asked, self.list.order = asked, ("match", True)
        super().update()

    def description(self) -> str:
        """The text after the page's name in the bar. It is cut to fit."""
        return ""

    def draw_bar(self, width: int) -> list[Line]:
        lead, asked = self.lead(), steering_labels(self.session)
        short = ["Movie night" if self.session.guests else "Steered"]
        notes = [joined([Span(each, "accent")] for each in words) for words in (asked, short)]
        fitting = (n for n in (notes if asked else [self.note()]) if width_of(lead + n) + 1 < width)
        lead_on = [*lead, quiet(f"  {words}" if (words := self.description()) else "")]
        return [apart(lead_on, [Span(" "), *next(fitting, []), Span(" ")], width)]

    def ordered(self, selection: Selection) -> list[Item]:
        session, (by, descending) = self.session, self.list.order
        rows = [item for item in self.films() if isinstance(item, int)]
        state = session.state, session.steering.dials(), rows
        self._matches = session.latest(self.page, state, lambda: self.recommender.matches(rows))
        if by != "match":
            return super().ordered(selection)
        items = Listing(session).by_match(self.items(selection), self._matches)
        return items if descending else items[::-1]


class Watchlist(Matched):
    orders = ("match", "listed_on")

    def columns(self) -> Sequence[Column]:
        session, match = self.session, match_column(lambda: self._matches)
        rating = replace(rating_and_votes(session)[0], drop=DIRECTOR.drop)
        return *about(session), match, *predictions(session, PREDICTED), LISTED_ON, rating

    def ordered(self, selection: Selection) -> list[Item]:
        return Listing(self.session).shared_first(super().ordered(selection))

    def cards(self, items: Sequence[Item]) -> list[Card]:
        shared = Listing(self.session).listed_by_all()
        note = "both listed" if len(self.session.party) == 2 else "all listed"
        return [replace(c, note=note) if c.item in shared else c for c in super().cards(items)]


class NamedList(Matched):
    """One named list. The view's `subject` is the list's key."""

    orders = ("", "match")
    flows: ClassVar = {"remove": "take_off_list", "rename": "rename_list"}
    _opened: Subject = None

    def hints(self) -> str:
        changes = "remove=take off, move_up move_down=move"
        return f"{RATING}, back, {changes}, sort, search, movie_night, steer, rename, undo"

    def lead(self) -> Line:
        if not (found := film_list(self.session, self.subject)):
            return [quiet("  This list has been deleted")]
        way_back = Span("  Lists › ", "quiet", "screen.show('lists')")
        return [way_back, Span(found.name, "strong")]

    def description(self) -> str:
        found = film_list(self.session, self.subject)
        return plain(found.description) if found else ""

    def enter(self) -> None:
        if self.subject != self._opened:
            self._opened, self.list.order = self.subject, ("", True)
        super().enter()

    def films(self) -> list[Item]:
        found = film_list(self.session, self.subject)
        return list(map(item_of, found.entries)) if found else []

    def columns(self) -> Sequence[Column]:
        places = {item: str(place) for place, item in enumerate(self.films(), 1)}
        width = max(2, len(str(len(places))) + 1)
        place = Column("#", width, lambda card: [quiet(places.get(card.item, ""))], "", right=True)
        session, match = self.session, match_column(lambda: self._matches, shows_verdicts=False)
        columns, rating = [place, *about(session), MINE], rating_and_votes(session)[0]
        # A list of films that have all been seen has no use for a match or a prediction.
        if self.recommender.unseen()[list(self._matches)].any():
            columns += [match, *predictions(session, guess("For you"))]
        return *columns, rating

    def command(self, name: str) -> bool:
        if name not in _MOVES or (item := self.item) is None:
            return False
        # If the list is sorted or narrowed, first restore its own order, where a move can be seen.
        is_shown = self.list.order == ("", True) and not self.wanted
        self.list.order, self.list.pinned, self.wanted = ("", True), None, Query()
        if is_shown and (entry := self.session.entry(item)):
            move_in_list(self.session, self.subject, entry, _MOVES[name])
        self.update()
        self.seek(item)
        return True


class ListsView(View):
    """A line for each of the person's lists."""

    flows: ClassVar = {"remove": "delete_list", "rename": "rename_list", "add_to_list": "new_list"}

    def set_up(self) -> None:
        self.body = self.table = ListTable()

    @property
    def chosen(self) -> str | None:
        """The key of the list under the cursor."""
        return self.table.item.key if self.table.item else None

    def hints(self) -> str:
        if not self.chosen:
            return "add_to_list=new list, next_page, import, undo"
        return "open=open, add_to_list=new list, rename, remove=delete, next_page, undo"

    def action_for(self, command: str) -> str:
        if command == "open" and self.chosen:
            return f"show('list', {self.chosen!r})"
        return super().action_for(command)

    def note(self) -> Line:
        return [quiet(count(self.table.length, "list"))]

    def update(self) -> None:
        session, summaries = self.session, []
        for each in film_lists(session):
            seen = sum(entry.seen or entry.stars is not None for entry in each.entries)
            titles = (session.film(item_of(entry)).title for entry in each.entries[:6])
            words = plain(each.description) or ", ".join(titles)
            summaries.append(ListSummary(each.key, each.name, len(each.entries), seen, words))
        self.table.items = summaries
        self.table.empty = (
            f"No lists yet.\nPress {self.key('add_to_list')} on any film to start one, "
            f"or {self.key('import')} to import yours from Letterboxd."
        )
        super().update()

    def rewind(self) -> None:
        self.table.cursor = 0


class ListSummary(NamedTuple):
    key: str
    name: str
    films: int
    seen: int
    description: str


class ListTable(RowList[ListSummary]):
    header_height = 1

    def header(self, width: int) -> Line:
        return self._line([quiet("List")], [quiet("Films")], [quiet("Seen")], [], width)

    def row(self, index: int, width: int) -> Line:
        _, name, films, seen, words = self.items[index]
        share = [*glyphs.gauge(seen / films, 8), quiet(f" {seen / films:>4.0%}")] if films else []
        return self._line([Span(name)], [quiet(f"{films:,}")], share, [quiet(words)], width)

    def _line(self, name: Line, films: Line, seen: Line, words: Line, width: int) -> Line:
        names = min(width * 2 // 5, max(len(each.name) for each in self.items) + 4)
        cells = [fit(name, names), fit(films, 6, right=True), fit(seen, 13), words]
        return fit(joined(cells, "  "), width)
