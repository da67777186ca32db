"""The journal: profiles, preferences, and transactions that either reach the disk or raise."""

import json
import os
import sqlite3
import threading
import time
import unicodedata
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from typing import Any

from mftui.errors import MftuiError
from mftui.journal import backups
from mftui.journal.database import connect, failure, open_journal, read_format
from mftui.journal.schema import DEFAULT_PROFILE
from mftui.journal.summary import raise_revision, read_histories
from mftui.paths import Paths
from mftui.text import plain

LONGEST_NAME = 40
BACKUP_INTERVAL = 600  # A write starts a backup if this many seconds have passed since the last.


def profile_name(text: str) -> str:
    """Clean and check a profile's name. It is only stored in the database, never used in a path."""
    name = unicodedata.normalize("NFC", " ".join(plain(text).split()))
    if not name:
        raise MftuiError("a profile needs a name")
    if len(name) > LONGEST_NAME:
        raise MftuiError(f"a profile's name can have at most {LONGEST_NAME} characters")
    return name


def profile_setting(profile: int, name: str) -> str:
    """The key of a preference that is deleted with its profile."""
    return f"profile {profile}:{name}"


class Journal(AbstractContextManager["Journal"]):
    def __init__(self, paths: Paths) -> None:
        self.paths = paths
        self.lock = threading.RLock()
        files = backups.backup_files(paths)
        self._db = open_journal(paths.journal, bool(files), lambda: self._back_up_before("upgrade"))
        self._file = paths.journal.stat()
        self._is_open = True
        # New revisions must exceed every backup's revision, even if someone has replaced the
        # journal with an older copy.
        self._revision_floor = backups.latest_revision(files)
        self._backing_up: threading.Thread | None = None
        self._backed_up_at = time.monotonic()
        with self.reading() as db:
            has_steps = db.execute("SELECT 1 FROM steps").fetchone()
            self._is_ahead = bool(has_steps) and not backups.is_backed_up(db, files)
        if self._is_ahead:  # No backup has the latest changes, as after a process was killed.
            self._start_backup()

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._backing_up:
            self._backing_up.join()
        with self.lock:
            if self._is_open:
                self._back_up()
                self._db.close()
                self._is_open = False

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._transaction("BEGIN", "the journal could not be read") as db:
            yield db

    @contextmanager
    def writing(
        self, what: str = "the change", is_revision: bool = True
    ) -> Iterator[sqlite3.Connection]:
        """A transaction that is on the disk when the block ends, or raises MftuiError.

        A change raises the revision, the counter that orders backups, unless `is_revision` is
        False, as it is for settings and for IMDb ids learnt from a catalog.
        """
        with self.lock:
            with self._transaction("BEGIN IMMEDIATE", f"{what} was not saved") as db:
                read_format(db, self.paths.journal)  # A newer mftui may have upgraded the file.
                changes = db.total_changes
                yield db
                if is_revision and db.total_changes > changes:
                    raise_revision(db, above=self._revision_floor)
            self._is_ahead |= db.total_changes > changes
            if time.monotonic() - self._backed_up_at > BACKUP_INTERVAL:
                self._start_backup()

    @contextmanager
    def _transaction(self, begin: str, what_failed: str) -> Iterator[sqlite3.Connection]:
        with self.lock:
            if not self._is_open:
                raise MftuiError(f"{what_failed}: the journal is closed")
            if self._db.in_transaction:
                yield self._db
                return
            try:
                self._db.execute(begin)
                yield self._db
                self._db.execute("COMMIT")
            except sqlite3.Error as error:
                raise failure(error, self.paths.journal, what_failed) from error
            finally:
                with suppress(sqlite3.Error):
                    self._db.rollback()

    @contextmanager
    def _unchecked(self) -> Iterator[None]:
        """Turn off foreign keys, or SQLite would scan every event for each film deleted."""
        with self.lock:
            self._db.execute("PRAGMA foreign_keys = OFF")
            try:
                yield
            finally:
                self._db.execute("PRAGMA foreign_keys = ON")

    def _start_backup(self) -> None:
        """Back up in a thread, so that no keystroke waits."""
        if not (self._backing_up and self._backing_up.is_alive()):
            self._backed_up_at = time.monotonic()
            self._backing_up = threading.Thread(target=self._back_up)
            self._backing_up.start()

    def _back_up(self) -> None:
        try:
            with closing(sqlite3.connect(":memory:")) as snapshot:
                with self.reading() as db:
                    has_steps = db.execute("SELECT 1 FROM sqlite_sequence WHERE name = 'steps'")
                    if not (has_steps.fetchone() and self._is_ahead) or self._is_replaced():
                        return
                    db.backup(snapshot)
                    self._is_ahead, deleted = False, self.deleted_profiles()
                made = backups.back_up(snapshot, self.paths)
            backups.rotate(self.paths, deleted, made)
        except (OSError, sqlite3.Error, MftuiError):
            # A failed backup must not stop a rating. Try again at the next chance.
            self._is_ahead = True

    def _is_replaced(self) -> bool:
        """Whether a restore has put another file in place. A deleted journal is still backed up."""
        path = self.paths.journal
        return path.exists() and not os.path.samestat(self._file, path.stat())

    def _back_up_before(self, act: str) -> None:
        """Back up through another connection, since SQLite cannot copy one that is writing."""
        with closing(connect(self.paths.journal)) as committed:
            backups.back_up(committed, self.paths, before=act)

    def deleted_profiles(self) -> set[str]:
        """The `LogExtent.key` of each profile that was deleted."""
        return set(self.preference("deleted", []))

    def profiles(self) -> list[str]:
        """The profiles' names, oldest first. There is always at least one."""
        return list(self.profiles_by_id().values())

    def profiles_by_id(self) -> dict[int, str]:
        with self.reading() as db:
            return dict(db.execute("SELECT id, name FROM profiles ORDER BY id"))

    def find_profile(self, name: str) -> int | None:
        """The id of the profile with this name, in any letter case."""
        wanted = profile_name(name).casefold()
        found = (id_ for id_, known in self.profiles_by_id().items() if known.casefold() == wanted)
        return next(found, None)

    def stored_name(self, name: str) -> str:
        """A profile's name in the letter case in which it is kept."""
        with self.reading():
            return self.profiles_by_id()[self.require_profile(name)]

    def require_profile(self, name: str) -> int:
        if (found := self.find_profile(name)) is None:
            known = ", ".join(self.profiles())
            raise MftuiError(f"there is no profile named '{plain(name)}'; there are: {known}")
        return found

    def create_profile(self, name: str) -> str:
        with self.writing("the profile") as db:
            name = self._free_name(name)
            db.execute("INSERT INTO profiles (name) VALUES (?)", (name,))
        return name

    def rename_profile(self, old: str, new: str) -> str:
        with self.writing("the name") as db:
            profile = self.require_profile(old)
            name = self._free_name(new, own=profile)
            db.execute("UPDATE profiles SET name = ? WHERE id = ?", (name, profile))
        return name

    def delete_profile(self, name: str) -> None:
        """Delete a profile and its history. If it was the last, create an empty default profile."""
        with self._unchecked(), self.writing() as db:
            profile = self.require_profile(name)
            try:
                self._back_up_before("delete")
            except (OSError, sqlite3.Error) as error:
                what = "the profile was not deleted, for want of a backup"
                raise failure(error, self.paths.backups, what) from error
            keys = {history.key for history in read_histories(db) if history.profile == profile}
            self.set_preference("deleted", sorted(self.deleted_profiles() | keys))
            for rows in (
                "events WHERE step IN (SELECT id FROM steps WHERE profile = ?)",
                "links WHERE film IN (SELECT id FROM films WHERE profile = ?)",
                "steps WHERE profile = ?",
                "films WHERE profile = ?",
                "profiles WHERE id = ?",
            ):
                db.execute(f"DELETE FROM {rows}", (profile,))
            db.execute("DELETE FROM preferences WHERE key LIKE ?", (profile_setting(profile, "%"),))
            if not self.profiles():
                db.execute("INSERT INTO profiles (name) VALUES (?)", (DEFAULT_PROFILE,))

    def _free_name(self, text: str, own: int | None = None) -> str:
        name = profile_name(text)
        if self.find_profile(name) not in (None, own):
            raise MftuiError(f"there is already a profile named '{name}'")
        return name

    def preference(self, key: str, default: Any = None) -> Any:
        with self.reading() as db:
            found = db.execute("SELECT value FROM preferences WHERE key = ?", (key,)).fetchone()
        try:
            return default if found is None else json.loads(found[0])
        except ValueError:
            return default

    def set_preference(self, key: str, value: object) -> None:
        with self.writing("the setting", is_revision=False) as db:
            db.execute("REPLACE INTO preferences VALUES (?, ?)", (key, json.dumps(value)))
