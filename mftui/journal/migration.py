"""Upgrading a journal from format 1 to format 2. No other module knows format 1.

A name is a film as one source named it. Format 1 differs in four ways:

- Before it wrote a rating or a mark, it cleared every other name that it guessed to be the same
  film. The new value *displaced* the old. The upgrade drops these guessed clearings, so a rating
  that a wrong guess had hidden shows again.
- A manual match was an event with a `target`. The event emptied one name, and the events after it
  copied that name's values to the target. The upgrade keeps the copies, and adds an "is" link.
- Refused matches were text in the name's column `is_not`. They become "is_not" links.
- A name's match in a catalog was JSON in `preferences`. If exact, its IMDb id becomes a link.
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
    target: tuple[Any, ...] | None  # The name that a manual match moved this name to.


def with_refusals(name: Name, is_not: str | None) -> tuple[Name, list[Link]]:
    """Turn an `is_not` such as "Heat (1995) | Heat (1996)" into links. Old exports have it too."""
    parts = is_not.split(" | ") if is_not else []
    if "any film with a year" in parts:
        name = replace(name, is_unreleased=True)
        parts.remove("any film with a year")
    # Format 1 told two films of one title and year apart by giving the second an `is_not` of "Title
    # (year) | its URL".
    if len(parts) > 1 and parts[0] == str(name.film) and not parts[1].endswith(")"):
        name = name.with_address(parts.pop(1))
    found = filter(None, map(_TITLE_AND_YEAR.fullmatch, parts))
    films = [Film(each[1], int(each[2]) if each[2] else None) for each in found]
    if parts:  # Set `copy`, since the same name may also be in use without these refusals.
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
        findings = _take_preferences(db, f"profile {profile}:found ")
        converter, changes = _LogConverter(findings), []
        query = "SELECT id, description, undoes FROM steps WHERE profile = ? ORDER BY id"
        for step, description, undoes in db.execute(query, (profile,)).fetchall():
            converter.undo(undoes)
            changes += [(step, c) for c in converter.convert(description, by_step.get(step, []))]
        ProfileRows(profile).write(db, changes, converter.learnt)
    _move_data_sets(db)
    revision = _take_preferences(db, "revision").get("", 0)
    db.execute("INSERT INTO preferences VALUES ('revision', ?)", (revision + 1,))


class _Effect(NamedTuple):
    """What an old event did to its name."""

    kind: str  # The kind of value that was set, cleared or displaced, or "matched".
    displaced_by: Name | None = None


class _LogConverter:
    """Replays one profile's old steps in order, and yields each step's changes in format 2."""

    def __init__(self, findings: dict[str, Any]) -> None:
        self.findings = findings
        self.learnt: dict[Name, str] = {}
        self._loosely_matched: set[Name] = set()
        self._sources: dict[object, str] = {}  # The source of each `Event.claim`.
        self._name = cache(self._convert_name)
        # Each name's effects in order, without those of undone steps.
        self._effects: defaultdict[Name, list[_Effect]] = defaultdict(list)
        self._names_by_step: defaultdict[int | None, list[Name]] = defaultdict(list)
        # For each name, the names that it has ever displaced, as an ordered set.
        self._displaced: defaultdict[Name, dict[Name, None]] = defaultdict(dict)

    def undo(self, step: int | None) -> None:
        for name in self._names_by_step.pop(step, ()):
            self._effects[name].pop()

    def convert(self, description: str, events: list[_OldEvent]) -> Iterator[Change]:
        # Format 1 stored no sources, but an import's description names its file.
        file = description.removeprefix("imported ") if description.startswith("imported ") else ""
        source = "letterboxd" if "letterboxd" in file.lower() else file
        targets, refusals = set(), dict[Link, None]()  # `targets` get values copied by a match.
        for old, cause in zip(events, _causes_of_clearings(events), strict=True):
            name, links = self._name(old.name)
            if old.target:
                changes = self._convert_match(old.step, name, *self._name(old.target))
                targets |= {old.target for each in changes if isinstance(each, Event)}
                yield from changes
            elif cause and (cause.value or self._ids_differ(name, self._name(cause.name)[0])):
                # Format 1 cleared this name on a guess that it was the same film as `cause`, so
                # drop the event. If `cause` also clears, drop it only if the two ids differ.
                self._remember(old.step, name, _Effect(old.kind, self._name(cause.name)[0]))
            elif old.value or old.name not in targets:
                day = date.fromisoformat(old.day) if old.day else None
                event = Event(self._numbered(name), old.kind, old.value, day)
                self._remember(old.step, name, _Effect(old.kind))
                refusals |= dict.fromkeys(link._replace(name=event.name) for link in links)
                if old.name in targets:  # A copied value keeps the source of its original.
                    event = event._replace(source=self._sources.get(event.claim, source))
                elif source:
                    event = event._replace(how="file", source=source)
                self._sources[event.claim] = event.source
                yield event
                for other in () if old.value else self._also_cleared(old.step, name, old.kind):
                    yield event._replace(name=self._numbered(other))
        yield from refusals

    def _convert_match(
        self, step: int, name: Name, target: Name, refusals: list[Link]
    ) -> list[Change]:
        """Clear what the name held, and link the name to its target."""
        # `match --none` was a match to a name with refusals. If a guess had displaced the rating
        # of a film with its own id, the match lost that rating. Skipping the match restores it.
        if refusals and (name.film.imdb_id or name.movie_id) and self._displacer(name, "rated"):
            return []
        since_match = takewhile(lambda each: each.kind != "matched", reversed(self._effects[name]))
        kinds: dict[Any, None] = dict.fromkeys(effect.kind for effect in since_match)
        own, other = self._numbered(name, is_rematch=True), self._numbered(target)
        changes: list[Change] = [Event(own, kind, None) for kind in kinds]
        self._remember(step, name, _Effect("matched"))
        return [*changes, Link(own, "is", other), *(k._replace(name=other) for k in refusals)]

    def _also_cleared(self, step: int, name: Name, kind: str) -> Iterator[Name]:
        """Yield the names that `name` displaced and that surely are its film, to clear them too.

        The upgrade drops the events that displaced them, so their values would otherwise come back.
        """
        for other in list(self._displaced[name]):
            has_id = other.film.imdb_id or other in self.learnt
            if (
                self._displacer(other, kind) == name
                and (has_id or other.film.year == name.film.year)
                and other not in self._loosely_matched
                and not self._ids_differ(name, other)
            ):
                self._remember(step, other, _Effect(kind))
                yield from (other, *self._also_cleared(step, other, kind))

    def _ids_differ(self, *names: Name) -> bool:
        return len({name.film.imdb_id or self.learnt.get(name) for name in names} - {None}) > 1

    def _displacer(self, name: Name, kind: str) -> Name | None:
        """The name that displaced this name's value, unless the value has changed since."""
        effects = (e for e in reversed(self._effects[name]) if e.kind in (kind, "matched"))
        return next(effects, _Effect(kind)).displaced_by

    def _numbered(self, name: Name, is_rematch: bool = False) -> Name:
        """The copy of a name to log under. A name that is used again after a match is a new copy.

        Format 1 left a matched name free for another film, but format 2's link would move that
        film too. Matches with no other event between them concern the same copy.
        """
        runs = [k for k, _ in groupby(effect.kind == "matched" for effect in self._effects[name])]
        copy = sum(runs[:-1] if is_rematch else runs)
        return replace(name, copy=name.copy + copy) if copy else name

    def _remember(self, step: int, name: Name, effect: _Effect) -> None:
        self._effects[name].append(effect)
        self._names_by_step[step].append(name)
        if effect.displaced_by:
            self._displaced[effect.displaced_by][name] = None

    def _convert_name(self, old: tuple[Any, ...]) -> tuple[Name, list[Link]]:
        """Return the name and its refusals, and note what a catalog had found for the name."""
        key = "|".join(map(str, old)).replace("|None", "|")
        imdb_id, is_exact, _, _, data_set = self.findings.get(key, [None] * 5)
        name, links = with_refusals(Name(Film(*old[:5]), data_set or old[5], old[6]), old[7])
        if imdb_id and is_exact and not name.film.imdb_id:
            self.learnt[name] = imdb_id
        elif imdb_id:
            self._loosely_matched.add(name)
        return name, links


def _causes_of_clearings(events: list[_OldEvent]) -> list[_OldEvent | None]:
    """For each of a step's events that cleared a name on a guess, the event that caused it.

    Other events get None. Format 1 wrote such an event just before its cause, with the same kind
    and day.
    """
    watched = {event.name for event in events if event.value and event.kind != "listed"}
    causes: list[_OldEvent | None] = [None] * len(events)
    for at in range(len(events) - 2, -1, -1):
        event, after = events[at], events[at + 1]
        is_pair = (event.kind, event.day) == (after.kind, after.day) and event.name != after.name
        # Watching a film took it off the watchlist, so that clearing was no guess.
        is_delisting = event.kind == "listed" and event.name in watched
        if is_pair and not (event.value or event.target or is_delisting):
            causes[at] = causes[at + 1] or after
    return causes


def _move_data_sets(db: sqlite3.Connection) -> None:
    """Move the data sets' samples from `preferences` to their table."""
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
