"""The dialog that asks how to read a table. It shows the first rows, and how they are read."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from rich.cells import cell_len
from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal

from mftui.errors import Ambiguous, MftuiError
from mftui.tables.answers import Answers
from mftui.tables.cells import parse_scale
from mftui.tables.reading import Preview, Result
from mftui.tables.roles import UnclearColumns
from mftui.text import plain
from mftui.ui.dialogs.basic import Dialog, Prompt
from mftui.ui.widgets import glyphs
from mftui.ui.widgets.form import Field, Form
from mftui.ui.widgets.line_view import LineView
from mftui.ui.widgets.spans import Line, Span, fit, heading, joined, quiet, width_of, wrapped

NONE = "(none)"
_WIDEST_CELL = 24
_MOST_COLUMNS = 60
# In the form, each option here is placed after the first of its column roles that the table has.
# Any other option goes at the top.
_STANDS_AFTER = {"scale": ("rating", "user", "title"), "holds": ("rating",), "dates": ("date",)}
_LABELS = {
    "original_title": "Other title",
    "imdb_id": "IMDb id",
    "tmdb_id": "TMDb id",
    "movielens_id": "MovieLens id",
    "listed": "Watchlist",
    "movie": "Film or id",
    "ids": "The ids are",
    "user": "Who rated",
    "person": "You are",
    "holds": "It holds",
    "dates": "Dates like",
}
_SCALE_HELP = "The top rating, such as 20, or both ends, such as 0..10 or -1..1."


class ColumnsDialog(Dialog[tuple[str, Answers]]):
    """Returns the key that was pressed, and how to read the table, with shown guesses accepted."""

    body: Form

    def __init__(
        self,
        title: str,
        preview: Callable[[Answers], Preview],
        said: Answers,
        doubt: Ambiguous | None,
        keys: Mapping[str, str],
    ) -> None:
        text = doubt.question if doubt else "Change whatever is read wrongly."
        if doubt and (rest := text.removeprefix(f"{doubt.file}: ")) != text:
            text = rest[0].upper() + rest[1:]  # The title names the file.
        super().__init__(title, keys, text)
        self._preview, self.said, self._flaw = preview, said, ""
        self.shown = preview(said)
        options = [each.option for each in self.shown.reading.doubts]
        if doubt and doubt.option not in options:  # Its cause is beyond the previewed rows.
            self.said = said.setting(doubt.option, next(iter(doubt.choices)))
        self._show()
        self.sample = LineView(self._draw_sample, classes="sample")
        self.results = LineView(self._draw_results, classes="results")
        self.body = Form(self._fields)
        asked = doubt.candidates if isinstance(doubt, UnclearColumns) else [doubt and doubt.option]
        self.body.cursor = next((at for at, name in enumerate(self._names) if name in asked), 0)

    def parts(self) -> ComposeResult:
        yield self.sample
        yield Horizontal(self.body, self.results)

    def press(self, key: str) -> None:
        if self._flaw and key == "enter":
            raise MftuiError(self._flaw)
        answers, reading = self._without_clashes(), self.shown.reading
        for doubt in reading.doubts:
            if not isinstance(doubt, UnclearColumns):
                answers = answers.setting(doubt.option, getattr(reading.answers, doubt.option))
        self.dismiss((key, answers))

    def on_key(self, event: events.Key) -> None:
        typed = event.character or ""
        if "scale" in self._names and typed.isdigit():
            event.prevent_default()
            event.stop()
            prompt = Prompt[None]("Scale", _SCALE_HELP, self._type_scale, typed, fresh=False)
            self.app.push_screen(prompt, lambda _: self.body.redraw())

    def on_row_list_moved(self) -> None:
        self.sample.redraw()

    def draw_remark(self, width: int) -> list[Line]:
        *above, keys = super().draw_remark(width)
        hints = [Span("← →", "accent"), quiet(" change  ")]
        if "scale" in self._names:
            hints += [Span("0-9", "accent"), quiet(" any scale  ")]
        return [*above, [*hints, *keys]]

    def _without_clashes(self) -> Answers:
        """Return the answers. A column that was given several roles keeps only the latest."""
        holders = {name: role for role, name in self.said.columns.items()}
        columns = {r: name if holders[name] == r else "" for r, name in self.said.columns.items()}
        return replace(self.said, columns=columns)

    def _show(self) -> None:
        try:
            self.shown, self._flaw = self._preview(self._without_clashes()), ""
        except MftuiError as error:
            self._flaw = str(error)
            return
        # Store each guess as an answer, so that changing another field does not change it.
        for doubt in self.shown.reading.doubts:
            if isinstance(doubt, UnclearColumns):
                guesses = {role: doubt.guess.get(role, "") for role in doubt.candidates}
                self.said = replace(self.said, columns=guesses | dict(self.said.columns))

    def _change(self, said: Answers) -> None:
        self.said, name = said, self._names[self.body.cursor]
        self._show()
        # A change can add or remove fields, such as the date order.
        self.body.cursor = self._names.index(name) if name in self._names else 0
        self.sample.redraw()
        self.results.redraw()

    def _set_column(self, role: str, label: str) -> None:
        columns = {other: name for other, name in self.said.columns.items() if other != role}
        name = next((name for name, shown in self._columns().items() if shown == label), "")
        person = None if role == "user" else self.said.person
        self._change(replace(self.said, columns=columns | {role: name}, person=person))

    def _set_option(self, option: str, choices: Mapping[str, str], label: str) -> None:
        said = replace(self.said, columns={}) if option == "shape" else self.said
        self._change(said.setting(option, next(v for v in choices if choices[v] == label)))

    def _type_scale(self, text: str) -> None:
        self._change(self.said.setting("scale", str(parse_scale(text))))

    def _columns(self) -> dict[str, str]:
        table = self.shown.reading.table
        return {name: table.label(name) for name in table.frame.columns[:_MOST_COLUMNS]}

    @property
    def _names(self) -> list[str]:
        """The names of the form's fields, in order."""
        reading = self.shown.reading
        names = list(reading.roles)
        for option in reading.choices:
            after = next((role for role in _STANDS_AFTER.get(option, ()) if role in names), None)
            names.insert(names.index(after) + 1 if after else 0, option)
        return names

    def _fields(self) -> list[Field]:
        reading, labels = self.shown.reading, self._columns() | {"": NONE}
        columns = {**reading.answers.columns, **self._without_clashes().columns}
        fields = []
        for name in self._names:
            if choices := reading.choices.get(name):
                value = getattr(self.said, name) or getattr(reading.answers, name)
                apply = partial(self._set_option, name, choices)
            else:
                choices, value, apply = (
                    labels,
                    columns.get(name, ""),
                    partial(self._set_column, name),
                )
            shown = choices.get(value, next(iter(choices.values())))
            fields.append(Field(_label(name), shown, "", apply, list(choices.values())))
        return fields

    def _draw_sample(self, width: int) -> list[Line]:
        reading = self.shown.reading
        roles = {name: role for role, name in reading.columns.items()}
        current = reading.columns.get(self._names[self.body.cursor])
        blocks = {}
        for name, label in self._columns().items():
            cells = reading.table.frame[name].head(max(self.sample.room.height - 2, 1))
            of_matrix = "Film" if reading.answers.shape == "user-rows" else "Person"
            role = _label(roles[name]) if name in roles else of_matrix * (name in reading.labels)
            style = "plain" if role else "quiet"
            spans = [
                Span(role, "star" if name == current else "accent"),
                Span(label, "strong" if role else "quiet"),
                *(Span("" if cell is None else plain(str(cell)[:99]), style) for cell in cells),
            ]
            room = min(_WIDEST_CELL, max(cell_len(span.text) for span in spans))
            blocks[name] = [fit([span], room + 1) for span in spans]
        names = _those_that_fit(blocks, [current or "", *roles], width - 9)
        lines = [joined(row, " ") for row in zip(*(blocks[name] for name in names), strict=True)]
        if more := reading.table.frame.width - len(names):
            lines[1].append(quiet(f" +{more:,} more"))
        return [fit([Span("  "), *line], width) for line in lines]

    def _draw_results(self, width: int) -> list[Line]:
        if self._flaw:
            return wrapped(self._flaw, width, "bad")
        results = self.shown.results[: max(self.results.room.height - 1, 1)]
        ends = [_outcome(result) for result in results]
        longest = max((cell_len(result.film) for result in results), default=0)
        room = min(longest, max(width // 2, width - 2 - max(map(width_of, ends), default=0)))
        rows = zip(results, ends, strict=True)
        return [
            heading("How the rows are read"),
            *(fit([*fit([Span(row.film)], room), Span("  "), *end], width) for row, end in rows),
        ]


def _label(name: str) -> str:
    return _LABELS.get(name, name.replace("_", " ").capitalize())


def _outcome(result: Result) -> Line:
    stars = [Span(f"{glyphs.stars(result.stars):5} ", "star")] if result.stars is not None else []
    return [*stars, quiet(result.remark)]


def _those_that_fit(
    blocks: Mapping[str, Sequence[Line]], first: Sequence[str], width: int
) -> list[str]:
    """Return the columns that fit, in the table's order. Those in `first` get room first."""
    kept = set[str]()
    for name in dict.fromkeys([*first, *blocks]):
        needs = width_of(blocks[name][0]) + 1 if name in blocks else None
        if needs and (needs <= width or not kept):
            kept.add(name)
            width -= needs
    return [name for name in blocks if name in kept]
