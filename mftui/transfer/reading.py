"""Turning the rows of any table but mftui's own export into records."""

import csv
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from pathlib import PurePosixPath
from typing import Any

import polars as pl

from mftui.data.dataset import Catalog
from mftui.errors import MftuiError
from mftui.film import Film, parse_imdb_id, parse_tmdb_id
from mftui.journal.datasets import data_set_label
from mftui.journal.lists import LONGEST_NAME
from mftui.journal.log import NO_FILM, Event, Mark, Name, Viewing
from mftui.journal.resolver import catalog_name
from mftui.journal.values import check_film, check_note
from mftui.search.match import Matcher
from mftui.search.titles import split_year
from mftui.tables.answers import HOLDS
from mftui.tables.cells import is_blank, parse_whole, parse_year
from mftui.tables.columns import as_text, map_distinct
from mftui.tables.dates import ORDERS, parse_clock, parse_day
from mftui.tables.delimited import Table
from mftui.tables.documents import html_text
from mftui.tables.reading import Reading
from mftui.tables.roles import TableColumn
from mftui.tables.rows import NOT_A_FILM, apply, is_marked, is_newest_first, moments
from mftui.tables.services import PLAIN
from mftui.tables.vocabulary import NAMING, are_names, is_yes, mark_of
from mftui.tables.writing import unescape_formula
from mftui.text import count, plain, quoted
from mftui.transfer.records import NO_RATING, ParsedFile, Record

TableRow = dict[str, Any]  # keyed by role; blank cells are left out

_HELD: dict[str | None, Mark] = {
    "watched": "seen",
    "watchlist": "listed",
    "liked": "liked",
    "hidden": "hidden",
}
_FLAGS: tuple[Mark, ...] = ("seen", "listed", "liked")
_LEAST_PLAYED = 40 * 60  # seconds: the shortest feature film
_LONGEST_PAUSE = 14 * 86_400  # seconds; plays further apart than this are separate viewings
# What Letterboxd's feed writes in place of a review, and before one.
_BOILERPLATE = re.compile(r"^Watched on \w+ \w+ \d+, \d{4}\.$|^This review may contain spoilers\.")


