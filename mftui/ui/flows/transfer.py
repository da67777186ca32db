"""The dialogs that import a file."""

from functools import partial
from pathlib import Path

from mftui.errors import Ambiguous
from mftui.progress import Cancelled
from mftui.search.query import Query
from mftui.tables.answers import Answers
from mftui.transfer.importing import import_files, previewer
from mftui.transfer.report import ImportReport
from mftui.ui.dialogs.basic import Question
from mftui.ui.dialogs.picker import Picker
from mftui.ui.dialogs.waiting import wait_for
from mftui.ui.flows import facts
from mftui.ui.flows.datasets import add_dataset
from mftui.ui.flows.reading import ask_how
from mftui.ui.frame import Frame
from mftui.ui.widgets.spans import paragraphs

_WITH_FACTS = "U"
_SOURCES = (
    "An export from Letterboxd, IMDb, Trakt, TMDb, Netflix or another service, "
    "or any table of titles and ratings."
)


async def run_import(frame: Frame) -> None:
    """Show what importing a file would do, and import it if the person agrees."""
    session = frame.session
    path, _ = await frame.ask(Picker("Import ratings", _SOURCES))
    answers: dict[str, Answers] = {}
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
            if (key := await frame.ask(_report(path, report))) != "c":
                break
            doubt, file = None, report.files[0].file
        said, keys = answers.get(file, Answers()), {"enter": "next"}
        if doubt and doubt.option == "person":
            keys["d"] = "as a data set"
        open_preview = partial(previewer, profile, path, file, said)
        try:
            key, answers[file] = await ask_how(frame, file, open_preview, said, doubt, keys)
        except Cancelled:
            if doubt:
                raise
            continue  # The person came from the report, so Esc leads back there.
        if key == "d":
            await add_dataset(frame, path, Answers(sheet=said.sheet, encoding=said.encoding))
            return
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


def _lacks_facts(report: ImportReport) -> bool:
    return bool(report.unmatched) and not report.catalog.has_facts


def _report(path: Path, report: ImportReport) -> Question:
    """Make the dialog that shows what an import would do."""
    summary, keys = report.counts(), {"enter": "import"}
    if report.unmatched:
        summary += f"\n{report.why_unmatched()}"
    if _lacks_facts(report):
        keys[_WITH_FACTS] = "import, and get today's films"
    if len(report.files) == 1 and report.outcomes:
        keys["c"] = "columns"
    details = partial(paragraphs, "\n".join(report.details()), style="quiet", hang=4)
    return Question(f"Import {path.name}", keys, summary, details)
