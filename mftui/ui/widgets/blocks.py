"""Laying out blocks of lines."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from mftui.ui.widgets.spans import Line, fit, joined


def beside(blocks: Sequence[Sequence[Line]], width: int, gap: int = 3) -> list[Line]:
    """Blocks side by side, each `width` cells wide."""
    nothing: Line = []
    rows = zip_longest(*blocks, fillvalue=nothing)
    return [joined((fit(line, width) for line in row), " " * gap) for row in rows]


def stacked(blocks: Iterable[Sequence[Line]]) -> list[Line]:
    """Blocks one under another, with an empty line between."""
    return [line for block in blocks if block for line in ([], *block)][1:]


def in_columns(blocks: Iterable[Sequence[Line]], across: int, width: int, gap: int) -> list[Line]:
    """Blocks in `across` columns, each block under the column that is shortest so far."""
    columns: list[list[Line]] = [[] for _ in range(across)]
    for block in blocks:
        shortest = min(columns, key=len)
        shortest[:] = stacked([shortest, block])
    return beside(columns, width, gap)


def share(width: int, across: int, gap: int = 3) -> int:
    """The width of each of `across` blocks that fill a line."""
    return max(1, (width - gap * (across - 1)) // across)
