"""Opening and upgrading the journal's SQLite file safely."""

import sqlite3
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path, PurePath

from mftui.errors import MftuiError
from mftui.journal import migration
from mftui.journal.schema import APPLICATION_ID, FILM_TABLES, FORMAT, PROFILE_TABLES

BUSY_TIMEOUT = 15  # seconds to wait for another process's write
_SMALLEST_FILE = 512  # bytes: SQLite's smallest page


class Damaged(MftuiError):
    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(
            f"the journal {path} is damaged ({cause}) and was left as it is; "
            "`mftui restore` sets it aside and brings back the latest backup"
        )


def create_private(path: Path) -> None:
    """Make an empty file that only its owner can read, unless it is there already.

    SQLite gives its side files the permissions of the database.
    """
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with suppress(FileExistsError):
        path.touch(mode=0o600, exist_ok=False)


def file_uri(path: PurePath) -> str:
    """A URI for SQLite, which refuses file://host/share but accepts the host inside the path."""
    uri = path.as_uri()
    return uri if uri.startswith("file:///") else uri.replace("file://", "file:////", 1)


def connect(path: Path) -> sqlite3.Connection:
    """Connect to an existing file. The caller must begin transactions explicitly."""
    db = sqlite3.connect(
        f"{file_uri(path.absolute())}?mode=rw",
        uri=True,
        timeout=BUSY_TIMEOUT,
        isolation_level=None,
        check_same_thread=False,
    )
    try:
        # Stay with SQLite's rollback mode. Unlike WAL, it leaves every commit in the one file, can
        # read in a read-only folder, and refuses to write to a file that has been moved away.
        db.execute("PRAGMA synchronous = EXTRA")
        db.execute("PRAGMA fullfsync = ON")  # On macOS, a plain fsync stops at the drive's cache.
        db.execute("PRAGMA secure_delete = ON")
    except BaseException:
        db.close()
        raise
    return db


def open_journal(path: Path, has_backups: bool, back_up: Callable[[], None]) -> sqlite3.Connection:
    """Open and check the journal. One in an older format is backed up, and then upgraded."""
    try:
        if not has_backups:
            create_private(path)
        elif not path.exists():  # Creating an empty journal would hide the loss.
            raise MftuiError(
                f"the journal {path} is missing, so it counts as damaged; `mftui restore` brings "
                "back the latest backup, or move the backups away to start afresh"
            )
        status = path.stat()
        # SQLite would take so short a file for a new database, and write over it.
        if status.st_size < _SMALLEST_FILE and (status.st_size or has_backups):
            raise Damaged(path, "it is cut short")
        db = connect(path)
        try:
            migrate(db, path, back_up)
            check(db, path)
            db.execute("PRAGMA foreign_keys = ON")
        except BaseException:
            db.close()
            raise
    except (OSError, sqlite3.Error, UnicodeDecodeError) as error:
        raise failure(error, path, "the journal could not be opened") from error
    if status.st_mode & 0o077:
        with suppress(OSError):
            path.chmod(status.st_mode & 0o700)
    return db


def migrate(db: sqlite3.Connection, path: Path, back_up: Callable[[], None]) -> None:
    """Upgrade to the latest format in one transaction, so that a failure leaves the old intact."""
    if read_format(db, path) < FORMAT:
        db.execute("BEGIN IMMEDIATE")
        if version := read_format(db, path):  # Another process may have upgraded it first.
            back_up()
        if version == 0:
            for statement in (*PROFILE_TABLES, *FILM_TABLES):
                db.execute(statement)
        elif version == 1:
            try:
                migration.upgrade(db)
            except (LookupError, TypeError, ValueError) as error:
                raise Damaged(path, "some of its rows are garbled") from error
        db.execute(f"PRAGMA user_version = {FORMAT}")
        db.execute("COMMIT")


def read_format(db: sqlite3.Connection, path: Path) -> int:
    """Return the file's format number, or 0 if it is blank. Raise if it is newer or foreign."""
    version, application, tables = db.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_user_version, pragma_application_id"
    ).fetchone()
    if version > FORMAT:
        raise MftuiError(
            f"the journal {path} is from a newer version of mftui (format {version}) and was "
            "left as it is; upgrade mftui, or set MFTUI_HOME to another folder"
        )
    if (version or tables) and (version < 1 or application != APPLICATION_ID):
        raise Damaged(path, "it is not in mftui's format")
    return int(version)


def check(db: sqlite3.Connection, path: Path) -> None:
    if not read_format(db, path):
        raise Damaged(path, "it is empty")
    if db.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
        raise Damaged(path, "it fails SQLite's integrity check")
    if db.execute("PRAGMA foreign_key_check").fetchone():
        raise Damaged(path, "some of its rows are missing")


def failure(error: Exception, path: Path, what: str) -> MftuiError:
    """Convert a disk or SQLite failure to a readable error."""
    if isinstance(error, OSError):
        return MftuiError(f"{what}: {error.strerror} ({error.filename or path})")
    name = getattr(error, "sqlite_errorname", "")
    causes = {
        "SQLITE_FULL": "the disk is full",
        "SQLITE_READONLY_DBMOVED": "the file was moved or replaced, so start mftui again",
        "SQLITE_READONLY": "the file or its folder is read-only",
        "SQLITE_CANTOPEN": "the file or its folder is read-only, or out of reach",
        "SQLITE_IOERR": "the disk is full, or failed",
        "SQLITE_BUSY": "another program keeps it locked",
    }
    for prefix, cause in causes.items():
        if name.startswith(prefix):
            return MftuiError(f"{what}: {cause} ({path})")
    if name.startswith(("SQLITE_PERM", "SQLITE_PROTOCOL", "SQLITE_NOMEM", "SQLITE_LOCKED")):
        return MftuiError(f"{what}: {error} ({path})")
    return MftuiError(f"{what}: {Damaged(path, 'SQLite cannot read it')}")
