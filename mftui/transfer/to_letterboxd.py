"""Files for Letterboxd's importer: a whole profile, or the changes made since a given day."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict
from datetime import date
from typing import Literal

from mftui.journal.log import Event
from mftui.journal.profile import Profile
from mftui.journal.resolver import catalog_names
from mftui.journal.state import Entry
from mftui.tables.writing import Row, escape_formula

LIMIT = 1_000_000  # the most bytes in one file; a larger export is split

FILM_COLUMNS = {"imdb_id": "imdbID", "tmdb_id": "tmdbID", "title": "Title", "year": "Year"}
_RATING_COLUMNS = FILM_COLUMNS | {"stars": "Rating"}
_DIARY_COLUMNS = _RATING_COLUMNS | {
    "day": "WatchedDate",
    "rewatch": "Rewatch",
    "tags": "Tags",
    "note": "Review",
}


def export(profile: Profile, watchlist: bool, since: date | Literal["last"] | None) -> list[bytes]:
    """Export the ratings or the watchlist. They cannot mix: Letterboxd marks rows as watched."""
    with profile.lock:
        entries, is_wanted = profile.entries(), _done_since(profile, watchlist, since)
    # Use the catalog's ids only where the match is not a guess between two films.
    placed = [entry.row for entry in entries if entry.row is not None and not entry.others]
    names = dict(zip(placed, catalog_names(profile.catalog, placed), strict=True))
    rows = []
    for entry in entries:
        events = list(filter(is_wanted, entry.held.values()))
        if watchlist:
            own: Iterable[Row] = [{} for event in events if event.kind == "listed"]
        else:
            own = _watched(entry, events, with_diary=bool(since))
        name = entry.name if entry.row is None else names.get(entry.row, entry.name)
        rows += [asdict(name.film) | row for row in own]
    rows.sort(key=lambda row: (row["title"].casefold(), row["year"] or 0))
    return files(FILM_COLUMNS if watchlist else _DIARY_COLUMNS if since else _RATING_COLUMNS, rows)


def note_written(profile: Profile, watchlist: bool) -> None:
    # Store a count of steps, since their ids change when a deleted profile is restored.
    profile.set_setting(_setting(watchlist), len(profile.rows.steps) if profile.rows else 0)


def files(columns: Mapping[str, str], rows: Iterable[Row]) -> list[bytes]:
    header = f"{','.join(columns.values())}\n".encode()
    parts = [bytearray(header)]
    for row in rows:
        if row["title"] or row["imdb_id"] or row["tmdb_id"]:
            line = f"{','.join(_cell(row.get(column)) for column in columns)}\n".encode()
            if len(parts[-1]) + len(line) > LIMIT:
                parts.append(bytearray(header))
            parts[-1] += line
    return [bytes(part) for part in parts]


def _setting(watchlist: bool) -> str:
    return f"{'watchlist' if watchlist else 'ratings'} sent to Letterboxd"


def _done_since(
    profile: Profile, watchlist: bool, since: date | Literal["last"] | None
) -> Callable[[Event], bool]:
    if since is None:
        return lambda _: True
    if isinstance(since, date):
        return lambda event: not event.source and _day_done(event) >= since
    sent = profile.rows.steps[: profile.setting(_setting(watchlist), 0)] if profile.rows else []
    return lambda event: not event.source and event.step > (sent[-1].id if sent else 0)


def _day_done(event: Event) -> date:
    """The day on which an event was entered in mftui or, if it was imported, its own day."""
    if event.how == "key" and event.written:
        return event.written.astimezone().date()
    return event.day or date.min


def _watched(entry: Entry, events: list[Event], with_diary: bool) -> Iterator[Row]:
    """Yield a film's rows: one for each viewing, then one that sets its rating if need be.

    Letterboxd makes a diary entry of a row with a day, and takes the last row's stars as the
    rating.
    """
    kinds, stars = {event.kind for event in events}, None
    viewed = [event for event in events if event.kind == "viewed" and with_diary]
    for event in sorted(viewed, key=lambda event: event.day or date.min):
        stars = event.stars or stars
        note = event.note.replace("<", "&lt;")  # A review is HTML.
        yield event.viewing._asdict() | {"note": note, "tags": ", ".join(event.tags)}
    if stars:
        is_needed = entry.stars not in (None, stars)
    else:
        is_needed = "rated" in kinds or bool(not viewed and kinds & {"seen", "viewed"})
    if is_needed:
        yield {"stars": entry.stars if stars or "rated" in kinds else None}


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:g}"
    if not isinstance(value, str):
        return "" if value is None else str(value).lower()
    text = escape_formula(value)
    if any(character in text for character in ',"\\\n'):  # Letterboxd escapes with a backslash.
        return '"{}"'.format(text.replace("\\", "\\\\").replace('"', '\\"'))
    return text
