"""A plot of two measures of a fit, by pass or by λ, in braille dots."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mftui.ui.widgets.spans import Line, Span, fit, heading, quiet

LABEL = 6  # the width of the y axis's labels
BRAILLE = 0x2800  # the blank braille character; each of its 4 × 2 dots adds its value in DOTS
DOTS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])


class Plot(NamedTuple):
    title: str
    names: Sequence[str]  # the legend: the upper curve, then the lower one if it differs
    # Each is (pass or λ, lower curve's y, upper curve's y).
    points: Sequence[tuple[float, float, float]]
    is_logarithmic: bool = False  # applies to the x axis
    mark: float | None = None  # an x value to mark with ▲, on a logarithmic axis


def plotted(plot: Plot, width: int, height: int) -> list[Line]:
    """Draw the plot. The lower curve is dotted, so that the two differ without colour."""
    columns, rows = max(8, width - LABEL - 2), max(2, height - 4)
    across, lower, upper = np.array(plot.points).T
    across = np.log10(across) if plot.is_logarithmic else across
    low, high = min(lower.min(), upper.min()), max(lower.max(), upper.max())
    heights = low, max(high, low + 0.01)

    def cells(values: Sequence[float], is_dotted: bool) -> list[list[int]]:
        """Each cell's braille bits. The curve is oversampled, so that a steep part has no gaps."""
        x = np.linspace(0, 2 * columns - 1, 16 * columns)
        y = np.interp(np.linspace(across[0], across[-1], len(x)), across, values)
        dots = np.zeros((4 * rows, 2 * columns), int)
        dots[
            np.interp(y, heights, (4 * rows - 1, 0)).round().astype(int), x.round().astype(int)
        ] = 1
        dots[:, 1::2] *= not is_dotted
        return list(np.einsum("aibj,ij->ab", dots.reshape(rows, 4, columns, 2), DOTS).tolist())

    ticks = {
        round(float(np.interp(tick, heights, (4 * rows - 1, 0)))) // 4: f"{tick:.6g}"
        for tick in _round_numbers(*heights, min(rows // 2 + 1, 8))
    }
    legend = [Span("⠒⠒ ", "star"), Span(f"{plot.names[0]}  ")]
    legend += [span for name in plot.names[1:] for span in (Span("⠂⠂ ", "accent"), Span(name))]
    lines = [[Span(" " * LABEL), *line] for line in (heading(plot.title), legend)]
    for row, both in enumerate(
        zip(cells(upper.tolist(), False), cells(lower.tolist(), True), strict=True)
    ):
        label = quiet(f"{ticks.get(row, '')} ".rjust(LABEL))
        curves = [
            Span(chr(BRAILLE + (above | below)), "star" if above else "accent")
            if above or below
            else Span(" ")
            for above, below in zip(*both, strict=True)
        ]
        lines.append([label, Span("┤" if row in ticks else "│", "rule"), *curves])
    return lines + _bottom(plot, across[0], across[-1], columns)


def _bottom(plot: Plot, first: float, last: float, columns: int) -> list[Line]:
    def column(place: float) -> int:
        return round(float(np.interp(place, (first, last), (0, columns - 1))))

    rule, labels = [Span("─", "rule")] * columns, ""
    for tick in _round_numbers(first, last, columns // 7, least_step=1):
        text, at = f"{10**tick if plot.is_logarithmic else tick:g}", column(tick)
        rule[at] = Span("┬", "rule")
        labels = labels.ljust(LABEL + 1 + min(at - len(text) // 2, columns - len(text))) + text
    if plot.mark:
        rule[column(math.log10(plot.mark))] = Span("▲", "strong")
    return [[*fit([Span("╰", "rule")], LABEL + 1, right=True), *rule], [quiet(labels)]]


def _round_numbers(low: float, high: float, most: int, least_step: float = 0) -> list[float]:
    """Axis ticks from `low` to `high`, spaced by 1, 2 or 5 times a power of ten."""
    rough = max((high - low) / max(most, 2), least_step)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(size * power for size in (1, 2, 5, 10) if size * power >= rough)
    return [n * step for n in range(math.ceil(low / step), math.floor(high / step + 1e-9) + 1)]
