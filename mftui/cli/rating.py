"""Commands that change a profile one film at a time, or list it."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

from mftui.cli.films import CHOICES, choice, find_film, find_row, outside_id, own_entries
from mftui.cli.output import note, say, show_rows
from mftui.cli.profiles import note_if_unknown
from mftui.cli.recommending import apply_query, why_empty
from mftui.cli.rows import FACTS, film_fields
from mftui.errors import MftuiError
from mftui.film import Film
from mftui.journal.log import Mark
from mftui.journal.profile import Profile
from mftui.journal.state import Entry
from mftui.journal.values import parse_stars
from mftui.session.finding import narrow, suggestions
from mftui.session.listing import item_of
from mftui.session.session import Session, open_session

_MARKS: dict[str, Mark] = {
    "seen": "seen",
    "watchlist": "listed",
    "hidden": "hidden",
    "liked": "liked",
}


def rate(args: Namespace) -> None:
    stars = parse_stars(args.stars) or None
    with changing(args, adds=bool(stars)) as (profile, film, row):
        so_already = f"{film} is rated {stars:g} already." if stars else f"{film} has no rating."
        tell(profile.rate(film, stars, row, new=bool(stars) and args.new), so_already)


def clear(args: Namespace) -> None:
    rate(Namespace(**vars(args), stars="0"))


def mark(args: Namespace) -> None:
    with changing(args, adds=not args.off) as (profile, film, row):
        done = profile.mark(film, _MARKS[args.mark], not args.off, row, new=args.new)
        tell(done, f"{film} is so already.")


def match(args: Namespace) -> None:
    with open_session(args.profile, args.data) as session:
        entry = _own_entry(session, args.title)
        if args.target or args.none:
            row = None if args.none else find_row(session, args.target)
            tell(session.profile.rematch(entry, row), f"{entry.film} is so already.")
            return
        rows = [row for row in suggestions(session, entry, CHOICES) if row != entry.row]
        note(f"{entry.film} could be:" if rows else f"Nothing in the catalog is like {entry.film}.")
        for row in rows:
            say(choice(session, session.catalog.film(row), row))


def undo(args: Namespace) -> None:
    with open_session(args.profile, args.data) as session:
        if not (undone := session.profile.undo()):
            raise MftuiError(f"there is nothing to undo in '{session.profile.name}'")
        say(f"Undid: {undone.description}.")


def ratings(args: Namespace) -> None:
    with open_session(args.profile, args.data) as session:
        profile, catalog = session.profile, session.catalog
        note_if_unknown(profile)
        entries = (
            profile.unmatched() if args.unmatched else [e for e in profile.entries() if e.stars]
        )
        empty = "No ratings yet: try `mftui rate TITLE STARS` or `mftui import FILE`."
        if args.unmatched and profile.entries():
            empty = "Every film of yours is in the catalog."
        if args.where and entries:
            items = list(map(item_of, entries))
            fitting = set(narrow(session, items, apply_query(session, args.where)))
            entries = [entry for entry, item in zip(entries, items, strict=True) if item in fitting]
            pool = [item for item in items if isinstance(item, int)]
            empty = why_empty(session, pool, "None of your ratings fits.")
    entries = sorted(entries, key=lambda entry: entry.rated_on or date.min)[::-1]
    columns = ["title", "year", "stars", "rated_on", "movie_id"]
    films = film_fields(session, list(map(item_of, entries)))
    rows = [
        fields | {"stars": entry.stars, "rated_on": entry.rated_on}
        for fields, entry in zip(films, entries, strict=True)
    ]
    if args.unmatched:
        columns += ["likely", "marks", "id"]
        for row, entry, likely in zip(rows, entries, profile.likely_matches(entries), strict=True):
            marks = [word for word, mark in _MARKS.items() if getattr(entry, mark)]
            row |= {"marks": " ".join(marks) or None, "id": outside_id(entry.film) or None}
            row["likely"] = None if likely is None else str(catalog.film(likely))
    columns += FACTS
    rows = [{column: row[column] for column in columns} for row in rows]
    show_rows(columns, rows, args.format, empty if profile.exists else "")
    if args.unmatched and any(row["likely"] for row in rows):
        note("`mftui match YOURS TITLE` takes a likely match, and `--none` declines it.")


def tell(done: str | None, otherwise: str) -> None:
    say(f"{done[0].upper()}{done[1:]}." if done else otherwise)


@contextmanager
def changing(args: Namespace, adds: bool) -> Iterator[tuple[Profile, Film, int | None]]:
    """Yield the profile, the film named in `args` and its row, then print notes on the change.

    `adds` says that the command gives a rating or mark, rather than taking one away.
    """
    with open_session(args.profile, args.data) as session:
        text, profile, existed = " ".join(args.title), session.profile, session.profile.exists
        if adds and args.new:
            film, row = session.crowd.matcher.parse(text), None
            if (known := profile.exact_row(film)) is not None:
                raise MftuiError(
                    f"the catalog has {session.catalog.film(known)}, so leave out --new"
                )
        else:
            hint = "--new keeps it as a film of your own" if adds else ""
            film, row = find_film(session, text, hint=hint, prefer_own=not adds)
        shown = None if row is None else profile.at(row)
        yield profile, film, row
        if shown and (now := profile.current(shown)) and now.row is None:
            note(
                f"{now.film} had been taken for it, and is now unmatched; `mftui match` joins them."
            )
        entry = profile.entry_of(film) if row is None and adds else None
        if entry and (likely := profile.likely_match(entry)) is not None:
            other = session.catalog.film(likely)
            note(f"It may be {other}; `mftui match` says that it is, or is not.")
        if profile.exists and not existed:
            note(f"Created the profile '{profile.name}'.")


def _own_entry(session: Session, text: str) -> Entry:
    if len(own := own_entries(session, text, session.profile.entries())) == 1:
        return own[0]
    if len(unmatched := [entry for entry in own if entry.row is None]) == 1:
        return unmatched[0]  # Any namesake is already matched, so the user means this one.
    film, row = find_film(session, text, prefer_own=True)
    entry = session.profile.at(row) if row is not None else next(e for e in own if e.film == film)
    if entry is None:
        raise MftuiError(f"{film} is not in the profile '{session.profile.name}'")
    return entry
