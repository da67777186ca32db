"""A data set: a catalog of movies, and the crowd's ratings of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mftui.data.features import Features, movie_features
from mftui.errors import MftuiError
from mftui.film import Film
from mftui.search.tags import Series, Tags
from mftui.tables.columns import as_ids, ids_like, is_plain_type, parse_numbers
from mftui.text import quoted

MovieId = int | str
PAIR = ["user_id", "movie_id"]
NAMES = pl.List(pl.String)
# The optional columns about a film, from IMDb, Wikidata or a data set's movies table. An unknown
# value is null, or an empty list.
FACT_COLUMNS: dict[str, pl.DataType] = {
    "type": pl.String(),
    "runtime": pl.Int32(),
    "directors": NAMES,
    "writers": NAMES,
    "cast": NAMES,
    "imdb_rating": pl.Float64(),
    "votes": pl.Int32(),
    "country": NAMES,
    "language": NAMES,
    "overview": pl.String(),
    "article": pl.String(),  # the title of the film's page in the English Wikipedia
    "wikidata_genres": NAMES,  # as Wikidata spells them: "heist film"
    "subjects": NAMES,
    "series": pl.String(),
    "series_order": pl.Int32(),  # Orders the films of a series that share a year.
}
# How strongly one source says that a tag fits a film, from 0 to 1.
GIVEN_TAGS = pl.Schema({"row": pl.Int32(), "tag": pl.String(), "strength": pl.Float32()})
# If a data set's ids are integers, a film added from IMDb gets this plus its IMDb number as its id.
ADDED_IDS = 10**10
# Model-labelled estimates for a film: how many thousands of film lovers have watched it, their mean
# stars, and its niches, such as slow cinema.
LABELS = pl.Schema(
    {"row": pl.Int32(), "watched": pl.Float32(), "stars": pl.Float32(), "niches": NAMES}
)
_DENSE_IDS = 2_000_000  # If all ids are integers from 0 to this, they are looked up in an array.


@dataclass(frozen=True)
class Scale:
    """The range of a data set's ratings, in stars."""

    low: float = 0.5
    high: float = 5.0


