"""A reading: the decisions on how to read one table, which a person can check and change."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from mftui.errors import Ambiguous
from mftui.tables.answers import SHAPES, Answers
from mftui.tables.cells import RatingScale, parse_scale
from mftui.tables.delimited import Table
from mftui.tables.roles import listing
from mftui.tables.services import Service


@dataclass(frozen=True)
class Reading:
    table: Table
    service: Service
    answers: Answers  # The value of each option, whether the person gave it or it was guessed.
    roles: Sequence[str]  # The roles that a person can give to a column.
    # In a matrix, the film or the person that each column of ratings stands for.
    labels: Mapping[str, str] = field(default_factory=dict)
    # For each option that applies to the table, except the columns: its values, and their labels.
    choices: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    doubts: Sequence[Ambiguous] = ()  # Questions for the user about the uncertain guesses.

    @property
    def columns(self) -> dict[str, str]:
        return {role: name for role, name in self.answers.columns.items() if name}

    @property
    def scale(self) -> RatingScale:
        return parse_scale(self.answers.scale or "5")

    def with_option(
        self, option: str, value: str, choices: Mapping[str, str], doubt: Ambiguous | None
    ) -> "Reading":
        doubts = [*self.doubts, doubt] if doubt else self.doubts
        answers, offered = self.answers.setting(option, value), {**self.choices, option: choices}
        return replace(self, answers=answers, choices=offered, doubts=doubts)

    def check(self, *but: str) -> None:
        """Raise the first doubt that is not about an option in `but`, unless `never_ask`."""
        for doubt in self.doubts:
            if doubt.option not in but and not self.answers.never_ask:
                raise doubt

    def describe(self) -> list[str]:
        used, label, lines = self.columns, self.table.label, []
        if self.labels:
            whose = "Films" if self.answers.shape == "user-rows" else "People"
            lines.append(f"Read as {SHAPES[self.answers.shape or '']}")
            lines.append(f"{whose}: {listing(list(self.labels.values()))}")
        if parts := [f"{role.replace('_', ' ')} = {label(name)}" for role, name in used.items()]:
            lines.append(f"Columns: {', '.join(parts)}")
        taken = {*used.values(), *self.labels}
        unused = [label(c.name) for c in self.table.frame if c.name not in taken and c.count()]
        return [*lines, f"Not used: {listing(unused, 5)}"] if unused else lines


class Result(NamedTuple):
    """One row of a preview: the film and stars that were read, and any remark."""

    film: str
    stars: float | None = None
    remark: str = ""


@dataclass(frozen=True)
class Preview:
    reading: Reading
    results: Sequence[Result]  # How the table's first rows would be read.
