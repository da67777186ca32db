"""Cached views of the diary and the lists, and parsing of typed days and tags."""

import re
from calendar import day_name
from datetime import date, timedelta
from typing import TYPE_CHECKING

from mftui.errors import MftuiError
from mftui.journal.diary import Diary
from mftui.journal.lists import FilmList, Lists
from mftui.journal.log import Viewing
from mftui.journal.state import Entry
from mftui.tables.dates import find_orders, parse_day
from mftui.text import plain

if TYPE_CHECKING:  # Importing Session loads the models, which `mftui log` does not need.
    from mftui.session.session import Session

DAY_EXAMPLES = "today, yesterday, friday, 24 dec or 2025-12-24"
_LEAP_YEARS_APART = 8  # The most years from one 29 February to the next.

Logged = tuple[Entry, Viewing]


def viewings(session: "Session") -> list[Logged]:
    """All viewings with their films, the newest first and those without a day last."""
    profile = session.profile
    return session.latest("viewings", (profile, profile.version), Diary(profile).viewings)


def film_lists(session: "Session") -> list[FilmList]:
    profile = session.profile
    return session.latest("lists", (profile, profile.version), Lists(profile).all)


def film_list(session: "Session", key: object) -> FilmList | None:
    return next((each for each in film_lists(session) if each.key == key), None)


def move_in_list(session: "Session", key: object, entry: Entry, by: int) -> None:
    if (found := film_list(session, key)) and entry in found.entries:
        Lists(session.profile).move(found.name, entry, found.entries.index(entry) + by)


def typed_day(text: str, today: date | None = None) -> date:
    """Parse a day that is not in the future. "friday" or "24 dec" means the latest such day."""
    today, words = today or date.today(), plain(text).casefold()
    days_ago = {"today": 0, "yesterday": 1}
    for weekday, name in enumerate(map(str.casefold, day_name)):
        days_ago[name] = days_ago[name[:3]] = (today.weekday() - weekday) % 7
    if words in days_ago:
        return today - timedelta(days_ago[words])
    if re.fullmatch(r"\d\d?[a-z]* [a-z]+|[a-z]+ \d\d?[a-z]*", words):
        years = range(today.year, today.year - _LEAP_YEARS_APART - 1, -1)
        days = (parse_day(f"{words} {year}") for year in years)
        readings = [day for day in days if day and day <= today][:1]
    else:
        days = (parse_day(words, order) for order in find_orders([words], [])[0])
        readings = [] if words.isdecimal() else sorted(set(filter(None, days)))
    if not readings:
        raise MftuiError(f"'{plain(text)}' is not a day, such as {DAY_EXAMPLES}")
    if not (past := [day for day in readings if day <= today]):
        raise MftuiError(f"{readings[0]} is still to come")
    if len(past) > 1:
        choices = " or ".join(map(str, past))
        raise MftuiError(f"'{plain(text)}' could be {choices}; give one of those")
    return past[0]


def typed_tags(*texts: str) -> tuple[str, ...]:
    """Split texts at commas into tags, without blanks or repeats."""
    tags = (plain(tag) for text in texts for tag in text.split(","))
    return tuple(dict.fromkeys(filter(None, tags)))
