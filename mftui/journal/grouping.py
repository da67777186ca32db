"""Grouping names (films as sources gave them) into films, and giving each a catalog row.

Names stay separate films when in doubt, so that no rating hides another.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from mftui.film import Film
from mftui.journal.log import Event, Link, Name
from mftui.journal.resolver import RowFit, refuses
from mftui.search.match import Certainty
from mftui.search.titles import fold

NEAR = 3  # The most years by which two sources may differ on one film.
_MOST_RIVALS = 20  # A name is compared with at most this many films that share its title or id.

# Identifies a film: its catalog row or, if the catalog lacks the film, its first `Name`.
FilmKey = int | Name


@dataclass(eq=False, slots=True)
class NameLog:
    """One name: how it fits the catalog, and what was recorded under it."""

    name: Name
    fit: RowFit
    events: list[Event]
    links: list[Link]
    target: "NameLog | None" = None  # The name that the person has matched this name to.
    place: FilmKey | None = None  # The film that the name belongs to. None if nothing is recorded.

    @property
    def refusals(self) -> list[Film]:
        return [link.other.film for link in self.links if link.relation == "is_not"]

    @property
    def ids(self) -> dict[object, object]:
        """The name's ids, by issuer. Two names that differ in one issuer's id are two films."""
        name, film = self.name, self.name.film
        ids: dict[object, object] = {"imdb": self.fit.imdb_id, "tmdb": film.tmdb_id}
        if film.address:
            # Older exports have letterboxd.com where newer ones have boxd.it.
            ids["address", film.address.partition("//")[2].partition("/")[0]] = film.address
        if not film.imdb_id:
            ids["data set", name.data_set] = name.movie_id
        return {issuer: id_ for issuer, id_ in ids.items() if id_}

    @property
    def outside_keys(self) -> list[Hashable]:
        """The keys (ids, and title with year) that link names of a film that the catalog lacks."""
        film = self.name.film
        return [*self.ids.items(), (fold(film.title), film.year) if film.title else self.name]


@dataclass(eq=False, slots=True)
class FilmGroup:
    """The names of one film."""

    first: NameLog
    logs: list[NameLog] = field(default_factory=list)
    others: tuple[int, ...] = ()  # Other catalog rows that fit equally well.
    ids: dict[object, object] = field(default_factory=dict)
    is_taken: bool = False  # If True, no name that matches only loosely may join this row.

    def add(self, head: NameLog, logs: Sequence[NameLog]) -> None:
        self.logs += logs
        self.ids = head.ids | self.ids
        for log in logs:  # Keep the URL of a name that was matched by hand, too.
            self.ids = {k: v for k, v in log.ids.items() if v == log.name.film.address} | self.ids

    def is_other_than(self, head: NameLog) -> bool:
        one, other = self.first, head
        if one.fit.certainty == other.fit.certainty == Certainty.ID:
            return one.fit.row != other.fit.row
        if one.refusals != other.refusals and (
            refuses(one.refusals, other.name.film) or refuses(other.refusals, one.name.film)
        ):
            return True
        a, b = one.name.film, other.name.film
        # Distrust a shared id if both title and year differ: it may have been copied down a column.
        if a.year and b.year and abs(a.year - b.year) > NEAR and fold(a.title) != fold(b.title):
            return True
        return any(self.ids.get(issuer, id_) != id_ for issuer, id_ in head.ids.items())


def group(logs: Sequence[NameLog]) -> dict[FilmKey, FilmGroup]:
    """Group related names into films. Names with no saved event are taken in the order given."""
    logs = [log for log in logs if log.events or log.links]
    if len(logs) == 1 and not (log := logs[0]).target:  # Fast path, since most films have one name.
        row, others = log.fit[:2]
        return {log.name if row is None else row: FilmGroup(log, logs, others)}
    films: dict[FilmKey, FilmGroup] = {}
    outside: defaultdict[Hashable, list[FilmGroup]] = defaultdict(list)
    units = _by_head(sorted(logs, key=_first_event))
    for head in sorted(units, key=_sureness):
        fit, own = head.fit, units[head]
        film = None
        if fit.row is not None and fit.is_sure:
            film = films.get(fit.row) or films.setdefault(fit.row, FilmGroup(head))
            if not film.is_other_than(head):
                film.add(head, own)
                film.is_taken |= any(map(_takes_row, own))
                continue
        keys = head.outside_keys
        known = (film for key in keys for film in outside[key])
        if not (film := next((film for film in known if not film.is_other_than(head)), None)):
            if fit.row is not None and not fit.is_sure and _is_free(head, films):
                film = films.setdefault(fit.row, FilmGroup(head))
                film.is_taken, film.others = True, fit.others
            else:
                film = films[head.name] = FilmGroup(head)
        film.add(head, own)
        for key in keys:
            if film not in outside[key] and len(outside[key]) < _MOST_RIVALS:
                outside[key].append(film)
    return films


def are_listed_apart(logs: Iterable[NameLog], other: NameLog) -> bool:
    """Whether this film and the other name have different Letterboxd URLs."""
    address = other.name.film.address
    return bool(address) and any(log.name.film.address not in (None, address) for log in logs)


def events_of(logs: Sequence[NameLog]) -> list[Event]:
    """A film's events, oldest first."""
    if len(logs) == 1:
        return logs[0].events
    return sorted((event for log in logs for event in log.events), key=attrgetter("id"))


def _by_head(logs: Sequence[NameLog]) -> dict[NameLog, list[NameLog]]:
    """Group names by their head, which is the name that decides the row for them all.

    A name's head is the target of its manual match, or else the surest name with the same URL, or
    else itself.
    """
    best: dict[str | None, NameLog] = {}
    for log in sorted(logs, key=lambda log: (_last_link(log), log.fit.is_sure)):
        if log.name.film.address:
            best[log.name.film.address] = log
    units = defaultdict(list)
    for log in logs:
        path = [best.get(log.name.film.address, log)]
        while (next_ := path[-1].target) and next_ not in path:
            path.append(next_)
        units[best.get(path[-1].name.film.address, path[-1])].append(log)
    return units


def _first_event(log: NameLog) -> float:
    return (log.events and log.events[0].id) or math.inf


def _last_link(log: NameLog) -> float:
    return (log.links[-1].id or math.inf) if log.links else 0


def _sureness(head: NameLog) -> tuple[int, int]:
    """Sort sure fits first and loose fits last, so that a loose fit can join an unmatched film."""
    return 0 if head.fit.is_sure else 1 if head.fit.row is None else 2, -head.fit.certainty


def _takes_row(log: NameLog) -> bool:
    """Whether a name has a rating or an imported event, which bars loose matches from its row."""
    return any(e.kind == "rated" or e.how != "key" for e in log.events)


def _is_free(head: NameLog, films: dict[FilmKey, FilmGroup]) -> bool:
    """Whether a loose match may have its row.

    It may not if the row is taken, or if an equally fitting row is taken by what may be this film.
    """
    taken = [row for row in head.fit.rows if row in films and films[row].is_taken]
    return all(row != head.fit.row and films[row].is_other_than(head) for row in taken)
