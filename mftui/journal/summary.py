"""What a journal or a backup contains, read without a catalog, for comparing two of them."""

import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from mftui.errors import MftuiError
from mftui.journal.database import check, connect, migrate, read_format
from mftui.text import count

UNREADABLE = (MftuiError, sqlite3.Error, UnicodeDecodeError)


@dataclass(frozen=True)
class LogExtent:
    """The length and ends of one profile's log. A file with the last step has the whole log."""

    profile: int
    name: str
    steps: int
    began: str | None  # The first step's time, which tells apart profiles that reused one id.
    last: tuple[str, str] | None  # The last step's time and description.

    @property
    def key(self) -> str:
        return f"{self.profile} {self.began}"


@dataclass(frozen=True)
class JournalSummary:
    path: Path
    rank: tuple[int, ...]  # A sort key that is higher for a later state. It uses no clock.
    histories: tuple[LogExtent, ...]

    def holds(self, history: LogExtent) -> bool:
        """Whether this file has all the steps of that log."""
        query = "SELECT at, description FROM steps WHERE profile = ? ORDER BY id LIMIT 1 OFFSET ?"
        if history.last is None or history in self.histories:
            return True
        with suppress(*UNREADABLE), _reading(self.path) as db:
            found = db.execute(query, (history.profile, history.steps - 1)).fetchone()
            return bool(found == history.last)
        return False


def read_revision(db: sqlite3.Connection) -> int:
    query = "SELECT CAST(value AS INTEGER) FROM preferences WHERE key = 'revision'"
    return int((db.execute(query).fetchone() or [0])[0])


def raise_revision(db: sqlite3.Connection, above: int) -> None:
    """Increment the revision, to more than `above` so that the count survives a restore."""
    db.execute(
        "REPLACE INTO preferences VALUES ('revision', ?)", (max(read_revision(db), above) + 1,)
    )


def read_rank(db: sqlite3.Connection) -> tuple[int, ...]:
    """A sort key for states: the revision, then the rows ever added, then the profiles deleted."""
    query = "SELECT coalesce(sum(seq), 0), -(SELECT count(*) FROM profiles) FROM sqlite_sequence"
    return read_revision(db), *db.execute(query).fetchone()


def read_histories(db: sqlite3.Connection) -> tuple[LogExtent, ...]:
    own = "FROM steps WHERE profile = profiles.id"
    query = f"""
        SELECT profiles.id, name, (SELECT count(*) {own}), (SELECT at {own} ORDER BY id LIMIT 1),
            at, description
        FROM profiles LEFT JOIN steps ON steps.id = (SELECT max(id) {own}) ORDER BY 1"""
    return tuple(
        LogExtent(profile, name, steps, began, (at, words) if steps else None)
        for profile, name, steps, began, at, words in db.execute(query)
    )


def read_summary(path: Path) -> JournalSummary | None:
    """Read a file's summary without checking its integrity. None if it cannot be read."""
    with suppress(*UNREADABLE), _reading(path) as db:
        return JournalSummary(path, read_rank(db), read_histories(db))
    return None


def is_sound(path: Path) -> bool:
    with suppress(*UNREADABLE), _reading(path) as db:
        check(db, path)
        return True
    return False


def count_ratings(path: Path) -> dict[str, int] | None:
    """Count each profile's ratings, merging names that share an id. None if the file is damaged."""
    live = "coalesce(step, 0) NOT IN (SELECT undoes FROM steps WHERE undoes IS NOT NULL)"
    with suppress(*UNREADABLE), upgraded_copy(path) as db:
        query = f"SELECT film, other FROM links WHERE relation = 'is' AND {live} ORDER BY step"
        same = dict(db.execute(query))
        query = """SELECT id, profile, coalesce(imdb_id, address, printf(
            '%s %s %s %s %s %s', title, year, tmdb_id, movielens_id, data_set, movie_id
        )) FROM films"""
        films = {row[0]: row[1:] for row in db.execute(query)}
        query = f"SELECT film, value FROM events WHERE kind = 'rated' AND {live} ORDER BY id"
        latest = {films[same.get(film, film)]: value for film, value in db.execute(query)}
        counts = Counter(profile for (profile, _), value in latest.items() if value)
        return {
            name: counts[id_]
            for id_, name in db.execute("SELECT id, name FROM profiles ORDER BY id")
        }
    return None


@contextmanager
def upgraded_copy(path: Path) -> Iterator[sqlite3.Connection]:
    """Yield a copy in memory of a sound journal or backup, upgraded to the latest format."""
    with _reading(path) as stored, closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
        check(stored, path)
        stored.backup(db)
        migrate(db, path, back_up=lambda: None)
        yield db


def describe(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} ({count(n, 'rating')})" for name, n in counts.items())


@contextmanager
def _reading(path: Path) -> Iterator[sqlite3.Connection]:
    with closing(connect(path)) as db:
        db.execute("BEGIN")
        read_format(db, path)
        yield db
