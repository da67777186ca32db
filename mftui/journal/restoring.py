"""Going back to a backup, or bringing a deleted profile back from one."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from mftui.errors import MftuiError
from mftui.journal import backups
from mftui.journal.database import connect, failure
from mftui.journal.journal import LONGEST_NAME, Journal, profile_setting
from mftui.journal.rows import ProfileRows
from mftui.journal.summary import (
    JournalSummary,
    LogExtent,
    is_sound,
    raise_revision,
    read_summary,
    upgraded_copy,
)
from mftui.paths import Paths
from mftui.storage import replacing


def choose_backup(paths: Paths, named: Path | None = None) -> Path:
    """The backup that is given by its path or its name, or else the latest sound one."""
    if named:
        backup = named if named.exists() else paths.backups / named
        if not is_sound(backup):
            raise MftuiError(f"{named} is not a journal that this version of mftui can read")
        return backup
    if latest := next(filter(is_sound, backups.list_backups(paths)), None):
        return latest
    raise MftuiError(
        f"there is no backup to restore in {paths.backups}; "
        f"to start afresh, move that folder and {paths.journal} away"
    )


def restore(paths: Paths, backup: Path) -> Path | None:
    """Put a backup in the journal's place. Returns where the old journal has been set aside."""
    aside = paths.journal.with_name(f"journal-set-aside-{backups.timestamp()}.sqlite")
    states = filter(None, [*backups.read_backups(paths), read_summary(paths.journal)])
    latest = max((state.rank[0] for state in states), default=0)
    try:
        with replacing(paths.journal) as scratch:
            with closing(connect(backup)) as old:
                backups.copy(old, scratch, origin=backup)
            with closing(connect(scratch)) as new:
                raise_revision(new, above=latest)  # From now on, this is the latest state.
                with suppress(OSError, sqlite3.Error):  # A full disk must not stop a restore.
                    backups.back_up(new, paths)
            # SQLite would replay a leftover rollback file into the restored journal.
            for suffix in ("", "-journal"):
                with suppress(FileNotFoundError):
                    Path(f"{paths.journal}{suffix}").rename(f"{aside}{suffix}")
    except (OSError, sqlite3.Error) as error:
        raise failure(error, paths.journal, "the backup was not restored") from error
    return aside if aside.exists() else None


def fuller_backup(paths: Paths) -> Path | None:
    """The latest sound backup that has changes which the journal lacks."""
    journal = read_summary(paths.journal)
    for backup in backups.read_backups(paths):
        if journal and not all(map(journal.holds, backup.histories)) and is_sound(backup.path):
            return backup.path
    return None


def last_deleted(paths: Paths) -> tuple[Path, LogExtent] | None:
    """The backup and log of the last deleted profile. None if a backup is ahead of the journal."""
    journal, copies = read_summary(paths.journal), backups.read_backups(paths)
    if journal is None or (copies and copies[0].rank > journal.rank):
        return None
    for backup in copies:
        if "-before-delete" in backup.path.name:
            for history in backup.histories:
                if _is_missing(history, journal) and is_sound(backup.path):
                    return backup.path, history
    return None


def _is_missing(history: LogExtent, journal: JournalSummary) -> bool:
    return not any(
        history.profile == other.profile or (history.name == other.name and not history.steps)
        for other in journal.histories
    )


def undelete(paths: Paths, backup: Path, history: LogExtent) -> str:
    """Copy one profile back, and leave the others as they are. Returns its name."""
    profile, name = history.profile, history.name
    with Journal(paths) as journal, journal.writing("the profile") as db:
        with upgraded_copy(backup) as old:
            steps, learnt = ProfileRows(profile).read(old)
            query = "SELECT * FROM preferences WHERE key LIKE ?"
            settings = old.execute(query, (profile_setting(profile, "%"),)).fetchall()
        # Deleting the only profile leaves an empty one, which may have the same name.
        unused = "DELETE FROM profiles WHERE id = ? AND id NOT IN (SELECT profile FROM steps)"
        db.execute(unused, (journal.find_profile(name),))
        number = 1
        while journal.find_profile(name) is not None:
            number += 1
            name = f"{history.name[: LONGEST_NAME - 4]} {number}"
        db.execute("INSERT INTO profiles VALUES (?, ?)", (profile, name))
        db.executemany("REPLACE INTO preferences VALUES (?, ?)", settings)
        ids: dict[int | None, int | None] = {None: None}
        rows = ProfileRows(profile)
        for step in steps:
            ids[step.id] = rows.append(db, step.description, undoes=ids[step.undoes], at=step.at)
        rows.write(db, [(ids[step.id], each) for step in steps for each in step.changes], learnt)
        journal.set_preference("deleted", sorted(journal.deleted_profiles() - {history.key}))
    return name
