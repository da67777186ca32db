"""Opening a profile without a session, which spares a command the import of the models."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from mftui.cli.output import note
from mftui.data.sources import find_source
from mftui.journal.journal import Journal
from mftui.journal.profile import Profile
from mftui.paths import find_paths
from mftui.session.crowd import open_crowd
from mftui.session.preferences import Preferences
from mftui.text import plain


@contextmanager
def open_profile(args: Namespace) -> Iterator[Profile]:
    paths = find_paths()
    with Journal(paths) as journal:
        preferences = Preferences(journal)
        crowd = open_crowd(find_source(args.data or preferences.data), paths.cache)
        if crowd.facts_trouble:
            note(plain(crowd.facts_trouble))
        yield Profile(journal, args.profile or preferences.profile, crowd.catalog, crowd.matcher)


def note_if_unknown(profile: Profile) -> None:
    if not profile.exists:
        known = ", ".join(profile.journal.profiles())
        note(f"There is no profile '{profile.name}' yet, so it has no ratings. There are: {known}.")
