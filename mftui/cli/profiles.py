"""`mftui profiles ...`"""

from argparse import Namespace

from mftui.cli.output import confirm, say, show_rows
from mftui.journal.journal import Journal
from mftui.paths import find_paths
from mftui.session.preferences import Preferences


def show(args: Namespace) -> None:
    with Journal(find_paths()) as journal:
        in_use = Preferences(journal).profile
        rows = [{"name": name, "in_use": name == in_use} for name in journal.profiles()]
    show_rows(("name", "in_use"), rows, args.format)


def add(args: Namespace) -> None:
    with Journal(find_paths()) as journal:
        say(f"Created the profile '{journal.create_profile(args.name)}'.")


def use(args: Namespace) -> None:
    with Journal(find_paths()) as journal:
        name = journal.stored_name(args.name)
        journal.set_preference("profile", name)
    say(f"Using the profile '{name}'.")


def rename(args: Namespace) -> None:
    with Journal(find_paths()) as journal, journal.writing("the name"):
        old = journal.stored_name(args.name)
        is_in_use = Preferences(journal).profile == old
        new = journal.rename_profile(old, args.new_name)
        if is_in_use:
            journal.set_preference("profile", new)
    say(f"Renamed '{old}' to '{new}'.")


def delete(args: Namespace) -> None:
    with Journal(find_paths()) as journal:
        name = journal.stored_name(args.name)
        if not args.yes:
            confirm(
                f"Delete the profile '{name}' and all of its ratings?",
                f"this would delete the profile '{name}' and all of its ratings; --yes does it",
            )
        journal.delete_profile(name)
    say(f"Deleted the profile '{name}'. `mftui restore` brings it back.")
