"""A profile as the rows of mftui's own export, one film a row. own_export.py reads them."""

from datetime import date

from mftui.journal.folding import RATED, fold
from mftui.journal.grouping import NameLog
from mftui.journal.lists import Lists
from mftui.journal.log import MARKS, Event, Name
from mftui.journal.profile import Profile
from mftui.journal.resolver import catalog_names
from mftui.journal.rows import NAME_FIELDS, name_values
from mftui.journal.state import Entry
from mftui.tables.writing import Row

COLUMNS = (
    *("title", "year", "stars", "rated_on"),
    *(column for mark in ("seen", "listed", "hidden") for column in (mark, f"{mark}_on")),
    *("imdb_id", "tmdb_id", "movielens_id", "data_set", "movie_id", "given_as", "matched_from"),
    *("beneath", "liked", "liked_on", "viewings", "lists", "sources"),
)
_BLANK = dict.fromkeys(COLUMNS) | dict.fromkeys(MARKS, False)


def profile_rows(profile: Profile, only_listed: bool) -> list[Row]:
    with profile.lock:
        entries = [entry for entry in profile.entries() if entry.listed or not only_listed]
        placed = [entry.row for entry in entries if entry.row is not None]
        names: dict[int | None, Name] = dict(
            zip(placed, catalog_names(profile.catalog, placed), strict=True)
        )
        headings = Lists(profile).headings()
        rows = [_row(profile, entry, names.get(entry.row), headings) for entry in entries]
    rows.sort(key=_alphabetically)
    used = {place["key"] for row in rows for place in row["lists"] or ()}
    if not only_listed and (empty := [_list(h) for key, h in headings.items() if key not in used]):
        rows.append(dict.fromkeys(COLUMNS) | {"title": "", "lists": empty})
    return rows


def _alphabetically(row: Row) -> tuple[str, int, str]:
    ties = (row["imdb_id"], row["movie_id"], row["stars"], row["title"], row["given_as"])
    return row["title"].casefold(), row["year"] or 0, str(ties)


def _row(profile: Profile, entry: Entry, listed_as: Name | None, headings: dict[str, Event]) -> Row:
    """One film's row: the catalog's title and ids, and the source's name if that differs."""
    state, held = profile.state, entry.held.values()
    own = state.log(entry.name)
    given, shown = _described(own), _fields(listed_as or entry.name)
    if listed_as and own.name.movie_id and not (own.name.film.title or listed_as.film.title):
        # Use the data set's current identifier, which another journal can recognise.
        given |= shown
    shown = {key: shown[key] for key in shown if key in _BLANK}
    row = {**_BLANK, **shown, "stars": entry.stars, "rated_on": entry.rated_on}
    row["given_as"] = None if given == shown else given
    for event in held:
        if event.kind in MARKS:
            row |= {event.kind: True, f"{event.kind}_on": event.day}
    row["sources"] = (
        dict(sorted((e.kind, e.source) for e in held if e.source and not e.item)) or None
    )
    if len(logs := state.place(entry.name)[1]) == 1 and not any(event.item for event in held):
        return row  # Most films have one name, and no viewings or lists.
    others, beneath = [], []
    for log in logs:
        rating = None if log is own or not entry.stars else fold(log.events).get(RATED)
        if rating and rating.value:
            # Date an overridden rating no later than the current one, so that it stays overridden
            # when the export is imported.
            day = (
                rating.credible_day and entry.rated_on and min(rating.credible_day, entry.rated_on)
            )
            beneath.append(_described(log) | {"stars": rating.value, "rated_on": day})
        elif log is not own and log.links:
            others.append(_described(log))
    viewed = sorted(
        (e for e in held if e.kind == "viewed"), key=lambda e: (e.day or date.min, e.id)
    )
    placed = [e for e in held if e.kind == "placed" and e.item in headings]
    nested = {
        "matched_from": others,
        "beneath": beneath,
        "viewings": [e.viewing._asdict() | {"source": e.source} for e in viewed],
        "lists": [
            _list(headings[e.item]) | {"position": e.value, "note": e.note, "source": e.source}
            for e in sorted(placed, key=lambda e: e.item)
        ],
    }
    return row | {column: value or None for column, value in nested.items()}


def _list(heading: Event) -> Row:
    return {
        "name": heading.label,
        "key": heading.item,
        "description": heading.note,
        "made_in": heading.source,
    }


def _described(log: NameLog, depth: int = 0) -> Row:
    """A name's fields, plus the IMDb id found for it, and the user's "is" and "not" links."""
    fields = _fields(log.name)
    if log.fit.imdb_id and not log.name.film.imdb_id:
        fields["found"] = log.fit.imdb_id
    if log.links and (refusals := dict.fromkeys(log.refusals)):
        fields["not"] = [_fields(Name(film)) for film in refusals]
    if log.target and depth < 8:
        fields["is"] = _described(log.target, depth + 1)
    return fields


def _fields(name: Name) -> Row:
    fields = zip(NAME_FIELDS, name_values(name), strict=True)
    return {key: value for key, value in fields if value or isinstance(value, str)}
