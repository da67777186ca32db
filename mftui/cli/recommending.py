"""Commands that need a model."""

from argparse import Namespace
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import reduce
from itertools import islice
from operator import and_
from pathlib import Path

from mftui.arrays import Mask
from mftui.cli.films import find_row
from mftui.cli.opening import note_if_unknown
from mftui.cli.output import note, progress
from mftui.cli.rows import show_films
from mftui.journal.lists import Lists
from mftui.search.people import Person
from mftui.search.query import Query
from mftui.search.selection import Selection
from mftui.search.terms import ROLE_OF
from mftui.session.cards import Item
from mftui.session.finding import find, narrow, rows_named, whole_catalog
from mftui.session.listing import Listing, item_of
from mftui.session.recommender import Recommender
from mftui.session.session import Session, open_session
from mftui.session.sorting import sort_items
from mftui.session.steering import Steering
from mftui.text import count

SHOWN = 10
_GET_FACTS = " `mftui setup` adds every film up to today, with people, runtimes and countries."


def recommend(args: Namespace) -> None:
    with opened(args) as session:
        steer(session, args)
        among = _films_of_file(session, args.file) if args.file else None
        train(session, args)
        if session.profile.exists and not session.profile.n_counted:
            note("This is the crowd's list. Rate a few films of the catalog to make it yours.")
        recommender = Recommender(session)
        if among is None:
            rows = list(recommender.page(args.page, args.n or SHOWN))
            eligible = session.select(session.steering.query).eligible
            pool = recommender.candidates(args.page) & eligible
        else:
            rows = list(recommender.steered(among))[: args.n]
            pool = recommender.unseen() & session.mask_of(among)
        empty = why_empty(session, pool, "No film is left that fits.")
        sure, said = session.select(session.steering.query).sure, session.taste().why_of(rows)
        why = [
            f"{w}{'' if sure[row] else ' Its tag is a guess.'}"
            for row, w in zip(rows, said, strict=True)
        ]
        show_films(session, rows, args.format, empty, why=why)


def _films_of_file(session: Session, path: Path) -> list[int]:
    from mftui.transfer.film_list import find_films  # Most runs need none of the importers.

    found = find_films(session.profile, path)
    if found.missing:
        names = "; ".join(map(str, found.missing))
        note(f"Not found: {names}.{_GET_FACTS * (not session.catalog.has_facts)}")
    if seen := int((~Recommender(session).unseen()[found.rows]).sum()):
        note(f"Left out: {count(seen, 'film')} that you have rated, seen or hidden.")
    return found.rows


def watchlist(args: Namespace) -> None:
    with opened(args) as session:
        steer(session, args)
        train(session, args)
        listing = Listing(session)
        listed = listing.own("watchlist")
        fitting, empty = narrowed(session, listed, "Nothing on the watchlist fits.")
        rows = [item for item in listed if isinstance(item, int)]
        none = "The watchlist is empty: try `mftui mark TITLE watchlist`."
        if session.guests or session.steering.dials():
            ordered = listing.by_match(fitting, Recommender(session).matches(rows))
        else:
            ordered = sort_items(session, fitting, "predicted", True)
        films = [film for film in listing.shared_first(ordered) if not isinstance(film, Person)]
        added = [entry and entry.listed_on for entry in map(session.entry, films)]
        show_films(session, films, args.format, empty if listed else none, added=added)


def show_list(args: Namespace) -> None:
    with opened(args) as session:
        listed = list(map(item_of, Lists(session.profile).get(args.name).entries))
        steer(session, args)
        train(session, args)
        found, empty = narrowed(session, listed, "No film of it fits.")
        fitting = set(found)  # The list keeps its own order, whatever the query's.
        films = [film for film in listed if film in fitting]
        rows = [film for film in films if isinstance(film, int)]
        if session.guests or session.steering.dials():
            films = Listing(session).by_match(films, Recommender(session).matches(rows))
        whys: dict[Item, str] = dict(zip(rows, map(str, session.taste().why_of(rows)), strict=True))
        why = list(map(whys.get, films))
        show_films(session, films, args.format, empty if listed else "It is empty.", why=why)


def search(args: Namespace) -> None:
    with opened(args) as session:
        query = apply_query(session, [" ".join(args.query)]).query
        train(session, args)
        selection, has_facts = session.select(query), session.catalog.has_facts
        if selection.has_order:
            found = find(session, selection, args.n)
        else:
            found = whole_catalog(session, selection, "votes" if has_facts else "count", True)
        for person in (item for item in found[: args.n] if isinstance(item, Person)):
            role = Listing(session).card(person).note
            note(f"{person.name}: {role}, {count(person.films, 'film')}")
        films = list(islice((item for item in found if not isinstance(item, Person)), args.n))
        pool = rows_named(session, query.words) if query.words and not films else None
        missed = f"No such title or person.{_GET_FACTS * (not has_facts)}"
        show_films(session, films, args.format, why_empty(session, pool, missed))


def similar(args: Namespace) -> None:
    with opened(args) as session:
        row = find_row(session.profile, " ".join(args.title))
        query = apply_query(session, args.where).query
        train(session, args)
        note(f"Like {session.film(row)}:")
        rows = Recommender(session).similar(row, args.n, session.select(query))
        empty = why_empty(session, None, "The catalog has no other film.")
        show_films(session, rows, args.format, empty)


def apply_query(session: Session, texts: Sequence[str], more: Query | None = None) -> Selection:
    query = reduce(and_, map(Query.parse, texts), more or Query())
    session.steer(replace(session.steering, query=query))
    if any(query.values(role) != session.steering.query.values(role) for role in ROLE_OF):
        note(f"Taken as: {session.steering.query}")
    selection = session.select(session.steering.query)
    if selection.described:
        note(f"Taken as: {selection.described.query}")
    return selection


def steer(session: Session, args: Namespace) -> None:
    session.invite(_names(args.guests, session.journal.profiles()))
    session.steer(Steering(gems=args.gems, variety=args.variety))
    query = Query().setting("year", [args.years])
    query = query.setting("genre", _names(args.genre)).setting("tag", args.tag)
    query = query.setting("genre", _names(args.without_genre), negated=True)
    apply_query(session, args.where, query.setting("tag", args.without_tag, negated=True))


def narrowed(session: Session, films: Iterable[Item], otherwise: str) -> tuple[list[Item], str]:
    """Return the films that fit the steering's query, and the note to show if there are none."""
    films = list(films)
    empty = why_empty(session, [film for film in films if isinstance(film, int)], otherwise)
    return narrow(session, films, session.select(session.steering.query)), empty


def why_empty(session: Session, pool: Sequence[int] | Mask | None, otherwise: str) -> str:
    """Return the note for an empty list: the query term to blame, or else `otherwise`."""
    if not (emptied := session.select(session.steering.query).why_empty(pool)):
        return otherwise
    return f"Nothing is listed: {emptied.message}.{_GET_FACTS * emptied.needs_facts}"


def train(session: Session, args: Namespace) -> None:
    with progress(f"Training {session.tuning.recipe(args.model).model}") as advance:
        session.train(args.model, advance)


@contextmanager
def opened(args: Namespace) -> Iterator[Session]:
    with open_session(args.profile, args.data) as session:
        note_if_unknown(session.profile)
        yield session


def _names(values: list[str], whole: Container[str] = ()) -> tuple[str, ...]:
    """Split each value at its commas, unless the whole value is one of the names in `whole`."""
    parts = (part for value in values for part in ([value] if value in whole else value.split(",")))
    return tuple(part.strip() for part in parts if part.strip())
