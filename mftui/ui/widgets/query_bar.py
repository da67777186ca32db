"""The query bar: the current query, the box in which it is typed, and its completions."""

from collections.abc import Callable, Sequence

from textual.widgets import Input

from mftui.search.completion import Completion
from mftui.ui.widgets.line_view import LineView, Panel
from mftui.ui.widgets.spans import Line, Span, apart, fit, joined, quiet, width_of, wrapped

LONGEST_QUERY = 500
PROMPT, NOTE = 4, 15  # the widths to either side of the box, as in widgets.tcss
PLACEHOLDER = "Search by title, name or mood, or narrow: genre:drama"


class QueryBar(Panel):
    """Lines of text, with the box laid over the first line while a query is typed."""

    def __init__(
        self, key: str, complete: Callable[[str, int], list[Completion]], note: Callable[[], Line]
    ) -> None:
        self.box = Input(placeholder=PLACEHOLDER, compact=True, max_length=LONGEST_QUERY)
        self.box.cursor_blink = False
        self.lines = LineView(self._draw)
        super().__init__(self.lines, self.box)
        self._key, self._complete, self._note = key, complete, note
        self.problems: Sequence[str] = ()
        self._offers: list[Completion] = []
        self._taken: int | None = None

    def open(self) -> None:
        self.display, self.box.display, self.problems = True, True, ()

    def rest(self, text: str) -> None:
        """Hide the one-line box after typing, and show the query as wrapped text instead."""
        self.box.display = False
        if text != self.box.value:
            with self.box.prevent(Input.Changed):
                self.box.value = text

    def _draw(self, width: int) -> list[Line]:
        prompt, note = fit([Span(f"  {self._key}", "accent")], PROMPT), [*self._note(), Span(" ")]
        if self.box.display:
            return [apart(prompt, note, width), self._completions(width)]
        room = width - PROMPT - NOTE
        lines = wrapped(self.box.value, room)[:4] or wrapped(PLACEHOLDER, room, "quiet")[:1]
        first, *rest = (line[0]._replace(click="screen.search") for line in lines)
        return [apart([*prompt, first], note, width), *([Span(" " * PROMPT), s] for s in rest)]

    def offer(self) -> None:
        """Refresh the completions after the text changes, unless Tab is cycling through them."""
        box, taken = self.box, self._taken
        if taken is None or len(self._offers) == 1 or self._offers[taken].text != box.value:
            offers, self._taken = self._complete(box.value, box.cursor_position), None
            self._offers = [offer for offer in offers if offer.text.strip() != box.value.strip()]
        self.lines.redraw()

    def take(self, by: int) -> None:
        if self._offers:
            first = 0 if by > 0 else -1
            self.action_take(
                (first if self._taken is None else self._taken + by) % len(self._offers)
            )

    def action_take(self, number: int) -> None:
        self._taken, offer = number, self._offers[number]
        self.box.value, self.box.cursor_position = offer.text, offer.cursor
        self.lines.redraw()

    def _completions(self, width: int) -> Line:
        if self.problems and (not self._offers or self.box.value.endswith(" ")):
            return fit([Span("    "), Span(self.problems[0], "bad")], width)
        offers = [
            [Span(offer.label, "heading" if at == self._taken else style, click), *films]
            for at, offer in enumerate(self._offers)
            for click in [f"screen.complete({at})"]
            for films in [[] if offer.films is None else [quiet(f" {offer.films:,}")]]
            for style in ["plain" if films else "quiet"]
        ]
        if len(offers) == 1 and self._offers[0].note:
            offers.append([quiet(self._offers[0].note)])
        first, taken = 0, self._taken or 0
        while first < taken and width_of(joined(offers[first : taken + 1], "   ")) > width - 9:
            first += 1
        lead = [Span("    tab ", "accent")] if offers else []
        shown = offers[first:]
        while len(shown) > 2 and width_of(joined(shown, "   ")) > width - 9:
            shown.pop()
        return fit([*lead, *joined(shown, "   ")], width)