@dataclass(frozen=True, eq=False)
class Catalog:
    """The data set's own movies, followed by those added from the facts (IMDb and Wikidata).

    A movie's row is its index in every array.
    """

    name: str
    # movie_id, title, year, genres, tags, aliases, imdb_id, tmdb_id, FACT_COLUMNS and any others
    movies: pl.DataFrame
    # The features that only the data set gives: tags, genome and extra columns.
    own_features: Features
    # For each row, the first row that is the same film. A film can have two ids.
    twins: NDArray[np.int32]
    people: pl.Series  # Each person's name. Two people can have the same name.
    credits: pl.DataFrame  # row, person, role, order; sorted by row, role and order
    series: Series
    scale: Scale = Scale()
    # The data set's default training settings, keyed by the model's name.
    defaults: Mapping[str, Mapping[str, object]] = field(default_factory=dict)
    flaws: tuple[str, ...] = ()  # Faults in optional files, which were skipped.
    # The path of the ratings and a sample of them identify the data set: see identity.py.
    location: str = ""
    sample: NDArray[np.uint64] = field(default_factory=lambda: np.empty(0, np.uint64))
    n_added: int = 0  # The number of movies added from the facts. They follow the data set's own.
    has_facts: bool = False
    country_codes: Mapping[str, str] = field(default_factory=dict)  # "US": "United States"
    # The tags from the data set's own files.
    given_tags: pl.DataFrame = field(default_factory=GIVEN_TAGS.to_frame)
    tags: Tags = field(default_factory=Tags)  # The tags from every source, merged by describing.py.
    labels: pl.DataFrame = field(default_factory=LABELS.to_frame)

    def __len__(self) -> int:
        return len(self.movies)

    @property
    def n_own(self) -> int:
        return len(self) - self.n_added

    @property
    def own(self) -> "Catalog":
        """The catalog without the added movies. The crowd's model is fitted on this part."""
        return self._own if self.n_added else self

    @cached_property
    def _own(self) -> "Catalog":
        n = self.n_own
        credits = self.credits.head(self.credits["row"].search_sorted(n, "left"))
        movies, twins = self.movies.head(n), self.twins[:n]
        labels = self.labels.filter(pl.col("row") < n)
        own = replace(self, movies=movies, twins=twins, credits=credits, labels=labels, n_added=0)
        return replace(
            own, tags=self.tags.take(np.arange(n)), series=self.series.take(np.arange(n))
        )

    def owning(self, rows: NDArray[np.int32]) -> "Catalog":
        """Add these rows to the data set's own movies, so that a model can be fitted on them."""
        is_added = np.arange(len(self)) >= self.n_own
        is_added[rows] = False
        if not (gained := self.n_added - int(is_added.sum())):
            return self
        order = np.argsort(is_added, kind="stable")
        moved_to = np.argsort(order).astype(np.int32)
        _, first, film = np.unique(self.twins[order], return_index=True, return_inverse=True)
        credits = self.credits.with_columns(row=moved_to[self.credits["row"].to_numpy()])
        values = np.pad(self.own_features.values, ((0, gained), (0, 0)))
        return replace(
            self,
            movies=self.movies[order],
            own_features=replace(self.own_features, values=values),
            twins=first[film].astype(np.int32),
            credits=credits.sort("row", maintain_order=True),
            tags=self.tags.take(order),
            series=self.series.take(order),
            labels=self.labels.with_columns(row=moved_to[self.labels["row"].to_numpy()]),
            n_added=self.n_added - gained,
        )

    @cached_property
    def features(self) -> Features:
        """The movies' features. If the facts added movies, `own_features` is left out."""
        return movie_features(self.movies, None if self.n_added else self.own_features)

    @cached_property
    def adult(self) -> NDArray[np.bool_]:
        return self.movies["genres"].list.contains("Adult").to_numpy()

    @cached_property
    def listable(self) -> NDArray[np.bool_]:
        """True for each film that may be recommended. An adult film never may.

        With the facts, a film of the data set must be a feature, a TV film, a video or of unknown
        type. A film added from the facts must be a feature with a year.
        """
        if not self.has_facts:
            return ~self.adult
        kind, is_own = pl.col("type"), pl.int_range(pl.len()) < self.n_own
        as_own = kind.is_null() | kind.is_in(["feature", "tv-movie", "video"])
        as_added = (kind == "feature") & pl.col("year").is_not_null()
        is_feature = self.movies.select(pl.when(is_own).then(as_own).otherwise(as_added))
        return np.asarray(is_feature.to_series().to_numpy() & ~self.adult)

    def other_than(self, rows: NDArray[np.integer[Any]]) -> NDArray[np.bool_]:
        """False for these rows and for other rows of the same films, and True elsewhere."""
        others = np.ones(len(self.twins), bool)
        others[self.twins[rows]] = False
        return others.take(self.twins)

    def film(self, row: int) -> Film:
        return Film(*(self.movies[name][row] for name in ("title", "year", "imdb_id", "tmdb_id")))

    @cached_property
    def last_year(self) -> int | None:
        year: int | None = self.movies.select(pl.max("year")).item()
        return year

    def rows(self, ids: pl.Series | NDArray[Any] | Sequence[MovieId]) -> NDArray[np.int32]:
        """The row of each movie id, or -1 where the catalog has no such movie."""
        if not isinstance(ids, pl.Series):
            ids = pl.Series(ids if isinstance(ids, np.ndarray) else list(ids), strict=False)
        if not is_plain_type(ids.dtype):
            return np.full(len(ids), -1, np.int32)
        ids = ids_like(ids, self.movies["movie_id"].dtype)
        if (table := self._row_by_id) is None:
            known, order = self._sorted_ids
            at = known.search_sorted(ids, "left").clip(upper_bound=len(known) - 1)
            is_known = known.gather(at).eq_missing(ids).to_numpy()
            return np.where(is_known, order.gather(at).to_numpy(), np.int32(-1))
        parts = [
            table[np.clip(ids.slice(start, 1 << 20).fill_null(-1).to_numpy(), -1, len(table) - 1)]
            for start in range(0, max(len(ids), 1), 1 << 20)
        ]
        return np.concatenate(parts)

    @cached_property
    def _sorted_ids(self) -> tuple[pl.Series, pl.Series]:
        order = self.movies["movie_id"].arg_sort()
        return self.movies["movie_id"].gather(order), order.cast(pl.Int32)

    @cached_property
    def _row_by_id(self) -> NDArray[np.int32] | None:
        """An array from movie id to row, or None if the ids are text, negative or too large.

        Its last entry is -1, and ids out of range are clipped to that entry.
        """
        known = self.movies["movie_id"]
        if not known.dtype.is_integer() or not known.is_between(0, _DENSE_IDS).all():
            return None
        table = np.full(known.to_numpy().max(initial=0) + 2, -1, np.int32)
        table[known.to_numpy()] = np.arange(len(known))
        return table


