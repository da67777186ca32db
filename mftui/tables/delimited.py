"""Delimited text as people save it: any separator, a title above the header, empty rows."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import IO

import polars as pl

from mftui.errors import Ambiguous, MftuiError
from mftui.text import plain, quoted

WHOLE_LINE = "\x1f"  # a separator that no line has, so each line is one cell
HEADER_WITHIN = 200  # lines
LONGEST_LINE = 1_000_000  # bytes
_MOST_PADDING = 5_000_000  # A block is refused if its short rows need more null cells than this.
_CODE_PAGES = {"cp1250": "Central European", "cp1251": "Cyrillic", "cp1252": "Western"}
_CODE_PAGES |= {"cp1254": "Turkish", "mac-roman": "Excel for Mac"}
# Matches words in other code pages that were wrongly decoded as Western.
_GARBLED = re.compile(
    r"[À-ÿ]{4}|\ufffd|[³¹¿¯£¥¼¾Ÿ][a-zà-ÿ]{2}|[aeiouyà-ÿ]³|[a-zà-ÿ](?:[³¹¿¾Ÿì][a-zà-ÿ]|[¹¿æœñ]$)"
    r"|œ[clmnptw]|ñ[cks]|ø[eí]|è[aouí]|[šžý]\w*[øè]|[øè]\w*[šžý]|õ[^\We]"
    r"|[³¹¿]{2}|ý\w*þ|\wþ\w*ý|\w[Žˆ][a-z]|[a-z]Ž"
)
_BLOCK = 8_000_000  # bytes: a large file is never in memory whole
_WHOLE = 64_000_000  # the size of the first read, in bytes; large, as UTF-16 must be decoded whole


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    frame: pl.DataFrame  # cells are trimmed, and empty cells are null
    lines: pl.Series  # the line of the file on which each row starts, from 1
    unit: str = "line"
    has_header: bool = True  # If False, the columns are called "1", "2" and so on.
    caption: str = ""  # the lines above the header, and a sheet's name
    separator: str = ","
    encoding: str = ""  # the encoding's name, or "" for UTF-8
    flaws: tuple[tuple[str, str], ...] = ()  # where each malformed row is, and what is wrong
    cut_short: bool = False  # whether the file breaks off in this table's last row
    unreadable: tuple[str, ...] = ()  # a frame's columns that were blanked, such as its structs

    @property
    def is_positional(self) -> bool:
        """Whether the columns have no names, or only the numbers 0, 1, 2… that pandas writes."""
        names = self.frame.columns
        return not self.has_header or is_numbered(names[names[:1] == ["unnamed 1"] :])

    def where(self, row: int) -> str:
        return f"{self.name}, {self.unit} {self.lines[row]}"

    def label(self, column: str) -> str:
        """A column's name for display: its position, if it has no name."""
        position = column.removeprefix("unnamed ")
        is_bare = position != column or not self.has_header
        return f"column {position}" if is_bare and position.isdigit() else column

    def error(self, row: int, problem: str) -> MftuiError:
        return MftuiError(f"{self.where(row)}: {problem}")

    def refuse(self, faulty: pl.Series, cells: pl.Series, problem: str) -> None:
        """Raise for the first faulty row, if any. That row's cell replaces {} in `problem`."""
        for row in faulty.arg_true().head(1):
            raise self.error(row, problem.replace("{}", quoted(cells[row]), 1))

    def whole(self) -> "Table":
        """Return the table if no row is malformed, and otherwise raise for the first."""
        for where, problem in self.flaws[:1]:
            raise MftuiError(f"{where}: {problem}")
        return self

    def head(self, rows: int) -> "Table":
        return replace(self, frame=self.frame[:rows], lines=self.lines[:rows], cut_short=False)

    def filter(self, keep: pl.Series) -> "Table":
        return replace(self, frame=self.frame.filter(keep), lines=self.lines.filter(keep))


@dataclass(frozen=True)
class Header:
    above: int  # the number of lines above the first row of data
    separator: str
    names: Sequence[str]
    is_written: bool = True


FindHeader = Callable[[list[str]], Header]  # finds the header in a file's first lines


