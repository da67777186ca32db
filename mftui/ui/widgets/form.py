"""A form with a setting in each row. A setting is chosen from a list, or typed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from mftui.ui.widgets.row_list import RowList
from mftui.ui.widgets.spans import Line, Span, fit, quiet


@dataclass(frozen=True)
class Field:
    label: str
    value: str
    help: str
    apply: Callable[[str], None]  # raises MftuiError for a bad value
    choices: Sequence[str] = ()
    changed: bool = False  # whether the value differs from its default
    group: str = ""  # the heading under which a Grid groups this field
    # If true, stepping stops at the first and last choice, and does not wrap.
    is_dial: bool = False


class Form(RowList[Sequence[Field]]):
    """Rows of fields, made afresh at each redraw. Only a Grid has more than one field a row."""

    def __init__(self, fields: Callable[[], Sequence[Field]]) -> None:
        super().__init__(self.in_rows(fields()))
        self._fields, self.column = fields, 0

    def in_rows(self, fields: Sequence[Field]) -> list[Sequence[Field]]:
        return [[field] for field in fields]

    @property
    def field(self) -> Field:
        row = self.items[self.cursor]
        return row[min(self.column, len(row) - 1)]

    def redraw(self) -> None:
        self.items = self.in_rows(self._fields())
        super().redraw()

    def row(self, index: int, width: int) -> Line:
        (field,) = self.items[index]
        style = "star" if field.changed else "plain"
        text = field.value + ("*" if field.changed else "")
        value = [Span("  "), Span(text, style, "edit")]
        if len(field.choices) > 1 and self.active and index == self.cursor:
            value = [Span("‹ ", "accent", "step(-1)"), value[1], Span(" ›", "accent", "step(1)")]
        labels = max(len(row[0].label) for row in self.items) + 1
        return fit([*fit([quiet(field.label)], min(labels, width // 2 + 2)), *value], width)

    def move(self, way: str) -> None:
        if way in ("left", "right"):
            self.action_step(1 if way == "right" else -1)
        else:
            super().move(way)

    def action_step(self, by: int) -> None:
        if choices := self.field.choices:
            at = choices.index(self.field.value) + by
            at = max(0, min(at, len(choices) - 1)) if self.field.is_dial else at % len(choices)
            self.field.apply(choices[at])
            self.redraw()

    def action_edit(self) -> None:
        self.post_message(self.Opened())
