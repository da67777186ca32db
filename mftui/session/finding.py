"""Running a query on the whole catalog, or on a given list of films."""

import re
from collections.abc import Sequence
from itertools import compress

import numpy as np

from mftui.arrays import Mask
from mftui.film import Film
from mftui.journal.log import Viewing
from mftui.journal.state import Entry
from mftui.model.taste import rank
from mftui.search.people import Person
from mftui.search.query import Query
from mftui.search.records import OF_A_VIEWING
from mftui.search.selection import Selection
from mftui.search.titles import fold, without_article
from mftui.session.cards import Item
from mftui.session.querying import records_of, viewing_records
from mftui.session.recommender import Recommender
from mftui.session.session import Session
from mftui.session.sorting import sort_catalog

LEADING = 3  # At most this many title matches are listed above matching people or tags.
# The most films listed for a mood or genre typed as words, such as "drama", unless `limit` is more.
MOST_DESCRIBED = 1000
RANKED = 100  # This many of a query's films are ranked for the person; the rest go by popularity.
_LIKE = re.compile(r"(?:(?:something|films|movies|more) )?(?:like|similar to) (.+)")


def rows_named(session: Session, words: str) -> list[int]:
    return list(session.crowd.search.find(words).tolist())


def find(session: Session, selection: Selection, limit: int = 200) -> list[Item]:
    """List the films and people that a query finds, the most relevant first.

    Words match titles, people, series, tags and the person's own films that the catalog lacks. For
    a query without `Selection.has_order`, use `whole_catalog` instead.
    """
    search, query = session.crowd.search, selection.query
    if not query.words:
        return list(best_fitting(session, selection))
    rows = search.find(query.words, limit, selection.mask if query.terms else None).tolist()
    own = narrow(session, [entry.film for entry in session.profile.unmatched()], selection)
    people = [] if query.terms else search.people(query.words)
    # List a film before a person of the same name, so that Enter and a digit rate the film.
    words, first = query.words.casefold(), session.film(rows[0]).title.casefold() if rows else ""
    exact = [f for f in own if isinstance(f, Film) and f.title.casefold() == words != first]
    meant = [row for row in search.series_named(words).tolist() if selection.mask[row]]
    if meant or selection.described:
        titled = _titled(session, rows, words)
        famous = list(filter(search.is_well_known, titled))
        if selection.described:
            fitting = best_fitting(session, selection.described)[: max(limit, MOST_DESCRIBED)]
            # "time loop" usually means the tag, so list an obscure film of that title lower down.
            meant += [*fitting[:LEADING], *titled, *fitting[LEADING:]]
        namesakes = [person for person in people if fold(person.name) == fold(words)]
        return list(dict.fromkeys([*exact, *famous, *namesakes, *meant, *people, *rows, *own]))
    if not any(map(search.is_well_known, rows)) and (alike := _alike(session, selection)):
        return list(dict.fromkeys([*exact, *_titled(session, rows, words), *alike, *rows, *own]))
    cut = LEADING if words in first else 0
    return list(dict.fromkeys([*exact, *rows[:cut], *people, *own[:cut], *rows[cut:], *own]))


def _alike(session: Session, selection: Selection) -> list[int]:
    """For words such as "something like heat", list that film and those most like it."""
    asked, search = _LIKE.fullmatch(fold(selection.query.words)), session.crowd.search
    named = search.find(asked[1], 1).tolist() if asked else []
    if not (named and session.model):
        return []
    allowed = selection.listable if selection.query.terms else None
    return [
        *named * (allowed is None),
        *session.model.similar_rows(named[0], RANKED, allowed).tolist(),
    ]


def _titled(session: Session, rows: list[int], words: str) -> list[int]:
    """Pick the matches whose title equals the words: the first, and any other well-known one."""
    name, search = without_article(fold(words)), session.crowd.search
    titles = {row: without_article(fold(session.film(row).title)) for row in rows[: 3 * LEADING]}
    same = [row for row, title in titles.items() if title == name]
    return [*same[:1], *filter(search.is_well_known, same[1:])][:LEADING]


