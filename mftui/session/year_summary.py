"""A year of a person's films: from the diary or, if it has none that year, from their ratings."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from mftui.journal.log import Viewing
from mftui.journal.state import Entry
from mftui.session.diary import Logged, viewings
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
    untimed: int  # viewings that `hours` leaves out
    ratings: Sequence[Rating]  # each film's latest stars of that year, or else its rating
    best: Sequence[tuple[str, float]]  # titles and stars
    worst: Sequence[tuple[str, float]]


def years(session: Session) -> list[int]:
    return sorted(_by_year(session), reverse=True)


def summarise_year(session: Session, year: int) -> YearSummary | None:
    if not (watched := _by_year(session).get(year)):
        return None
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
        is_logged=bool(watched[0][1].key),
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


def _by_year(session: Session) -> dict[int, list[Logged]]:
    """Group viewings by year. In a year with none, ratings stand in, as keyless viewings."""
    profile, this_year = session.profile, date.today().year

    def grouped(logged: Sequence[Logged]) -> dict[int, list[Logged]]:
        found: dict[int, list[Logged]] = {}
        for each in logged:
            if (day := each[1].day) and day.year <= this_year:
                found.setdefault(day.year, []).append(each)
        return found

    def work() -> dict[int, list[Logged]]:
        unlogged = (e for e in profile.entries() if e.stars and not any(v.day for v in e.viewings))
        return grouped([(e, Viewing(e.rated_on)) for e in unlogged]) | grouped(viewings(session))

    return session.latest("years", (profile, profile.version), work)
