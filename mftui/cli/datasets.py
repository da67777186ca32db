"""`mftui data ...`"""

import operator
from argparse import Namespace
from collections.abc import Mapping
from dataclasses import asdict
from functools import reduce

from mftui.cli.output import can_ask, confirm, note, progress, say, show_rows
from mftui.cli.questions import reading_options, until_clear
from mftui.data import library
from mftui.data.editions import EDITIONS
from mftui.data.sources import find_source
from mftui.errors import MftuiError
from mftui.journal.journal import Journal
from mftui.paths import find_paths
from mftui.session.crowd import open_crowd
from mftui.session.datasets import remove_dataset
from mftui.session.preferences import Preferences
from mftui.tables.answers import Answers, check_answers
from mftui.tables.archive import typed_path
from mftui.text import count


def show(args: Namespace) -> None:
    with Journal(find_paths()) as journal:
        in_use = Preferences(journal).data or find_source(None).name
    rows = [asdict(entry) | {"in_use": entry.name == in_use} for entry in library.list_datasets()]
    show_rows(("name", "in_use", "status", "megabytes", "description"), rows, args.format)


def get(args: Namespace) -> None:
    from mftui.data.download import download  # `requests` is slow to import.

    if not (edition := EDITIONS.get(args.name)):
        known = ", ".join(EDITIONS)
        raise MftuiError(f"there is no edition '{args.name}' to download; there are: {known}")
    note(f"{args.name}, {edition.megabytes:g} MB: {edition.description}")
    note(edition.terms)
    if can_ask() and not args.yes:
        confirm("Download it?", "")
    with progress(f"Downloading {args.name}") as advance:
        download(edition, advance)
    say(f"Downloaded {args.name}. To use it: mftui data use {args.name}")


def add(args: Namespace) -> None:
    if args.path == "-":
        raise MftuiError("a data set is read where it lies, so save standard input to a file first")
    given = check_answers(**reading_options(args))
    movies = args.movies and typed_path(args.movies)

    def attempt(answers: Mapping[str, Answers]) -> str:
        said = reduce(operator.or_, answers.values(), given)
        return library.add_dataset(args.path, args.name, movies, said, tell=say)

    name = until_clear(attempt)
    say(f"Added {name}. To use it: mftui data use {name}")


def use(args: Namespace) -> None:
    paths = find_paths()
    source = find_source(args.name)
    if source.name not in [entry.name for entry in library.list_datasets()]:
        raise MftuiError(f"'{args.name}' has not been added; first: mftui data add {args.name}")
    with Journal(paths) as journal:
        crowd = open_crowd(source, paths.cache)  # Open first, so a failure changes nothing.
        Preferences(journal).use_data(source.name)
    last = crowd.catalog.last_year
    films = count(len(crowd.catalog), "film") + (f" up to {last}" if last else "")
    say(f"Using {source.name}: {films}, {count(crowd.size, 'rating')}.")


def remove(args: Namespace) -> None:
    with Journal(find_paths()) as journal:
        was_in_use = remove_dataset(Preferences(journal), args.name)
    say(f"Removed {args.name}. Your ratings are kept.")
    if was_in_use:
        say(f"Using {find_source(None).name}.")
