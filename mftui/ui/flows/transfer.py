"""The dialogs that import a file."""

from functools import partial
from pathlib import Path

from mftui.errors import Ambiguous
from mftui.search.query import Query
from mftui.tables.answers import Answers
from mftui.transfer.importing import import_files, previewer
from mftui.transfer.report import ImportReport
from mftui.ui.dialogs.basic import Dialog
from mftui.ui.dialogs.picker import Picker
from mftui.ui.dialogs.waiting import wait_for
from mftui.ui.flows import facts
from mftui.ui.flows.datasets import add_dataset
from mftui.ui.flows.reading import ask_how
from mftui.ui.frame import Frame
from mftui.ui.widgets.line_view import LineView
from mftui.ui.widgets.spans import wrapped

_WITH_FACTS = "U"
_SOURCES = (
    "An export from Letterboxd, IMDb, Trakt, TMDb, Netflix or another service, "
    "or any table of titles and ratings."
)


async def run_import(frame: Frame) -> None:
    """Show what importing a file would do, and import it if the person agrees."""
    session = frame.session
    if not (picked := await frame.ask(Picker("Import ratings", _SOURCES))):
        return None
    path, answers = picked[0], dict[str, Answers]()
    # The import's thread gets its own Profile, so that it never changes the one being drawn.
    profile = await wait_for(
        frame.app, f"Reading {path.name}", lambda _: session.open_profile(session.profile.name)
    )

    async def run(label: str, dry_run: bool) -> ImportReport:
        return await wait_for(
            frame.app, label, lambda _: import_files(profile, [path], dry_run, answers), dry_run
        )

    while True:
        doubt: Ambiguous | None
        try:
            report = await run(f"Reading {path.name}", dry_run=True)
        except Ambiguous as error:
            doubt, file = error, error.file
        else:
            if (key := await frame.ask(_Report(path, report))) != "c":
                break
            doubt, file = None, report.files[0].file
        said, keys = answers.get(file, Answers()), {"enter": "next"}
        if doubt and doubt.option == "person":
            keys["d"] = "as a data set"
        open_preview = partial(previewer, profile, path, file, said)
        key, answers[file] = await ask_how(frame, file, open_preview, said, doubt, keys)
        if key == "d":
            return await add_dataset(frame, path, Answers(sheet=said.sheet, encoding=said.encoding))
    if key:
        done = await run("Importing", dry_run=False)
        frame.read_journal()
        offer = f" {frame.keymap.label('facts')} gets more films." * _lacks_facts(done)
        frame.say(done.summary() + offer)
        await frame.action_show("ratings")
        frame.view.wanted = Query()
        for view in frame.pages.views.values():
            view.forget()  # Every list starts again from its top, with no ↑↓ marks.
        frame.start_list_over()
        if key == _WITH_FACTS:
            await facts.get(frame)
    return None


def _lacks_facts(report: ImportReport) -> bool:
    return bool(report.unmatched) and not report.catalog.has_facts


class _Report(Dialog[str]):
    """Shows what an import would do, and returns the key that was pressed."""

    def __init__(self, path: Path, report: ImportReport) -> None:
        summary, details = report.counts(), report.details()
        if report.unmatched:
            summary += f"\n{report.why_unmatched()}"
        keys = {"enter": "import"}
        if _lacks_facts(report):
            keys[_WITH_FACTS] = "import, and get today's films"
        if len(report.files) == 1 and report.outcomes:
            keys["c"] = "columns"
        super().__init__(f"Import {path.name}", keys, summary)
        self.body = LineView(
            lambda width: [
                line for text in details for line in wrapped(text, width, "quiet", hang=4) or [[]]
            ],
            classes="reading",
        )
        self.add_class("wide")

    def press(self, key: str) -> None:
        self.dismiss(key)
