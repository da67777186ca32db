"""The base widget. It renders only visible lines, so a long list costs no more than a short one."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from mftui.text import showable
from mftui.ui.themes import span_style
from mftui.ui.widgets.spans import Line, Span, merged


class LineView(ScrollView, can_focus=False, inherit_bindings=False):
    """Shows the lines that `draw` gives for its width."""

    ALLOW_SELECT = False

    def __init__(self, draw: Callable[[int], list[Line]] | None = None, **options: Any) -> None:
        super().__init__(**options)
        self.auto_links = False
        self._drawer, self.cursor = draw, 0
        self._lines: list[Line] = []
        self._drawn_for = Size(0, 0)
        self._base = Style()

    @property
    def room(self) -> Size:
        return self.scrollable_content_region.size

    def draw(self, width: int) -> list[Line]:
        return self._drawer(width) if self._drawer else []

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

    def render_lines(self, crop: Region) -> list[Strip]:
        """Skip Textual's styling pass, for speed, unless it must add padding or remove colour."""
        if self.room != self._drawn_for:
            self.redraw()
        self._base = self.visual_style.rich_style
        if self.app.no_color or any(self.styles.gutter):
            return super().render_lines(crop)
        strips = map(self.render_line, crop.line_range)
        return [strip.crop_extend(crop.x, crop.right, self._base) for strip in strips]

    def render_line(self, y: int) -> Strip:
        y += self.scroll_offset.y
        return self.strip(self._lines[y] if y < len(self._lines) else [])

    def strip(self, line: Line, cursor: bool = False) -> Strip:
        return _strip(tuple(line), self._drawn_for.width, self._base, self.app.theme, cursor)


@lru_cache(1024)
def _strip(line: tuple[Span, ...], width: int, base: Style, theme: str, cursor: bool) -> Strip:
    """The line's Strip, cached: most lines repeat between frames, and a Strip caches too."""
    over = span_style(theme, "cursor" if cursor else "plain")
    segments = []
    for text, name, click in merged(line):
        action = Style.from_meta({"@click": click}) if click else None
        segments.append(Segment(showable(text), base + span_style(theme, name) + over + action))
    return Strip(segments).adjust_cell_length(width, base + over)
