"""Data sets: using, downloading, adding and removing them."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from mftui.data import library
from mftui.data.editions import BEST_EDITION, EDITIONS
from mftui.data.preview import previewer
from mftui.data.sources import find_source
from mftui.errors import Ambiguous
from mftui.progress import Progress
from mftui.session.datasets import remove_dataset
from mftui.tables.answers import Answers
from mftui.ui.dialogs.basic import Confirm, Menu, Question
from mftui.ui.dialogs.picker import Picker
from mftui.ui.dialogs.waiting import wait_for
from mftui.ui.flows.reading import ask_how
from mftui.ui.frame import Frame
from mftui.ui.widgets.spans import Line, Span, fit, paragraphs, quiet

_KEYS = {"enter": "use or get", "a": "add your own", "d": "remove", "escape": "close"}
_OWN = "A MovieLens zip or folder, or a table of ratings: a list, or a matrix of people and films."


async def manage(frame: Frame, every_edition: bool = False) -> None:
    ask, catalog = frame.ask, frame.session.catalog
    current = frame.session.crowd.source.name
    listings = [
        listing
        for listing in library.list_datasets()
        if every_edition or listing.status != "available" or listing.name == BEST_EDITION.name
    ]
    listings.sort(key=lambda listing: listing.name != BEST_EDITION.name)
    names = [listing.name for listing in listings]
    ends = f"The catalog in use ends in {catalog.last_year}. " if catalog.last_year else ""
    text = f"{ends}Your ratings follow you to any data set."
    choices: list[tuple[Line, library.LibraryEntry | None]]
    choices = [(_row(listing, current), listing) for listing in listings]
    choices += [([quiet("Other editions of MovieLens…")], None)] * (not every_edition)
    at = names.index(current) if current in names else 0
    key, chosen = await ask(Menu("Data sets", choices, _KEYS, at, text).add_class("wide"))
    if key == "a":
        path, _ = await ask(Picker("Add a data set", _OWN))
        await add_dataset(frame, path, Answers())
    elif chosen is None:
        await manage(frame, every_edition=True)
    elif key == "d":
        question = f"Remove {chosen.name}? Your ratings, and any files of your own, are kept."
        if chosen.status not in ("bundled", "available"):  # `remove_dataset` refuses these.
            await ask(Confirm("Remove", question, "remove"))
        remove_dataset(frame.session.preferences, chosen.name)
        frame.say(f"Removed {chosen.name}")
        if chosen.name == current:
            frame.background.switch_data(None)
    else:
        if chosen.status == "available":
            await _download(frame, chosen.name)
        frame.background.switch_data(chosen.name)


async def add_dataset(frame: Frame, path: Path, said: Answers) -> None:
    """Add a data set, asking how to read it if need be, and switch to it."""
    lines: list[str] = []
    while True:
        work = partial(library.add_dataset, path, None, None, said, tell=lines.append)
        try:
            name = await wait_for(frame.app, f"Checking {path.name}", work, stoppable=False)
            break
        except Ambiguous as doubt:
            so_far = Answers(sheet=said.sheet, encoding=said.encoding)
            open_preview = partial(previewer, replace(find_source(path), answers=so_far))
            _, said = await ask_how(frame, doubt.file, open_preview, said, doubt, {"enter": "add"})
    frame.background.switch_data(name)
    details = partial(paragraphs, "\n".join(lines), hang=2)
    await frame.ask(Question(f"Added {name}", {"escape": "close", "enter": ""}, details=details))


async def _download(frame: Frame, name: str) -> None:
    edition = EDITIONS[name]
    text = f"{edition.description}. The download is {edition.megabytes} MB.\n\n{edition.terms}"

    def work(progress: Progress) -> None:
        # Imported here, since `requests` is slow to import.
        from mftui.data.download import download

        download(edition, progress)

    await frame.ask(Confirm(f"Get {name}", text, "download"))
    await wait_for(frame.app, f"Downloading {name}", work)


def _row(listing: library.LibraryEntry, current: str) -> Line:
    status = quiet(f"{listing.megabytes:g} MB" if listing.status == "available" else listing.status)
    status = Span("in use", "good") if listing.name == current else status
    return [*fit([Span(listing.name)], 17), *fit([status], 11), quiet(listing.description)]
