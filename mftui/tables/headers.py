"""Finding where a table starts, and what separates its cells."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from mftui.errors import MftuiError
from mftui.film import parse_imdb_id
from mftui.tables.cells import is_blank, parse_score
from mftui.tables.delimited import WHOLE_LINE, Header, is_numbered, split_line

SEPARATORS = ("\t", "::", ";", "|", ",")
MOST_COLUMNS = 20_000
_NAMES_WITHIN = 100  # columns
_GUESS_FROM = 500_000  # characters

_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}")


def named_header(
    lines: Sequence[str],
    is_header: Callable[[list[str]], bool],
    name_columns: Callable[[list[str]], Sequence[str] | None] | None = None,
) -> Header | None:
    """Find the first line that `is_header` accepts, or None.

    For a file without a header, `name_columns` may recognise a row of data and name its columns.
    """
    for at, line in enumerate(_top(lines)):
        ways = sorted(((s, split_line(line, s)) for s in SEPARATORS), key=lambda way: -len(way[1]))
        for separator, cells in ways:
            if not any(cells) or len(cells) > MOST_COLUMNS:
                continue
            if is_header(cells[:_NAMES_WITHIN]):
                return Header(at + 1, separator, cells)
            if name_columns and (names := name_columns(cells)):
                return Header(at, separator, names)
        if sum(map(bool, ways[0][1])) > 2:
            name_columns = None  # Stop guessing names: this line may be an unknown header.
    return None


def guess_header(
    lines: Sequence[str], file: str, is_name: Callable[[str], bool], of_titles: bool
) -> Header:
    """Guess the separator and header from the lines' shape, where no column name is known.

    `of_titles` is True if the file may be a plain list of titles. Then spaces and stray commas are
    not taken as separators.
    """
    numbered = [(at, line) for at, line in enumerate(_top(lines)) if line.strip(" \t,;")]
    if not numbered:
        raise MftuiError(f"{file} is empty")
    filled = [line for _, line in numbered]
    separator, width = _guess_separator(filled, SEPARATORS)
    if width == 1 and not of_titles:
        separator, width = _guess_separator([line.strip() for line in filled], [" "])
    if width > MOST_COLUMNS:
        raise MftuiError(f"{file} has too many columns: the limit is {MOST_COLUMNS:,}")
    rows = [split_line(line, separator) for line in filled]
    start = next((n for n, cells in enumerate(rows) if not _is_caption(cells, width)), 0)
    first, below = rows[start], rows[start + 1 :]
    at, above = numbered[start][0], rows[start - 1]
    # Skip the header "0,1,2" that pandas writes. If other rows start with 0 too, that line is user
    # 0's rating, and is kept.
    if is_numbered(first) and below and all(cells[0] != "0" for cells in below):
        at += 1
    elif _is_header(first, below, is_name):
        return Header(at + 1, separator, first)
    if start and separator in " \t" and len(above) == width - 1 > 1 and not _is_value(first[0]):
        # R and pandas print no name over the labels of the rows.
        return Header(numbered[start - 1][0] + 1, separator, ["", *above])
    has_values = any(map(_is_value, first[1:])) or all(_is_value(cells[0]) for cells in rows)
    is_even = has_values and all(len(cells) <= width for cells in rows)
    if of_titles and separator == "," and (start or not is_even):
        at, separator, width = numbered[0][0], WHOLE_LINE, 1
    return Header(at, separator, [str(n) for n in range(1, width + 1)], is_written=False)


def _top(lines: Sequence[str]) -> Sequence[str]:
    """The first lines, from which the header is guessed. Fewer are taken if any is very long."""
    return lines[: max(5, _GUESS_FROM // max(1, *map(len, lines)))]


def _guess_separator(lines: list[str], separators: Sequence[str]) -> tuple[str, int]:
    """The separator that gives most lines the same number of cells, and that number."""
    best, most = (WHOLE_LINE, 1), 0
    for separator in separators:
        widths = Counter(len(split_line(line, separator)) for line in lines)
        del widths[1]
        if 2 * widths.total() > len(lines) or (widths and len(lines) - widths.total() < 3):
            width, alike = max(widths.items(), key=lambda pair: pair[::-1])
            if alike > most:
                best, most = (separator, width), alike
    return best


def _is_caption(cells: list[str], width: int) -> bool:
    """Whether the line is a title or a note above the table."""
    return len(cells) < width or (width > 2 and not any(cells[1:]) and not _is_value(cells[0]))


def _is_header(first: list[str], below: list[list[str]], is_name: Callable[[str], bool]) -> bool:
    """Whether `first` starts with a column's name, or has words above columns of numbers."""
    corner, labels = first[0], [cells[0] for cells in below]
    if (not corner and all(labels)) or (is_name(corner) and corner not in labels):
        return True
    # Recognise the header of a table without numbers by a name such as "title".
    if len(first) > 2 and not any(map(_is_value, first)):
        names = {cell.lower() for cell in first} - {cell.lower() for row in below for cell in row}
        if names & {"title", "film", "movie"}:
            return True
    for at, cell in enumerate(first[:_NAMES_WITHIN]):
        cells = [row[at] for row in below if max(at, 1) < len(row) and not is_blank(row[at])]
        if (
            not is_blank(cell)
            and not _is_value(cell)
            and 2 * sum(map(_is_value, cells)) > len(cells)
        ):
            return len(first) > 1
    return False


def _is_value(cell: str) -> bool:
    return bool(
        cell.isdigit() or parse_score(cell) or _DATE.match(cell) or parse_imdb_id(cell, bare=False)
    )
