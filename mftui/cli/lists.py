"""Commands for the person's named lists."""

from argparse import Namespace

from mftui.cli.opening import note_if_unknown, open_profile
from mftui.cli.output import show_rows
from mftui.cli.rating import changing, tell
from mftui.errors import MftuiError
from mftui.journal.lists import Lists


def lists(args: Namespace) -> None:
    with open_profile(args) as profile:
        note_if_unknown(profile)
        rows = [{"name": e.name, "films": len(e.entries)} for e in Lists(profile).all()]
    empty = "No lists yet: `mftui lists add NAME TITLE` starts one."
    show_rows(("name", "films"), rows, args.format, empty)


def add(args: Namespace) -> None:
    with open_profile(args) as profile, changing(profile, args, adds=True) as (film, row):
        tell(Lists(profile).add(args.name, film, row, args.new), f"{film} is on it already.")


def remove(args: Namespace) -> None:
    with open_profile(args) as profile, changing(profile, args, adds=False) as (film, row):
        found = Lists(profile).get(args.name)
        entry = profile.entry_of(film) if row is None else profile.at(row)
        if not (did := entry and Lists(profile).remove(found.name, entry)):
            raise MftuiError(f"{film} is not on '{found.name}'")
        tell(did, "")


def rename(args: Namespace) -> None:
    with open_profile(args) as profile:
        tell(Lists(profile).rename(args.name, args.new_name), "That is its name already.")


def delete(args: Namespace) -> None:
    with open_profile(args) as profile:
        tell(f"{Lists(profile).delete(args.name)}; `mftui undo` brings it back", "")
