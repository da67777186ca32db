"""`mftui setup` and `mftui facts ...`"""

import logging
import textwrap
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from mftui.cli.output import can_ask, confirm, note, progress, say
from mftui.data.editions import BEST_EDITION
from mftui.errors import MftuiError
from mftui.journal.journal import Journal
from mftui.paths import find_paths
from mftui.progress import Progress
from mftui.session import datasets, facts, setup
from mftui.session.preferences import Preferences
from mftui.session.session import open_session
from mftui.session.setup import CAST, CROWD, WIKIDATA, SetupPart
from mftui.text import count


def show(args: Namespace) -> None:
    if not (status := facts.facts_status(verify=True)):
        say("No facts are installed. To know every film up to today: mftui setup")
        return
    roles = "directors, writers and actors" if status.has_cast else "directors and writers"
    people = f"with {status.people:,} {roles}" if status.people else "without their people"
    say(f"{count(status.films, 'film')}, {people}.")
    say(f"IMDb's files are of {status.day}, {count(status.age_days, 'day')} old.")
    if status.asked:
        say(f"Wikidata has been asked for the countries, subjects and series of {status.asked:,}.")
    if status.is_old:
        say("To bring them up to today: mftui facts get")
    say(facts.CREDIT)
    if status.trouble:
        raise MftuiError(status.trouble)


def set_up(args: Namespace) -> None:
    with Journal(find_paths()) as journal:
        preferences = Preferences(journal)
        without = [CAST] * args.without_cast + [CROWD] * args.without_crowd
        _get(args, setup.plan(preferences, without), preferences, "mftui setup")


def get(args: Namespace) -> None:
    without = [CAST] * args.without_cast + [WIKIDATA] * args.without_countries
    _get(args, setup.plan(None, without), None, "mftui facts get")


def _get(
    args: Namespace, parts: Sequence[SetupPart], preferences: Preferences | None, command: str
) -> None:
    note(f"Up to {setup.megabytes(parts):,} MB to download, in this order:")
    for part in parts:
        size = "Wikidata" if part == WIKIDATA else f"{part.megabytes:,} MB"
        note(f"  {size:>9}  {part.name}")
    terms = [f"{facts.TERMS} Of them, {facts.KEPT}."]
    if any(part == CROWD and part.megabytes for part in parts):
        terms.append(f"{CROWD.name}: {BEST_EDITION.terms}")
    for text in terms:
        for line in textwrap.wrap(text, 79) if can_ask() else [text]:
            note(line)
    if can_ask() and not args.yes:
        confirm("Download them?", "")

    def arrived(part: SetupPart) -> None:
        note(f"In: {part.name}")
        if preferences and part == CROWD:
            _use_crowd(preferences, advance)

    with _installing(args), progress("Starting") as advance:
        failures = setup.get_parts(parts, preferences, advance, arrived)
    line = setup.what_is_missing(failures, f"`{command}`")
    if failures.keys() - {WIKIDATA}:
        if any(part.files for part in failures):
            note("IMDb's files can also be fetched another way, for `mftui facts add FOLDER`.")
        if CROWD in failures:
            note(f"{BEST_EDITION.url} can also be fetched another way, for `mftui data add`.")
        raise MftuiError(line)
    if failures:
        note(line)


def _use_crowd(preferences: Preferences, advance: Progress) -> None:
    if datasets.expects_crowd(preferences):
        warning = setup.fit_crowd(preferences, find_paths().cache, advance)
        datasets.settle_crowd(preferences, CROWD.name)
        note(warning or f"Using {CROWD.name}.")
    else:
        note(f"You keep {preferences.data}. To change: mftui data use {CROWD.name}")


def add(args: Namespace) -> None:
    with _installing(args), progress("Reading the facts") as advance:
        facts.add_facts(args.folder, advance)


def remove(args: Namespace) -> None:
    facts.remove_facts()
    say("Removed the facts. Your ratings are kept.")


@contextmanager
def _installing(args: Namespace) -> Iterator[None]:
    before = _ratings_that_count(args)
    yield
    # If the stored facts are still damaged, the caller's last line says so.
    with suppress(MftuiError):
        if facts.facts_status():
            show(args)
    if (gained := _ratings_that_count(args, warm=True) - before) > 0:
        say(f"{gained:,} more of your ratings {'counts' if gained == 1 else 'count'} now.")


def _ratings_that_count(args: Namespace, warm: bool = False) -> int:
    """Count the person's matched ratings, or return 0 if the data set or journal cannot be opened.

    With `warm`, also fill the caches, so that the next launch is quick.
    """
    try:
        with open_session(args.profile, args.data) as session:
            if warm:
                session.crowd.search.warm()
                session.crowd.matcher.warm()
                session.tuning.at_hand()  # Loading a cached model extends it to the new films.
            if warm and not session.catalog.has_facts and facts.facts_status():
                note(f"The films of {session.catalog.name} cannot be tied to the facts.")
            return len(session.profile.rated()[0])
    except (MftuiError, MemoryError) as error:
        logging.getLogger(__name__).warning("The ratings were not counted: %s", error)
        return 0
