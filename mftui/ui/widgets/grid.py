"""A form whose fields stand in rows and columns, for many small choices in little height."""

from collections.abc import Sequence
from itertools import groupby

from mftui.ui.widgets.form import Field, Form
from mftui.ui.widgets.spans import Line, Span, fit, quiet

HEADING = 7  # the width of the headings at the left
_ACROSS = {"": 1, "Mood": 4, "Limit": 3, "Genre": 5}  # the fields in a row, by their group
_SIGNS = {"include": ("+", "good"), "exclude": ("−", "bad")}


class Grid(Form):
    """The Steer dialog's form. A dial fills a row; a mood or a genre shows +, − or nothing."""

    active = False  # The cursor is drawn on one field, and not on its row.

    def in_rows(self, fields: Sequence[Field]) -> list[Sequence[Field]]:
        rows: list[Sequence[Field]] = []
        for group, members in groupby(fields, lambda field: field.group):
            each, across = list(members), _ACROSS[group]
            rows += [each[at : at + across] for at in range(0, len(each), across)]
        return rows

    def move(self, way: str) -> None:
        row, by = self.items[self.cursor], {"left": -1, "right": 1}.get(way)
        if by is None:
            super().move(way)
        elif self.field.is_dial:
            self.action_step(by)
        else:
            self.column = max(0, min(min(self.column, len(row) - 1) + by, len(row) - 1))
            self.redraw()

    def action_pick(self, row: int, column: int) -> None:
        self.cursor, self.column = row, column
        self.post_message(self.Opened())

    def row(self, index: int, width: int) -> Line:
        fields = self.items[index]
        if fields[0].is_dial:
            return fit(_dial(fields[0], index == self.cursor), width)
        group = fields[0].group
        is_first = not index or self.items[index - 1][0].group != group
        line = fit([quiet(group * is_first)], HEADING)
        for column, field in enumerate(fields):
            here, click = index == self.cursor and field is self.field, f"pick({index}, {column})"
            sign, style = _SIGNS.get(field.value, (" ", "plain"))
            cell = [_pointer(here), Span(sign, style)]
            cell.append(Span(field.label, "marked" if here else style, click))
            if not field.choices:
                cell.append(Span(f" {field.value}", "star" if field.changed else "quiet", click))
            line += fit(cell, max(1, (width - HEADING) // _ACROSS[group]))
        return fit(line, width)


def _pointer(is_here: bool) -> Span:
    return Span("▸" if is_here else " ", "accent")


def _dial(field: Field, is_here: bool) -> Line:
    stops = "───".join("●" if choice == field.value else "○" for choice in field.choices)
    less, more = Span("‹ ", "accent", "step(-1)"), Span(" › ", "accent", "step(1)")
    value = Span(field.value, "star" if field.changed else "plain")
    label = [*fit([quiet(field.label)], HEADING), _pointer(is_here), Span(" ")]
    return [*label, less, Span(stops, "accent"), more, value]