@dataclass(frozen=True, eq=False)
class Dataset:
    catalog: Catalog
    ratings: pl.DataFrame  # user_id, movie_id, rating (in stars)

    @property
    def movies(self) -> pl.DataFrame:
        """The movies table. Without the facts, the fact columns that are empty are omitted."""
        movies = self.catalog.movies
        if self.catalog.has_facts:
            return movies
        lengths = movies.select(*FACT_COLUMNS).with_columns(
            pl.selectors.list().list.len().replace(0, None)
        )
        return movies.drop(column.name for column in lengths if column.count() == 0)

    @property
    def own(self) -> "Dataset":
        return replace(self, catalog=self.catalog.own)

    def with_ratings(self, ratings: pl.DataFrame) -> "Dataset":
        """Replace the ratings. Any added movie that they rate becomes one of the data set's own."""
        ratings, catalog = check_ratings(ratings, self.catalog), self.catalog
        if catalog.n_added:
            catalog = catalog.owning(catalog.rows(ratings["movie_id"].unique()))
        return Dataset(catalog, ratings)


def check_ratings(frame: pl.DataFrame, catalog: Catalog) -> pl.DataFrame:
    """Validate user_id, movie_id and rating (in stars). If a pair repeats, keep its last row."""
    if not isinstance(frame, pl.DataFrame):
        raise MftuiError(f"Ratings must be a polars DataFrame, not a {type(frame).__name__}")
    for column in (*PAIR, "rating"):
        if column not in frame.columns:
            raise MftuiError(f"The ratings lack the column {column}")
        if not is_plain_type(frame[column].dtype):
            raise MftuiError(f"The ratings' column {column} must hold numbers or text")
    ratings = typed_ratings(frame, catalog)
    low, high = catalog.scale.low, catalog.scale.high
    fault = first_fault(frame, ratings, catalog)
    if not fault and len(outside := (~ratings["rating"].is_between(low, high)).arg_true()):
        stars = frame["rating"][outside[0]]
        fault = outside[0], f"the rating {stars} is outside {low:g}–{high:g} stars"
    if fault:
        raise MftuiError(f"Ratings, row {fault[0]}: {fault[1]}")
    if len(repeated_pairs(ratings)):
        return ratings.unique(PAIR, keep="last", maintain_order=True)
    return ratings


def typed_ratings(frame: pl.DataFrame, catalog: Catalog) -> pl.DataFrame:
    return pl.DataFrame(
        {
            "user_id": as_ids(frame["user_id"]),
            "movie_id": ids_like(frame["movie_id"], catalog.movies["movie_id"].dtype),
            "rating": parse_numbers(frame["rating"]).cast(pl.Float32),
        }
    )


def first_fault(
    written: pl.DataFrame, typed: pl.DataFrame, catalog: Catalog
) -> tuple[int, str] | None:
    """The index and fault of the first row with no user, an unknown movie or a bad rating."""
    unknown = pl.Series(catalog.rows(typed["movie_id"]) < 0)
    faulty = (typed["user_id"].is_null() | unknown | typed["rating"].is_null()).arg_true()
    if not len(faulty):
        return None
    row = faulty[0]
    for column, word in (("user_id", "user"), ("movie_id", "movie"), ("rating", "rating")):
        if written[column][row] is None or (column == "user_id" and typed[column][row] is None):
            return row, f"the {word} is missing"
    if unknown[row]:
        return row, f"the movie {quoted(written['movie_id'][row])} is not in the movies table"
    return row, f"the rating {quoted(written['rating'][row])} is not a number"


def pair_hashes(ratings: pl.DataFrame) -> pl.Series:
    return ratings.select(PAIR).hash_rows()


def repeated_pairs(ratings: pl.DataFrame) -> pl.Series:
    """Return the hashes of the (user, movie) pairs that occur in more than one row.

    It sorts the hashes, which takes far less memory than grouping the rows.
    """
    hashes = np.empty(len(ratings), np.uint64)
    for start in range(0, len(ratings), 1 << 20):
        hashes[start : start + (1 << 20)] = pair_hashes(ratings.slice(start, 1 << 20)).to_numpy()
    hashes.sort()
    return pl.Series(hashes[1:][hashes[1:] == hashes[:-1]])
