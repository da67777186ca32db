"""The diary: a line for each viewing, by month."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import ClassVar

from mftui.session.cards import Card, Item
from mftui.session.diary import Logged, viewings
from mftui.session.finding import narrow_viewings
from mftui.session.listing import item_of
from mftui.text import plain
from mftui.ui.views.base import View
from mftui.ui.widgets import glyphs
from mftui.ui.widgets.columns import DIRECTOR, TITLE, YEAR, Column, heart
from mftui.ui.widgets.movie_list import card_line, header_line
from mftui.ui.widgets.row_list import RowList
from mftui.ui.widgets.spans import Line, Span, fit, quiet

MONTH_WIDTH = 9
LONGEST_EXCERPT = 400  # characters of a note, which is more than a line can show


def _day(card: Card) -> Line:
    day = card.viewing and card.viewing.day
    return [quiet(f"{day:%a}"), Span(f" {day.day:>2}")] if day else []


def _stars(card: Card) -> Line:
    """The viewing's stars or, faintly, the film's rating, then the like and the rewatch."""
    stars = card.viewing and card.viewing.stars
    shown = glyphs.stars(given) if (given := stars or card.mine) else ""
    rewatch = " ↻" if card.viewing and card.viewing.rewatch else ""
    return [Span(f"{shown:5}", "star" if stars else "faint"), *fit(heart(card), 2), quiet(rewatch)]


def _note(card: Card) -> Line:
    if not (viewing := card.viewing):
        return []
    note = plain(viewing.note[:LONGEST_EXCERPT])
    return [quiet(note + " " * bool(note)), Span(", ".join(viewing.tags), "accent")]


_FILM = Column("", 6, _day), replace(TITLE, sort=None), replace(YEAR, sort=None, drop=3)
_DIRECTOR = replace(DIRECTOR, sort=None)
_STARS, _NOTE = Column("Yours", 9, _stars, drop=1), Column("Note", 0, _note, drop=2)


class ViewingList(RowList):
    """The Diary's list. It names a month at its first viewing, and at the top of the page."""

    header_height = 1

    def __init__(self, cards: Callable[[Sequence[Item]], list[Card]]) -> None:
        super().__init__()
        self.columns: tuple[Column, ...] = ()
        self.logged: Sequence[Logged] = ()
        self.is_newest_first = True
        self._cards_of = cards
        self._drawn: dict[tuple[int, int], Line] = {}  # by index and width

    @property
    def length(self) -> int:
        return len(self.logged)

    @property
    def current(self) -> Logged | None:
        return self.logged[self.cursor] if self.cursor < len(self.logged) else None

    @property
    def viewing(self) -> object:
        """The viewing under the cursor, which the pane shows first."""
        return self.current[1] if self.current else None

    def show(self, logged: Sequence[Logged]) -> None:
        """Show these viewings, keeping the cursor on the same viewing wherever it has moved."""
        was, self.logged, self._drawn = self.current, logged, {}
        if was and not (self.current and _is_same(was, self.current)):
            places = (at for at, each in enumerate(logged) if _is_same(was, each))
            self.cursor = next(places, self.cursor)
        self.redraw()

    def header(self, width: int) -> Line:
        arrow = "▾" if self.is_newest_first else "▴"
        month = fit([Span(f"Watched{arrow}", "plain", "screen.sort")], MONTH_WIDTH)
        return [*month, *header_line(self.columns, width - MONTH_WIDTH, ("day", True))]

    def row(self, index: int, width: int) -> Line:
        if (index, width) not in self._drawn:
            page = self.logged[index : index + self.room.height]
            cards = self._cards_of([item_of(entry) for entry, _ in page])
            for at, (card, (_, viewing)) in enumerate(zip(cards, page, strict=True), index):
                line = card_line(self.columns, width - MONTH_WIDTH, replace(card, viewing=viewing))
                self._drawn[at, width] = line
        month = self._month(index)
        is_first = index == self.scroll_offset.y or month != self._month(index - 1)
        named = fit([Span(month if is_first else "", "heading")], MONTH_WIDTH)
        return [*named, *self._drawn[index, width]]

    def move(self, way: str) -> None:
        """Move the cursor. Left and right go to the first line of a month."""
        if way not in ("left", "right") or not self.logged:
            return super().move(way)
        ahead = range(self.cursor + 1, self.length) if way == "right" else range(self.cursor)[::-1]
        starts = (at for at in ahead if at == 0 or self._month(at) != self._month(at - 1))
        return self.go_to(next(starts, self.cursor))

    def _month(self, index: int) -> str:
        day = self.logged[index][1].day
        return f"{day:%b %Y}" if day else "No day"


def _is_same(one: Logged, other: Logged) -> bool:
    return one[1].key == other[1].key and one[0].name == other[0].name


class DiaryView(View):
    has_detail = takes_query = takes_words = True
    flows: ClassVar = {"open": "change_viewing", "remove": "remove_viewing"}

    def set_up(self) -> None:
        self.body = self.list = ViewingList(self.cards)

    @property
    def item(self) -> Item | None:
        return item_of(self.list.current[0]) if self.list.current else None

    def hints(self) -> str:
        if not self.list.length:
            return "search, import, follow, next_page, undo"
        rest = "search, undo, next_page, like, log=log again, follow, palette"
        return f"open=change, remove, left right=month, {rest}"

    def tally(self) -> Line:
        return [quiet(f"{self.list.length:,} logged")]

    def rows_in_view(self) -> list[int]:
        ahead = self.list.logged[self.list.cursor : self.list.cursor + self.list.room.height]
        return [entry.row for entry, _ in ahead if entry.row is not None]

    def update(self) -> None:
        session, logged = self.session, viewings(self.session)
        if self.wanted:
            logged = narrow_viewings(session, logged, session.select(self.wanted))
            self.list.empty = f"No viewing fits.\nPress {self.key('back')} to lift the query."
        else:
            self.list.empty = (
                f"The diary is empty.\nPress {self.key('log')} on any film to log it, "
                f"{self.key('import')} to import a diary, or {self.key('follow')} to follow "
                "your own Letterboxd feed."
            )
        director = [_DIRECTOR] * (len(session.catalog.people) > 0)
        note = [_NOTE] * any(viewing.note or viewing.tags for _, viewing in logged)
        self.list.columns = (*_FILM, *director, _STARS, *note)
        self.list.show(logged if self.list.is_newest_first else logged[::-1])

    def sort(self, by: str | None = None, reverse: bool = False) -> None:
        self.list.is_newest_first = not self.list.is_newest_first
        self.rewind()

    def rewind(self) -> None:
        self.list.logged, self.list.cursor = (), 0

    def seek(self, item: Item) -> None:
        """Put the cursor on the nearest viewing of a film."""
        places = [at for at, (entry, _) in enumerate(self.list.logged) if item_of(entry) == item]
        self.list.go_to(
            min(places, key=lambda at: abs(at - self.list.cursor), default=self.list.cursor)
        )