class RowReader:
    def __init__(
        self,
        reading: Reading,
        catalog: Catalog,
        matcher: Matcher | None = None,
        most: int | None = None,
    ) -> None:
        """Select the rows to import: only the chosen person's, if any, and at most `most`."""
        self.reading, self.service, self.catalog = reading, reading.service, catalog
        self.answers, self.columns, self.scale = reading.answers, reading.columns, reading.scale
        self.rounded, self.notes = 0, list[str]()
        rows = apply(reading, reading.table)
        if (person := self.answers.person) and "user" in rows.frame:
            users = map_distinct(rows.frame["user"], lambda name: plain(name).lower(), pl.String)
            rows = rows.filter(users.eq_missing(person.lower()))
        if reading.labels:
            rows = rows.filter(rows.frame["score"].is_not_null())
        self.rows = self._with_ids(rows.head(most or len(rows.frame)))
        if matcher and self.service is PLAIN and {"title", "original_title"} <= self.columns.keys():
            self.rows = replace(self.rows, frame=_with_known_titles(self.rows.frame, matcher))
        self.times = moments(self.rows.frame, self.answers.dates).fill_nan(None)
        if "played" in rows.frame:
            self.rows = replace(self.rows, frame=_as_viewings(self.rows.frame, self.times))
        self.heading = _list_heading(reading.table) if self.answers.holds == "list" else None

    def read(self) -> ParsedFile:
        records = [self._record(where, row) for where, row in self._filled()]
        records = _oldest_first(records, self.times)
        records = records if "rewatch" in self.columns else _with_rewatches(records)
        table = self.reading.table
        records += [Record(where, None, skip=problem) for where, problem in table.flaws]
        if self.rounded:
            self.notes.insert(0, f"{count(self.rounded, 'rating')} went to the nearest half star")
        columns = self.reading.describe() if self.service is PLAIN else []
        lists = (self.heading,) if self.heading else ()
        return ParsedFile(
            table.name, self._how(len(records)), records, columns, self.notes, lists=lists
        )

    def _with_ids(self, rows: Table) -> Table:
        """Resolve the `movie` column, which may hold titles, a site's ids or the catalog's ids."""
        frame, ids = rows.frame, self.answers.ids
        if "movie" not in frame:
            return rows
        movies = as_text(frame, "movie")
        if ids not in (None, "own"):
            return replace(rows, frame=frame.rename({"movie": f"{ids}_id"}))
        if "title" not in frame and are_names(TableColumn(self.columns["movie"], movies)):
            frame = frame.with_columns(title=movies)
        return replace(rows, frame=frame.with_columns(row=self.catalog.rows(movies)))

    def _filled(self) -> list[tuple[str, TableRow]]:
        frame = self.rows.frame.with_columns(pl.exclude("score", "row").cast(pl.String))
        rows = []
        for at, cells in enumerate(frame.iter_rows(named=True)):
            row = {role: cell for role, cell in cells.items() if cell is not None}
            for role in row.keys() - {"score", "row", "note"}:
                row[role] = plain(row[role])
                # There are films called "None" and "Null".
                if not row[role] or (role not in ("title", "movie") and is_blank(row[role])):
                    del row[role]
            rows.append((self.rows.where(at), row))
        return rows

    def _how(self, n_rows: int) -> str:
        answers, encoding = self.answers, self.reading.table.encoding
        whose = f" of {answers.person}'s" if answers.person else ""
        parts = [self.service.name, count(n_rows, "row") + whose]
        if answers.scale:
            source = "" if self.service is PLAIN else f" in {quoted(self.columns['rating'])}"
            parts.append(f"ratings {self.scale.words}{source}")
        elif answers.holds:
            held = f"the list {quoted(self.heading.label)}" if self.heading else None
            parts.append(f"taken as {held or HOLDS.get(answers.holds, f'{answers.holds} films')}")
        parts += [f"dates {answers.dates}"] * bool(answers.dates)
        return ", ".join(parts + [f"encoding {encoding}"] * bool(encoding))

    def _record(self, where: str, row: TableRow) -> Record:
        other, name = row.get("other", ""), None
        if self.service is not PLAIN and not row.keys() & {*NAMING, "score"}:
            other = NOT_A_FILM  # Services mix in rows about lists and accounts.
        try:
            name = self._name(row)
            if other and not self.service.has_series_ids:
                return Record(where, name, skip=other)
            events = tuple(self._events(where, name, row))
        except MftuiError as error:
            return Record(where, name, skip=other or str(error))
        why_empty = f"its status is {quoted(row['status'])}" if "status" in row else NO_RATING
        skip = "" if events else why_empty
        return Record(where, name, events, skip, bool(other), row.get("doubt", ""))

    def _name(self, row: TableRow) -> Name:
        film, movie = self._film(row), row.get("movie")
        if movie is None:
            gives_years = "year" in self.columns or "released" in self.columns
            is_bare = not (film.year or film.imdb_id or film.tmdb_id or film.movielens_id)
            is_undated = is_bare and not parse_year(film.title[1:][-6:])
            return Name(check_film(film), is_unreleased=gives_years and is_undated)
        if imdb_id := parse_imdb_id(movie, bare=False):
            return Name(check_film(replace(film, imdb_id=film.imdb_id or imdb_id)))
        # If the row also has a title, use the catalog's id only where the two agree.
        if row["row"] >= 0:
            listed = self.catalog.film(row["row"])
            if film in (Film(""), Film(movie), Film(listed.title, listed.year)):
                return catalog_name(self.catalog, row["row"])
        if film == Film(""):
            return Name(film, data_set_label(self.catalog), movie)
        return Name(check_film(film))

    def _film(self, row: TableRow) -> Film:
        title = unescape_formula(row.get("title") or row.get("original_title", ""))
        year = self._year(row.get("year", "")) or self._year(row.get("released", ""))
        bare, own_year = split_year(title)
        if own_year and (year in (None, own_year) or "year" not in row):
            title, year = bare, own_year
        is_tmdbs = row.get("id_source", "tmdb").lower() == "tmdb"
        in_title = parse_imdb_id(title, bare=False)
        film = Film(
            "" if in_title else title,
            year,
            parse_imdb_id(row.get("imdb_id", "")) or in_title,
            parse_tmdb_id(row.get("tmdb_id", "")) if is_tmdbs else None,
            parse_whole(row.get("movielens_id", "")) or None,
            row.get("address"),
        )
        is_unread = "year" in row and year is None and parse_whole(row["year"]) != 0
        if is_unread and not (film.imdb_id or film.tmdb_id):
            raise MftuiError(f"{quoted(row['year'])} is not a year")
        return film

    def _year(self, text: str) -> int | None:
        if not text or (year := parse_year(text)):
            return year if text else None
        if day := parse_day(text, self.answers.dates or ORDERS[0]):  # 15-Dec-55 is not in 2055.
            return day.year - (100 if day.year > date.today().year + 5 else 0)
        return None

    def _events(self, where: str, name: Name, row: TableRow) -> Iterator[Event]:
        def day(*roles: str) -> date | None:
            text = next((row[role] for role in roles if role in row), "")
            if (found := parse_day(text, self.answers.dates or ORDERS[0])) is None and text:
                self.notes.append(f"{where}: {quoted(text)} is not a date, so it has none")
            return found if found and found.year != 1970 else None  # A time of 0 is "unknown".

        stars, note = self._stars(row), unescape_formula(row.get("note", ""))
        note = _BOILERPLATE.sub("", html_text(note)).strip() if self.service.has_html else note
        if self.heading:
            position = parse_whole(row.get("position", "")) or 0
            yield Event(name, "placed", float(position), None, self.heading.item, check_note(note))
            return
        marks = self._marks(row, stars is not None)
        is_seen = "seen" in marks or stars is not None
        seen_on = day("seen_on") if is_seen else None
        # A diary entry's stars belong to the viewing. Stars with their own date rate the film.
        is_entry = "entry" in self.columns or (seen_on is not None and "date" not in row)
        if stars is not None and not is_entry:
            yield Event(name, "rated", stars, day("date", "listed_on"))
        for mark in marks:
            if mark != "seen" or not (seen_on or is_entry or stars):
                yield Event(name, mark, 1.0, day(f"{mark}_on", "date") or seen_on)
        if is_seen and (is_entry or seen_on or note):
            tags = tuple(filter(None, map(str.strip, row.get("tags", "").split(","))))
            is_again, key = is_yes(row.get("rewatch", "")), row.get("entry", "")
            viewing = Viewing(seen_on, stars if is_entry else None, note, tags, is_again, key)
            yield Event.of_viewing(name, viewing)

    def _marks(self, row: TableRow, is_rated: bool) -> list[Mark]:
        marks = [mark for mark in _FLAGS if is_yes(row.get(mark, ""))]
        held = _HELD.get(self.answers.holds)
        if "status" in row:
            status = mark_of(row["status"])
            return [mark for mark in _FLAGS if mark in marks or mark == status]
        if parse_whole(row.get("thumb", "")) or ("seen_on" in row and "seen" not in self.columns):
            marks.append("seen")
        # Do not apply the file's default mark to a row that contradicts it: an unticked row in a
        # file of watched films, or a rated row in a watchlist.
        is_denied = is_marked(self.reading) if held == "seen" else held == "listed" and is_rated
        is_told = is_denied or "seen" in marks or "listed" in marks
        return list(dict.fromkeys([*marks, held] if held and not is_told else marks))

    def _stars(self, row: TableRow) -> float | None:
        """Round the row's score to the nearest half star. The least result is half a star."""
        if (score := row.get("score")) is None:
            return None
        if not self.scale.has(score):
            raise MftuiError(
                f"{quoted(row.get('rating', score))} is not a rating {self.scale.words}"
            )
        exact = self.scale.stars(score)
        stars = max(1, math.floor(round(2 * exact, 9) + 0.5)) / 2
        self.rounded += abs(stars - exact) > 1e-9
        return stars


