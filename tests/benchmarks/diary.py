"""The Diary against Ratings, for a profile with 10,000 viewings, on a real pty.

python -m tests.benchmarks.diary [VIEWINGS]

Each figure is the median time from a key to the end of the frame that shows its effect.
"""

import os
import random
import statistics
import sys
import tempfile
from datetime import date, timedelta
from pathlib import Path

from mftui.journal.log import Event, Name, Viewing
from mftui.session.session import open_session
from mftui.transfer.merging import import_parsed
from mftui.transfer.records import ParsedFile, Record
from tests.benchmarks.screens import is_trained, type_key
from tests.terminal import Terminal

LAUNCHES = 3
# The page from which one key opens it, and that key.
WAYS_IN = {"Ratings": ("", "y"), "Diary": ("y]]", "]")}
KEYS = {
    "move": ["j"] * 10,
    "page": ["\x1b[6~"] * 10,
    "rate": "12345" * 2,
    "undo": "u" * 10,
    "reverse": "S" * 6,
}


def fill(viewings):
    rng, records = random.Random(0), []
    with open_session() as session:
        rows = rng.sample(range(len(session.catalog)), min(viewings, len(session.catalog) - 500))
        for at in range(viewings):
            day, note = date.today() - timedelta(1 + at // 2), "A note on it. " * rng.randrange(30)
            viewing = Viewing(day, rng.randint(1, 10) / 2, note, key=str(at))
            name = Name(session.film(rows[at % len(rows)]))
            records.append(Record("", name, (Event.of_viewing(name, viewing),)))
        import_parsed(session.profile, [ParsedFile("diary", "", records)], "imported a diary")


def time_page(home, page):
    with Terminal(home) as terminal:
        terminal.wait(is_trained, 600)
        before, opening = WAYS_IN[page]
        terminal.send(before)
        terminal.pause(1.5)
        times = {"open": [type_key(terminal, opening)]}
        assert f"[{page}]" in terminal.text
        for kind, keys in KEYS.items():
            times[kind] = [type_key(terminal, key, part=lambda lines: lines) for key in keys]
        terminal.send("/")
        terminal.pause(0.3)
        times["letter"] = [type_key(terminal, key) for key in "the godf"]
    return times


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MFTUI_HOME"] = folder
        fill(int(sys.argv[1]) if sys.argv[1:] else 10_000)
        runs = [{page: time_page(Path(folder), page) for page in WAYS_IN} for _ in range(LAUNCHES)]
    for kind in runs[0]["Diary"]:
        ratings, diary = (
            1000 * statistics.median(took for run in runs for took in run[page][kind] if took)
            for page in WAYS_IN
        )
        print(f"{kind}: Diary {diary:.0f} ms, Ratings {ratings:.0f} ms, {diary / ratings:.2f} ×")
