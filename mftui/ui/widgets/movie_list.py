"""The list widget used by every page that lists films."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from mftui.session.cards import Card, Item
from mftui.ui.widgets.columns import Column
from mftui.ui.widgets.row_list import MARGINS, RowList
from mftui.ui.widgets.spans import Line, Span, fit, joined, quiet, width_of

GAP = 2
TITLE_WIDTH = 26  # Other columns are dropped to leave the title this many cells.
LEAST_TEXT = 8  # No text is cut to fewer cells than this.
ASCENDING = ("title", "runtime", "director", "about")  # Other orders have the highest first.


class MovieList(RowList[Item]):
    """A list of films. A pinned film stays under the cursor until the cursor moves.

    Rating a film pins it, so `4` then `+` act on one film, although the `4` reorders the list.
    """

    header_height = 1

    def __init__(self, cards: Callable[[Sequence[Item]], list[Card]]) -> None:
        super().__init__()
        self.columns: tuple[Column, ...] = ()
        self.order: tuple[str, bool] = "", True  # the column's sort, and whether descending
        self.pinned: Item | None = None
        self._true_items: list[Item] = []  # `items` as given, before the pinned film is moved
        self._cards_of = cards
        self._cards: dict[Item, Card] = {}

    @property
    def total(self) -> int:
        return len(self._true_items)

    def show(self, items: list[Item]) -> None:
        """Show these items, keeping the cursor on its film if that has moved less than a page."""
        current, self._cards = self.item, {}
        self.items = self._true_items = items
        if self.pinned is not None and items[self.cursor : self.cursor + 1] != [self.pinned]:
            others = [item for item in items if item != self.pinned]
            self.items = [*others[: self.cursor], self.pinned, *others[self.cursor :]]
        else:
            page = max(1, self.room.height - 2)
            first = max(0, self.cursor - page)
            if current in (near := items[first : self.cursor + page]):
                self.cursor = first + near.index(current)
        self.redraw()

    def rewind(self) -> None:
        """Forget the cursor's place, ahead of showing a different list."""
        self.items, self.pinned, self.cursor = [], None, 0

    def seek(self, item: Item) -> None:
        if item != self.item and item in self.items:
            self.go_to(self.items.index(item))

    def go_to(self, index: int) -> None:
        if self.pinned is not None and index != self.cursor and len(self.items) > 1:
            # A move off either end still unpins the row.
            target = self.items[max(0, min(index, self.length - 1))]
            self.items, self.pinned = self._true_items, None
            stay = min(self.cursor, self.length - 1)
            index = self.items.index(target) if target in self.items else stay
            self.cursor = -1
        super().go_to(index)

    def sort(self, orders: Sequence[str], by: str | None, reverse: bool) -> None:
        """Sort by `by`, or else by the next order. `reverse`, or the current `by`, reverses it.

        The list's own `orders` come first, and then each other column that is in view.
        """
        now, descending = self.order
        if reverse or by == now:
            self.order = now, not descending
        else:
            shown = [column.sort for column, _ in _layout(self.columns, self.room.width - MARGINS)]
            cycle = list(dict.fromkeys([*orders, *filter(None, shown)]))
            if by is None:
                by = cycle[(cycle.index(now) + 1 if now in cycle else 0) % len(cycle)]
            self.order = by, by not in ASCENDING
        self.rewind()

    def header(self, width: int) -> Line:
        cells, (by, descending) = [], self.order
        for column, cells_wide in _layout(self.columns, width):
            click = None if column.sort is None else f"screen.sort('{column.sort}')"
            label = Span(column.label, "quiet", click)
            if column.sort == by:
                arrow = "▾" if descending else "▴"
                text = arrow + column.label if column.right else column.label + arrow
                label = label._replace(text=text, style="plain")
            cells.append(fit([label], cells_wide, column.right))
        return joined(cells, " " * GAP)

    def row(self, index: int, width: int) -> Line:
        return card_line(self.columns, width, self.card(index))

    def card(self, index: int) -> Card:
        if (item := self.items[index]) not in self._cards:
            page = self.items[index : index + self.room.height + 1]
            self._cards.update(zip(page, self._cards_of(page), strict=True))
        return self._cards[item]


def card_line(columns: tuple[Column, ...], width: int, card: Card) -> Line:
    return joined(
        (_cell(column, card, wide) for column, wide in _layout(columns, width)), " " * GAP
    )


@lru_cache(16)
def _layout(columns: tuple[Column, ...], width: int) -> list[tuple[Column, int]]:
    """Give each column its width, dropping columns until the title has room."""
    spare = width - sum(column.width + GAP for column in columns) + GAP
    # The title is the first column that stretches, and takes the largest share.
    others = sum(not column.width for column in columns) - 1
    each = spare * 2 // 5 if others == 1 else spare // 4
    title, last = spare - each * others, max(columns, key=lambda column: column.drop)
    if title < TITLE_WIDTH and last.drop:
        return _layout(tuple(column for column in columns if column is not last), width)
    shares = iter([max(LEAST_TEXT, title), *[each] * others])
    return [(column, column.width or next(shares)) for column in columns]


def _cell(column: Column, card: Card, width: int) -> Line:
    if width_of(line := column.cell(card)) > width:
        line = next(([quiet(text)] for text in column.shorter(card) if len(text) <= width), line)
        # Cut a title, not the note after it.
        if 0 < (rest := width_of(line[1:])) <= width - LEAST_TEXT:
            line = [*fit(line[:1], width - rest), *line[1:]]
    return fit(line, width, column.right)
