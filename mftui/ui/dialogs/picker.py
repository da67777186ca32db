"""Choosing a file or a folder: type a path, or browse to it."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from mftui.tables.archive import typed_path
from mftui.ui.dialogs.basic import Finder
from mftui.ui.widgets.spans import Line, Span, quiet

SUFFIXES = {".csv", ".dat", ".data", ".inter", ".json", ".parquet", ".tsv", ".txt", ".xlsx", ".zip"}
SUFFIXES |= {".htm", ".html", ".md", ".rss", ".xls", ".xml"}
MOST_SHOWN = 500

# A path, and True if choosing it ends the dialog, or False if it opens that folder.
Choice = tuple[Path, bool]


class Picker(Finder[Choice]):
    def __init__(self, title: str, text: str) -> None:
        super().__init__(title, text, choices)
        self.box.placeholder = "Type or paste a path, or pick from this folder"

    def choose(self, choice: Choice) -> None:
        path, is_answer = choice
        if is_answer:
            self.dismiss(choice)
        else:
            self.box.value = str(path).rstrip(os.sep) + os.sep
            self.box.cursor_position = len(self.box.value)


def choices(text: str) -> Sequence[tuple[Line, Choice]]:
    """List the choices for a partly typed path: "~/films/rat" gives its folder's "ratings.csv"."""
    is_dropped = re.search(r"""^\s*(['"]|file:)|\\[ ()&']""", text)
    folder_text, name = os.path.split(typed_path(text) if is_dropped else text.strip())
    rows: list[tuple[Line, Choice]] = []
    with suppress(OSError, RuntimeError, ValueError):
        folder = Path(folder_text).expanduser().resolve()
        paths = [
            path
            for path in folder.iterdir()
            if name.casefold() in path.name.casefold()
            and (name.startswith(".") or not path.name.startswith("."))
        ]
        paths.sort(key=lambda path: (path.name != name, path.name.casefold()))
        if not name:
            rows.append(([Span(f"..{os.sep}", "accent")], (folder.parent, False)))
            whole: tuple[Line, Choice] = [quiet("This whole folder")], (folder, True)
            rows.insert(0 if folder_text else 1, whole)
        for path in paths[:MOST_SHOWN]:
            if os.path.isdir(path):  # noqa: PTH112 (unlike Path's, it never raises)
                rows.append(([Span(path.name + os.sep, "accent")], (path, False)))
            elif path.suffix.lower() in SUFFIXES or path.name == name:
                rows.append(([Span(path.name)], (path, True)))
    return rows
