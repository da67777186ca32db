"""Asking how to read a file. Without a terminal, the command fails and names the option to give."""

from argparse import Namespace
from collections.abc import Callable, Mapping
from dataclasses import fields
from typing import Any, TypeVar

from mftui.cli.output import ask, can_ask, note
from mftui.errors import Ambiguous, MftuiError
from mftui.tables.answers import Answers
from mftui.tables.cells import parse_scale
from mftui.tables.roles import TableColumn, UnclearColumns, listing

T = TypeVar("T")

_MOST_LISTED = 15


def reading_options(args: Namespace) -> dict[str, Any]:
    """The command's options that are fields of `Answers`."""
    names = (field.name for field in fields(Answers) if field.name in args)
    return {name: getattr(args, name) for name in names} | {"columns": dict(args.column)}


def until_clear(attempt: Callable[[Mapping[str, Answers]], T]) -> T:
    """Call `attempt` with the answers so far, by file, asking each question that it raises."""
    answers: dict[str, Answers] = {}
    while True:
        try:
            return attempt(answers)
        except Ambiguous as doubt:
            if not can_ask():
                raise
            note(doubt.question)
            new = _ask_columns(doubt) if isinstance(doubt, UnclearColumns) else _ask_option(doubt)
            known = answers.get(doubt.file, Answers())
            if known | new == known:
                raise
            answers[doubt.file] = known | new


def _ask_option(doubt: Ambiguous) -> Answers:
    if doubt.option != "scale":
        return Answers().setting(doubt.option, _choose("Which?", doubt.choices, doubt))
    # Do not number these choices, since a typed number is the scale's top.
    for value, words in doubt.choices.items():
        note(f"  {value:>7}  {words}")
    if not (answer := ask("Which scale, of these or any other?")):
        raise doubt
    return Answers(scale=str(parse_scale(answer)))


def _ask_columns(doubt: UnclearColumns) -> Answers:
    columns: dict[str, str] = {}
    for role, likely in doubt.candidates.items():
        names = dict.fromkeys([*likely, *doubt.table.frame.columns, ""])
        choices = {
            name: f"{name}: {listing(TableColumn(name, doubt.table.frame[name]).sample[:3])}"
            if name
            else "none"
            for name in names
            if not name or name not in columns.values()
        }
        columns[role] = _choose(f"Which column is the {role.replace('_', ' ')}?", choices, doubt)
    return Answers(columns)


def _choose(question: str, choices: Mapping[str, str], doubt: MftuiError) -> str:
    numbered = {str(n): value for n, value in enumerate(choices, 1)}
    for n, value in list(numbered.items())[:_MOST_LISTED]:
        note(f"  {n}. {choices[value]}")
    if len(choices) > _MOST_LISTED:
        note("  … or type any other")
    ways = {value.lower() or "none": value for value in choices} | numbered
    if (answer := ask(question)) not in ways:
        raise doubt
    return ways[answer]
