"""Typing a query. Terms (`year:1999`) filter the page, and words search the whole catalog."""

from collections.abc import Callable

from mftui.search.query import Query
from mftui.ui.navigation import Navigator
from mftui.ui.status import StatusLine
from mftui.ui.views.base import View
from mftui.ui.widgets.query_bar import QueryBar


class QueryEditor:
    """Applies the query box's text to the pages. It calls `update` to redraw the screen."""

    def __init__(
        self, bar: QueryBar, pages: Navigator, status: StatusLine, update: Callable[[], None]
    ) -> None:
        self._bar, self._pages, self._status, self._update = bar, pages, status, update
        # The view on which typing began, and the query that it had then.
        self._origin: tuple[View, Query] | None = None

    @property
    def is_typing(self) -> bool:
        return self._bar.screen.focused is self._bar.box

    async def begin(self) -> None:
        bar, pages = self._bar, self._pages
        if not pages.view.takes_query:
            await pages.show("browse")
        await pages.build("browse")  # Build it now, so that the first letter need not wait.
        bar.open()
        bar.screen.set_focus(bar.box)
        self._origin = pages.view, pages.view.wanted
        self._update()
        bar.box.select_all()
        bar.offer()

    async def edited(self) -> None:
        if self._origin is None:
            return
        (origin, before), bar, pages = self._origin, self._bar, self._pages
        if bar.box.value == " " and before:  # A first Space keeps the old query, to add to it.
            bar.box.value = f"{before} "
            bar.box.cursor_position = len(bar.box.value)
            return
        selection = origin.session.select(Query.parse(bar.box.value, typing=True))
        goes_to_browse = bool(selection.query.words) and not origin.takes_words
        view = pages.views["browse"] if goes_to_browse else origin
        view.wanted, bar.problems = selection.query, selection.problems
        view.rewind()
        if view is pages.view:
            self._update()
        elif goes_to_browse:
            origin.wanted = before
            await pages.show("browse")
        else:
            pages.view.wanted = Query()
            pages.back(view.wanted)
        bar.offer()

    async def submit(self) -> None:
        """Finish typing. On the Yours tab, words that match nothing are looked up in Browse."""
        self.finish()
        view = self._pages.view
        if view.wanted.words and view.item is None and view.tab == "yours":
            browse = self._pages.views["browse"]
            browse.wanted, view.wanted = view.wanted, Query()
            browse.rewind()
            await self._pages.show("browse")

    def finish(self) -> None:
        if (origin := self._stop()) is None:
            return
        view = self._pages.view
        if view in (origin, self._pages.views["browse"]):
            selection = view.session.select(Query.parse(self._bar.box.value))
            if view.takes_words or not selection.query.words:
                view.wanted = selection.query
            if selection.problems:
                self._status.warn(selection.problems[0])
        self._update()

    def cancel(self) -> None:
        """Drop the query, and return to the page on which typing began."""
        origin, view = self._stop(), self._pages.view
        view.wanted = Query()
        if origin and origin is not view:
            self._pages.back()
        else:
            view.rewind()
            self._update()

    def _stop(self) -> View | None:
        """Leave the box, and return the view on which typing began."""
        origin, self._origin = self._origin, None
        if origin is None:
            return None
        self._bar.screen.set_focus(None)
        return origin[0]
