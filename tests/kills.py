"""Kill the app at a random moment, and see what the journal holds. For tests and a benchmark."""

import csv
import io
import re
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import dataclass

from tests.terminal import Terminal

IMPORTED = 1500


@dataclass(frozen=True)
class Outcome:
    shown: int  # ratings that the screen showed as saved
    lost: int
    imported: int
    partial: bool


def is_being_written(home):
    with closing(sqlite3.connect(home / "journal.sqlite", timeout=0)) as journal:
        try:
            journal.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            return True
    return False


def kill_once(home, data, doing, rng):
    """It uses a new profile, so one home can be killed again and again; each launch must work."""
    profile, shown = f"p{rng.getrandbits(32)}", {}
    options = ["--profile", profile, "--data", data]
    with Terminal(home, *options, size=(160, 30)) as terminal:

        def note_what_is_saved(text):
            if found := re.search(r"Saved (★+) (.+?) \(\d{4}\)  u undoes", text):
                shown[found[2]] = len(found[1])
            return found

        terminal.wait("0 rated")
        terminal.send("b4")
        terminal.wait(note_what_is_saved)
        if doing == "importing":
            export = home.parent / f"{profile}.csv"
            rows = "".join(f"Unreleased {n},2030,3\n" for n in range(IMPORTED))
            export.write_text("title,year,stars\n" + rows)
            terminal.send(f"i\x1b[200~{export}\x1b[201~\r")
            terminal.wait("enter import")
            terminal.send("\r")
            # Most of an import is reading, and a kill then would prove nothing.
            deadline = time.monotonic() + 5
            while not is_being_written(home) and time.monotonic() < deadline:
                terminal.pause(0.002)
            terminal.pause(rng.uniform(0, 0.15))
        else:
            if doing == "training":
                terminal.send(f"tG{rng.randrange(10**6)}\rb")
                terminal.wait("Search by title")
            for _ in range(rng.randrange(2, 25)):
                terminal.send(f"j{rng.randint(1, 5)}")
                terminal.pause(rng.uniform(0, 0.05))
                note_what_is_saved(terminal.text)
        terminal.process.kill()
        terminal.exit_code()
        note_what_is_saved(terminal.text)
    listed = subprocess.run(
        [sys.executable, "-m", "mftui", "ratings", "--format", "csv", *options],
        env=terminal.environment,
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    held = {
        (row["title"], float(row["stars"])) for row in csv.DictReader(io.StringIO(listed.stdout))
    }
    imported = sum(title.startswith("Unreleased") for title, _ in held)
    return Outcome(len(shown), len(shown.items() - held), imported, 0 < imported < IMPORTED)
