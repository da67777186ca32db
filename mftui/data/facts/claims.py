"""Wikidata's statements ("claims") about each film, as stored and as the catalog reads them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import polars as pl

from mftui.data.dataset import NAMES

# Maps a catalog column to the Wikidata property that fills it. Its values are items, such as Q30.
ITEM_PROPERTIES = {
    "country": "P495",
    "language": "P364",
    "wikidata_genres": "P136",
    "subjects": "P921",
    "series": "P179",
}
COLUMNS: dict[str, pl.DataType] = {
    "id": pl.Int32(),  # IMDb's number
    **dict.fromkeys(ITEM_PROPERTIES, NAMES),
    "follows": pl.Int32(),  # the IMDb number of the previous film in its series
    "article": pl.String(),
    "asked": pl.Date(),
}
# Wikidata's "part of the series" also holds critics' lists and studios' outputs. This matches their
# labels, such as "BBC's 100 Greatest Films of the 21st Century" and "list of Pixar films".
_IS_A_LIST = (
    r"(?i)\blist of\b|\b(greatest|best|top)\b.*\b(films|movies|\d+)\b|\b100 years\b|\bpoll\b"
    r"|\b(filmography|canon|registry|criterion)\b"
    r"|\b(studios?|animation|pictures|productions|feature|original|pixar|disney)\b.*\b(film|movie)s?$"
)


@dataclass(frozen=True, eq=False)
class Claims:
    """Wikidata's answers, with a row for every film that was looked up, found or not."""

    rows: pl.DataFrame = field(default_factory=lambda: pl.DataFrame(schema=COLUMNS))
    labels: Mapping[str, str] = field(default_factory=dict)  # "Q30": "United States"
    country_codes: Mapping[str, str] = field(default_factory=dict)  # "US": "United States"

    def __or__(self, later: "Claims") -> "Claims":
        rows = pl.concat([self.table(), later.table()])
        return Claims(
            rows.unique("id", keep="last", maintain_order=True),
            {**self.labels, **later.labels},
            {**later.country_codes, **self.country_codes},
        )

    def table(self) -> pl.DataFrame:
        """Return the rows with all of COLUMNS. A column that an earlier release lacked is null."""
        return pl.concat([pl.DataFrame(schema=COLUMNS), self.rows], how="diagonal")

    def named(self) -> pl.DataFrame:
        """Return the rows with item ids replaced by names, or dropped if they have no name."""
        labels = {item: label for item, label in self.labels.items() if label}
        label = pl.element().replace_strict(labels, default=None, return_dtype=pl.String)
        return self.table().with_columns(
            pl.col(*ITEM_PROPERTIES).list.eval(label).list.drop_nulls()
        )


def with_one_series(films: pl.DataFrame) -> pl.DataFrame:
    """Keep one series for each film, and add the film's position in it as `series_order`.

    The smallest series with at least two films is preferred. Critics' lists are not series.
    """
    members = films.select("id", "year", "follows", "series")
    members = members.explode("series", empty_as_null=False).drop_nulls("series")
    members = members.filter(~pl.col("series").str.contains(_IS_A_LIST))
    follows = dict(members.select("id", "follows").drop_nulls().rows())

    def forerunners(film: int) -> int:
        chain = {film}
        while (film := follows.get(film, film)) not in chain:
            chain.add(film)
        return len(chain)

    # Sort by release year. Within a year, a film comes after its predecessors.
    depth = pl.Series(map(forerunners, members["id"]), dtype=pl.Int32)
    members = members.sort("year", depth, "id", nulls_last=True).select(
        "id",
        "series",
        series_order=pl.int_range(1, pl.len() + 1, dtype=pl.Int32).over("series"),
        size=pl.len().over("series"),
    )
    chosen = members.sort(pl.col("size") == 1, "size", "series").unique("id", keep="first")
    return films.drop("series").join(chosen.drop("size"), "id", "left", maintain_order="left")
