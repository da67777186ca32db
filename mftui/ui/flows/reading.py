"""Asking how to read a file, for imports and data sets alike."""

from collections.abc import Callable, Mapping

from mftui.errors import Ambiguous
from mftui.progress import Cancelled
from mftui.tables.answers import Answers
from mftui.tables.reading import Preview
from mftui.ui.dialogs.basic import Menu
from mftui.ui.dialogs.columns import ColumnsDialog
from mftui.ui.dialogs.waiting import wait_for
from mftui.ui.frame import Frame
from mftui.ui.widgets.spans import Span


async def ask_how(
    frame: Frame,
    file: str,
    open_preview: Callable[[], Callable[[Answers], Preview]],
    said: Answers,
    doubt: Ambiguous | None,
    keys: Mapping[str, str],
) -> tuple[str, Answers]:
    """Return the key that was pressed, and the new answers. Raise Cancelled on Esc."""
    title = f"How to read {file}"
    if doubt and doubt.option in ("sheet", "encoding"):  # There is no table to show yet.
        rows = [[Span(words)] for words in doubt.choices.values()]
        if chosen := await frame.ask(Menu(title, rows, {"enter": "read"}, text=doubt.question)):
            return "enter", said.setting(doubt.option, list(doubt.choices)[chosen[1]])
        raise Cancelled
    preview = await wait_for(frame.app, f"Reading {file}", lambda _: open_preview())
    answer: tuple[str, Answers] | None
    if answer := await frame.ask(ColumnsDialog(title, preview, said, doubt, keys)):
        return answer
    raise Cancelled
