"""The base class of every page, and the base class of the pages that list films."""

import re
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from textual.app import ComposeResult

from mftui.search.query import Query
from mftui.search.selection import Selection
from mftui.session.cards import Card, Item
from mftui.session.finding import narrow
from mftui.session.listing import Listing
from mftui.session.recommender import Recommender
from mftui.session.session import Session
from mftui.session.sorting import sort_items
from mftui.text import count
from mftui.ui.keys import keymap_of
from mftui.ui.pages import PAGES, pages_of
from mftui.ui.widgets.chrome import key_hint, pager
from mftui.ui.widgets.columns import MINE, Column, about, guess, rating_and_votes
from mftui.ui.widgets.line_view import LineView, Panel
from mftui.ui.widgets.movie_list import MovieList
from mftui.ui.widgets.row_list import RowList
from mftui.ui.widgets.spans import Line, Span, apart, centred, quiet, width_of, wrapped
from mftui.ui.workers import Workers

RATING = "rate_1..rate_5=rate, half_up half_down=half"

Subject = Hashable  # the film, the person or the file that a page is about


class View(Panel):
    """A page. By default it is one sheet of text under a one-line bar."""

    takes_query: ClassVar[bool] = False
    takes_words: ClassVar[bool] = False  # If false, typing words to search for opens Browse.
    takes_dials: ClassVar[bool] = False  # whether the Steer dialog's Fame and Variety dials apply
    flows: ClassVar[Mapping[str, str]] = {}  # maps a command to the flow that it starts here
    leads_to: ClassVar[str] = ""  # the page that Esc opens, instead of going back
    subject: Subject = None
    wanted = Query()  # the query in force on this page

    def __init__(self, page: str, background: Workers) -> None:
        super().__init__(id=page)
        self.page, self.background, self.keymap = page, background, keymap_of(self)
        self.tab = PAGES[page].tab
        self.body = LineView(lambda width: self.draw(width - 1), classes="page")
        self.set_up()

    def set_up(self) -> None:
        """Make the view's own widgets and state."""

    @property
    def session(self) -> Session:
        return self.background.session

    @property
    def recommender(self) -> Recommender:
        return Recommender(self.session)

    def card(self, item: Item) -> Card:
        return Listing(self.session).card(item)

    def cards(self, items: Sequence[Item]) -> list[Card]:
        return Listing(self.session).cards(items)

    def tally(self) -> Line:
        """The text to the right of the query, such as a count of films."""
        return []

    @property
    def nudged(self) -> Item | None:
        """The movie that the half-star keys act on."""
        return self.item

    @property
    def item(self) -> Item | None:
        """The movie that the rating keys act on."""
        return None

    def compose(self) -> ComposeResult:
        yield self.body

    def hints(self) -> str:
        return "next_page, model"

    def note(self) -> Line:
        """The text at the bar's right end: by default `tally()`, unless the query bar shows it."""
        return [] if self.wanted else self.tally()

    def draw(self, width: int) -> list[Line]:
        return []

    def enter(self) -> None:
        """Called when the view comes to the front, or its model changes."""

    def leave(self) -> None:
        """Called when another view takes its place."""

    def rewind(self) -> None:
        """Go back to the top."""

    def forget(self) -> None:
        """Drop any state that refers to catalog rows, after a change of profile or catalog."""
        self.rewind()

    def sort(self, by: str | None = None, reverse: bool = False) -> None:
        """Called for the sort key, or a click on a column's header."""

    def update(self) -> None:
        self.body.redraw()

    def move(self, way: str) -> None:
        self.body.move(way)

    def activate(self, chosen: RowList[Any]) -> None:
        """On a page with several lists, move the cursor into this one."""
        for each in self.query(RowList):
            each.active = each is chosen
        self.body = chosen
        self.update()
        self.post_message(RowList.Moved())

    def on_mouse_down(self) -> None:
        if isinstance(over := self.app.mouse_over, RowList) and over.items and not over.active:
            self.activate(over)

    def point(self, *at: int) -> None:
        """Called for a click on a part of the page."""

    def command(self, name: str) -> bool:
        """Handle a command that this page overrides. Return whether it was handled."""
        return False

    def action_for(self, command: str) -> str:
        """The action of a command on this page."""
        if command in self.flows:
            return f"flow({self.flows[command]!r})"
        return self.keymap.commands[command].action

    def typed(self, character: str) -> bool:
        """Offer the view a typed character. Return True if it took it as text, not as a command."""
        return False

    def hold(self) -> None:
        """Keep the current movie under the cursor, since it is being rated or marked."""

    def seek(self, item: Item) -> None:
        """Put the cursor on a movie, such as the one whose rating was undone."""

    def keep(self, item: Item) -> None:
        """Put the cursor back on this movie after a background update."""

    def key(self, command: str) -> str:
        return self.keymap.label(command)

    def hint(self, command: str, words: str) -> Line:
        """Draw a command's key and some words after it. A click on them runs the command."""
        return key_hint(self.key(command), words, f"screen.command({command!r})")

    def lead(self) -> Line:
        """The text at the left end of the bar: by default, the names of the tab's pages."""
        return pager(pages, self.page) if len(pages := pages_of(self.tab)) > 1 else []

    def notice(self, text: str, width: int) -> list[Line]:
        """Centred lines that say why the page is empty."""
        return [[], [], *(centred(line, width) for line in wrapped(text, min(64, width), "quiet"))]

    def draw_bar(self, width: int) -> list[Line]:
        lead, note = self.lead(), [*self.note(), Span(" ")]
        return [apart(lead, note if width_of(lead + note) < width else [], width)]


