"""The diary: a line for each viewing, by month."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import ClassVar

from mftui.session.cards import Card, Item
from mftui.session.diary import Logged, viewings
from mftui.session.finding import narrow_viewings
from mftui.session.listing import item_of
from mftui.text import plain
from mftui.ui.views.base import ListView
from mftui.ui.widgets import glyphs
from mftui.ui.widgets.columns import DIRECTOR, TITLE, YEAR, Column, heart
from mftui.ui.widgets.movie_list import MovieList
from mftui.ui.widgets.spans import Line, Span, fit, quiet

MONTH_WIDTH = 9
LONGEST_EXCERPT = 400  # the characters of a note that are drawn; more than fit on a line


def _month(day: date | None) -> str:
    return f"{day:%b %Y}" if day else "No day"


def _watched(card: Card) -> Line:
    day = card.viewing.day if card.viewing else None
    month = Span(_month(day).ljust(MONTH_WIDTH), "heading")
    return [month, quiet(f"{day:%a}"), Span(f" {day.day:>2}")] if day else [month]


def _stars(card: Card) -> Line:
    """Draw the viewing's stars (or else, faintly, the film's), ♥ if liked, and ↻ if a rewatch."""
    stars = card.viewing and card.viewing.stars
    shown = glyphs.stars(given) if (given := stars or card.mine) else ""
    rewatch = " ↻" if card.viewing and card.viewing.rewatch else ""
    return [Span(f"{shown:5}", "star" if stars else "faint"), *fit(heart(card), 2), quiet(rewatch)]


def _note(card: Card) -> Line:
    if not (viewing := card.viewing):
        return []
    note = plain(viewing.note[:LONGEST_EXCERPT])
    return [quiet(note + " " * bool(note)), Span(", ".join(viewing.tags), "accent")]


_WATCHED = Column("Watched", MONTH_WIDTH + 6, _watched, "")
_FILM = _WATCHED, replace(TITLE, sort=None), replace(YEAR, sort=None, drop=3)
_DIRECTOR = replace(DIRECTOR, sort=None)
_STARS, _NOTE = Column("Yours", 9, _stars, drop=1), Column("Note", 0, _note, drop=2)


class ViewingList(MovieList):
    """A row for each viewing. The month is shown on its first row, and on the top row in view."""

    logged: Sequence[Logged] = ()

    @property
    def current(self) -> Logged | None:
        return None if self.item is None else self.logged[self.cursor]

    def show_viewings(self, logged: Sequence[Logged]) -> None:
        """Show these viewings, keeping the cursor on the same viewing wherever it has moved."""
        if was := self.current:
            places = (at for at, each in enumerate(logged) if _is_same(was, each))
            self.cursor = next(places, self.cursor)
        self.logged, self.items = logged, []
        self.show([item_of(entry) for entry, _ in logged])

    def card(self, index: int) -> Card:
        return replace(super().card(index), viewing=self.logged[index][1])

    def row(self, index: int, width: int) -> Line:
        month, *rest = super().row(index, width)
        is_named = index == self.scroll_offset.y or self._starts_month(index)
        return [month if is_named else Span(" " * MONTH_WIDTH), *rest]

    def move(self, way: str) -> None:
        """Move the cursor. Left and right go to the first line of a month."""
        if way not in ("left", "right"):
            return super().move(way)
        ahead = range(self.cursor + 1, self.length) if way == "right" else range(self.cursor)[::-1]
        return self.go_to(next(filter(self._starts_month, ahead), self.cursor))

    def _starts_month(self, at: int) -> bool:
        return not at or _month(self.logged[at][1].day) != _month(self.logged[at - 1][1].day)


def _is_same(one: Logged, other: Logged) -> bool:
    return one[1].key == other[1].key and one[0].name == other[0].name


class DiaryView(ListView):
    takes_words = True
    flows: ClassVar = {"open": "change_viewing", "remove": "remove_viewing"}
    list: ViewingList

    def set_up(self) -> None:
        self.body = self.list = ViewingList(self.cards)

    def hints(self) -> str:
        if not self.list.length:
            return "search, import, follow, next_page, undo"
        rest = "search, undo, next_page, like, log=log again, follow, palette"
        return f"open=change, remove, left right=month, {rest}"

    def tally(self) -> Line:
        return [quiet(f"{self.list.length:,} logged")]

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
        is_newest_first = self.list.order[1]
        self.list.show_viewings(logged if is_newest_first else logged[::-1])

    def sort(self, by: str | None = None, reverse: bool = False) -> None:
        super().sort(reverse=True)

    def keep(self, item: Item) -> None:
        """Pin nothing: a film can have many lines, and the cursor follows its viewing anyway."""

    def seek(self, item: Item) -> None:
        """Put the cursor on the nearest viewing of a film."""
        places = [at for at, each in enumerate(self.list.items) if each == item]
        if places:
            self.list.go_to(min(places, key=lambda at: abs(at - self.list.cursor)))
