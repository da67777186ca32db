"""A profile's log as rows of the journal: reading what is new, and appending."""

import sqlite3
from collections.abc import Iterable, Mapping
from datetime import UTC, date, datetime
from functools import cache
from operator import attrgetter

from mftui.film import Film
from mftui.journal.log import Change, Event, Link, Name, Step

Learnt = Mapping[Name, str]  # For each name, the IMDb id that was learnt from a catalog.

_FILM_FIELDS = ("title", "year", "imdb_id", "tmdb_id", "movielens_id", "address")
NAME_FIELDS = (*_FILM_FIELDS, "data_set", "movie_id", "is_unreleased", "copy")
name_values = attrgetter(*(f"film.{f}" if f in _FILM_FIELDS else f for f in NAME_FIELDS))
_NAME_COLUMNS = ", ".join(NAME_FIELDS)
_EVENT_COLUMNS = "kind, value, day, item, note, stars, tags, rewatch, label, how, source, as_of"


class ProfileRows:
    """Reads and appends a profile's log. Writes change no attribute, so a failed one is safe."""

    def __init__(self, profile: int) -> None:
        self.profile = profile
        self.steps: list[Step] = []
        self._names: dict[int, Name] = {}  # Each name, by its id in the table `films`.
        self._ids: dict[Name, int] = {}
        self._last_link = 0

    def is_stale(self, db: sqlite3.Connection) -> bool:
        """Whether the last step read is gone, as after the profile was deleted and restored."""
        query = "SELECT 1 FROM steps WHERE (id, description, undoes, at, profile) IS (?,?,?,?,?)"
        last = self.steps[-1:]
        return any(not db.execute(query, (*step[:4], self.profile)).fetchone() for step in last)

    def read(self, db: sqlite3.Connection) -> tuple[list[Step], Learnt]:
        """Read the steps and the learnt ids that were added since the last call."""
        new, since = "steps.profile = ? AND steps.id > ?", self.steps[-1].id if self.steps else 0
        query = f"SELECT id, description, undoes, at FROM steps WHERE {new} ORDER BY id"
        steps = {row[0]: Step._make((*row, [])) for row in db.execute(query, (self.profile, since))}
        if not steps:
            return [], {}
        # Nearly half of the rows of `films` hold only a learnt IMDb id, and seldom need a Name. So
        # skip those here, and let `name_of` read one when it is needed.
        titled = "profile = ? AND id > ? AND (title != '' OR imdb_id IS NULL)"
        self._read_names(db, titled, self.profile, max(self._names, default=0))

        def name_of(film: int) -> Name:
            if film not in self._names:
                self._read_names(db, "id = ?", film)
            return self._names[film]

        try:
            written = {step.id: datetime.fromisoformat(step.at) for step in steps.values()}
            query = f"""SELECT film, {_EVENT_COLUMNS}, events.id, step FROM steps
                JOIN events ON step = steps.id WHERE {new} ORDER BY steps.id, events.id"""
            for row in map(list, db.execute(query, (self.profile, since))):
                # The columns are in Event's order. Convert name, day, tags and rewatch.
                row[0], row[3] = name_of(row[0]), row[3] and date.fromisoformat(row[3])
                row[7], row[8] = tuple(row[7].splitlines()), bool(row[8])
                steps[row[-1]].changes.append(Event._make((*row, written[row[-1]])))
            learnt, last_link = dict[Name, str](), self._last_link
            query = """SELECT links.id, step, film, relation, other, profile, imdb_id
                FROM links CROSS JOIN films ON other = films.id WHERE links.id > ? ORDER BY 1"""
            links = db.execute(query, (self._last_link,))
            for last_link, step, film, relation, other, profile, imdb_id in links:
                if step in steps:
                    link = Link(name_of(film), relation, name_of(other), last_link, step)
                    steps[step].changes.append(link)
                elif step is None and profile == self.profile:
                    learnt[name_of(film)] = imdb_id
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise sqlite3.DatabaseError("an event is garbled") from error
        self.steps += steps.values()
        self._last_link = last_link
        return list(steps.values()), learnt

    def append(
        self,
        db: sqlite3.Connection,
        description: str,
        changes: Iterable[Change] = (),
        learnt: Learnt | None = None,
        undoes: int | None = None,
        at: str | None = None,
    ) -> int | None:
        at = at or datetime.now(UTC).isoformat(timespec="seconds")
        step = db.execute(
            "INSERT INTO steps (profile, at, description, undoes) VALUES (?, ?, ?, ?)",
            (self.profile, at, description, undoes),
        ).lastrowid
        self.write(db, [(step, change) for change in changes], learnt or {})
        return step

    def write(
        self, db: sqlite3.Connection, changes: Iterable[tuple[int | None, Change]], learnt: Learnt
    ) -> None:
        """Insert changes, each paired with the id of its step, and learnt ids."""

        @cache
        def id_of(name: Name) -> int | None:
            query = f"INSERT INTO films (profile, {_NAME_COLUMNS}) VALUES (?{', ?' * 10})"
            values = self.profile, *name_values(name)
            return self._ids.get(name) or db.execute(query, values).lastrowid

        events, links = [], []
        shown = [(None, Link(name, "is", Name(Film("", imdb_id=i)))) for name, i in learnt.items()]
        for step, each in (*changes, *shown):
            if isinstance(each, Link):
                links.append((step, id_of(each.name), each.relation, id_of(each.other)))
            else:
                day, tags = each.day and each.day.isoformat(), "\n".join(each.tags)
                said = *each[1:3], day, *each[4:7], tags, *each[8:13]
                events.append((step, id_of(each.name), *said))
        query = f"INSERT INTO events (step, film, {_EVENT_COLUMNS}) VALUES (?{', ?' * 13})"
        db.executemany(query, events)
        db.executemany("INSERT INTO links (step, film, relation, other) VALUES (?, ?, ?, ?)", links)

    def _read_names(self, db: sqlite3.Connection, where: str, *values: int) -> None:
        for row in db.execute(f"SELECT id, {_NAME_COLUMNS} FROM films WHERE {where}", values):
            name = Name(Film(*row[1:7]), row[7], row[8], bool(row[9]), row[10])
            self._names[row[0]], self._ids[name] = name, row[0]
