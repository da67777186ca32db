"""Parsing dates as services export them, and as spreadsheets reformat them."""

import math
import re
from collections.abc import Iterable
from datetime import date, timedelta
from functools import lru_cache

ORDERS = ("day-first", "month-first", "year-first")

# Matches the start of a month's name in the languages of western Europe. Group n is month n.
_MONTH = re.compile(
    r"(?<![^\W\d])(?:(j[aä]n|ene|gen)|(f[eé][bv])|(m[aä]r|mrt|maa)|(a[pvb]r)|(ma[yig]|mei)|(jun|juin|giu)"
    r"|(jul|juil|lug)|(aug|ago|ao[uû])|(se[pt])|(o[cktu]t)|(nov)|(d[eéi][cz]))"
)
_TIME = re.compile(
    r"t?(\d{1,2})(?::(\d\d)(?::(\d\d(?:\.\d+)?)(?:,\d+)?)?|(?= ?[ap]m\b))\s*(?:[ap]\.? ?m\.?)?"
    r"\s*(?:z|utc|gmt)?\s*(?:([+-])(\d\d?)(?::?(\d\d))?)?"
)
_HALF_OF_DAY = re.compile(r"(\d\s*p\.? ?m\b|下午|午後|오후)|\d\s*a\.? ?m\b|上午|午前|오전")
DAY_OR_MONTH = r"^\d{1,2}[/.-] ?\d{1,2}[/.-] ?\d\d"  # matches a date whose order may be in doubt
_ANY_ORDER = re.compile(r"(\d{1,2})([/.-]) ?(\d{1,2})\2 ?(\d{4}|\d\d)(?![\d:])")
_SPREADSHEET_EPOCH, _UNIX_EPOCH = date(1899, 12, 30), date(1970, 1, 1)


def find_orders(days: Iterable[str], others: Iterable[str]) -> tuple[list[str], str | None]:
    """Decide for a whole file whether 8/7/15 is in July or in August, or in 2008.

    `days` are dates of rating or watching, so none is in the future. `others` are the file's other
    dates, which help because a spreadsheet writes all dates one way. Returns the possible orders,
    the likeliest first, and one of `days` that those orders read differently, if there is one.
    """
    tomorrow = date.today() + timedelta(days=1)
    needed = [text for text in days if _ANY_ORDER.match(text)]
    fitting = {_fitting(text, tomorrow) for text in needed}
    fitting |= {_fitting(text, date.max) for text in others if _ANY_ORDER.match(text)}
    fitting -= {()}
    orders = [order for order in ORDERS if all(order in each for each in fitting)]
    if orders and needed:
        marks = {found[2] for text in needed if (found := _ANY_ORDER.match(text))}
        # Prefer day-first for dates with dots. Prefer to rule out year-first unless there are
        # dashes.
        usual = ORDERS[:1] if marks == {"."} else ORDERS if "-" in marks else ORDERS[:2]
        orders = [order for order in orders if order in usual] or orders
    orders = orders or list(ORDERS[:2])
    doubtful = (t for t in needed if len({parse_day(t, order) for order in orders} - {None}) > 1)
    return orders, next(doubtful, None)


def _fitting(text: str, latest: date) -> tuple[str, ...]:
    """The ORDERS in which the text is a valid date, and not after `latest` if its year is short."""
    found = _ANY_ORDER.match(text)
    assert found
    days = {order: _in_order(found[1], found[3], found[4], order) for order in ORDERS}
    is_short = len(found[4]) == 2
    return tuple(order for order, day in days.items() if day and not (is_short and day > latest))


@lru_cache(1 << 15)
def _in_order(first: str, second: str, last: str, order: str) -> date | None:
    year, month, day = {
        "day-first": (last, second, first),
        "month-first": (last, first, second),
        "year-first": (first, second, last),
    }[order]
    try:
        return date(_full_year(year), int(month), int(day)) if len(year) > 1 else None
    except ValueError:
        return None


@lru_cache(1 << 12)
def parse_day(text: str, order: str = ORDERS[0]) -> date | None:
    """Parse the day in a cell, or return None. A time zone does not change the day."""
    try:
        day = _parse(_TIME.sub(" ", text[:80].lower()).strip(), order)
    except (ValueError, OverflowError):
        return None
    return day if day and 1900 <= day.year < 2200 else None


def parse_clock(text: str) -> float | None:
    """Parse a duration or a time of day into seconds. A time with a zone is converted to UTC."""
    if not (found := _TIME.search(text[:80].lower())):
        return None
    half = _HALF_OF_DAY.search(found.string)
    hour = int(found[1]) % 12 + 12 * bool(half[1]) if half else int(found[1])
    zone = (60 * int(found[5] or 0) + int(found[6] or 0)) * (-1 if found[4] == "-" else 1)
    return 3600 * hour + 60 * (int(found[2] or 0) - zone) + float(found[3] or 0)


def parse_moment(text: str, order: str) -> float:
    """The time in seconds since 1970, to put rows in order. NaN if it is no date."""
    day = parse_day(text, order)
    return 86_400 * (day - _UNIX_EPOCH).days + (parse_clock(text) or 0) if day else math.nan


def _parse(text: str, order: str) -> date | None:
    if number := re.fullmatch(r"(\d{5}|\d{9,10}|\d{12,13})([.,]\d+)?", text):
        digits = number[1]
        if len(digits) == 5:
            return _SPREADSHEET_EPOCH + timedelta(days=int(digits))
        return _UNIX_EPOCH + timedelta(seconds=int(digits) // (1000 if len(digits) > 10 else 1))
    if compact := re.fullmatch(r"(\d{4})(\d\d)(\d\d)(t?\d{6}z?)?", text):
        return date(*map(int, compact.groups()[:3]))
    parts = re.findall(r"\d+", text)
    # Take the last month found, since a weekday may look like one: "mardi 2 avril".
    if months := [found.lastindex or 0 for found in _MONTH.finditer(text)]:
        day, year = reversed(parts) if parts and len(parts[0]) == 4 else parts
        return date(_full_year(year), months[-1], int(day))
    first, second, last = parts
    if len(first) == 4:
        return date(int(first), int(second), int(last))
    if not _ANY_ORDER.match(text):
        return None
    days = (_in_order(first, second, last, each) for each in (order, *ORDERS[:2]))
    return next(filter(None, days), None)


def _full_year(text: str) -> int:
    return int(text) + (0 if len(text) > 2 else 2000 if int(text) < 70 else 1900)


def spell_day(day: date) -> str:
    return f"{day.day} {day:%B %Y}"
