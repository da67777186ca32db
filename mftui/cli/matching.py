"""`mftui match`: matching one of the person's films to a film in the catalog."""

from argparse import Namespace

from mftui.cli.films import CHOICES, choice, find_film, find_row, own_entries
from mftui.cli.output import note, say
from mftui.cli.rating import tell
from mftui.errors import MftuiError
from mftui.journal.profile import Profile
from mftui.journal.state import Entry
from mftui.session.finding import suggestions
from mftui.session.session import open_session


def match(args: Namespace) -> None:
    with open_session(args.profile, args.data) as session:
        entry = _own_entry(session.profile, args.title)
        if args.target or args.none:
            row = None if args.none else find_row(session.profile, args.target)
            tell(session.profile.rematch(entry, row), f"{entry.film} is so already.")
            return
        rows = [row for row in suggestions(session, entry, CHOICES) if row != entry.row]
        note(f"{entry.film} could be:" if rows else f"Nothing in the catalog is like {entry.film}.")
        for row in rows:
            say(choice(session.profile, session.catalog.film(row), row))


def _own_entry(profile: Profile, text: str) -> Entry:
    if len(own := own_entries(profile, text, profile.entries())) == 1:
        return own[0]
    if len(unmatched := [entry for entry in own if entry.row is None]) == 1:
        return unmatched[0]  # The others of that title are matched, so this one is meant.
    film, row = find_film(profile, text, prefer_own=True)
    entry = profile.at(row) if row is not None else next(e for e in own if e.film == film)
    if entry is None:
        raise MftuiError(f"{film} is not in the profile '{profile.name}'")
    return entry
