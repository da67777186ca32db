"""Asking before downloading film metadata ("facts") or Wikipedia's summaries."""

from contextlib import suppress
from functools import partial

from mftui.data.editions import BEST_EDITION
from mftui.progress import Cancelled
from mftui.session import facts, setup
from mftui.session.overviews import PRIVACY
from mftui.session.setup import CAST, CREW, CROWD, TITLES, WIKIDATA, SetupPart
from mftui.ui.dialogs.basic import Confirm, Options
from mftui.ui.frame import Frame
from mftui.ui.widgets.form import Field, Form

_OPTIONAL = (CROWD, WIKIDATA, CAST)
_ABOUT = {
    TITLES: "Every film up to today, with its runtime and IMDb's rating.",
    CROWD: "A real crowd of 200,000 people, where the bundled data set has 671.",
    CREW: "Who made each film, for searching, for reasons, and for better lists.",
    WIKIDATA: "With languages, genres and series. The better-known films come first.",
    CAST: "The leading actors. It is the largest part, so it comes last.",
}


async def get(frame: Frame) -> None:
    background, preferences = frame.background, frame.background.preferences
    if background.running("facts", "wikidata"):
        text = "The downloads are under way. Stop? They can carry on later from where they stop."
        await frame.ask(Confirm("Today's films", text, "stop"))
        background.setup.stop()
        frame.say(f"The downloads have stopped: {frame.keymap.label('facts')} starts them again")
        return
    parts = setup.plan(preferences)
    answers = {part: "yes" if part in _OPTIONAL else "needed" for part in parts}

    def field(part: SetupPart) -> Field:
        size = f"{part.megabytes:,} MB" if part.megabytes else "Wikidata" * (part == WIKIDATA)
        label = f"{size:>8}  {part.name}"
        choices = ("yes", "no") if part in _OPTIONAL else ("needed",)
        about = _ABOUT.get(part, "Only the files that have changed are fetched.")
        return Field(label, answers[part], about, partial(answers.__setitem__, part), choices)

    text = (
        f"Up to {setup.megabytes(parts):,} MB, the most useful first. Each part is used as soon "
        f"as it arrives, and you can keep rating.\n\n{facts.TERMS} {facts.CREDIT}"
    )
    if CROWD in parts:
        text += f"\n{CROWD.name}: {BEST_EDITION.terms}"
    form = Form(lambda: list(map(field, parts)))
    await frame.ask(Options("Today's films", form, text, verb="download").add_class("wide"))
    without = [part for part in parts if answers[part] == "no"]
    background.setup.start(setup.plan(preferences, without))


async def wikipedia(frame: Frame) -> None:
    background, is_on = frame.background, bool(frame.background.wikipedia)
    text = "Stop fetching from Wikipedia? What has come stays in view." if is_on else PRIVACY
    verb = "stop" if is_on else "yes, fetch them"
    with suppress(Cancelled):  # Store a refusal too, so that the detail pane stops offering.
        await frame.ask(Confirm("What films are about", text, verb))
        is_on = not is_on
    background.wikipedia = is_on
    background.preferences.set("wikipedia", background.wikipedia)
    if not background.wikipedia:
        background.cancel("overviews")
    frame.update()
