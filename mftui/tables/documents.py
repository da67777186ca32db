"""Converting JSON, an RSS feed, a web page or a Markdown list into a table."""

import html
import io
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import IO, Any
from xml.etree import ElementTree

import polars as pl

from mftui.errors import MftuiError
from mftui.tables.delimited import (
    LONGEST_LINE,
    FindHeader,
    Table,
    column_names,
    decode,
    read_blocks,
)
from mftui.tables.vocabulary import is_film, is_heading, is_name, mark_of

MOST_MEGABYTES = 100  # A larger document is refused, since documents are read whole.
MOST_VALUES = 4_000_000  # A document with more is refused: a parsed value takes up to 100 bytes.
MOST_KEYS = 500
DEEPEST = 32  # levels of nesting; Trakt's JSON has 7

DocumentItem = dict[str, Any]

# JSON keys under which a file may nest all of its items.
_WRAPPERS = ("data", "ratings", "users", "movies", "films")
_JSON = re.compile(r'\s*(\[\s*([{\["]|\]\s*$)|{\s*["}])')
_PAGE = re.compile(r"\s*<(\?xml|!doctype|html|head|meta|body|table|div|style|rss)", re.IGNORECASE)
_BOX = r"\[[ xX]?\] |(?:TODO|DONE) |[☐☑☒✅⬜✓✔]\ufe0f?"
_BULLET = re.compile(rf"^[ \t]*(?:[-*+•]+ +|\d{{1,4}}[.)] +|(?={_BOX}))({_BOX})? *(\S.*)", re.M)
_LINK = re.compile(r"\[\[?([^][]+)\](?:\]|\([^()]*\))|\*\*(?![* ]|$)|(?<![* ])\*\*|~~| ✅ [\d-]+$")


def read_document(
    file: IO[bytes], name: str, find_header: FindHeader, encoding: str | None = None
) -> Iterator[Table]:
    """Read text as a table. Its start shows if it is JSON, RSS, HTML, a list or delimited."""
    start = file.read(10_000).replace(b"\0", b"").decode(errors="ignore").lstrip("\ufeff")
    file.seek(0)
    is_json = name.lower().endswith(".json") or _JSON.match(start)
    if not (is_json or _PAGE.match(start) or _is_bulleted(start)):
        yield from read_blocks(file, name, find_header, encoding)
        return
    if len(raw := file.read(MOST_MEGABYTES * 1_000_000 + 1)) > MOST_MEGABYTES * 1_000_000:
        raise MftuiError(f"{name} is too large: the limit is {MOST_MEGABYTES} MB, unless it is CSV")
    if sum(map(raw.count, b",[{<\n")) > MOST_VALUES:
        raise MftuiError(f"{name} has too many values: the limit is {MOST_VALUES:,}")
    text, encoding = decode(raw, name, encoding)
    if is_json:
        table = _table(name, dict(enumerate(_items(_parse_json(text, name), name), 1)), "item")
    elif "<rss" in start:
        table = _table(name, dict(enumerate(_feed_items(text, name), 1)), "item")
    elif _PAGE.match(start):
        blocks = read_blocks(io.BytesIO(_with_tabs(text, name).encode()), name, find_header)
        yield from (replace(block, unit="row", encoding=encoding) for block in blocks)
        return
    else:
        table = _table(name, dict(_bullets(text)), "line")
    yield replace(table, encoding=encoding)


def html_text(markup: str) -> str:
    """The text of some HTML, with its line breaks."""
    markup = re.sub(r"(?i)<br ?/?>", "\n", re.sub(r"(?i)</p>\s*", "\n\n", markup))
    return html.unescape(re.sub(r"</?[a-zA-Z][^<>]*>", "", markup)).strip()


def _table(name: str, items: dict[int, DocumentItem], unit: str) -> Table:
    rows = [dict(_flat(item)) for item in items.values()]
    keys = list(dict.fromkeys(key for row in rows for key in row))
    if rows and not (0 < len(keys) <= MOST_KEYS and len(keys) * len(rows) <= 2 * MOST_VALUES):
        raise MftuiError(f"{name} is not an export: its items need a title or an id, and a rating")
    cells = [
        pl.Series(column, [_cell(row.get(key)) for row in rows], pl.String)
        for key, column in zip(keys, column_names(keys), strict=True)
    ]
    return Table(name, pl.DataFrame(cells), pl.Series(list(items), dtype=pl.Int64), unit=unit)


def _flat(item: DocumentItem, within: str = "") -> Iterator[tuple[str, Any]]:
    """Flatten an item: {"movie": {"title": …}} gives "movie.title", and a list one cell."""
    for key, value in item.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{within}{key}.")
        elif isinstance(value, list):
            yield within + key, ", ".join(each for each in value if isinstance(each, str))
        else:
            yield within + key, value


def _cell(value: object) -> str | None:
    text = value if isinstance(value, str) else json.dumps(value) if value is not None else ""
    return text[:LONGEST_LINE].strip().encode(errors="ignore").decode() or None


def _parse_json(text: str, name: str) -> Any:
    too_deep = MftuiError(f"{name} is nested too deeply: the limit is {DEEPEST} levels")
    try:
        is_lines = re.match(r"\s*{.*}\s*\n{", text)  # JSON Lines
        level = [
            value := json.loads(re.sub(r"}(\s*\n{)", r"},\1", f"[{text}]") if is_lines else text)
        ]
    except RecursionError:
        raise too_deep from None
    except json.JSONDecodeError as error:
        raise MftuiError(f"{name}, line {error.lineno}: not valid JSON ({error.msg})") from None
    except ValueError:
        raise MftuiError(f"{name} has a number with too many digits") from None
    for _ in range(DEEPEST):
        nested = (each for each in level if isinstance(each, dict | list))
        level = [v for each in nested for v in (each.values() if isinstance(each, dict) else each)]
    if level:
        raise too_deep
    return value


