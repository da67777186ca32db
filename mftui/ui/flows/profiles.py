"""Profiles: switching, making, renaming and deleting them, and inviting them to a movie night."""

from contextlib import suppress
from functools import partial

from mftui.errors import MftuiError
from mftui.progress import Cancelled
from mftui.ui.dialogs.basic import Confirm, Menu, Options, Prompt
from mftui.ui.frame import Frame
from mftui.ui.widgets.form import Field, Form
from mftui.ui.widgets.spans import Span, quiet

_DELETE = "Delete '{}' and all of its ratings? Only `mftui restore` brings them back."
_KEYS = {"enter": "switch", "n": "new", "r": "rename", "d": "delete", "escape": "close"}


async def manage(frame: Frame) -> None:
    ask, journal = frame.ask, frame.session.journal
    while True:
        names, current = journal.profiles(), frame.session.profile.name
        rows = [([Span(name), quiet("  in use" * (name == current))], name) for name in names]
        at = names.index(current) if current in names else 0
        key, name = await ask(Menu("Profiles", rows, _KEYS, at))
        with suppress(Cancelled):  # Esc in these dialogs leads back to the menu.
            if key == "r":
                rename = partial(journal.rename_profile, name)
                await ask(Prompt("Rename", f"A new name for '{name}':", rename, name))
                frame.read_journal()
                frame.session.preferences.set("profile", frame.session.profile.name)
            elif key == "d":
                await ask(Confirm("Delete", _DELETE.format(name), "delete"))
                journal.delete_profile(name)
                frame.read_journal()
                frame.say(f"Deleted the profile '{name}'")
            else:
                if key == "n":
                    text = "Each profile has its own ratings and its own list. Its name:"
                    name = await ask(Prompt("New profile", text, journal.create_profile))
                break
    frame.session.switch_profile(name)
    await frame.action_show("for_you")


async def movie_night(frame: Frame) -> None:
    host = frame.session.profile.name
    others = [name for name in frame.session.journal.profiles() if name != host]
    if not others:
        key = frame.keymap.label("profiles")
        raise MftuiError(f"Movie night takes two profiles or more: {key} makes another")

    def invite(name: str, answer: str) -> None:
        rest = [guest.name for guest in frame.session.guests if guest.name != name]
        frame.session.invite([*rest, name] if answer == "watching" else rest)
        frame.start_list_over()

    def fields() -> list[Field]:
        why = "The list avoids films that anyone watching would dislike, or has seen."
        guests, ways = [guest.name for guest in frame.session.guests], ("out", "watching")
        return [Field(n, ways[n in guests], why, partial(invite, n), ways) for n in others]

    if not frame.view.takes_dials:  # The watchlist and named lists can rank for guests too.
        await frame.action_show("for_you")
    await frame.ask(Options("Movie night", Form(fields), text="Who is watching with you?"))
