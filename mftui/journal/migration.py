"""Upgrading a journal from format 1 to format 2. No other module knows format 1.

Format 1 logged its guesses: before an event, it cleared the names that it took for the same film. A
match emptied one name and copied its values to another. Refusals were text, in `is_not`.
"""

import hashlib
import json
import re
import sqlite3
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from functools import cache
from itertools import groupby, takewhile
from typing import Any, NamedTuple

from mftui.film import Film
from mftui.journal.log import Change, Event, Link, Name
from mftui.journal.rows import ProfileRows
from mftui.journal.schema import FILM_TABLES

_TITLE_AND_YEAR = re.compile(r"(.*?)(?: \((\d{4})\))?", re.DOTALL)
_NAME = "title, year, imdb_id, tmdb_id, movielens_id, data_set, movie_id, is_not"


class _OldEvent(NamedTuple):
    step: int
    name: tuple[Any, ...]  # The values of `_NAME`.
    kind: Any
    value: float | None
    day: str | None
    target: tuple[Any, ...] | None


def with_refusals(name: Name, is_not: str | None) -> tuple[Name, list[Link]]:
    """Turn an `is_not` such as "Heat (1995) | Heat (1996)" into links. Old exports have it too."""
    parts = is_not.split(" | ") if is_not else []
    if "any film with a year" in parts:
        name = replace(name, is_unreleased=True)
        parts.remove("any film with a year")
    # The second of two namesakes listed its own title here, followed by its address.
    if len(parts) > 1 and parts[0] == str(name.film) and not parts[1].endswith(")"):
        name = name.with_address(parts.pop(1))
    found = filter(None, map(_TITLE_AND_YEAR.fullmatch, parts))
    films = [Film(each[1], int(each[2]) if each[2] else None) for each in found]
    if parts:  # Make it a copy, since the same name without refusals may be in use too.
        name = replace(name, copy=zlib.crc32(" | ".join(parts).encode()))
    return name, [Link(name, "is_not", Name(film)) for film in films]


def upgrade(db: sqlite3.Connection) -> None:
    """Rewrite films and events. Steps stay, so undo works and backups can still be compared."""
    names = {row[0]: row[1:] for row in db.execute(f"SELECT id, {_NAME} FROM films")}
    rows = db.execute("SELECT step, film, kind, value, day, target FROM events ORDER BY step, id")
    events = [_OldEvent(s, names[f], k, v, d, names.get(t)) for s, f, k, v, d, t in rows]
    by_step = {step: list(own) for step, own in groupby(events, lambda event: event.step)}
    for statement in ("DROP TABLE events", "DROP TABLE films", *FILM_TABLES):
        db.execute(statement)
    for (profile,) in db.execute("SELECT id FROM profiles").fetchall():
        reader, changes = _ProfileReader(_take_preferences(db, f"profile {profile}:found ")), []
        query = "SELECT id, description, undoes FROM steps WHERE profile = ? ORDER BY id"
        for step, description, undoes in db.execute(query, (profile,)).fetchall():
            reader.undo(undoes)
            changes += [(step, each) for each in reader.read(description, by_step.get(step, []))]
        ProfileRows(profile).write(db, changes, reader.learnt)
    _move_data_sets(db)
    revision = _take_preferences(db, "revision").get("", 0)
    db.execute("INSERT INTO preferences VALUES ('revision', ?)", (revision + 1,))


class _Effect(NamedTuple):
    """What an event did to its name."""

    kind: str
    displaced_by: Name | None = None