def read_blocks(
    file: IO[bytes], name: str, find_header: FindHeader, encoding: str | None = None
) -> Iterator[Table]:
    """Read a table a few megabytes at a time, with every cell as text."""
    texts = _whole_rows(file, name, encoding)
    first, found = next(texts)
    top = first.split("\n", HEADER_WITHIN)
    del first
    if "\0" in top[0][:100]:
        raise MftuiError(f"{name} is not text: save it as CSV in UTF-8")
    header = find_header(top[:HEADER_WITHIN])
    line, caption = header.above + 1, "\n".join(top[: header.above - header.is_written])
    for text, used in chain([("\n".join(top[header.above :]), found)], texts):
        breaks = text.count("\n")
        table = _parse(text, breaks, line, name, header)
        yield replace(table, caption=caption, separator=header.separator, encoding=used)
        line += breaks


def join_tables(tables: Iterable[Table]) -> Table:
    blocks = list(tables)
    frame, lines = pl.concat(b.frame for b in blocks), pl.concat(b.lines for b in blocks)
    flaws = tuple(flaw for block in blocks for flaw in block.flaws)
    return replace(blocks[-1], frame=frame, lines=lines, flaws=flaws)


def is_numbered(names: Sequence[str]) -> bool:
    return len(names) > 2 and list(names) == [str(n) for n in range(len(names))]


def column_names(header: Sequence[str]) -> list[str]:
    """Tidy a header's names. A name that is missing or repeated gains its position."""
    names: dict[str, str] = {}
    for position, cell in enumerate(header, 1):
        name = plain(cell)
        if name == "*" or (name.startswith("^") and name.endswith("$")):  # polars's wildcards
            name = f"{name} {position}"
        while not name or name.lower() in names:
            name = f"{name or 'unnamed'} {position}"
        names[name.lower()] = name
    return list(names.values())


def decode(raw: bytes, name: str, encoding: str | None = None) -> tuple[str, str]:
    """Decode as UTF-8, UTF-16, or else `encoding` or Windows-1252.

    Returns the text and the encoding's name, which is "" for UTF-8.
    """
    # Give charset_normalizer an empty sample, so that it takes the first encoding that fits every
    # byte. Its own guess garbles short texts, and cannot tell one code page from another.
    known = ["utf_8", "utf_16", encoding or "cp1252"]
    from charset_normalizer import from_bytes  # Slow to import, and seldom needed.

    found = from_bytes(raw, 1, 0, cp_isolation=known, preemptive_behaviour=False).best()
    if not encoding and (found is None or found.encoding == "cp1252") and b"\0" not in raw:
        words = [word for word in re.split(rb'[\s,;|"]', raw[:_BLOCK]) if not word.isascii()]
        odd = [word for word in words if _GARBLED.search(word.decode("cp1252", "replace"))]
        if 10 * len(odd) > len(words):
            ways = {
                e: f"{of}: {plain(odd[0][:40].decode(e, 'replace'))}"
                for e, of in _CODE_PAGES.items()
            }
            raise Ambiguous(name, f"{name} is not UTF-8. What is its encoding?", "encoding", ways)
    if found is None:
        raise MftuiError(
            f"{name} is not text in {encoding or 'a known encoding'}: save it as CSV in UTF-8"
        )
    return str(found), "" if found.encoding == "utf_8" else found.encoding


