"""Rows as CSV and JSON: always in UTF-8, and safe for a terminal or a spreadsheet."""

import csv
import io
import json
import re
from collections.abc import Sequence
from typing import Any

from mftui.text import showable

Row = dict[str, Any]

# Matches text that a spreadsheet would run as a formula, with or without an escaping apostrophe.
_FORMULA = re.compile(r"'*\n*[=+\-@]")
_ENCODER = json.JSONEncoder(ensure_ascii=False, default=str)


def escape_formula(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unescape_formula(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def to_csv(columns: Sequence[str], rows: Sequence[Row]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_cell, columns))
    for row in rows:
        writer.writerow([None if (cell := row[name]) is None else _cell(cell) for name in columns])
    return text.getvalue().encode()


def to_json(rows: Sequence[Row]) -> bytes:
    lines = ",\n".join(map(_json, rows))
    return (f"[\n{lines}\n]\n" if rows else "[]\n").encode()


def _json(value: object) -> str:
    return showable(_ENCODER.encode(value))


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, list | dict):
        return _json(value)
    if isinstance(value, str):
        return escape_formula("\n".join(map(showable, value.split("\n"))))
    return value
