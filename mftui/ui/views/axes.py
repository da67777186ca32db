"""The Axes page: what lies at each end of the model's main axes, and where the person lies."""

from mftui.session.inspection import NamedAxis, axes_of
from mftui.ui.views.base import View
from mftui.ui.views.fetched import Fetched
from mftui.ui.widgets.blocks import stacked
from mftui.ui.widgets.spans import Line, Span, apart, fit, joined, quiet

GAP = "  "
YOU = " ● you "


class Axes(View):
    def set_up(self) -> None:
        self._found = Fetched[tuple[object, list[NamedAxis]]](self.background, "axes")

    def hints(self) -> str:
        return "down up=scroll, next_page, model"

    def note(self) -> Line:
        return [quiet("Where tastes differ most")]

    def enter(self) -> None:
        if model := self.session.model:
            self._found.ask(model, lambda _: (model, axes_of(model)))

    def draw(self, width: int) -> list[Line]:
        if not self.session.model:
            return self.notice("The axes show here when the first model is ready.", width)
        model, axes = self._found.value or (None, [])
        if model is not self.session.model:
            return self.notice("Finding the axes…", width)
        if not axes:
            text = f"This model has no axes. Press {self.key('model')} for another."
            return self.notice(text, width)
        blocks = (
            [_names(axis, width), self._line(axis, width), *self._films(axis, width)]
            for axis in axes
        )
        return [[], *stacked(blocks)]

    def _line(self, axis: NamedAxis, width: int) -> Line:
        if not self.session.profile.n_counted:
            return [Span(f"◀{'─' * (width - 2)}▶", "rule")]
        room = max(0, width - 2 - len(YOU))
        before = round((axis.position(self.session.taste()) + 1) / 2 * room)
        ends = Span("◀" + "─" * before, "rule"), Span("─" * (room - before) + "▶", "rule")
        return [ends[0], Span(YOU, "star"), ends[1]]

    def _films(self, axis: NamedAxis, width: int) -> list[Line]:
        per_line = 1 if width < 130 else 2
        cell, lines = width // (2 * per_line) - len(GAP), []
        low, high = (self._titles(end.rows[: 3 * per_line]) for end in (axis.low, axis.high))
        for start in range(0, len(low), per_line):
            left = [fit(name, cell) for name in low[start : start + per_line]]
            right = [fit(name, cell, True) for name in high[start : start + per_line][::-1]]
            lines.append(apart(joined(left, GAP), joined(right, GAP), width))
        return lines

    def _titles(self, rows: list[int]) -> list[Line]:
        return [
            [Span(card.title, "plain", click), Span(f" {card.year or ''}", "quiet", click)]
            for card in self.cards(rows)
            for click in [f"screen.show('similar', {card.row})"]
        ]


def _names(axis: NamedAxis, width: int) -> Line:
    """An axis's heading: for each end, as many of its genres and directors as fit."""
    half, ends = (width - 2) // 2, []
    for groups in (axis.low.names, axis.high.names):
        tries = (" · ".join(", ".join(group[:n]) for group in groups if group) for n in (3, 2, 1))
        text = next((text for text in tries if len(text) <= half), "".join(groups[0][:1]))
        ends.append([Span(text, "heading")])
    return apart(ends[0], fit(ends[1], half, right=True), width)