def _with_known_titles(frame: pl.DataFrame, matcher: Matcher) -> pl.DataFrame:
    """Use a row's original title if it matches the catalog and the main title does not."""
    years = [parse_year(cell or "") for cell in as_text(frame, "year")]

    def matches(role: str) -> pl.Series:
        films = list(map(Film, as_text(frame, role).fill_null(""), years))
        return pl.Series(
            [match.row is not None for match in matcher.match(films)], dtype=pl.Boolean
        )

    original = pl.when(matches("original_title") & ~matches("title")).then("original_title")
    return frame.with_columns(title=original.otherwise("title"))


def _as_viewings(plays: pl.DataFrame, times: pl.Series) -> pl.DataFrame:
    """Merge Netflix's plays into viewings, since it logs every press of play.

    Only the last play of a viewing is kept, and only if the plays total at least _LEAST_PLAYED.
    """
    seconds = map_distinct(plays["played"], parse_clock, pl.Float64).fill_null(_LEAST_PLAYED)
    in_order = plays.with_columns(at=times, seconds=seconds).with_row_index().sort("at")
    run = (pl.col("at").diff() > _LONGEST_PAUSE).fill_null(False).cum_sum().over("title")
    in_order = in_order.with_columns(run=run, is_film=pl.col("other").is_null())
    viewing = ["title", "run", "is_film"]
    why = (
        pl.when(pl.sum("seconds").over(viewing) < _LEAST_PLAYED)
        .then(pl.lit(f"played for under {_LEAST_PLAYED // 60} minutes"))
        .when(pl.col("index") != pl.last("index").over(viewing))
        .then(pl.lit("part of a later row's viewing"))
    )
    return (
        in_order.with_columns(other=pl.coalesce("other", why)).sort("index").select(plays.columns)
    )


