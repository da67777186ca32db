"""Finding the one film that a title on the command line means."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from mftui.cli.output import note
from mftui.errors import MftuiError
from mftui.film import Film
from mftui.journal.profile import Profile
from mftui.journal.state import Entry
from mftui.search.search import Search
from mftui.search.titles import fold
from mftui.text import plain

CHOICES = 10


def own_entries(profile: Profile, text: str, entries: Sequence[Entry]) -> list[Entry]:
    """Find the entries that match a typed title or id, using each film's name as it was saved."""
    if not entries:
        return []
    film, typed = profile.matcher.parse(text), plain(text).casefold()
    if by_id := [entry for entry in entries if typed == outside_id(entry.film).casefold() != ""]:
        return by_id
    if film.imdb_id:
        return [entry for entry in entries if profile.imdb_id(entry) == film.imdb_id]
    exact = [entry for entry in entries if str(entry.film).casefold() == typed]
    title = fold(film.title)
    return exact or [
        entry
        for entry in entries
        if film.year in (None, entry.film.year) and title and fold(entry.film.title) == title
    ]


def outside_id(film: Film) -> str:
    """The id to type for a film that the catalog lacks, to tell it from others of its title."""
    return film.imdb_id or film.address or (f"tmdb:{film.tmdb_id}" if film.tmdb_id else "")


def find_film(
    profile: Profile, text: str, *, hint: str = "", prefer_own: bool = False
) -> tuple[Film, int | None]:
    """Find a film in the catalog or the profile. Returns it with its catalog row, if it has one.

    With `prefer_own`, a film that is in the profile wins when several match.
    """
    catalog, year = profile.catalog, profile.matcher.parse(text).year
    # Require any typed year to be exact, unlike an import: a near miss could rate the wrong film.
    rows = _look_up(profile, text, every=prefer_own)
    rows = [row for row in rows if year is None or catalog.film(row).year in (None, year)]
    own = own_entries(
        profile, text, profile.unmatched() if rows and not prefer_own else profile.entries()
    )
    found: list[tuple[Film, int | None]] = [(catalog.film(row), row) for row in rows]
    if prefer_own and (held := [row for row in rows if profile.at(row)]):
        found = [(catalog.film(row), row) for row in held]
    elif own and (prefer_own or not rows):
        found = [(entry.film, entry.row) for entry in own if entry.row is not None]
    elif prefer_own and len(rows) > 1:
        return find_film(profile, text)
    found += [(entry.film, None) for entry in own if entry.row is None]
    return _the_one(profile, text, found, hint)


def find_row(profile: Profile, text: str) -> int:
    found = [(profile.catalog.film(row), row) for row in _look_up(profile, text)]
    row = _the_one(profile, text, found, "")[1]
    assert row is not None
    return row


def choice(profile: Profile, film: Film, row: int | None) -> str:
    """A line for a list of choices: the film, and the id to type for it."""
    if row is None:
        return f"  {film}  {outside_id(film)} (yours; not in the catalog)"
    key = film.imdb_id or f"id:{profile.catalog.movies['movie_id'][row]}"
    return f"  {film}  {key}"


def where_it_ends(profile: Profile) -> str:
    """Advice to run `mftui setup` for newer films, or "" if the catalog has IMDb's data."""
    if profile.catalog.has_facts:
        return ""
    last = profile.catalog.last_year
    ends = f"this catalog ends in {last}, and " if last else ""
    return f"{ends}`mftui setup` adds the films up to today"


def _look_up(profile: Profile, text: str, every: bool = False) -> list[int]:
    text = plain(text)
    if text.lower().startswith("id:"):
        ids = profile.catalog.movies["movie_id"].cast(pl.String)
        return (ids == text[3:].strip()).arg_true().to_list()
    return profile.matcher.lookup(text, every)


def _the_one(
    profile: Profile, text: str, found: Sequence[tuple[Film, int | None]], hint: str
) -> tuple[Film, int | None]:
    if len(found) == 1:
        return found[0]
    if found:
        for film, row in found[:CHOICES]:
            note(choice(profile, film, row))
        raise MftuiError(f"'{text}' could be {len(found)} films; give its year or its id")
    film = profile.matcher.parse(text)
    near = profile.matcher.suggest(film, 3) if film.title else []
    names = " or ".join(f'"{profile.catalog.film(row)}"' for row in near)
    lacking = [entry.film for entry in profile.unmatched()]
    search = Search(profile.catalog, np.zeros(len(profile.catalog), int))
    own = search.among(film.title, lacking) if film.title else []
    yours = " or ".join(f'"{f}"' for f in [f for f in own if film.year in (None, f.year)][:3])
    parts = [
        f"no film '{text}' in {profile.catalog.name}",
        yours and f"yours: {yours}",
        names and f"nearest: {names}",
        "" if text.lower().startswith("id:") else where_it_ends(profile),
        hint,
    ]
    raise MftuiError("; ".join(filter(None, parts)))
