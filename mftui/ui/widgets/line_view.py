"""The base widgets. Only visible lines are rendered, so a list costs the same at any length."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from rich.segment import Segment
from rich.style import Style
from textual.containers import Container
from textual.geometry import Region, Size
from textual.reactive import Reactive
from textual.scroll_view import ScrollView
from textual.strip import Strip

from mftui.text import showable
from mftui.ui.themes import span_style
from mftui.ui.widgets.spans import Line, Span, merged


class Panel(Container):
    """A container that only lays out its children. It draws nothing itself, which is faster."""

    BLANK = True
    # A panel never scrolls, so skip the two extra layouts that a new size would cause.
    virtual_size = Reactive(Size(0, 0), repaint=False)


class LineView(ScrollView, can_focus=False, inherit_bindings=False):
    """Shows the lines that `draw` gives for its width."""

    ALLOW_SELECT = False

    def __init__(self, draw: Callable[[int], list[Line]] | None = None, **options: Any) -> None:
        super().__init__(**options)
        self.auto_links = False
        self.drawer, self.cursor = draw, 0
        self._lines: list[Line] = []
        self._drawn_for = Size(0, 0)

    @property
    def room(self) -> Size:
        return self.scrollable_content_region.size

    def draw(self, width: int) -> list[Line]:
        return self.drawer(width) if self.drawer else []

    def redraw(self) -> None:
        room = self._drawn_for = self.room
        lines = self.draw(room.width) if room.width else []
        if lines != self._lines:
            self._lines = lines
            self.virtual_size = Size(0, len(lines))
            self.refresh()

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        """Measure a widget that has not been drawn yet, so that one layout is enough."""
        return self.virtual_size.height or len(self.draw(width))

    def move(self, way: str) -> None:
        self.go_to(self.scroll_offset.y + self.stride(way, self.virtual_size.height))

    def go_to(self, index: int) -> None:
        self.scroll_to(y=index, animate=False, immediate=True)

    def stride(self, way: str, length: int) -> int:
        """How many lines a movement command goes down a list of this length; negative for up."""
        page = max(1, self.room.height - 2)
        onward = {"down": 1, "page_down": page, "bottom": length}
        return onward.get(way) or -{"up": 1, "page_up": page, "top": length}.get(way, 0)

    def line_at(self, y: int) -> tuple[Line, bool]:
        """The line that is `y` from the top of the widget, and whether the cursor is on it."""
        y += self.scroll_offset.y
        return self._lines[y] if y < len(self._lines) else [], False

    def render_lines(self, crop: Region) -> list[Strip]:
        """Render without Textual's slow styling pass. So no border or top padding is drawn."""
        if self.room != self._drawn_for:
            self.redraw()
        margin, app = Span(" " * self.styles.padding.left), self.app
        base, width = self.visual_style.rich_style, len(margin.text) + self._drawn_for.width
        base = base.without_color if app.no_color else base
        strips = (
            _strip((margin, *line), width, base, app.theme, has_cursor, app.no_color)
            for line, has_cursor in map(self.line_at, crop.line_range)
        )
        return [strip.crop_extend(crop.x, crop.right, base) for strip in strips]


@lru_cache(1024)
def _strip(
    line: tuple[Span, ...], width: int, base: Style, theme: str, has_cursor: bool, no_color: bool
) -> Strip:
    """Render a line as a Strip. It is cached, since most lines repeat between frames."""
    cursor, segments = span_style(theme, "cursor" if has_cursor else "plain"), []
    for text, name, click in [*merged(line), Span(" " * width)]:
        style = base + span_style(theme, name) + cursor
        style = style.without_color if no_color else style
        action = Style.from_meta({"@click": click}) if click else None
        segments.append(Segment(showable(text), style + action))
    return Strip(segments).adjust_cell_length(width)