class ListView(View):
    """A page that lists films, with the detail pane beside or under it."""

    takes_query = True
    # The sort key cycles through these, then the other columns. "" is the order of `films()`.
    orders: Sequence[str] = ("",)

    def set_up(self) -> None:
        self.body = self.list = MovieList(self.cards)
        self.list.order = self.orders[0], True

    @property
    def item(self) -> Item | None:
        return self.list.item

    def columns(self) -> Sequence[Column]:
        return *about(self.session), MINE, guess("For you"), *rating_and_votes(self.session)

    def films(self) -> list[Item]:
        """All the page's films in their default order, before any query."""
        raise NotImplementedError

    def items(self, selection: Selection) -> list[Item]:
        """The films that match the query."""
        return narrow(self.session, self.films(), selection) if selection.query else self.films()

    def ordered(self, selection: Selection) -> list[Item]:
        items, (by, descending) = self.items(selection), self.list.order
        if by not in ("", "match"):
            return sort_items(self.session, items, by, descending)
        return items if descending else items[::-1]

    def empty(self) -> str:
        return ""

    def pool(self) -> Sequence[int] | NDArray[np.bool_] | None:
        """The catalog rows that the query filters, for explaining an empty result. None is all."""
        return [item for item in self.films() if isinstance(item, int)]

    def why_empty(self, selection: Selection) -> str:
        if not (emptied := selection.query and selection.why_empty(self.pool())):
            return self.empty()
        way_out = f"Press {self.key('back')} to lift the query."
        if emptied.needs_facts:
            way_out = f"{self.after_typing()} {self.key('facts')} to get them."
        return f"{re.sub('^no ', 'No ', emptied.message)}.\n{way_out}"

    def after_typing(self) -> str:
        return f"Press {self.key('open')}, then" if self.screen.focused else "Press"

    def update(self) -> None:
        selection = self.session.select(self.wanted)
        items = self.ordered(selection)
        self.list.columns = tuple(self.columns())
        self.list.empty = "" if items else self.why_empty(selection)
        self.list.show(items)

    def tally(self) -> Line:
        return [quiet(count(self.list.total, "film"))]

    def rows_in_view(self) -> list[int]:
        ahead = self.list.items[self.list.cursor : self.list.cursor + self.list.room.height]
        return [item for item in ahead if isinstance(item, int)]

    def sort(self, by: str | None = None, reverse: bool = False) -> None:
        """Sort by `by`, or else by the next order. `reverse`, or the current `by`, reverses it."""
        self.list.sort(self.orders, by, reverse)

    def leave(self) -> None:
        self.list.pinned = None
        if not self.list.cursor:  # Stay on the first row, wherever its film goes meanwhile.
            self.rewind()

    def rewind(self) -> None:
        self.list.rewind()

    def hold(self) -> None:
        if self.item is not None:
            self.keep(self.item)

    def keep(self, item: Item) -> None:
        self.list.pinned = item

    def seek(self, item: Item) -> None:
        self.list.seek(item)
