"""The dialogs that export a profile."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from mftui.progress import Cancelled
from mftui.session.diary import DAY_EXAMPLES, typed_day
from mftui.transfer.export import Exists, Since, To, What, write_export
from mftui.ui.dialogs.basic import Confirm, Menu, Prompt
from mftui.ui.frame import Frame
from mftui.ui.widgets.spans import Span, fit, quiet

T = TypeVar("T")

EXPORTED_RECOMMENDATIONS = 100
_WHAT: dict[What, str] = {
    "ratings": "with the diary, lists and all else",
    "watchlist": "the films that you mean to see",
    "recommendations": f"the best {EXPORTED_RECOMMENDATIONS}, as steered",
}
_TO: dict[To, str] = {
    "csv": "for a spreadsheet, or to import here again",
    "json": "for a program, or to import here again",
    "letterboxd": "a CSV file that Letterboxd imports",
}
_HOW_MUCH = {
    "every film": "wherever it came from",
    "since last time": "only what you did here",
    "since a day": "the same, from a day that you name",
}
_DIARY = " The last two include the diary, whose notes become public reviews."


async def run_export(frame: Frame) -> None:
    what = await _choose(frame, "What to export?", _WHAT)
    to = await _choose(frame, "In what form?", _TO)
    has_since = to == "letterboxd" and what != "recommendations"
    since = await _ask_since(frame, what) if has_since else None
    profile, recommender, listed = frame.session.profile, frame.view.recommender, None
    if what == "recommendations":
        listed = recommender.predictions(list(recommender.page("picks", EXPORTED_RECOMMENDATIONS)))

    def write(path: Path, overwrite: bool) -> None:
        paths = write_export(profile, what, to, path, listed, overwrite, since)
        frame.say(f"Wrote {', '.join(str(path.absolute()) for path in paths)}")

    def accept(text: str) -> Path | None:
        """Write the file, or return its path if it already exists."""
        try:
            write(Path(text), overwrite=False)
        except Exists:
            return Path(text)
        return None

    name = f"letterboxd-{what}.csv" if to == "letterboxd" else f"mftui-{what}.{to}"
    where = f"The file to write, in {Path.cwd()} or by its full path:"
    while taken := await frame.ask(Prompt("Export", where, accept, name)):
        name, question = str(taken), f"{taken} is there already. Overwrite it?"
        with suppress(Cancelled):  # A refusal leads back to the file's name.
            await frame.ask(Confirm("Export", question, "overwrite"))
            write(taken, overwrite=True)
            break


async def _ask_since(frame: Frame, what: What) -> Since:
    answer = await _choose(frame, "How much?" + _DIARY * (what == "ratings"), _HOW_MUCH)
    if answer != "since a day":
        return "last" if answer == "since last time" else None
    return await frame.ask(Prompt("Export", f"Since when? Such as {DAY_EXAMPLES}.", typed_day))


async def _choose(frame: Frame, question: str, choices: Mapping[T, str]) -> T:
    rows = [([*fit([Span(str(name))], 17), quiet(about)], name) for name, about in choices.items()]
    _, choice = await frame.ask(Menu("Export", rows, {"enter": "choose"}, text=question))
    return choice