def _items(value: Any, name: str) -> list[DocumentItem]:
    """Find the rows in a JSON value: an array, an object of arrays, or ratings keyed by name."""
    if isinstance(value, list):
        return [row for item in value for row in _rows(item)]
    parts = value if isinstance(value, dict) else {}
    inner = [key for key, part in parts.items() if isinstance(part, dict) and key in _WRAPPERS]
    if inner and not parts.keys() & {"title", "Title"}:
        return _items(parts[inner[0]], name)
    if parts.keys() & {"title", "Title", "rating", "Rating"} and all(
        isinstance(part, dict | list) for part in parts.values()
    ):
        # One column under each key, as pandas writes JSON.
        columns = (part.values() if isinstance(part, dict) else part for part in parts.values())
        return [dict(zip(parts, row, strict=True)) for row in zip(*columns, strict=False)]
    if arrays := {key: part for key, part in parts.items() if isinstance(part, list)}:
        # Such as {"movies": [...], "shows": [...]} or {"watched": [...], "watchlist": [...]}
        return [
            {"list" if mark_of(key) else "section": key} | item
            for key, part in arrays.items()
            for item in _items(part, name)
        ]
    if parts and all(isinstance(part, int | float) for part in parts.values()):
        return [{"title": title, "rating": rating} for title, rating in parts.items()]
    if not parts or not all(isinstance(part, dict) for part in parts.values()):
        raise MftuiError(f"{name} is not an export: it should be a JSON array of films")
    if all(any(map(is_name, part)) for part in parts.values()):
        return [{"film": key} | part for key, part in parts.items()]
    return [{"user": u, "title": t, "rating": r} for u, by in parts.items() for t, r in by.items()]


def _rows(item: Any) -> list[DocumentItem]:
    """Give one row for an item or, if the item has an array of `ratings`, one for each rating."""
    if not isinstance(item, dict):
        return [{"title": item}]
    within = item.get("ratings")
    if not (within and isinstance(within, list) and all(isinstance(r, dict) for r in within)):
        return [item]
    return [item | rating for rating in within] if any(map(is_name, within[0])) else [item]


def _feed_items(text: str, name: str) -> list[DocumentItem]:
    if "<!ENTITY" in text:  # Refuse entities, since a few lines of them can expand to gigabytes.
        raise MftuiError(f"{name} is not a plain feed: it declares entities")
    try:
        items = ElementTree.fromstring(text.lstrip()).iter("item")
    except ElementTree.ParseError as error:
        raise MftuiError(f"{name} is not a whole feed: {error}") from None
    return [{field.tag.rpartition("}")[2]: field.text for field in item} for item in items]


def _with_tabs(page: str, name: str) -> str:
    """Convert a page's largest table to tab-separated text. Some .xls files are such pages."""
    tables = (re.split(r"(?i)</table", part)[0] for part in re.split(r"(?i)<table\b", page)[1:])
    if not (rows := re.split(r"(?i)<(?:tr|row)\b", max(tables, key=len, default=""))[1:]):
        raise MftuiError(f"{name} is a web page without a table")
    cells = (re.split(r"(?i)<(?:t[dh]|cell)\b[^<>]*>", row)[1:] for row in rows)
    lines = ((" ".join(html_text(c).replace('"', '""').split()) for c in row) for row in cells)
    return "".join("\t".join(f'"{cell}"' for cell in line) + "\n" for line in lines)


def _is_bulleted(start: str) -> bool:
    lines = (line for line in start.splitlines() if line.strip() and _heading(line) is None)
    first = next(lines, "")
    # A first line with separators and no bullet is a table's header.
    if not _BULLET.match(first) and re.search(r"\t|[,;|]\S", first):
        return False
    bullets = _BULLET.findall(start)
    is_divided = "listed" in map(mark_of, re.findall(r"\n\r?\n(.{1,30})", start))
    return is_divided or any(box for box, _ in bullets) or 2 * len(bullets) > len([first, *lines])


def _heading(line: str) -> str | None:
    """The text of a heading in a list, such as "## Crime" or "To watch:", or else None."""
    words = line.strip("#:*_= \r")
    is_known = (is_heading(words) or mark_of(words)) and not _BULLET.match(line)
    return words if is_known or line.startswith("#") else None


def _bullets(text: str) -> Iterator[tuple[int, DocumentItem]]:
    """Yield each bullet's line number and row. [x] means watched, and [ ] means to watch."""
    kind = held = None
    missing = "" if _BULLET.search(text) else "- "
    for number, line in enumerate(text.splitlines(), 1):
        if (heading := _heading(line)) is not None:
            kind = heading if is_heading(heading) and not is_film(heading) else None
            held = heading if mark_of(heading) else None
        elif bullet := _BULLET.match(missing + line):
            is_ticked = bullet[1] and not bullet[1].startswith(("[ ]", "[]", "☐", "⬜", "TODO"))
            status = "watched" if is_ticked else "to watch" if bullet[1] else held
            row = {"title": _LINK.sub(r"\1", bullet[2][:1000]), "status": status, "type": kind}
            yield number, {column: cell for column, cell in row.items() if cell}