def _whole_rows(file: IO[bytes], name: str, encoding: str | None) -> Iterator[tuple[str, str]]:
    """Blocks of text, cut at line breaks that are outside quotes, and their encodings."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    held, size, used = "", _WHOLE, ""
    while raw := file.read(size) + file.readline(LONGEST_LINE):
        text, used = decode(raw, name, encoding)
        del raw
        size = _BLOCK * 9 // 10  # Leave room in the block for the rest of its last line.
        for start in range(0, len(text), _BLOCK):
            end = held.rfind("\n") + 1
            is_quoted = '"' in held and held.count('"', 0, end) % 2
            # Cut anyway after two blocks: a cell that long means a stray quote.
            if end and (not is_quoted or end > 2 * _BLOCK):
                yield held[:end], used
                held = held[end:]
            held += newlines.decode(text[start : start + _BLOCK])
            if len(held) - held.rfind("\n") > LONGEST_LINE:
                raise MftuiError(f"{name} has a line of over {LONGEST_LINE:,} characters")
    yield held + newlines.decode("", final=True), used


def split_line(line: str, separator: str) -> list[str]:
    try:
        cells = next(_reader([line.strip(" ")], separator), [])
    except csv.Error:
        cells = line.split(separator)
    return [cell.strip() for cell in cells] or [""]


def _reader(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == "::":  # MovieLens's .dat files, which quote nothing
        return (line.split(separator) for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)


def _as_standard(text: str, separator: str) -> str:
    """Remove comments and Markdown's rules and fences, and use CSV's way of escaping quotes."""
    if "\\" in text and re.search(rf'\\"(?![{separator}"\n]|$)|\\""(?=[{separator}\n]|$)', text):
        text = re.sub(r'\\([\\"])', lambda escaped: escaped[1].replace('"', '""'), text)
    if separator == "|":  # the rule under a Markdown table's header
        text = re.sub(r"(?m)^[|: ]*-[-|: ]*$", "", text)
    if "#" in text or "`" in text:
        # In a list of titles a comment needs "# ", since #Alive is a film.
        unspaced = "" if separator == WHOLE_LINE else rf"|^#[^{separator}\n]*$"
        comment = rf'("[^"]*")|^```\w*$|^#+ .*{unspaced}|(?<=\d) +# [^{separator}\n]*$'
        text = re.sub(comment, r"\1", text, flags=re.MULTILINE)
    return text


def _parse(text: str, breaks: int, line: int, name: str, header: Header) -> Table:
    schema, flaws = dict.fromkeys(column_names(header.names), pl.String), list[tuple[str, str]]()
    text = _as_standard(text, header.separator)
    unfinished = not text.endswith("\n") and bool(text)
    # Avoid polars if most lines are far shorter than the header: their nulls could fill the memory.
    is_dense = breaks * len(schema) <= 2 * len(text)
    frame = _parse_regular(text, header.separator, schema) if is_dense else None
    if frame is not None and len(frame) == breaks + unfinished:
        lines = pl.int_range(line, line + len(frame), eager=True)
    else:
        rows = dict(_parse_irregular(text, line, name, header, flaws))
        frame = pl.DataFrame(list(rows.values()), schema, orient="row")
        lines = pl.Series(list(rows), dtype=pl.Int64)
    if not text.isascii() or any(mark in text for mark in ' "\t'):
        frame = frame.select(pl.all().str.strip_chars().replace("", None))
    lacks_cells = text.count(header.separator, text.rfind("\n") + 1) < len(schema) - 1
    table = Table(name, frame, lines, has_header=header.is_written, flaws=tuple(flaws))
    table = replace(table, cut_short=unfinished and lacks_cells and len(frame) > 0)
    if not frame.to_series().has_nulls() and (frame.to_series() != header.names[0]).all():
        return table
    drop = pl.all_horizontal(pl.all().is_null())
    if header.is_written and len(schema) > 1:  # Files joined end to end have the header again.
        names = enumerate(header.names[:50])
        drop |= pl.all_horizontal(pl.nth(at).eq_missing(cell or None) for at, cell in names)
    keep = frame.select(~drop).to_series()
    return replace(table, cut_short=table.cut_short and keep[-1]).filter(keep)


def _parse_regular(
    text: str, separator: str, schema: dict[str, type[pl.String]]
) -> pl.DataFrame | None:
    """Parse quickly with polars. None unless every line is one well-formed row."""
    quote = '"' if '"' in text and separator != "::" else None
    if quote and f'{separator} "' in text:
        return None
    if separator == "::":
        text, separator = text.replace("::", "\x1f"), "\x1f"
    try:
        return pl.read_csv(
            text.encode(), has_header=False, separator=separator, quote_char=quote, schema=schema
        )
    except pl.exceptions.PolarsError:
        return None


def _parse_irregular(
    text: str, line: int, name: str, header: Header, flaws: list[tuple[str, str]]
) -> Iterator[tuple[int, list[str | None]]]:
    separator, width = header.separator, len(header.names)
    stream, room = io.StringIO(text), _MOST_PADDING
    while (start := stream.tell()) < len(text):
        problem = ""
        try:
            cells = next(_reader(stream, separator))
        except csv.Error:  # quotes that are part of the text, as in `"Crocodile" Dundee`
            stream.seek(start)
            cells = stream.readline().split(separator)
            if len(cells) != width or "".join(cells).count('"') % 2:
                problem = "a quote is not closed, or a cell is too long"
        if not problem and any(cell.strip() for cell in cells[width:]):
            problem = (
                f"{len(cells)} cells, where the table has {width} columns. "
                f"A cell that holds {separator!r} needs quotes around it"
            )
        if problem:
            flaws.append((f"{name}, line {line}", problem))
        elif any(row := [cell.strip() or None for cell in cells[:width]]):
            if (room := room - (width - len(row))) < 0:
                raise MftuiError(f"{name} has too many rows that are far shorter than its header")
            yield line, row + [None] * (width - len(row))
        line += text.count("\n", start, stream.tell())
