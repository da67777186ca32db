"""Building a catalog from a table of movies."""

from collections.abc import Mapping

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mftui.data import features
from mftui.data.dataset import FACT_COLUMNS, NAMES, Catalog, Scale
from mftui.search.tags import Series

ROLE_COLUMNS = {"director": "directors", "writer": "writers", "cast": "cast"}
ROLE = pl.Enum(list(ROLE_COLUMNS))
MOST_CREDITED = 5  # The most people kept in each role of a film.


def make_catalog(
    name: str, movies: pl.DataFrame, scale: Scale, defaults: Mapping[str, Mapping[str, object]]
) -> Catalog:
    """Build a catalog from a table that has at least the columns of `movies.STANDARD`."""
    movies = movies.with_columns(_fact_column(movies, column) for column in FACT_COLUMNS)
    credits = named_credits(movies)
    people = credits["name"].unique(maintain_order=True)
    person = pl.col("name").cast(pl.Enum(people)).to_physical().cast(pl.Int32)
    credits = credits.select("row", person.alias("person"), "role", "order")
    blank = features.gather({"extra": ([], np.zeros((len(movies), 0), np.float32))})
    twins, series = find_twins(movies), Series.none(len(movies))
    return Catalog(name, movies, blank, twins, people, credits, series, scale, defaults)


def _fact_column(movies: pl.DataFrame, column: str) -> pl.Expr:
    cells, dtype = pl.col(column) if column in movies else pl.lit(None), FACT_COLUMNS[column]
    cells = cells.cast(dtype, strict=False).alias(column)
    return cells.fill_null([]) if dtype == NAMES else cells


def named_credits(movies: pl.DataFrame) -> pl.DataFrame:
    """List the directors, writers and cast in a movies table, as row, name, role and order."""
    rows = pl.int_range(pl.len(), dtype=pl.Int32)
    credits = pl.concat(
        movies.select(
            row=rows,
            name=pl.col(column).list.unique(maintain_order=True).list.head(MOST_CREDITED),
            role=pl.lit(role, ROLE),
        ).explode("name", empty_as_null=False)
        for role, column in ROLE_COLUMNS.items()
    )
    order = rows.over("row", "role").cast(pl.Int8)
    return credits.with_columns(order=order).sort("row", "role", "order")


def find_twins(movies: pl.DataFrame) -> NDArray[np.int32]:
    """For each row, find the first row that is the same film.

    Two rows are the same film ("twins") if they share an IMDb id, or if at least one has no id and
    they share title and year.
    """
    name, imdb_id = (pl.col("title").str.to_lowercase(), "year"), pl.col("imdb_id")
    rows = movies.select("title", "year", "imdb_id").with_row_index("row")
    rows = rows.with_columns(namesake=pl.first("row").over(*name))
    known = rows.drop_nulls("imdb_id").unique("namesake", keep="first")
    rows = rows.join(
        known.select("namesake", first_id="imdb_id"), "namesake", "left", maintain_order="left"
    )
    film = pl.coalesce(imdb_id, "first_id", pl.col("namesake").cast(pl.String))
    return rows.select(pl.first("row").over(film)).to_series().to_numpy().astype(np.int32)
