"""The current page, and the history that Back uses."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import NamedTuple

from textual.containers import Container

from mftui.search.query import Query
from mftui.ui.pages import HOME, PAGES, TABS, pages_of
from mftui.ui.views.base import Subject, View
from mftui.ui.workers import Workers


class Visit(NamedTuple):
    """A page as it was left, for Back to return to."""

    page: str
    subject: Subject
    cursor: int
    wanted: Query


class Navigator:
    """Moves between pages, calling `on_turn` each time. A view is built once, when first needed."""

    def __init__(self, background: Workers, holder: Container, on_turn: Callable[[], None]) -> None:
        self._background, self._holder, self._on_turn = background, holder, on_turn
        self.view = self._new_view(HOME)
        self.views = {HOME: self.view}
        self._history: list[Visit] = []
        self._last_page = {tab: next(iter(pages_of(tab))) for tab in TABS}

    async def show(self, name: str, subject: Subject = None) -> None:
        """Go to a page. A tab's name means that tab's last visited page."""
        view, page = self.view, self._last_page.get(name, name)
        if (page, subject) != (view.page, view.subject) and not view.leads_to:
            self._history.append(Visit(view.page, view.subject, view.body.cursor, view.wanted))
        with self._holder.app.batch_update():
            self._display(await self.build(page), subject)

    def back(self, wanted: Query | None = None) -> None:
        """Go to the previous page, restoring its query unless `wanted` is given."""
        if not self._history:
            if not self.view.tab:
                self._display(self.views[HOME], None)
            return
        visit = self._history.pop()
        view, wanted = self.views[visit.page], visit.wanted if wanted is None else wanted
        # The For you tab keeps its query until it is cleared.
        if view.tab != "for_you" and (view.subject, view.wanted) != (visit.subject, wanted):
            view.subject, view.wanted = visit.subject, wanted
            view.rewind()
            view.body.cursor = visit.cursor
        self._display(view, visit.subject)

    async def build(self, page: str) -> View:
        if page not in self.views:
            view = self.views[page] = self._new_view(page)
            view.display = False
            await self._holder.mount(view)
        return self.views[page]

    def forget(self) -> None:
        """Drop what may be stale after a change of profile or catalog, such as a film's page."""
        self._history = [visit for visit in self._history if visit.subject is None]
        for view in self.views.values():
            view.forget()
        if self.view.subject is not None:
            self.back()

    def _new_view(self, page: str) -> View:
        view_class: type[View] = resolve_name(f"mftui.ui.views.{PAGES[page].view}")
        return view_class(page, self._background)

    def _display(self, view: View, subject: Subject) -> None:
        leaving, self.view = self.view, view
        if leaving is not view:
            leaving.leave()
        if view.subject != subject:
            view.subject, view.wanted = subject, Query()
            view.rewind()
        if view.tab:
            self._last_page[view.tab] = view.page
        leaving.display, view.display = False, True
        self._on_turn()
