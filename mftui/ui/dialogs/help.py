"""The help dialog. It is generated from the keymap, so it stays right after remapping."""

from mftui.session.facts import CREDIT
from mftui.ui.dialogs.basic import Question
from mftui.ui.keys import Keymap, show_key
from mftui.ui.widgets.blocks import in_columns, share, stacked
from mftui.ui.widgets.spans import Line, Span, fit, heading, quiet, wrapped

# Numbered commands, such as rate_1 to rate_5, share a line of help: prefix -> (range, title).
_RUNS = {
    "rate": ("rate_1..rate_5", "Rate the film"),
    "similar": ("similar_1..similar_4", "Go to a similar film"),
}
_ABOUT = (
    "A query takes a title, a name, or plain words such as cosy or time loop. Narrow it with "
    "terms: genre:thriller runtime:<100 year:2015- -country:us director:kubrick with:swinton "
    "language:korean imdb:7.5- votes:<50k stars:4- tag:heist series:bond type:short is:listed "
    "watched:2026",
    "Match is how likely you are to watch a film and love it; the stars are what you would give "
    "it. The bundled ratings are from MovieLens, by GroupLens Research, for non-commercial use. "
    f"The facts: {CREDIT}",
)


class Help(Question):
    def __init__(self, keymap: Keymap) -> None:
        keys = {"down": "scroll", "escape": "close"}
        super().__init__("Help", keys, details=lambda width: _draw(keymap, width))

    def press(self, key: str) -> None:
        if self.body:
            self.body.move(key)

    def key_question_mark(self) -> None:
        self.action_press("escape")


def _draw(keymap: Keymap, width: int) -> list[Line]:
    groups: dict[str, list[Line]] = {}
    for name, command in keymap.commands.items():
        keys, title = " ".join(map(show_key, command.keys)), command.title
        if run := _RUNS.get(name.partition("_")[0]):
            keys, title = keymap.label(run[0]) if name.endswith("_1") else "", run[1]
        if keys:
            line = [*fit([Span(keys, "accent")], 9), quiet(" "), Span(title)]
            groups.setdefault(command.group, [heading(command.group)]).append(line)
    across = max(1, min(4, width // 35))
    keys_by_column = in_columns(groups.values(), across, share(width, across, 2), 2)
    return stacked([keys_by_column, *(wrapped(text, width, "quiet") for text in _ABOUT)])
