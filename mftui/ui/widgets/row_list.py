"""A list of items with a cursor, a row for each, under an optional header."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from textual import events
from textual.geometry import Size
from textual.message import Message

from mftui.ui.widgets.line_view import LineView
from mftui.ui.widgets.spans import Line, Span, centred, paragraphs

T = TypeVar("T")

MARGINS = 3  # the cells kept free in a row: two on the left for the cursor, and one on the right


class RowList(LineView, Generic[T]):
    class Moved(Message):
        """The cursor is on another row."""

    class Opened(Message):
        """The row under the cursor was double-clicked."""

    header_height = 0
    active = True  # whether the cursor is drawn

    def __init__(self, items: Sequence[T] = ()) -> None:
        super().__init__()
        self.items = items
        self.empty = ""  # the message shown when there are no rows

    @property
    def length(self) -> int:
        return len(self.items)

    @property
    def item(self) -> T | None:
        return self.items[self.cursor] if self.cursor < self.length else None

    def header(self, width: int) -> Line:
        return []

    def row(self, index: int, width: int) -> Line:
        raise NotImplementedError

    def draw(self, width: int) -> list[Line]:
        lines = paragraphs(self.empty, min(64, width - 4), "quiet")
        above: list[Line] = [[]] * max(0, (self.room.height - len(lines)) // 3)
        return above + [centred(line, width) for line in lines]

    def redraw(self) -> None:
        self.cursor = max(0, min(self.cursor, self.length - 1))
        if not self.length:
            super().redraw()
            return
        self._lines, self._drawn_for = [], self.room
        self.virtual_size = Size(0, self.length + self.header_height)
        self._reveal()
        self.refresh()

    def on_mount(self) -> None:
        self.redraw()

    def move(self, way: str) -> None:
        self.go_to(self.cursor + self.stride(way, self.length))

    def go_to(self, index: int) -> None:
        index = max(0, min(index, self.length - 1))
        if index != self.cursor:
            self.cursor = index
            self.redraw()
            self.post_message(self.Moved())

    def _reveal(self) -> None:
        if (visible := self.room.height - self.header_height) > 0:
            top = min(max(self.scroll_offset.y, self.cursor - visible + 1), self.cursor)
            if top != self.scroll_offset.y:
                self.scroll_to(y=top, animate=False, immediate=True, force=True)

    def line_at(self, y: int) -> tuple[Line, bool]:
        if not self.length:
            return super().line_at(y)
        width = self._drawn_for.width - MARGINS
        if y < self.header_height:
            return [Span("  "), *self.header(width)], False
        index = y - self.header_height + self.scroll_offset.y
        if index >= self.length:
            return [], False
        here = self.active and index == self.cursor
        return [Span("▸ " if here else "  ", "accent"), *self.row(index, width)], here

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if (index := self._index_at(event)) is not None:
            self.go_to(index)

    def on_click(self, event: events.Click) -> None:
        if event.chain == 2 and self._index_at(event) is not None and not event.style.meta:
            self.post_message(self.Opened())

    def _index_at(self, event: events.MouseEvent) -> int | None:
        offset = event.get_content_offset(self)
        if offset is None or offset.y < self.header_height or offset.x >= self.room.width:
            return None
        index = offset.y - self.header_height + self.scroll_offset.y
        return index if index < self.length else None
