"""Rows as CSV and JSON, always in UTF-8."""

import csv
import io
import json
import re
from collections.abc import Sequence
from typing import Any

Row = dict[str, Any]

# Text that a spreadsheet would run, or that looks as if it had been guarded against that.
_FORMULA = re.compile(r"'*[=+\-@]")


def as_text(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def from_text(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def to_csv(columns: Sequence[str], rows: Sequence[Row]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(as_text, columns))
    writer.writerows([_cell(row[column]) for column in columns] for row in rows)
    return text.getvalue().encode(errors="replace")


def to_json(rows: Sequence[Row]) -> bytes:
    lines = ",\n".join(json.dumps(row, ensure_ascii=False, default=str) for row in rows)
    return (f"[\n{lines}\n]\n" if rows else "[]\n").encode(errors="replace")


def _cell(value: object) -> object:
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False)
    return as_text(value) if isinstance(value, str) else value
