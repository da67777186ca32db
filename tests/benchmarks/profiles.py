"""Every command and every page, with 20, 1,000 and 10,000 ratings in the profile.

python -m tests.benchmarks.profiles HOME [SIZE ...]

HOME is a scratch folder. Run `MFTUI_HOME=HOME mftui facts add ...` first to time it with facts.
Times are milliseconds. A command or a launch gets the median of three runs, a page its first
opening, and a kind of key the 95th percentile. The app runs on a real pty.
"""

import os
import random
import sys
from pathlib import Path
from statistics import median, quantiles

from mftui.paths import find_paths
from tests.benchmarks.journal import command, fill
from tests.benchmarks.screens import SIZES, is_trained, rate, search, type_key
from tests.terminal import Terminal

COMMANDS = (
    ["recommend"],
    ["recommend", "--where", "genre:thriller year:2005- stars:3.5-"],
    ["search", "godfather"],
    ["show", "Heat (1995)"],
    ["explain", "Heat (1995)"],
    ["similar", "Heat (1995)"],
    ["watchlist"],
    ["diary"],
    ["taste"],
    ["lists"],
    ["lists", "show", "Sundays"],
    ["log", "Blade Runner", "4"],
    ["rate", "Heat (1995)", "STARS"],
)
PAGES = {
    "finds": "]",
    "new": "]",
    "picks": "]",
    "similar": "\r",
    "person": "P",
    "browse": "b",
    "ratings": "y",
    "taste": "]",
    "watchlist": "]",
    "diary": "]",
    "lists": "]",
    "for you": "f",
    "log": "E",
    "left": "\x1b",
    "steer": "d",
    "closed": "\x1b",
    "round": "r",
}


def tail(seconds):
    return quantiles(seconds, n=20)[-1] * 1000


def time_commands():
    for title in ("Heat (1995)", "Fargo (1996)", "Alien (1979)"):
        command("lists", "add", "Sundays", title)
    times = {}
    for words in COMMANDS:
        name = " ".join(words[:2]) if {"--where", "Sundays"} & {*words} else words[0]
        # The stars differ in each run, since repeating a rating writes nothing.
        runs = ([word.replace("STARS", stars) for word in words] for stars in "123")
        times[name] = median(command(*run) for run in runs)
    return times


def time_app(home, size):
    times, rng, launches = {}, random.Random(0), []
    for _ in range(3):
        with Terminal(home, size=size) as terminal:
            launches.append(terminal.wait("likely ") - terminal.started)
    with Terminal(home, size=size) as terminal:
        terminal.wait(is_trained)
        terminal.pause(2)
        times["launch"] = median(launches) * 1000
        times["rating"] = tail([rate(terminal, turn, rng) for turn in range(60)])
        times["letter"] = tail(search(terminal))
        for page, key in PAGES.items():
            # Taste's error figure comes later, from the background. Without the facts, no film has
            # people, so that key changes nothing.
            if took := type_key(terminal, key, first=page == "taste"):
                times[page] = took * 1000
        times["answer"] = tail([type_key(terminal, rng.choice("2345 ")) for _ in range(20)])
        terminal.send("\x1b")
        terminal.pause(0.3)
        for page, key in {"settings": "t", "matrix": "[", "axes": "[", "compare": "["}.items():
            times[page] = type_key(terminal, key, first=True) * 1000
            terminal.wait(lambda text: " left" not in text.splitlines()[-2])
    return times


if __name__ == "__main__":
    os.environ["MFTUI_HOME"] = str(home := Path(sys.argv[1]).absolute())
    for ratings in map(int, sys.argv[2:] or (20, 1_000, 10_000)):
        fill(find_paths(), ratings)
        sizes = SIZES if ratings == 1_000 else SIZES[:1]
        for where, size in {"commands": None, **{f"{w}×{h}": (w, h) for w, h in sizes}}.items():
            times = time_app(home, size) if size else time_commands()
            said = ", ".join(f"{name} {took:.0f}" for name, took in times.items())
            print(f"{ratings:,} ratings, {where}: {said}", flush=True)
