"""One dot product, worked out: its terms on one line, and their names on the next."""

from collections.abc import Sequence
from math import isnan
from typing import NamedTuple

from mftui.ui.widgets.spans import Line, Span, fit, quiet, width_of

LONGEST_NAME = 14


class Summand(NamedTuple):
    name: str
    value: float
    # The two numbers that are multiplied, from P and Q; None for a mean or a bias.
    pair: tuple[float, float] | None


def number(value: float) -> str:
    if isnan(value):
        return "·"
    return f"{value:z.{2 if abs(value) < 9.995 else 1}f}".replace("-", "−")


def column_name(column: str) -> str:
    ours = {"user_bias": "user", "movie_bias": "film"}
    return ours.get(column) or column.replace("factor_", "f")


def product(terms: Sequence[Summand], first: Sequence[str], width: int) -> list[Line]:
    """Write out the sum. To fit, small terms merge into "N more"; those in `first` merge last."""
    plain = [term for term in terms if not term.pair][::-1]
    pairs = [term for term in terms if term.pair]
    pairs.sort(key=lambda term: (term.name not in first, -abs(term.value)))
    total = [Span("= ", "quiet"), Span(number(sum(term.value for term in terms)), "strong")]
    for n in range(min(len(pairs), width // 12), -1, -1):
        shown = [*plain, *(term for term in terms if term in pairs[:n])]
        if rest := pairs[n:]:
            name = f"{len(rest)} more" if len(rest) > 1 else rest[0].name
            shown.append(Summand(name, sum(term.value for term in rest), None))
        blocks = [_block(term, is_first=not at) for at, term in enumerate(shown)]
        numbers, names = ([span for block in blocks for span in block[line]] for line in (0, 1))
        if width_of(numbers + total) <= width:
            break
    return [numbers + total, names]


def _block(term: Summand, is_first: bool) -> tuple[Line, Line]:
    sign, text = "+ ", number(term.value)
    if term.pair:
        text = " × ".join(map(number, term.pair))
    if text.startswith("−") and not is_first:
        sign, text = "− ", text[1:]
    sign = "" if is_first else sign
    wide = max(len(text), min(len(term.name), LONGEST_NAME))
    value = Span(text, "accent" if term.pair else "plain")
    return (
        [quiet(sign), *fit([value], wide), Span(" ")],
        [Span(" " * len(sign)), *fit([quiet(term.name)], wide), Span(" ")],
    )