class _ProfileReader:
    def __init__(self, findings: dict[str, Any]) -> None:
        self.findings = findings
        self.learnt: dict[Name, str] = {}
        self._loose: set[Name] = set()
        self._sources: dict[object, str] = {}
        self._convert = cache(self._converted)
        self._effects: defaultdict[Name, list[_Effect]] = defaultdict(list)  # Omits undone steps.
        self._names_in: defaultdict[int | None, list[Name]] = defaultdict(list)
        self._displaced: defaultdict[Name, dict[Name, None]] = defaultdict(dict)

    def undo(self, step: int | None) -> None:
        for name in self._names_in.pop(step, ()):
            self._effects[name].pop()

    def read(self, description: str, events: list[_OldEvent]) -> Iterator[Change]:
        file = description.removeprefix("imported ") if description.startswith("imported ") else ""
        source = "letterboxd" if "letterboxd" in file.lower() else file
        filled, refusals = set(), dict[Link, None]()  # The names that a match copies to.
        for old, cause in zip(events, _causes(events), strict=True):
            name, links = self._convert(old.name)
            if old.target:
                changes = self._match(old.step, name, *self._convert(old.target))
                filled |= {old.target for each in changes if isinstance(each, Event)}
                yield from changes
            elif cause and (cause.value or self._are_two(name, self._convert(cause.name)[0])):
                self._note(old.step, name, _Effect(old.kind, self._convert(cause.name)[0]))
            elif old.value or old.name not in filled:
                day = date.fromisoformat(old.day) if old.day else None
                event = Event(self._copy(name), old.kind, old.value, day)
                self._note(old.step, name, _Effect(old.kind))
                refusals |= dict.fromkeys(link._replace(name=event.name) for link in links)
                if old.name in filled:
                    event = event._replace(source=self._sources.get(event.claim, source))
                elif source:
                    event = event._replace(how="file", source=source)
                self._sources[event.claim] = event.source
                yield event
                for other in () if old.value else self._beneath(old.step, name, old.kind):
                    yield event._replace(name=self._copy(other))
        yield from refusals

    def _match(self, step: int, name: Name, target: Name, refusals: list[Link]) -> list[Change]:
        # If a guessed match displaced the rating of a film with its own id, skip the refusal.
        # Format 1 cleared the rating along with the refusal, so skipping restores the rating.
        if refusals and (name.film.imdb_id or name.movie_id) and self._lies_under(name, "rated"):
            return []
        effects = takewhile(lambda each: each.kind != "matched", reversed(self._effects[name]))
        kinds: dict[Any, None] = dict.fromkeys(effect.kind for effect in effects)
        own, other = self._copy(name, is_said=False), self._copy(target)
        changes: list[Change] = [Event(own, kind, None) for kind in kinds]
        self._note(step, name, _Effect("matched"))
        return [*changes, Link(own, "is", other), *(k._replace(name=other) for k in refusals)]

    def _beneath(self, step: int, name: Name, kind: str) -> Iterator[Name]:
        """Yield the displaced names that surely are this film, to be cleared along with it."""
        for other in list(self._displaced[name]):
            is_sure = (
                other.film.imdb_id or other in self.learnt or other.film.year == name.film.year
            )
            if (
                self._lies_under(other, kind) == name
                and is_sure
                and other not in self._loose
                and not self._are_two(name, other)
            ):
                self._note(step, other, _Effect(kind))
                yield from (other, *self._beneath(step, other, kind))

    def _are_two(self, *names: Name) -> bool:
        return len({name.film.imdb_id or self.learnt.get(name) for name in names} - {None}) > 1

    def _lies_under(self, name: Name, kind: str) -> Name | None:
        effects = (e for e in reversed(self._effects[name]) if e.kind in (kind, "matched"))
        return next(effects, _Effect(kind)).displaced_by

    def _copy(self, name: Name, is_said: bool = True) -> Name:
        """The name to log under: a numbered copy, if the name was reused after being matched."""
        runs = [k for k, _ in groupby(effect.kind == "matched" for effect in self._effects[name])]
        copy = sum(runs if is_said else runs[:-1])
        return replace(name, copy=name.copy + copy) if copy else name

    def _note(self, step: int, name: Name, effect: _Effect) -> None:
        self._effects[name].append(effect)
        self._names_in[step].append(name)
        if effect.displaced_by:
            self._displaced[effect.displaced_by][name] = None

    def _converted(self, old: tuple[Any, ...]) -> tuple[Name, list[Link]]:
        key = "|".join(map(str, old)).replace("|None", "|")
        imdb_id, is_exact, _, _, data_set = self.findings.get(key, [None] * 5)
        name, links = with_refusals(Name(Film(*old[:5]), data_set or old[5], old[6]), old[7])
        if imdb_id and is_exact and not name.film.imdb_id:
            self.learnt[name] = imdb_id
        elif imdb_id:
            self._loose.add(name)
        return name, links


def _causes(events: list[_OldEvent]) -> list[_OldEvent | None]:
    """For each clearing, the later event under another name that caused it. Otherwise None."""
    watched = {event.name for event in events if event.value and event.kind != "listed"}
    found: list[_OldEvent | None] = [None] * len(events)
    for at in range(len(events) - 2, -1, -1):
        event, after = events[at], events[at + 1]
        is_pair = (event.kind, event.day) == (after.kind, after.day) and event.name != after.name
        # Watching a film cleared its watchlist mark anyway, so that clearing has no such cause.
        if is_pair and not (
            event.value or event.target or (event.kind == "listed" and event.name in watched)
        ):
            found[at] = found[at + 1] or after
    return found


def _move_data_sets(db: sqlite3.Connection) -> None:
    rows: list[tuple[object, ...]] = []
    for key, known in _take_preferences(db, "data sets").get("", {}).items():
        rows += [(key, "", content, None) for content in known["contents"]]
        for place, text in known["places"].items():
            sample = bytes.fromhex(text)
            rows.append((key, place, hashlib.sha256(sample).hexdigest()[:8], sample))
    db.executemany("INSERT INTO data_sets VALUES (?, ?, ?, ?)", rows)
    # Rename the first release's "chosen:NAME" to "chosen for NAME", the key that `Tuning` reads.
    for which in ("chosen", "proven"):
        for name, choice in _take_preferences(db, f"{which}:").items():
            row = f"{which} for {name}", json.dumps(choice)
            db.execute("INSERT OR IGNORE INTO preferences VALUES (?, ?)", row)


def _take_preferences(db: sqlite3.Connection, prefix: str) -> dict[str, Any]:
    """Remove the preferences with this prefix, and return them by the rest of their keys."""
    these = "FROM preferences WHERE substr(key, 1, ?) = ?"
    rows = db.execute(f"SELECT key, value {these}", (len(prefix), prefix)).fetchall()
    db.execute(f"DELETE {these}", (len(prefix), prefix))
    return {key.removeprefix(prefix): json.loads(value) for key, value in rows}
