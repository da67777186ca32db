"""A profile's current state in one catalog, updated step by step from its log."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mftui.film import Film
from mftui.journal.folding import LISTED, RATED, Held, present
from mftui.journal.grouping import FilmKey, NameLog, events_of, group
from mftui.journal.log import NO_FILM, Change, Event, Kind, Link, Name, Step, Viewing
from mftui.journal.resolver import Resolver


@dataclass(slots=True, unsafe_hash=True)  # Never changed, but a frozen class is slow to construct.
class Entry:
    """All that a profile holds about one film."""

    film: Film  # The film as its source named it. The catalog's title is at `row`.
    row: int | None
    stars: float | None
    rated_on: date | None
    seen: bool  # True if the film is marked as seen, or has a viewing.
    listed: bool
    hidden: bool
    liked: bool
    listed_on: date | None
    viewings: tuple[Viewing, ...]  # The newest first.
    others: tuple[int, ...]  # Other rows that fit the name equally well.
    name: Name = field(repr=False, compare=False)
    held: Held = field(repr=False, compare=False)  # The event in force in each non-empty slot.


class ProfileState:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.entries: dict[FilmKey, Entry] = {}
        self.unmatched: dict[Name, Entry] = {}  # The entries that have no row.
        self.unmatched_version = 0
        self.undoable: dict[int, Step] = {}
        # For each kind of event, each row's current value and its ordinal day. 0 means none.
        zeros = partial(np.zeros, len(resolver.catalog))
        self.values = defaultdict[Kind, NDArray[np.float64]](zeros)
        self.days = defaultdict[Kind, NDArray[np.float64]](zeros)
        self.films: dict[FilmKey, list[NameLog]] = {}
        self._logs: dict[Name, NameLog] = {}
        # Names can affect each other's grouping only through a shared key: a row, an id, a title or
        # a manual match. Names connected by such keys form a cluster, and a change regroups only
        # the changed name's cluster.
        self._cluster_of: dict[NameLog, list[NameLog]] = {}
        self._first_with_key: dict[Hashable, NameLog] = {}
        self._lists = self.log(NO_FILM)

    @property
    def list_events(self) -> list[Event]:
        """The events that create, rename and delete lists."""
        return self._lists.events

    def apply(self, steps: Sequence[Step]) -> None:
        added, undone = list[Change](), list[Change]()
        for step in steps:
            if step.undoes is None:
                self.undoable[step.id] = step
                added += step.changes
            elif earlier := self.undoable.pop(step.undoes, None):
                undone += earlier.changes
        gone = {change.step for change in undone}
        added = [change for change in added if change.step not in gone]
        changed = self.logs([change.name for change in added])
        self._add(added, changed)
        changed += self._remove(gone, (self._logs.get(change.name) for change in undone))
        for cluster in self._clusters(changed):
            if cluster[0] is not self._lists:
                self._regroup(cluster)

    def logs(self, names: Sequence[Name]) -> list[NameLog]:
        """Each name's log, which is empty for a new name. Quickest for many names at once."""
        new = [name for name in dict.fromkeys(names) if name not in self._logs]
        for name, fit in zip(new, self.resolver.look_up(new), strict=True):
            log = self._logs[name] = NameLog(name, fit, [], [])
            self._cluster_of[log] = [log]
            self._connect(log, fit.rows if fit.is_sure else [*fit.rows, *log.outside_keys])
            if name.film.address:
                self._connect(log, [name.film.address])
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
        changed = self.logs([change.name for change in changes])
        try:
            self._add(changes, changed)
            order = {log: at for at, log in enumerate(dict.fromkeys(changed))}
            return {
                place: film.logs
                for cluster in self._clusters(changed)
                for place, film in group(sorted(cluster, key=lambda log: order.get(log, 0))).items()
            }
        finally:
            self._remove({0}, changed)  # A change that is not in the journal has step 0.

    def place(self, name: Name, links: Sequence[Link] = ()) -> tuple[FilmKey, list[NameLog]]:
        """The key of the film that a name belongs or would belong to, and that film's names."""
        if (log := self.log(name)).place is not None and not links:
            return log.place, self.films[log.place]
        films = self.foresee([Event(name, "rated", None), *links])
        return next((place, logs) for place, logs in films.items() if log in logs)

    def _add(self, changes: Sequence[Change], logs: Sequence[NameLog]) -> None:
        """Append each change to its name's log. `logs` has the log of each change."""
        self.logs([change.other for change in changes if isinstance(change, Link)])
        for change, log in zip(changes, logs, strict=True):
            if isinstance(change, Link):
                log.links.append(change)
            else:
                log.events.append(change)
        for log in dict.fromkeys(logs):
            if log.links or not log.fit.is_sure:
                self._refit(log)

    def _remove(self, steps: Collection[int], logs: Iterable[NameLog | None]) -> list[NameLog]:
        """Remove these steps' changes from the logs, and return the logs."""
        changed = [log for log in dict.fromkeys(logs) if log]
        for log in changed:
            log.events = [event for event in log.events if event.step not in steps]
            if log.links or not log.fit.is_sure:
                log.links = [link for link in log.links if link.step not in steps]
                self._refit(log)
        return changed

    def _refit(self, log: NameLog) -> None:
        """Update a name's row, since manual matches and viewing dates can overrule the matcher."""
        log.fit = self.resolver.fit_given(log.name, log.refusals, log.events)
        last = log.links[-1] if log.links else None
        log.target = self.log(last.other) if last and last.relation == "is" else None
        if log.links:
            self._connect(log, [*log.fit.rows, *log.outside_keys])
        for each in (log, log.target) if log.target else ():
            self._connect(each, [log.target])

    def _connect(self, log: NameLog, keys: Iterable[Hashable]) -> None:
        """Merge a name's cluster with that of each other name that has one of these keys."""
        for key in keys:
            own = self._cluster_of[log]
            if (other := self._cluster_of[self._first_with_key.setdefault(key, log)]) is not own:
                smaller, larger = sorted((own, other), key=len)
                larger += smaller
                self._cluster_of |= dict.fromkeys(smaller, larger)

    def _clusters(self, logs: Iterable[NameLog]) -> Iterable[list[NameLog]]:
        """The clusters that these names belong to, each once."""
        return {cluster[0]: cluster for cluster in map(self._cluster_of.__getitem__, logs)}.values()

    def _regroup(self, cluster: list[NameLog]) -> None:
        """Group a cluster's names afresh, and update the entries of their films."""
        films = group(cluster)
        for log in cluster:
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
        old = self.entries.get(place)
        _put(self.entries, place, entry)
        if isinstance(place, Name):
            self.unmatched_version += 1
            _put(self.unmatched, place, entry)
            return
        for kind, _ in old.held if old else ():
            self.values[kind][place] = self.days[kind][place] = 0
        for (kind, _), event in entry.held.items() if entry else ():
            self.values[kind][place] = event.value
            if (day := event.credible_day) and day.toordinal() > self.days[kind][place]:
                self.days[kind][place] = day.toordinal()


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


def _put(entries: dict[Any, Entry], key: FilmKey, entry: Entry | None) -> None:
    if entry:
        entries[key] = entry
    else:
        entries.pop(key, None)
