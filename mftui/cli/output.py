"""Rows go to standard output; notes, progress and questions go to standard error."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from mftui.errors import MftuiError
from mftui.progress import Progress
from mftui.tables.writing import Row, to_csv, to_json
from mftui.text import showable


def say(line: str) -> None:
    print(showable(line))


def note(line: str) -> None:
    print(showable(line), file=sys.stderr)


def write(content: bytes) -> None:
    if sys.stdout:
        sys.stdout.flush()
        sys.stdout.buffer.write(content)


def show_rows(
    columns: Sequence[str], rows: Sequence[Row], form: str, empty: str = "", digits: int = 1
) -> None:
    """Print these columns of the rows. `empty` is the note for no rows; `digits` rounds a table."""
    if empty and not rows:
        note(empty)
    if form == "json":
        write(to_json([{column: row[column] for column in columns} for row in rows]))
    elif form == "csv":
        write(to_csv(columns, rows))
    elif rows:
        _print_table(_for_reading(columns, rows), rows, digits)


def rounded(row: Row, digits: int) -> Row:
    return {name: round(v, digits) if isinstance(v, float) else v for name, v in row.items()}


def _for_reading(columns: Sequence[str], rows: Sequence[Row]) -> list[str]:
    """Choose a table's columns. `movie_id` goes last, and `imdb_id` is left to CSV and JSON."""
    facts = ("runtime", "directors")  # These are hidden if blank, or to make room for `why`.
    unshown = [c for c in facts if "why" in columns or not any(row.get(c) for row in rows)]
    shown = [column for column in columns if column not in ("imdb_id", *unshown)]
    return sorted(shown, key=lambda column: column == "movie_id")


def _print_table(columns: Sequence[str], rows: Sequence[Row], digits: int) -> None:
    """Print aligned columns. No cell is cut or wrapped, so that paths and ids can be copied."""
    from rich.cells import cell_len

    padded = []
    for column in columns:
        texts = [showable(_cell(cell, digits)) for cell in (column, *(row[column] for row in rows))]
        width = max(map(cell_len, texts))
        is_number = any(type(row[column]) in (int, float) for row in rows)
        gaps = ((text, " " * (width - cell_len(text))) for text in texts)
        padded.append([gap + text if is_number else text + gap for text, gap in gaps])
    header, *lines = ("  ".join(cells).rstrip() for cells in zip(*padded, strict=True))
    has_bold = sys.stdout and sys.stdout.isatty() and os.environ.get("TERM", "dumb") != "dumb"
    print(f"\x1b[1m{header}\x1b[0m" if has_bold else header, *lines, sep="\n")


def _cell(value: object, digits: int) -> str:
    if isinstance(value, bool):
        return "yes" if value else ""
    if isinstance(value, float):
        return f"{value:.{digits}f}"
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return "" if value is None else str(value)


@contextmanager
def progress(label: str) -> Iterator[Progress]:
    """Show a bar on a terminal once progress is first reported, so that cached work shows none."""
    bar: Any = None

    def listen(done: float | None, stage: str) -> None:
        nonlocal bar
        if done is None or not sys.stderr.isatty():
            return
        from rich import console, progress

        if bar is None:
            words = progress.TextColumn("{task.description}", markup=False)
            columns = words, progress.BarColumn(), progress.TaskProgressColumn()
            # A download's own label already states the time left, so it gets no such column.
            left = [progress.TimeRemainingColumn()] * (not stage.startswith("Downloading"))
            bar = progress.Progress(
                *columns, *left, console=console.Console(stderr=True), transient=True
            )
            stack.enter_context(bar).add_task(label, total=1)
        bar.update(bar.task_ids[0], completed=done, description=stage or None)

    with ExitStack() as stack:
        yield Progress(listen)


def can_ask() -> bool:
    return bool(sys.stdin) and sys.stdin.isatty() and sys.stderr.isatty()


def ask(question: str) -> str:
    print(f"{showable(question)} ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower()


def confirm(question: str, refusal: str) -> None:
    """Ask a question, and raise unless the answer is yes. With no terminal, raise `refusal`."""
    if not can_ask():
        raise MftuiError(refusal)
    if ask(f"{question} [y/N]") not in ("y", "yes"):
        raise MftuiError("nothing was changed")
