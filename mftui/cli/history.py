"""`ratings` and `diary`: what the person has rated and watched, narrowed by any query."""

from argparse import Namespace
from datetime import date

from mftui.cli.films import outside_id
from mftui.cli.output import note, show_rows
from mftui.cli.rating import MARKS
from mftui.cli.recommending import apply_query, narrowed, opened
from mftui.cli.rows import FACTS, film_fields
from mftui.session.diary import viewings
from mftui.session.finding import narrow_viewings
from mftui.session.listing import item_of
from mftui.text import plain

OF_A_RATING = ("title", "year", "stars", "rated_on", "movie_id")
OF_A_VIEWING = ("day", "title", "year", "stars", "rewatch", "note", "tags", "movie_id")
NOTE_IN_A_TABLE = 60  # characters


def ratings(args: Namespace) -> None:
    with opened(args) as session:
        profile = session.profile
        entries = (
            profile.unmatched() if args.unmatched else [e for e in profile.entries() if e.stars]
        )
        empty = "No ratings yet: try `mftui rate TITLE STARS` or `mftui import FILE`."
        if args.unmatched and profile.entries():
            empty = "Every film of yours is in the catalog."
        if args.where and entries:
            apply_query(session, args.where)
            films, empty = narrowed(session, map(item_of, entries), "None of your ratings fits.")
            fitting = set(films)
            entries = [entry for entry in entries if item_of(entry) in fitting]
    entries = sorted(entries, key=lambda entry: entry.rated_on or date.min)[::-1]
    named = film_fields(session, list(map(item_of, entries)))
    rows = [
        fields | {"stars": entry.stars, "rated_on": entry.rated_on}
        for fields, entry in zip(named, entries, strict=True)
    ]
    if args.unmatched:
        for row, entry, likely in zip(rows, entries, profile.likely_matches(entries), strict=True):
            marks = [word for word, mark in MARKS.items() if getattr(entry, mark)]
            row |= {"marks": " ".join(marks) or None, "id": outside_id(entry.film) or None}
            row["likely"] = None if likely is None else str(session.film(likely))
    columns = OF_A_RATING + ("likely", "marks", "id") * args.unmatched + FACTS
    show_rows(columns, rows, args.format, empty if profile.exists else "")
    if args.unmatched and any(row["likely"] for row in rows):
        note("`mftui match YOURS TITLE` takes a likely match, and `--none` declines it.")


def diary(args: Namespace) -> None:
    with opened(args) as session:
        logged = viewings(session)
        fitting = narrow_viewings(session, logged, apply_query(session, args.where))
        films = film_fields(session, [item_of(entry) for entry, _ in fitting])
    rows, is_table = [], args.format == "table"
    for film, (_, viewing) in zip(films, fitting, strict=True):
        text = plain(viewing.note) if is_table else viewing.note
        if is_table and len(text) > NOTE_IN_A_TABLE:
            text = f"{text[:NOTE_IN_A_TABLE]}…"
        rows.append(film | viewing._asdict() | {"tags": list(viewing.tags), "note": text})
    none = "The diary is empty: try `mftui log TITLE` or `mftui import FILE`."
    columns = OF_A_VIEWING if is_table else OF_A_VIEWING + FACTS
    show_rows(columns, rows, args.format, "No viewing fits." if logged else none)