def _oldest_first(records: list[Record], times: pl.Series) -> list[Record]:
    """Sort each film's records by time, so that the later of two on one day is last."""
    step, places = -1 if is_newest_first(times) else 1, defaultdict(list)
    for at, record in enumerate(records):
        places[record.name].append(at)
    ordered, seconds = list(records), times.fill_null(0).to_list()
    for name, rows in places.items():
        in_time = sorted(rows[::step], key=seconds.__getitem__) if name else rows
        for place, row in zip(rows, in_time, strict=True):
            ordered[place] = records[row]
    return ordered


def _with_rewatches(records: list[Record]) -> list[Record]:
    """Mark a viewing as a rewatch if its day is later than that of the film's first viewing."""
    first: dict[Name | None, date] = {}
    for at, record in enumerate(records):
        for seen in record.viewings:
            if seen.day and first.setdefault(record.name, seen.day) < seen.day:
                events = (e._replace(rewatch=e is seen) for e in record.events)
                records[at] = replace(record, events=tuple(events))
    return records


def _list_heading(table: Table) -> Event:
    """Read a list's name from the small table that Letterboxd puts above its films."""
    lines = csv.reader(table.caption.splitlines(keepends=True)[1:], delimiter=table.separator[0])
    about = dict(zip(next(lines, []), next(lines, []), strict=False))
    stem = PurePosixPath(table.name).stem
    # Trakt names the file after the list.
    slug = re.fullmatch(r"(?:lists-)?list-(?:\d+-)?(.+)", stem)
    name = plain(about.get("Name", "")) or (
        slug[1].replace("-", " ").capitalize() if slug else stem
    )
    key, description = about.get("URL") or name, check_note(html_text(about.get("Description", "")))
    label = plain(name)[:LONGEST_NAME] or "List"
    return Event(NO_FILM, "list", 1.0, None, key, description, label=label)
