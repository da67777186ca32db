"""`mftui taste`: the Your taste screen, as rows."""

from argparse import Namespace
from calendar import month_name
from collections.abc import Iterator
from itertools import pairwise

from mftui.cli.output import rounded, show_rows
from mftui.cli.recommending import opened
from mftui.journal.values import HALF_STARS
from mftui.session.taste_summary import TasteSummary, summarise_taste
from mftui.session.year_summary import YearSummary, summarise_year, years

COLUMNS = ("section", "name", "count", "stars", "difference")
MOST_AT_AN_END = 8  # how many of the best, and of the worst, directors and actors to list
Fields = tuple[str, str, int | None, float | None, float | None]


def taste(args: Namespace) -> None:
    with opened(args) as session:
        year = summarise_year(session, args.year) if args.year else None
        summary = None if args.year and not year else summarise_taste(session, year)
        known = ", ".join(map(str, years(session)))
    fields = [*(_of_year(year) if year else ()), *(_of_taste(summary) if summary else ())]
    rows = [rounded(dict(zip(COLUMNS, each, strict=True)), 3) for each in fields]
    if args.format == "table":
        for above, row in reversed(list(pairwise(rows))):
            row["section"] = "" if row["section"] == above["section"] else row["section"]
    empty = "No ratings yet: try `mftui rate TITLE STARS` or `mftui import FILE`."
    if args.year:
        empty = f"Nothing is logged or rated in {args.year}." + f" Try: {known}." * bool(known)
    show_rows(COLUMNS, rows, args.format, empty, digits=2)


def _of_year(year: YearSummary) -> Iterator[Fields]:
    totals = {"films": year.films}
    if year.is_logged:
        totals |= {"viewings": sum(year.by_month), "rewatches": year.rewatches}
    if year.hours is not None:
        totals["hours"] = round(year.hours)
    yield from ((str(year.year), name, total, None, None) for name, total in totals.items())
    for month, watched in zip(month_name[1:], year.by_month, strict=True):
        yield "months", month, watched, None, None
    for section, films in (("best", year.best), ("worst", year.worst)):
        yield from ((section, title, None, stars, None) for title, stars in films)


def _of_taste(summary: TasteSummary) -> Iterator[Fields]:
    yield "ratings", "all", sum(summary.histogram), summary.mean, summary.generosity
    for stars, given in zip(HALF_STARS, summary.histogram, strict=True):
        yield "ratings", f"{stars:g}★", given, stars, None
    for section in ("tags", "genres", "decades", "directors", "actors"):
        leanings = getattr(summary, section)
        if section in ("directors", "actors") and len(leanings) > 2 * MOST_AT_AN_END:
            leanings = [*leanings[:MOST_AT_AN_END], *leanings[-MOST_AT_AN_END:]]
        yield from ((section, each.name, each.count, None, each.stars) for each in leanings)
    for film in summary.disagreements:
        yield "disagreements", film.title, None, film.mine, film.mine - film.others
