"""Asking how to read a file, for imports and data sets alike."""

from collections.abc import Callable, Mapping

from mftui.errors import Ambiguous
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
    """Ask how to read a file. Return the key that was pressed, and `said` with the new answers."""
    title = f"How to read {file}"
    if doubt and doubt.option in ("sheet", "encoding"):  # There is no table to show yet.
        choices = [([Span(words)], value) for value, words in doubt.choices.items()]
        key, value = await frame.ask(Menu(title, choices, {"enter": "read"}, text=doubt.question))
        return key, said.setting(doubt.option, value)
    preview = await wait_for(frame.app, f"Reading {file}", lambda _: open_preview())
    return await frame.ask(ColumnsDialog(title, preview, said, doubt, keys))
