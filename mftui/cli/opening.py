"""Opening a profile without a Session, so that a command need not import the models."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from mftui.cli.output import note
from mftui.journal.profile import Profile
from mftui.session.opening import open_data


@contextmanager
def open_profile(args: Namespace) -> Iterator[Profile]:
    with open_data(args.data) as (preferences, crowd):
        name = args.profile or preferences.profile
        yield Profile(preferences.journal, name, crowd.catalog, crowd.matcher)


def note_if_unknown(profile: Profile) -> None:
    if not profile.exists:
        known = ", ".join(profile.journal.profiles())
        note(f"There is no profile '{profile.name}' yet, so it has no ratings. There are: {known}.")
