"""Commands that change a profile one film at a time."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from mftui.cli.films import find_film
from mftui.cli.opening import open_profile
from mftui.cli.output import note, say
from mftui.errors import MftuiError
from mftui.film import Film
from mftui.journal.log import Mark
from mftui.journal.profile import Profile
from mftui.journal.values import parse_stars

MARKS: dict[str, Mark] = {
    "seen": "seen",
    "watchlist": "listed",
    "hidden": "hidden",
    "liked": "liked",
}


def rate(args: Namespace) -> None:
    stars = parse_stars(args.stars) or None
    with open_profile(args) as profile, changing(profile, args, adds=bool(stars)) as (film, row):
        so_already = f"{film} is rated {stars:g} already." if stars else f"{film} has no rating."
        tell(profile.rate(film, stars, row, new=bool(stars) and args.new), so_already)


def clear(args: Namespace) -> None:
    rate(Namespace(**vars(args), stars="0"))


def mark(args: Namespace) -> None:
    with open_profile(args) as profile, changing(profile, args, adds=not args.off) as (film, row):
        done = profile.mark(film, MARKS[args.mark], not args.off, row, new=args.new)
        tell(done, f"{film} is so already.")


def undo(args: Namespace) -> None:
    with open_profile(args) as profile:
        if not (undone := profile.undo()):
            raise MftuiError(f"there is nothing to undo in '{profile.name}'")
        say(f"Undid: {undone.description}.")


def tell(done: str | None, otherwise: str) -> None:
    say(f"{done[0].upper()}{done[1:]}." if done else otherwise)


@contextmanager
def changing(profile: Profile, args: Namespace, adds: bool) -> Iterator[tuple[Film, int | None]]:
    """Yield the film named in `args` and its row. Afterwards, note side effects of the change.

    `adds` says that the command gives a rating or mark, rather than taking one away.
    """
    text, catalog, existed = " ".join(args.title), profile.catalog, profile.exists
    if adds and args.new:
        film, row = profile.matcher.parse(text), None
        if (known := profile.exact_row(film)) is not None:
            raise MftuiError(f"the catalog has {catalog.film(known)}, so leave out --new")
    else:
        hint = "--new keeps it as a film of your own" if adds else ""
        film, row = find_film(profile, text, hint=hint, prefer_own=not adds)
    shown = None if row is None else profile.at(row)
    yield film, row
    if shown and (now := profile.current(shown)) and now.row is None:
        note(f"{now.film} had been taken for it, and is now unmatched; `mftui match` joins them.")
    entry = profile.entry_of(film) if row is None and adds else None
    if entry and (likely := profile.likely_match(entry)) is not None:
        note(f"It may be {catalog.film(likely)}; `mftui match` says that it is, or is not.")
    if profile.exists and not existed:
        note(f"Created the profile '{profile.name}'.")
