"""A profile's present state in one catalog, updated step by step from its log."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

import numpy as np

from mftui.film import Film
from mftui.journal.folding import LISTED, RATED, Held, present
from mftui.journal.grouping import FilmKey, NameLog, events_of, group
from mftui.journal.log import MARKS, NO_FILM, Change, Event, Link, Name, Step, Viewing
from mftui.journal.resolver import Resolver


@dataclass(frozen=True, slots=True)
class Entry:
    """All that a profile holds about one film."""

    film: Film  # The film as its source named it. The catalog's title is at `row`.
    row: int | None
    stars: float | None
    rated_on: date | None
    seen: bool  # True if it is marked as seen, or has a viewing.
    listed: bool
    hidden: bool
    liked: bool
    listed_on: date | None
    viewings: tuple[Viewing, ...]  # The newest first.
    others: tuple[int, ...]  # Other rows that fit the name equally well.
    name: Name = field(repr=False, compare=False)
    held: Held = field(repr=False, compare=False)  # Its winning events, without clearings.


class ProfileState:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.entries: dict[FilmKey, Entry] = {}
        self.unmatched: dict[Name, Entry] = {}  # The entries that have no row.
        self.unmatched_version = 0
        self.undoable: dict[int, Step] = {}
        self.n_rated = self.n_counted = 0
        size = len(resolver.catalog)
        self.stars = np.full(size, np.nan)
        self.days = {kind: np.full(size, np.nan) for kind in ("rated", "listed", "viewed")}
        self.marks = {mark: np.zeros(size, dtype=np.bool_) for mark in MARKS}
        self.films: dict[FilmKey, list[NameLog]] = {}
        self.list_events: list[Event] = []
        self._logs: dict[Name, NameLog] = {}
        # Names affect each other's grouping only through a shared key: a row, an id or a title.
        self._by_key: defaultdict[Hashable, list[NameLog]] = defaultdict(list)
        self._keys: dict[NameLog, list[Hashable]] = {}

    def apply(self, steps: Sequence[Step]) -> None:
        added: list[Change] = []
        undone: list[Step] = []
        for step in steps:
            if step.undoes is None:
                self.undoable[step.id] = step
                added += step.changes
            elif earlier := self.undoable.pop(step.undoes, None):
                undone.append(earlier)
        gone = {step.id for step in undone}
        self.list_events += [e for e in added if isinstance(e, Event) and e.kind == "list"]
        if gone:
            self.list_events = [event for event in self.list_events if event.step not in gone]
        added = [change for change in added if change.step not in gone and change.name != NO_FILM]
        logs = self.logs([change.name for change in added])
        self.logs([change.other for change in added if isinstance(change, Link)])
        for change, log in zip(added, logs, strict=True):
            log.add(change)
        names = dict.fromkeys(change.name for step in undone for change in step.changes)
        for log in filter(None, map(self._logs.get, names)):
            log.events = [event for event in log.events if event.step not in gone]
            log.links = [link for link in log.links if link.step not in gone]
            logs.append(log)
        for log in dict.fromkeys(logs):
            self._refit(log)
        for related in self._related(logs):
            self._settle(related)

    def logs(self, names: Sequence[Name]) -> list[NameLog]:
        new = [name for name in dict.fromkeys(names) if name not in self._logs]
        for name, fit in zip(new, self.resolver.look_up(new), strict=True):
            log = self._logs[name] = NameLog(name, fit)
            keys = [*fit.rows, *([] if fit.is_sure else log.outside_keys)]
            self._add_keys(log, [*keys, name.film.address] if name.film.address else keys)
        return [self._logs[name] for name in names]

    def log(self, name: Name) -> NameLog:
        return self._logs.get(name) or self.logs([name])[0]

    def recorded(self) -> list[NameLog]:
        return [log for logs in self.films.values() for log in logs]

    def unlinked(self, name: Name) -> Name:
        """Return the name, or a fresh copy if the person has manually matched or refused it."""
        while self.log(name).links:
            name = replace(name, copy=name.copy + 1)
        return name

    def foresee(self, changes: Sequence[Change]) -> dict[FilmKey, list[NameLog]]:
        """Group the changes' names into films as if the changes were recorded. Nothing is kept."""
        logs = self.logs([change.name for change in changes])
        before = {log: (log.events, log.links) for log in logs}
        order, films = {log: at for at, log in enumerate(before)}, dict[FilmKey, list[NameLog]]()
        try:
            for log in before:
                log.events = [*log.events]
            for change, log in zip(changes, logs, strict=True):
                log.add(change)
            for log in before:
                self._refit(log)
            for related in self._related(before):
                used = [log for log in related if log.events or log.links]
                used.sort(key=lambda log: order.get(log, 0))
                films |= {place: film.logs for place, film in group(used).items()}
        finally:
            for log, (events, links) in before.items():
                log.events, log.links = events, links
                self._refit(log)
        return films

    def place(self, name: Name, links: Sequence[Link] = ()) -> tuple[FilmKey, list[NameLog]]:
        """The key of the film that a name belongs or would belong to, and that film's names."""
        if (log := self.log(name)).place is not None and not links:
            return log.place, self.films[log.place]
        films = self.foresee([Event(name, "rated", None), *links])
        return next((place, logs) for place, logs in films.items() if log in logs)

    def _refit(self, log: NameLog) -> None:
        """Update a name's fit, since its links and its days can overrule the catalog's match."""
        if log.links or log.had_links or not log.fit.is_sure:
            days = (e.day for e in log.events if e.kind in ("rated", "seen", "viewed") and e.value)
            seen_by = min(filter(None, days), default=date.max)
            log.fit = self.resolver.fit_given(log.name, log.refusals, seen_by)
            last = log.links[-1] if log.links else None
            log.target = self.log(last.other) if last and last.relation == "is" else None
        if log.links:
            self._add_keys(log, [*log.fit.rows, *log.outside_keys])
        for each in (log, log.target) if log.target else ():
            self._add_keys(each, [log.target])

    def _add_keys(self, log: NameLog, keys: Iterable[Hashable]) -> None:
        own = self._keys.setdefault(log, [])
        for key in keys:
            if key not in own:
                own.append(key)
                self._by_key[key].append(log)

    def _related(self, changed: Iterable[NameLog]) -> Iterator[list[NameLog]]:
        """Yield each connected set of names with one in `changed`. A shared key connects two."""
        met: set[NameLog] = set()
        for first in changed:
            if first not in met:
                met.add(first)
                related, keys = [first], set()
                for log in related:  # The list grows during the loop.
                    for key in self._keys[log]:
                        if len(self._by_key[key]) > 1 and key not in keys:
                            keys.add(key)
                            related += [each for each in self._by_key[key] if each not in met]
                            met.update(self._by_key[key])
                yield related

    def _settle(self, related: list[NameLog]) -> None:
        """Group these names afresh, and update the entries of their films."""
        films = group([log for log in related if log.events or log.links])
        for log in related:
            if log.place is not None and log.place not in films:
                self.films.pop(log.place, None)
                self._update_entry(log.place, None)
            log.place = None
        for place, film in films.items():
            self.films[place] = film.logs
            for log in film.logs:
                log.place = place
            held = present(events_of(film.logs))
            self._update_entry(place, _entry(place, held, film.others) if held else None)

    def _update_entry(self, place: FilmKey, entry: Entry | None) -> None:
        old, held = self.entries.get(place), entry.held if entry else {}
        gained = bool(entry and entry.stars) - bool(old and old.stars)
        self.n_rated += gained
        _put(self.entries, place, entry)
        if isinstance(place, Name):
            self.unmatched_version += 1
            _put(self.unmatched, place, entry)
            return
        self.n_counted += gained
        self.stars[place] = (entry and entry.stars) or np.nan
        self.days["rated"][place] = _ordinal(held.get(RATED))
        if old or len(held) > gained:  # Skip this for a new film that has only a rating.
            self.days["listed"][place] = _ordinal(held.get(LISTED))
            viewed = (e for e in held.values() if e.kind == "viewed" and e.credible_day)
            self.days["viewed"][place] = max(map(_ordinal, viewed), default=np.nan)
            for mark in MARKS:
                self.marks[mark][place] = bool(entry and getattr(entry, mark))


def _entry(place: FilmKey, held: Held, others: tuple[int, ...]) -> Entry:
    rating, listing = held.get(RATED), held.get(LISTED)
    name = (rating or next(iter(held.values()))).name
    viewings = [event.viewing for event in held.values() if event.kind == "viewed"]
    if len(viewings) > 1:
        viewings = sorted(viewings, key=lambda viewing: viewing.day or date.min)[::-1]
    return Entry(
        name.shown,
        place if isinstance(place, int) else None,
        rating.value if rating else None,
        rating.day if rating else None,
        bool(viewings) or ("seen", "") in held,
        bool(listing),
        ("hidden", "") in held,
        ("liked", "") in held,
        listing.day if listing else None,
        tuple(viewings),
        others,
        name,
        held,
    )


def _ordinal(event: Event | None) -> float:
    day = event.credible_day if event else None
    return day.toordinal() if day else np.nan


def _put(entries: dict[Any, Entry], key: FilmKey, entry: Entry | None) -> None:
    if entry:
        entries[key] = entry
    else:
        entries.pop(key, None)
