"""The commands `paths`, `backups` and `restore`, which work even if the journal is damaged."""

from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from datetime import datetime

from mftui.cli.output import confirm, note, say, show_rows
from mftui.journal import restoring
from mftui.journal.backups import list_backups
from mftui.journal.summary import count_ratings, describe
from mftui.paths import find_paths
from mftui.text import count


def paths(args: Namespace) -> None:
    rows = [{"name": name, "path": str(path)} for name, path in asdict(find_paths()).items()]
    show_rows(("name", "path"), rows, args.format)


def backups(args: Namespace) -> None:
    files = list_backups(find_paths())
    with ThreadPoolExecutor() as pool:  # Threads help here, since SQLite releases the GIL.
        rows = [
            {
                "made": f"{datetime.fromtimestamp(file.stat().st_mtime):%Y-%m-%d %H:%M:%S}",
                "sound": counts is not None,
                "ratings": counts and sum(counts.values()),
                "profiles": counts and ", ".join(f"{name} ({n})" for name, n in counts.items()),
                "path": str(file),
            }
            for file, counts in zip(files, pool.map(count_ratings, files), strict=True)
        ]
    empty = "No backups yet: the first is made once something is rated."
    show_rows(("made", "sound", "ratings", "profiles", "path"), rows, args.format, empty)


def restore(args: Namespace) -> None:
    where = find_paths()
    now = count_ratings(where.journal)
    if now and not args.backup and (deleted := restoring.last_deleted(where)):
        backup, history = deleted
        ratings = count((count_ratings(backup) or {}).get(history.name, 0), "rating")
        what = f"the deleted profile '{history.name}', with {ratings}"
        if not args.yes:
            confirm(f"The journal is sound. Bring back {what}?", f"--yes brings back {what}")
        name = restoring.undelete(where, backup, history)
        say(f"Restored the profile '{name}', with {ratings}. The others are as they were.")
        return
    backup = restoring.choose_backup(where, args.backup)
    then = describe(count_ratings(backup) or {})
    if now and not args.yes:
        state, going = f"is sound, with {describe(now)}", f"back to {backup.name}, with {then}"
        confirm(
            f"The journal {state}. Set it aside, and go {going}?",
            f"the journal {state}; --yes sets it aside and goes {going}",
        )
    aside = restoring.restore(where, backup)
    say(f"Restored {backup}: {then}.")
    if aside:
        say(f"The journal that was there is now {aside}{f': {describe(now)}' if now else ''}.")
    if not args.backup and (fuller := restoring.fuller_backup(where)):
        note(f"{fuller.name} has changes that this lacks: {describe(count_ratings(fuller) or {})}.")
