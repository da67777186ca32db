"""The main screen: it lays out and redraws the tabs, page, detail pane and status line."""

from contextlib import suppress
from typing import TypeVar

from textual import events, on
from textual.app import ComposeResult
from textual.reactive import Reactive
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Input

from mftui.errors import MftuiError
from mftui.film import Film
from mftui.progress import Cancelled
from mftui.session.session import Session
from mftui.ui.keys import Keymap
from mftui.ui.navigation import Navigator
from mftui.ui.query_editor import QueryEditor
from mftui.ui.status import StatusLine
from mftui.ui.views.base import ListView, Subject, View
from mftui.ui.widgets import chrome
from mftui.ui.widgets.chrome import TALL, WIDE
from mftui.ui.widgets.line_view import LineView, Panel
from mftui.ui.widgets.query_bar import QueryBar
from mftui.ui.widgets.row_list import RowList
from mftui.ui.widgets.spans import Line, Span
from mftui.ui.workers import Workers

T = TypeVar("T")

JOURNAL_SECONDS, DATA_SECONDS = 0.5, 2.0
_WHILE_TYPING = ("escape", "up", "down", "pageup", "pagedown", "ctrl+p")


class Frame(Screen[None]):
    """The main screen. What its keys and clicks do is in actions.py."""

    AUTO_FOCUS = ""
    BLANK = True  # Its widgets cover it, so there is nothing to render.
    # By default, a change of focus would repaint the whole screen.
    focused: Reactive[Widget | None] = Reactive(None, repaint=False)
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (WIDE, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (TALL, "-tall")]  # noqa: RUF012

    def __init__(self, background: Workers, keymap: Keymap) -> None:
        super().__init__()
        self.background, self.keymap = background, keymap
        self._has_had_key = False
        # Set the size classes now. Textual would set them after a first, wasted layout.
        width, height = background.app.size
        self.add_class(
            "-wide" if width >= WIDE else "-narrow", "-tall" if height >= TALL else "-short"
        )
        self._shown = self.session, self.session.profile
        self._holder = Panel(id="views")
        self.pages = Navigator(background, self._holder, self.changed)
        self.top = LineView(self._draw_header, id="header")
        self.bar = LineView(lambda width: self.view.draw_bar(width), id="bar")
        self.query_bar = QueryBar(
            keymap.label("search"), lambda *at: self.session.complete(*at), self._query_note
        )
        self.detail = LineView(id="detail")
        self.status = StatusLine(background, lambda: self.view)
        self.hints = LineView(self._draw_hints, id="footer")
        self.editor = QueryEditor(self.query_bar, self.pages, self.status, self.update)
        self.say, self.warn = self.status.say, self.status.warn

    @property
    def session(self) -> Session:
        return self.background.session

    @property
    def view(self) -> View:
        return self.pages.view

    def compose(self) -> ComposeResult:
        yield self.top
        with Panel(id="middle"):
            with self._holder:
                yield from (self.bar, self.query_bar, self.view)
            yield self.detail
        yield self.status
        yield self.hints

    def on_mount(self) -> None:
        self.set_interval(JOURNAL_SECONDS, self.read_journal)
        self.set_interval(JOURNAL_SECONDS, self._fetch_overviews)
        self.set_interval(DATA_SECONDS, self.background.poll)
        self.update()

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        event.refresh_styles = False  # Mounting has just applied the styles, which is slow.

    async def on_key(self, event: events.Key) -> None:
        self._has_had_key = True
        if isinstance(self.focused, Input) and event.key not in _WHILE_TYPING:
            if event.key in ("tab", "shift+tab"):
                event.stop()
                self.query_bar.take(1 if event.key == "tab" else -1)
            return
        event.stop()
        if self.editor.is_typing and event.key == "escape":
            self.editor.cancel()
            return
        self.editor.finish()
        if event.is_printable and self.view.typed(event.character or ""):
            return
        if command := self.keymap.command(event.key):
            await self.run_action(f"screen.command({command.name!r})")

    async def on_row_list_opened(self) -> None:
        await self.run_action("screen.command('open')")

    async def on_input_changed(self) -> None:
        await self.editor.edited()

    async def on_input_submitted(self) -> None:
        await self.editor.submit()

    def on_descendant_blur(self) -> None:
        if not self.editor.is_typing:
            self.editor.finish()

    async def ask(self, dialog: Screen[T | Cancelled]) -> T:
        """Return a dialog's answer. Esc raises Cancelled, which ends the flow."""
        if isinstance(answer := await self.app.push_screen_wait(dialog), Cancelled):
            raise answer
        return answer

    async def action_show(self, name: str, subject: Subject = None) -> None:
        """Go to a page or, given a tab's name, to its last visited page."""
        self.set_focus(None)
        await self.pages.show(name, subject)

    def read_journal(self) -> None:
        """Show what other processes, or a dialog, have written to the journal."""
        session = self.session
        try:
            if session.refresh():
                self.arrived()
        except MftuiError as error:
            self.warn(str(error))
            # Leave a deleted profile only when no dialog is open, or the dialog's answer would
            # be saved in the wrong profile.
            is_in_front = self.app.screen is self
            with suppress(MftuiError):
                if is_in_front and session.journal.find_profile(session.profile.name) is None:
                    session.switch_profile(session.preferences.profile)
                    self.changed()

    def arrived(self) -> None:
        """Redraw after background work. The cursor stays on its film, which may be rated next."""
        if not self.app.is_running:  # A task can end while the widgets are being removed.
            return
        if not (self._has_had_key or self.view.body.cursor):
            self.view.rewind()  # Until the first key, the cursor stays on the top row instead.
        (before, profile), now, view, item = self._shown, self.session, self.view, self.view.item
        self.changed()
        is_same = (before.crowd.source, profile.name) == (now.crowd.source, now.profile.name)
        if is_same and view is self.view and isinstance(item, int | Film):
            item = item if before is now else now.counterpart(before, item)
            if item != self.view.item:
                self.view.keep(item)
                self.update()

    def changed(self) -> None:
        """Redraw after a change of page, model, data set or profile."""
        now = self.session
        (before, profile), self._shown = self._shown, (now, now.profile)
        if profile is not now.profile and (before is now or not before.same_rows(now)):
            self.pages.forget()
        self.detail.display = isinstance(self.view, ListView)
        if self.view.is_mounted:
            self.view.enter()
            self.update()

    def show_saved(self, did: str | None) -> None:
        """Redraw after a write to the journal. `did` describes the write, for the status line."""
        if did:
            self.status.say_saved([Span(f" {did}")])
        self.read_journal()  # A download may have replaced the session a dialog wrote to.
        self.update()

    def start_list_over(self) -> None:
        """Redraw the list from its top, after the person has changed its query or steering."""
        self.view.rewind()
        self.update()

    def update(self) -> None:
        view, bar, is_typing = self.view, self.query_bar, self.editor.is_typing
        view.update()
        bar.display = is_typing or bool(view.wanted) or view.tab == "browse"
        self.bar.display = view.tab != "browse"
        self.detail.set_class(self.background.shows_overviews, "with-overview")
        if not is_typing:
            bar.rest(str(view.wanted))
        for part in (self.top, self.bar, bar.lines, self.status, self.hints):
            part.redraw()
        # The detail pane is slow to draw, so it waits until the list has been painted.
        view.body.call_later(self.call_after_refresh, self._redraw_detail)

    @on(RowList.Moved)
    def moved(self) -> None:
        for part in (self.status, self.hints):
            part.redraw()
        self._redraw_detail()

    def _redraw_detail(self) -> None:
        if not self.detail.drawer:  # The pane is blank at first, so that the list comes sooner.
            from mftui.ui.widgets.detail import DetailLayout

            layout = DetailLayout(self.background, self.detail, lambda: self.view.body)
            self.detail.drawer = layout.draw
        if self.detail.display:
            self.detail.redraw()

    def _fetch_overviews(self) -> None:
        if isinstance(self.view, ListView) and not self.editor.is_typing:
            self.background.fetch_overviews(self.view.rows_in_view())

    def _query_note(self) -> Line:
        return self.view.tally() if self.view.wanted or self.view.tab == "browse" else []

    def _draw_hints(self, width: int) -> list[Line]:
        if self.editor.is_typing:
            typing = "open=to the results, next_page=complete, back=leave the search"
            return chrome.footer(self.keymap, typing, width, always="")
        return chrome.footer(self.keymap, self.view.hints(), width)

    def _draw_header(self, width: int) -> list[Line]:
        session, serving = self.session, self.session.serving
        model = serving.model if serving else "rough model" if session.model else "no model yet"
        rated, counted = session.profile.n_rated, session.profile.n_counted
        data = session.crowd.source.name + " + facts" * session.catalog.has_facts
        tally = f"{rated:,} rated" if rated == counted else f"{counted:,} of {rated:,} count"
        state = [
            (data, "quiet", "data_sets"),
            (session.profile.name, "plain", "profiles"),
            (tally, "quiet", "yours"),
            (model, "plain", "model"),
        ]
        spans = [[Span(text, style, f"screen.command('{name}')")] for text, style, name in state]
        return chrome.header(self.view.tab, spans, width)
