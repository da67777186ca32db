"""The status line: the latest message on the left, and background work on the right."""

from collections.abc import Callable

from mftui.text import plain
from mftui.ui.keys import keymap_of
from mftui.ui.views.base import View
from mftui.ui.widgets import chrome
from mftui.ui.widgets.line_view import LineView
from mftui.ui.widgets.spans import Line, Span, apart, fit, width_of, wrapped
from mftui.ui.workers import MODEL_TASKS, Workers

PROGRESS_SECONDS = 0.2
MOST_LINES = 4


class StatusLine(LineView):
    def __init__(self, background: Workers, view: Callable[[], View]) -> None:
        super().__init__(id="status")
        self._background, self._view = background, view
        self.message: Line = []

    def on_mount(self) -> None:
        self.set_interval(PROGRESS_SECONDS, self.redraw)

    def say(self, message: str | Line) -> None:
        self.message = [Span(plain(message))] if isinstance(message, str) else message
        self.redraw()

    def say_saved(self, what: Line) -> None:
        undo = Span(f"  {keymap_of(self).label('undo')} undoes", "quiet", "screen.undo")
        self.say([Span("Saved ", "good"), *what, undo])

    def warn(self, message: str) -> None:
        self.say([Span("! " + plain(message), "bad")])

    def draw(self, width: int) -> list[Line]:
        work = self._work(width)
        if not (work or self.message):
            return [fit([Span(self._aside(), "faint")], width, right=True)]
        if width_of(self.message + work) <= width:
            return [apart(self.message, work, width)]
        if len(self.message) == 1:
            lines = wrapped(self.message[0].text, width, self.message[0].style)[:MOST_LINES]
            # Setup's news stays until the next key, and must not hide its long downloads.
            is_setup = self._background.running("facts", "crowd", "wikidata")
            return [*lines, fit(work, width, right=True)] if is_setup else lines
        return [apart(self.message, [], width)]

    def _work(self, width: int) -> Line:
        background = self._background
        if not (task := background.busy()):
            return []
        work = [Span("  "), *chrome.progress(task, 10 if width < chrome.WIDE else 20)]
        if self._view().tab == "tune" and background.running(*MODEL_TASKS):
            key = keymap_of(self).label("back")
            work += [Span("  "), *chrome.key_hint(key, "cancel", "screen.cancel")]
        return work

    def _aside(self) -> str:
        """A hint to show when there is no message and no progress."""
        catalog = self._background.session.catalog
        lacks_facts = catalog.last_year and not (catalog.has_facts or len(catalog.people))
        if self._view().wanted.words and lacks_facts:
            key, year = keymap_of(self).label("facts"), catalog.last_year
            return f"Films after {year}, directors and actors are missing: {key} gets them."
        return ""
