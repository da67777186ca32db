"""A year of a person's films: from the diary or, if it has none that year, from their ratings."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from mftui.journal.log import Viewing
from mftui.journal.state import Entry
from mftui.session.diary import viewings
from mftui.session.listing import item_of
from mftui.session.session import Session

MOST_AT_AN_END = 8  # how many best films to show, and how many worst

Rating = tuple[Entry, float]


@dataclass(frozen=True)
class YearSummary:
    year: int
    is_logged: bool  # False if the year has no viewings, and ratings stand in for them
    by_month: Sequence[int]  # the number of viewings in each month
    films: int
    rewatches: int
    hours: float | None  # None if the catalog knows none of the runtimes
    untimed: int  # the number of viewings of unknown runtime, which `hours` leaves out
    ratings: Sequence[Rating]  # each film's latest stars of that year, or else its rating
    best: Sequence[tuple[str, float]]  # titles and stars
    worst: Sequence[tuple[str, float]]


def years(session: Session) -> list[int]:
    profile = session.profile

    def work() -> list[int]:
        days = {viewing.day for entry in profile.entries() for viewing in entry.viewings}
        days.update(entry.rated_on for entry in _unlogged(session))
        found = {day.year for day in days if day and day.year <= date.today().year}
        return sorted(found, reverse=True)

    return session.latest("years", (profile, profile.version), work)


def summarise_year(session: Session, year: int) -> YearSummary | None:
    if year not in years(session):
        return None
    logged = [(entry, v) for entry, v in viewings(session) if v.day and v.day.year == year]
    rated = (e for e in _unlogged(session) if e.rated_on and e.rated_on.year == year)
    watched = logged or [(entry, Viewing(entry.rated_on)) for entry in rated]
    months = [viewing.day.month for _, viewing in watched if viewing.day]
    rows = [entry.row for entry, _ in watched if entry.row is not None]
    runtimes = session.catalog.movies["runtime"].gather(rows).drop_nulls()
    entries = {item_of(entry): entry for entry, _ in watched}
    latest = {item_of(entry): viewing.stars for entry, viewing in watched[::-1] if viewing.stars}
    ratings = [(e, stars) for item, e in entries.items() if (stars := latest.get(item, e.stars))]
    ranked = sorted(ratings, key=lambda rating: (-rating[1], not rating[0].liked))
    n = min(MOST_AT_AN_END, (len(ranked) + 1) // 2)
    best, rest = ranked[:n], ranked[n:][::-1][:n]
    return YearSummary(
        year,
        is_logged=bool(logged),
        by_month=[months.count(month) for month in range(1, 13)],
        films=len(entries),
        rewatches=sum(viewing.rewatch for _, viewing in watched),
        hours=float(runtimes.sum()) / 60 if len(runtimes) else None,
        untimed=len(watched) - len(runtimes),
        ratings=ratings,
        best=_titled(session, best),
        worst=_titled(session, [rating for rating in rest if rating[1] < best[0][1]]),
    )


def _titled(session: Session, ratings: Sequence[Rating]) -> list[tuple[str, float]]:
    return [(str(session.film(item_of(entry))), stars) for entry, stars in ratings]


def _unlogged(session: Session) -> list[Entry]:
    """The rated films that have no dated viewing."""
    rated = (entry for entry in session.profile.entries() if entry.stars)
    return [e for e in rated if not (e.viewings and any(viewing.day for viewing in e.viewings))]
