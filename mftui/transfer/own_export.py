"""Reading mftui's own export, from this release or any earlier one. own_rows.py writes it."""

import csv
import io
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from typing import Any

from mftui.errors import Ambiguous, MftuiError
from mftui.film import Film, parse_imdb_id, parse_tmdb_id
from mftui.journal.log import MARKS, NO_FILM, Event, Link, Name, Viewing
from mftui.journal.migration import with_refusals
from mftui.journal.values import check_film, check_note, check_stars, check_viewing
from mftui.tables.cells import parse_score, parse_whole, parse_year
from mftui.tables.dates import find_orders, parse_day, spell_day
from mftui.tables.delimited import decode
from mftui.tables.vocabulary import is_yes
from mftui.tables.writing import Row, unescape_formula
from mftui.text import count, plain, quoted
from mftui.transfer.records import NO_RATING, ParsedFile, Record

_NESTED = ("given_as", "matched_from", "beneath", "viewings", "lists", "sources")
_DAYS = ("rated_on", *(f"{mark}_on" for mark in MARKS))
_MALFORMED = (TypeError, ValueError, LookupError, AttributeError, RecursionError)


def read_own(raw: bytes, file: str, dates: str | None = None) -> ParsedFile | None:
    """Read mftui's own export, or return None if it is some other file."""
    start = raw[:20_000].replace(b"\0", b"")  # A spreadsheet may have saved it as UTF-16.
    if not all(re.search(rb"(?i)%s" % name, start) for name in (b"given.as", b"rated.on")):
        return None
    try:
        rows = list(_rows(decode(raw, file)[0], file))
    except (ValueError, RecursionError, csv.Error) as error:
        raise MftuiError(f"{file} is cut short or garbled ({error})") from None
    if not all(isinstance(row, dict) and "given_as" in row for _, row in rows):
        return None
    # Work out the order of day and month, since a spreadsheet may have rewritten the dates.
    days = (str(row[column]) for _, row in rows for column in _DAYS if row.get(column))
    orders, doubtful = ([dates], None) if dates else find_orders(days, ())
    if doubtful:
        choices = {order: spell_day(day) for order in orders if (day := parse_day(doubtful, order))}
        raise Ambiguous(file, f"Which day is {quoted(doubtful)} in {file}?", "dates", choices)
    # Put matched films first: if two films fit one catalog row, the first gets the row.
    rows.sort(key=lambda each: not each[1].get("movie_id"))
    records = [_record(where, row, orders[0]) for where, row in rows]
    return ParsedFile(file, f"mftui, {count(len(records), 'row')}", records, is_own=True)


def _rows(text: str, file: str) -> Iterator[tuple[str, Any]]:
    if text.lstrip().startswith("["):
        yield from ((f"{file}, item {n}", row) for n, row in enumerate(json.loads(text), 1))
        return
    csv.field_size_limit(max(len(text), csv.field_size_limit()))  # Notes can be very long.
    if not (header := re.search(r'(?im)^.*([,;\t]) *"? *given.as', text)):
        yield file, None  # Not mftui's own export.
        return
    above, table = text.count("\n", 0, header.start()), io.StringIO(text[header.start() :], "")
    reader = csv.reader(table, delimiter=header[1], skipinitialspace=True)
    names = ["_".join(name.lower().split()) for name in next(reader)]
    for cells in filter(any, reader):
        yield (
            f"{file}, line {above + reader.line_num}",
            dict.fromkeys(names, "") | dict(zip(names, map(unescape_formula, cells), strict=False)),
        )


def _record(where: str, row: Row, order: str) -> Record:
    events, links, learnt = list[Event](), list[Link](), list[tuple[Name, str]]()

    def described(fields: Row) -> Name:
        """Read a film's name, and collect its links and any IMDb id found by matching."""
        name, refusals = with_refusals(_name(fields), fields.get("is_not"))
        links.extend(refusals)
        links.extend(Link(name, "is_not", _name(each)) for each in fields.get("not", ()))
        if "is" in fields:
            links.append(Link(name, "is", described(fields["is"])))
        if found := parse_imdb_id(fields.get("found", "")):
            learnt.append((name, found))
        return name

    name = None
    try:
        row |= {c: json.loads(row[c]) for c in _NESTED if row.get(c) and isinstance(row[c], str)}
        is_film = any(row.get(c) for c in ("title", "given_as", "movie_id", "imdb_id", "tmdb_id"))
        if is_film or not row.get("lists"):
            name = described(row.get("given_as") or row)
        for fields in row.get("matched_from") or ():
            other = described(fields)
            if "sources" not in row and name and other != name:  # Older exports omit links.
                links.append(Link(other, "is", name))
        for fields in row.get("beneath") or ():
            events += _events(described(fields), fields, order)
        events += _events(name or NO_FILM, row, order)
    except MftuiError as error:
        return Record(where, name, skip=str(error))
    except _MALFORMED:
        return Record(where, name, skip="it is not as mftui wrote it")
    record = Record(where, name or NO_FILM, tuple(events), "" if events else NO_RATING)
    return replace(record, links=tuple(links), learnt=tuple(learnt))


def _events(name: Name, row: Row, order: str) -> Iterator[Event]:
    def day(text: object) -> date | None:
        return parse_day(str(text), order) if text else None

    def brought(event: Event, source: object) -> Event:
        return event._replace(how="file", source=plain(str(source or "")))

    # An older export names no sources. Call each "unknown", or `--since` would take the event for
    # one that was entered here, and send it to Letterboxd.
    sources = row.get("sources", dict.fromkeys(("rated", *MARKS), "unknown")) or {}
    if row.get("stars"):
        if not (score := parse_score(str(row["stars"]))):
            raise MftuiError(f"{quoted(row['stars'])} is not a rating out of 5")
        rating = Event(name, "rated", check_stars(score[0]), day(row.get("rated_on")))
        yield brought(rating, sources.get("rated"))
    for mark in MARKS:
        if is_yes(str(row.get(mark))):
            yield brought(Event(name, mark, 1.0, day(row.get(f"{mark}_on"))), sources.get(mark))
    for each in row.get("viewings") or ():
        said = each["stars"], each["note"], tuple(each["tags"]), bool(each["rewatch"])
        viewing = check_viewing(Viewing(day(each["day"]), *said, plain(each["key"])))
        yield brought(Event.of_viewing(name, viewing), each["source"])
    for each in row.get("lists") or ():
        key, label, about = plain(each["key"]), plain(each["name"]), check_note(each["description"])
        yield brought(Event(NO_FILM, "list", 1.0, None, key, about, label=label), each["made_in"])
        if name != NO_FILM:
            place = Event(
                name, "placed", float(each["position"]), None, key, check_note(each["note"])
            )
            yield brought(place, each["source"])


def _name(fields: Row) -> Name:
    text = {k: plain(str(v)) for k, v in fields.items() if v not in (None, "") and k not in _NESTED}
    film = Film(
        text.get("title", ""),
        parse_year(text.get("year", "")),
        parse_imdb_id(text.get("imdb_id", "")),
        parse_tmdb_id(text.get("tmdb_id", "")),
        parse_whole(text.get("movielens_id", "")),
        text.get("address"),
    )
    movie_id = text.get("movie_id")
    return Name(
        check_film(film) if film.title or not movie_id else film,
        movie_id and text.get("data_set", ""),
        movie_id,
        "is_unreleased" in text,
        parse_whole(text.get("copy", "")) or 0,
    )