def best_fitting(session: Session, selection: Selection) -> list[int]:
    """List the films that fit a query's terms: a series in order, or else the best for this person.

    Unseen films come first. With a tag in the query, films that have it strongly move up.
    """
    fitting = selection.mask & ~session.catalog.adult
    rows = session.crowd.search.by_popularity(fitting)
    if selection.asks_for_series or not session.model:
        return selection.arranged(rows)

    def ranked(allowed: Mask, n: int) -> dict[int, float]:
        tastes = [session.taste(each) for each in session.party]
        best, match = rank(tastes, n, page=None, allowed=allowed, asked=True)
        return dict(zip(best.tolist(), match.tolist(), strict=True))

    def order() -> list[int]:
        allowed = selection.listable & Recommender(session).unseen()
        best = np.array(list(selection.best(allowed, RANKED, ranked)), np.intp)
        if selection.strengths is not None:
            places = (np.arange(len(best)) + 10) / selection.strengths[best] ** 2
            best = best[np.argsort(places, kind="stable")]
        return selection.arranged(np.concatenate([best, rows[~session.mask_of(best)[rows]]]))

    return session.latest("best fitting", (session.state, selection.query), order)


def whole_catalog(session: Session, selection: Selection, by: str, descending: bool) -> list[Item]:
    """Sort every film that fits a query's terms. Adult films are left out; only `find` has them."""
    return sort_catalog(session, selection.mask & ~session.catalog.adult, by, descending)


def narrow(session: Session, items: Sequence[Item], selection: Selection) -> list[Item]:
    """Filter films by a query. Their order is kept, unless the query ranks them, as words do."""
    if not (films := [item for item in items if not isinstance(item, Person)]):
        return []
    tagged = _passing(session, films, selection.described) if selection.described else []
    named = session.crowd.search.among(selection.query.words, _passing(session, films, selection))
    return list(dict.fromkeys([*named, *tagged]))


def narrow_viewings(
    session: Session, viewings: Sequence[tuple[Entry, Viewing]], selection: Selection
) -> list[tuple[Entry, Viewing]]:
    """Filter viewings by a query. `watched:` and `note:` test the viewing, and not its film."""
    if not selection.query:
        return list(viewings)
    films = [entry.film if entry.row is None else entry.row for entry, _ in viewings]
    others = tuple(term for term in selection.query.terms if term.field not in OF_A_VIEWING)
    of_films = session.select(Query(selection.query.words, others))
    fitting = set(narrow(session, list(dict.fromkeys(films)), of_films))
    fits = np.array([film in fitting for film in films], bool)
    if len(others) < len(selection.query.terms):
        records = session.latest(
            "viewings' records", viewings, lambda: viewing_records([[v] for _, v in viewings])
        )
        fits &= selection.passes_viewings(records)
    return list(compress(viewings, fits))


def _passing(session: Session, films: list[int | Film], selection: Selection) -> list[int | Film]:
    if not selection.query.terms:
        return films
    mask = selection.mask
    entries = {f: entry for f in films if isinstance(f, Film) and (entry := session.entry(f))}
    lacking = set()
    if entries:
        records = records_of(session.profile, list(entries.values()))
        fits = selection.passes(list(entries), [e.stars for e in entries.values()], records)
        lacking = set(compress(entries, fits))
    films = [film for film in films if (mask[film] if isinstance(film, int) else film in lacking)]
    if selection.has_order and not lacking:
        return list(selection.arranged([film for film in films if isinstance(film, int)]))
    return films


def suggestions(session: Session, entry: Entry, n: int) -> list[int]:
    """Suggest catalog rows to match one of the person's films to, the likeliest first."""
    near = session.profile.likely_match(entry), *entry.others
    rows = dict.fromkeys([*near, *session.crowd.matcher.suggest(entry.film, n)])
    return [row for row in rows if row is not None]
