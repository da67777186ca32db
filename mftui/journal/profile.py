"""One profile's ratings, marks and matches, against one catalog."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mftui.data.dataset import Catalog
from mftui.errors import MftuiError
from mftui.film import Film
from mftui.journal.datasets import recognise
from mftui.journal.journal import Journal, profile_name, profile_setting
from mftui.journal.log import NO_FILM, Change, Event, Kind, Link, Mark, Name
from mftui.journal.matching import matching, offers, refusing
from mftui.journal.resolver import Resolver, RowFit
from mftui.journal.rows import ProfileRows
from mftui.journal.state import Entry, ProfileState
from mftui.journal.subject import ChangedFilm
from mftui.journal.values import check_film, check_stars
from mftui.search.match import Certainty, Matcher

_WORDS = {
    ("seen", True): "marked {} as seen",
    ("seen", False): "marked {} as not seen",
    ("listed", True): "put {} on the watchlist",
    ("listed", False): "took {} off the watchlist",
    ("hidden", True): "hid {}",
    ("hidden", False): "stopped hiding {}",
    ("liked", True): "liked {}",
    ("liked", False): "took the like off {}",
}


@dataclass(frozen=True)
class Undone:
    description: str  # "rated Heat (1995) 4"
    film: Film | None  # None for an import.
    row: int | None


class Profile:
    """A profile that does not exist is empty, and is created by the first write.

    A write returns its description once it is on the disk, or None if it changed nothing.
    """

    def __init__(self, journal: Journal, name: str, catalog: Catalog, matcher: Matcher) -> None:
        self.journal = journal
        self.catalog, self.matcher = catalog, matcher
        self.name = profile_name(name)
        self.version = 0
        self.data_set = recognise(journal, catalog)
        self.state = ProfileState(Resolver(catalog, matcher, self.data_set))
        # This lock guards `state`. Take it after the journal's lock, never before.
        self.lock = threading.RLock()
        self.rows: ProfileRows | None = None  # None until the profile exists.
        # These two are caches, each with the `unmatched_version` for which it was made.
        self._by_film: tuple[int, dict[Film, Entry]] = 0, {}
        self._likely = 0, np.empty(0, np.intp)
        self._catch_up()
        if self.rows and self.state.resolver.unsaved:
            # Ignore a failure, so that a read-only journal can still be read.
            with suppress(MftuiError), self.changing("the ids", is_revision=False) as db:
                self.rows.write(db, (), self._unsaved([log.name for log in self.state.recorded()]))
                self.state.resolver.unsaved.clear()

    @property
    def exists(self) -> bool:
        return self.rows is not None

    @property
    def n_rated(self) -> int:
        return self.n_counted + sum(bool(entry.stars) for entry in self.unmatched())

    @property
    def n_counted(self) -> int:
        """The number of rated films that the catalog has. Only these reach the model."""
        return len(self.rated()[0])

    def entries(self) -> list[Entry]:
        with self.lock:
            return list(self.state.entries.values())

    def at(self, row: int) -> Entry | None:
        return self.state.entries.get(int(row))

    def unmatched(self) -> list[Entry]:
        with self.lock:
            return list(self.state.unmatched.values())

    def entry_of(self, film: Film) -> Entry | None:
        """The entry of a film that the catalog lacks."""
        with self.lock:
            if self._by_film[0] != (version := self.state.unmatched_version):
                self._by_film = version, {entry.film: entry for entry in self.unmatched()}
            return self._by_film[1].get(film)

    def current(self, entry: Entry) -> Entry | None:
        """Find the up-to-date entry for one from before a change, or from another catalog."""
        with self.lock:
            return self.state.entries.get(self.state.place(entry.name)[0])

    def matches(self, names: Sequence[Name]) -> list[RowFit]:
        """Each name's catalog row and certainty, after manual matches. Quickest in bulk."""
        with self.lock:
            logs = self.state.logs(names)
            return [(log.target or log).fit for log in logs]

    def imdb_id(self, entry: Entry) -> str | None:
        """The IMDb id that the entry's source gave, or that some catalog has shown for it."""
        return self.matches([entry.name])[0].imdb_id

    def likely(self) -> NDArray[np.intp]:
        """The probable catalog rows of unmatched films that were rated, seen or hidden."""
        with self.lock:
            if self._likely[0] != (version := self.state.unmatched_version):
                done = [e for e in self.unmatched() if e.stars or e.seen or e.hidden]
                rows = {row for row in self.likely_matches(done) if row is not None}
                self._likely = version, np.array(sorted(rows), np.intp)
            return self._likely[1]

    def likely_match(self, entry: Entry) -> int | None:
        """The row to suggest for an unmatched film. `rematch` accepts or refuses it."""
        return self.likely_matches([entry])[0] if entry.row is None else None

    def likely_matches(self, unmatched: Sequence[Entry]) -> list[int | None]:
        with self.lock:
            return offers(self.state, unmatched)

    def exact_row(self, film: Film) -> int | None:
        """The film's row if the match is exact or the film has no year. Otherwise None."""
        match = self.matcher.match([film])[0]
        return match.row if match.certainty >= Certainty.EXACT or film.year is None else None

    def rated(self) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        with self.lock:
            rows = np.flatnonzero(self.state.values["rated"] > 0)
            return rows, self.state.values["rated"][rows]

    def rated_days(self) -> NDArray[np.float64]:
        """For each row of `rated`, the ordinal day of its latest viewing, or else of its rating."""
        with self.lock:
            viewed, rated = (self.state.days[kind][self.rated()[0]] for kind in ("viewed", "rated"))
            return np.select([viewed > 0, rated > 0], [viewed, rated], np.nan)

    def days(self, kind: Kind) -> NDArray[np.float64]:
        """For each row, the ordinal day of its event of this kind; NaN if none, or a future day."""
        return np.where(self.state.days[kind] > 0, self.state.days[kind], np.nan)

    def marked(self, mark: Mark) -> NDArray[np.intp]:
        """The rows that have this mark. A film with a viewing counts as seen."""
        with self.lock:
            has = self.state.values[mark] > 0
            return np.flatnonzero(
                has | (self.state.values["viewed"] > 0) if mark == "seen" else has
            )

    def setting(self, name: str, default: Any = None) -> Any:
        """Read a preference that belongs to this profile, and is deleted with it."""
        key = self.rows and profile_setting(self.rows.profile, name)
        return self.journal.preference(key, default) if key else default

    def set_setting(self, name: str, value: object) -> None:
        with self.changing("the setting", is_revision=False):
            self.journal.set_preference(profile_setting(self._created().profile, name), value)

    def not_seen(self) -> NDArray[np.intp]:
        """The rows of the films that the person has said they have not seen."""
        names = [Name(Film(*each[:3]), *each[3:]) for each in self.setting("not seen", [])]
        return np.array([fit.row for fit in self.matches(names) if fit.is_sure], np.intp)

    def note_not_seen(self, row: int, on: bool = True) -> None:
        name = self.state.resolver.pick(int(row))
        new = [name.film.title, name.film.year, name.film.imdb_id, name.data_set, name.movie_id]
        others = [each for each in self.setting("not seen", []) if each != new]
        self.set_setting("not seen", [*others, new] if on else others)

    def refresh(self) -> bool:
        """Load what other processes have written. Return whether there was anything."""
        if not self.journal.lock.acquire(blocking=False):
            return False  # Another thread is importing, and the screen must not wait.
        try:
            return self._catch_up()
        finally:
            self.journal.lock.release()

    def rate(
        self, film: Film, stars: float | None, row: int | None = None, *, new: bool = False
    ) -> str | None:
        """Rate a film, or clear it with None. `new` prevents a match to a similar film."""
        if stars is None:
            return self._set(film, row, new, "rated", None, "cleared the rating of {}")
        return self._set(film, row, new, "rated", check_stars(stars), f"rated {{}} {stars:g}")

    def mark(
        self, film: Film, mark: Mark, on: bool, row: int | None = None, *, new: bool = False
    ) -> str | None:
        return self._set(film, row, new, mark, 1.0 if on else None, _WORDS[mark, on])

    def add(self, film: Film, stars: float | None) -> str | None:
        """Rate a film that the catalog lacks or, without stars, put it on the watchlist."""
        return (
            self.rate(film, stars, new=True) if stars else self.mark(film, "listed", True, new=True)
        )

    def rematch(self, entry: Entry, row: int | None) -> str | None:
        """Match an entry to a row or, with None, refuse its current or suggested match."""
        with self.changing("the match"):
            if (now := self.current(entry)) is None:
                return None
            if row is not None:
                words = f"matched {now.film} to {self.catalog.film(int(row))}"
                return self.record(words, matching(self.state, now, int(row)))
            if (wrong := self.likely_match(now) if now.row is None else now.row) is None:
                return None
            words = f"unmatched {now.film} from {self.catalog.film(wrong)}"
            return self.record(words, refusing(self.state, now, wrong))

    def undo(self) -> Undone | None:
        with self.changing("the undo") as db:
            if (step := next(reversed(self.state.undoable.values()), None)) is None:
                return None
            self._created().append(db, f"undid: {step.description}", undoes=step.id)
        name = step.changes[0].name if step.changes else NO_FILM
        if name == NO_FILM or any(isinstance(e, Event) and e.how != "key" for e in step.changes):
            return Undone(step.description, None, None)
        with self.lock:
            place, _ = self.state.place(name)
        return Undone(step.description, name.shown, place if isinstance(place, int) else None)

    @contextmanager
    def changing(self, what: str, is_revision: bool = True) -> Iterator[sqlite3.Connection]:
        """A transaction for planning and recording a step. `state` is updated before and after."""
        with self.journal.lock:
            with self.journal.writing(what, is_revision) as db:
                self._catch_up()
                with self.lock:
                    yield db
            self._catch_up()

    def record(self, description: str, changes: Sequence[Change]) -> str | None:
        """Append one step, unless there are no changes. Call inside `changing`."""
        if not changes:
            return None
        with self.journal.writing(is_revision=False) as db:  # Joins the open transaction.
            learnt = self._unsaved([change.name for change in changes])
            self._created().append(db, description, changes, learnt)
        return description

    def subject(
        self, film: Film, row: int | None, new: bool, is_rating: bool = False
    ) -> ChangedFilm:
        """The film that a step changes. `new` prevents a match to a similar catalog film."""
        state, links = self.state, []
        if row is not None:
            logs = state.films.get(int(row), [])
            # Rating this row pushes loosely matched names off it, so leave those names out.
            logs = [log for log in logs if not is_rating or (log.target or log).fit.is_sure]
            return ChangedFilm(state.unlinked(state.resolver.pick(int(row))), logs)
        if known := self.entry_of(film):
            return ChangedFilm(known.name, state.place(known.name)[1])
        name = Name(check_film(film))
        if new and state.log(name).target:
            name = state.unlinked(name)
        if new and (like := state.log(name).fit.row) is not None:
            links = [Link(name, "is_not", Name(self.catalog.film(like)))]
        return ChangedFilm(name, state.place(name, links)[1], links)

    def subject_of(self, entry: Entry) -> ChangedFilm:
        """The film that a step changes, given an entry that may be out of date."""
        return ChangedFilm((self.current(entry) or entry).name, self.state.place(entry.name)[1])

    def _set(
        self, film: Film, row: int | None, new: bool, kind: Kind, value: float | None, words: str
    ) -> str | None:
        with self.changing("the rating" if kind == "rated" else "the change"):
            subject = self.subject(film, row, new, is_rating=kind == "rated" and bool(value))
            shown = subject.name.shown
            if kind == "seen" and not value and any(slot[0] == "viewed" for slot in subject.held):
                raise MftuiError(f"{shown} is in your diary; remove it there first")
            return self.record(words.format(shown), [*subject.links, *subject.setting(kind, value)])

    def _unsaved(self, names: Sequence[Name]) -> dict[Name, str]:
        resolver = self.state.resolver
        return {name: resolver.learnt[name] for name in names if name in resolver.unsaved}

    def _created(self) -> ProfileRows:
        """The profile's rows, creating the profile if need be. Call inside a transaction."""
        journal = self.journal
        return self.rows or ProfileRows(journal.require_profile(journal.create_profile(self.name)))

    def _catch_up(self) -> bool:
        """Apply the steps that were added since the last call. Return whether anything changed."""
        with self.journal.lock:
            with self.journal.reading() as db:
                profile = self.rows.profile if self.rows else self.journal.find_profile(self.name)
                if profile is None:
                    return False
                if (name := self.journal.profiles_by_id().get(profile)) is None:
                    raise MftuiError(f"the profile '{self.name}' has been deleted")
                is_stale = self.rows is not None and self.rows.is_stale(db)
                rows = self.rows if self.rows and not is_stale else ProfileRows(profile)
                steps, learnt = rows.read(db)
            self.rows = rows
            if not (steps or is_stale or name != self.name):
                return False
            with self.lock:
                state = ProfileState(self.state.resolver) if is_stale else self.state
                state.unmatched_version = self.state.unmatched_version + is_stale
                state.resolver.learnt |= learnt
                state.resolver.unsaved.difference_update(learnt)
                state.apply(steps)
                self.name, self.state = name, state
                self.version += 1
            return True
