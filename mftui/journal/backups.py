"""Automatic backups of the journal: writing them, ordering them, and deleting old ones."""

import re
import sqlite3
from collections.abc import Collection
from contextlib import closing
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from mftui.journal.database import check, connect, create_private
from mftui.journal.summary import JournalSummary, is_sound, read_rank, read_summary
from mftui.paths import Paths
from mftui.storage import replacing

KEEP_LATEST = 5
KEEP_DAYS = 10


def backup_files(paths: Paths) -> list[Path]:
    """The backups' paths, unordered, without opening them."""
    return list(paths.backups.glob("journal-*.sqlite"))


def read_backups(paths: Paths) -> list[JournalSummary]:
    """Read the backups that are readable, the latest state first."""
    readable = filter(None, map(read_summary, backup_files(paths)))
    return sorted(readable, key=lambda backup: (backup.rank, backup.path), reverse=True)


def list_backups(paths: Paths) -> list[Path]:
    """The backups' paths, the latest state first and the unreadable last."""
    readable = [backup.path for backup in read_backups(paths)]
    return readable + sorted({*backup_files(paths)} - {*readable}, reverse=True)


def latest_revision(files: list[Path]) -> int:
    """The highest revision, read from the file names so that a launch opens no backup."""
    found = (re.search(r"Z-r(\d{1,15})\.", file.name) for file in files)
    return max((int(each[1]) for each in found if each), default=0)


def is_backed_up(db: sqlite3.Connection, files: list[Path]) -> bool:
    label = f"Z-{_label(db)}"
    return any(file.stem.partition("-before-")[0].endswith(label) for file in files)


def back_up(db: sqlite3.Connection, paths: Paths, before: str = "") -> Path:
    """Write a backup. One that is made `before` a deletion or an upgrade is kept for longer."""
    paths.backups.mkdir(mode=0o700, parents=True, exist_ok=True)
    name = f"journal-{timestamp()}-{_label(db)}{before and f'-before-{before}'}.sqlite"
    with replacing(paths.backups / name) as scratch:
        copy(db, scratch, origin=paths.journal)
    return paths.backups / name


def copy(db: sqlite3.Connection, path: Path, origin: Path) -> None:
    create_private(path)
    with closing(connect(path)) as new:
        db.backup(new)
        check(new, origin)  # A damaged copy must not displace a good one.


def rotate(paths: Paths, deleted: Collection[str], newest: Path) -> None:
    """Delete old backups, except any that is the only sound copy of some profile's steps.

    Profiles in `deleted` get no such protection. A file that cannot be read stays, since nobody
    knows what it holds.
    """
    backups = read_backups(paths)
    last_of_day: dict[str, JournalSummary] = {}
    for backup in backups:
        last_of_day.setdefault(backup.path.name.partition("T")[0], backup)
    wanted = {
        *backups[:KEEP_LATEST],
        *[backup for backup in backups if "-before-" in backup.path.name][:KEEP_LATEST],
        *list(last_of_day.values())[:KEEP_DAYS],
    }
    kept = [backup for backup in backups if backup in wanted]
    sound = cache(lambda path: path == newest or is_sound(path))  # `newest` was just checked.
    for backup in backups:
        if backup not in wanted:
            histories = (h for h in backup.histories if h.key not in deleted)
            if all(any(k.holds(h) and sound(k.path) for k in kept) for h in histories):
                backup.path.unlink(missing_ok=True)  # Another process may be rotating them too.
            else:
                kept.append(backup)


def timestamp() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H%M%S.%fZ")


def _label(db: sqlite3.Connection) -> str:
    revision, rows, *_ = read_rank(db)
    return f"r{revision}.{rows}"
