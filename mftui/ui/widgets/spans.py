"""Lines of text in named colours. No markup is ever parsed, so any title is safe to show."""

import textwrap
from collections.abc import Iterable
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size


class Span(NamedTuple):
    text: str
    style: str = "plain"  # a colour or a style in themes.py
    click: str | None = None  # an action to run


Line = list[Span]


def quiet(text: str) -> Span:
    return Span(text, "quiet")


def width_of(line: Iterable[Span]) -> int:
    text = "".join([span.text for span in line])
    return len(text) if text.isascii() else cell_len(text)


def fit(line: Line, width: int, right: bool = False) -> Line:
    """Pad to exactly `width` cells, or cut with an ellipsis."""
    spare = width - width_of(line)
    if spare >= 0:
        return [Span(" " * spare), *line] if right else [*line, Span(" " * spare)]
    kept: Line = []
    for span in line:
        room = width - width_of(kept)
        if cell_len(span.text) >= room:
            cut = set_cell_size(span.text, room - 1) + "…" if room > 0 else ""
            return [*kept, span._replace(text=cut)]
        kept.append(span)
    return kept


def merged(line: Iterable[Span]) -> Line:
    """The same line in fewer spans, which is quicker to draw. Spaces look alike in any style."""
    spans: Line = []
    for span in line:
        last = spans[-1] if spans else None
        if (
            last
            and last.click == span.click
            and (last.style == span.style or not span.text.strip())
        ):
            spans[-1] = Span(last.text + span.text, last.style, last.click)
        else:
            spans.append(span)
    return spans


def apart(left: Line, right: Line, width: int) -> Line:
    """Put one part at each end of a line. If they do not fit, the left part is cut."""
    return fit(left, max(0, width - width_of(right))) + right


def centred(line: Line, width: int) -> Line:
    return [Span(" " * max(0, (width - width_of(line)) // 2)), *line]


def joined(parts: Iterable[Line], between: str = " · ") -> Line:
    return [span for part in parts for span in (quiet(between), *part)][1:]


def flowed(parts: Iterable[Line], width: int, between: str, most: int) -> list[Line]:
    """Wrap the parts onto at most `most` lines, never splitting one. Drop those that do not fit."""
    lines: list[Line] = []
    ending = between.rstrip()  # follows the last part of each line that another line continues
    for part in parts:
        if lines and width_of(lines[-1] + part) + len(between + ending) <= width:
            lines[-1] += [quiet(between), *part]
            continue
        if len(lines) >= most:
            break
        if lines:
            lines[-1].append(quiet(ending))
        lines.append([*part])
    return lines


def wrapped(text: str, width: int, style: str = "plain", hang: int = 0) -> list[Line]:
    lines = textwrap.wrap(text, max(hang + 1, width), subsequent_indent=" " * hang)
    return [[Span(line, style)] for line in lines]


def paragraphs(text: str, width: int, style: str = "plain", hang: int = 0) -> list[Line]:
    """Wrap each line of the text separately, keeping the empty lines."""
    return [line for part in text.split("\n") for line in wrapped(part, width, style, hang) or [[]]]


def heading(text: str) -> Line:
    return [Span(text, "heading")]
