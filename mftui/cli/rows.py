"""The fields that every command gives for a film."""

from collections.abc import Sequence

import polars as pl

from mftui.cli.output import show_rows
from mftui.film import Film
from mftui.session.recommender import Recommender
from mftui.session.session import Session
from mftui.tables.writing import Row

NAME = ("movie_id", "title", "year")
FACTS = ("imdb_id", "runtime", "directors")


def film_fields(session: Session, films: Sequence[int | Film]) -> list[Row]:
    """Return each film's NAME and FACTS fields, from the catalog or else from the Film itself."""
    rows = pl.Series([film if isinstance(film, int) else None for film in films], dtype=pl.UInt32)
    fields = session.catalog.movies.select(pl.col(*NAME, *FACTS).gather(rows)).to_dicts()
    for own, film in zip(fields, films, strict=True):
        if isinstance(film, Film):
            own.update(
                title=film.title or str(film), year=film.year, imdb_id=film.imdb_id, directors=[]
            )
    return fields


def show_films(
    session: Session, films: Sequence[int | Film], form: str, empty: str, **more: Sequence[object]
) -> None:
    """Print films with their predictions. Each keyword of `more` adds a column of its values."""
    known = [film for film in films if isinstance(film, int)]
    frame = Recommender(session).predictions(known).with_columns(pl.col(pl.Float64).round(3))
    predicted, columns = iter(frame.to_dicts()), [*frame.columns, *FACTS, *more]
    rows = [
        dict.fromkeys(columns)
        | fields
        | (next(predicted) if isinstance(film, int) else {})
        | dict(zip(more, values, strict=True))
        for film, fields, *values in zip(
            films, film_fields(session, films), *more.values(), strict=True
        )
    ]
    show_rows(columns, rows, form, empty)
