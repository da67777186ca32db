"""Letterboxd's film addresses (URLs), which only some of its files give."""

from collections import defaultdict
from collections.abc import Sequence

from mftui.film import Film
from mftui.journal.grouping import NEAR, NameLog
from mftui.journal.log import Link, Name
from mftui.journal.state import ProfileState
from mftui.search.titles import fold


def settle_addresses(state: ProfileState, names: Sequence[Name]) -> dict[Name, Name]:
    """Map each imported name to the name to record, with its Letterboxd URL added or dropped.

    A URL is dropped if it seems to be another film's. A new name without ids gains a URL if exactly
    one is known for its title and year.
    """
    names = [log.name for log in dict.fromkeys(state.logs(names))]
    recorded = [log.name for log in state.recorded() if log.name.film.address]
    titles, known = defaultdict(set), {name.film.address: name for name in recorded}
    for name in names:
        titles[name.film.address].add((name.film.title, name.film.year))
    chosen = {}
    for name in (name for name in names if name.film.address):
        old = known.get(name.film.address, name)
        # Distrust a URL with several titles: it may have been copied down a column.
        is_id = len(titles[name.film.address]) == 1 and _may_be_one(state.log(name), state.log(old))
        chosen[name] = name if is_id else name.with_address(None)
    addressed: defaultdict[object, dict[str, Name]] = defaultdict(dict)
    for name in (*recorded, *chosen.values()):
        if name.film.address:
            addressed[name.film.title, name.film.year][name.film.address] = name
    for name in (name for name in names if not name.film.address):
        log = state.log(name)
        same = [*addressed.get((name.film.title, name.film.year), {}).values()]
        is_bare = not (name.film.imdb_id or name.movie_id or log.events or log.links)
        fits = is_bare and len(same) == 1 and not _fit_apart(log, state.log(same[0]))
        chosen[name] = name.with_address(same[0].film.address) if fits else name
    return chosen


def inherited_links(state: ProfileState, names: Sequence[Name]) -> list[Link]:
    """When a name first gains a URL, copy to it the user's "is" and "is not" links."""
    recorded = state.recorded()
    linked: dict[Film, Sequence[Link]] = {log.name.film: log.links for log in recorded if log.links}
    for log in recorded if linked else ():
        if log.name.film.address:
            linked.pop(log.name.with_address(None).film, None)
    return [
        Link(name, link.relation, link.other)
        for name in (dict.fromkeys(names) if linked else ())
        if name.film.address
        for link in linked.pop(name.with_address(None).film, ())
    ]


def _may_be_one(one: NameLog, other: NameLog) -> bool:
    """Whether two names with one address can be one film, which Letterboxd has renamed."""
    a, b = one.name.film, other.name.film
    if a.title == b.title or fold(a.title) == fold(b.title):
        return True
    return not (_fit_apart(one, other) or (a.year and b.year and abs(a.year - b.year) > NEAR))


def _fit_apart(one: NameLog, other: NameLog) -> bool:
    return one.fit.is_sure and other.fit.is_sure and one.fit.row != other.fit.row
