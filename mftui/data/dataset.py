"""A data set: a catalog of movies, and the crowd's ratings of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mftui.film import Film

MovieId = int | str


@dataclass(frozen=True)
class Scale:
    """The range of a data set's ratings, in stars."""

    low: float = 0.5
    high: float = 5.0


@dataclass(frozen=True, eq=False)
class Features:
    values: NDArray[np.float32]  # movies × features
    names: tuple[str, ...]  # as a person reads them: "Sci-Fi", "around 1990"
    groups: tuple[str, ...]  # of each feature: genres, year, tags, genome or extra


@dataclass(frozen=True, eq=False)
class Catalog:
    """The movies. A movie's row in `movies` is its index in every array."""

    name: str
    # movie_id, title, year, genres, tags, aliases, imdb_id, tmdb_id, and any extra columns
    movies: pl.DataFrame
    features: Features
    # For each row, the first row with its title and year: one film can be under two ids.
    twins: NDArray[np.int32]
    scale: Scale = Scale()
    defaults: Mapping[str, Mapping[str, object]] = field(default_factory=dict)  # by model

    def __len__(self) -> int:
        return len(self.movies)

    def film(self, row: int) -> Film:
        return Film(*self.movies.select("title", "year", "imdb_id", "tmdb_id").row(row))


@dataclass(frozen=True, eq=False)
class Dataset:
    catalog: Catalog
    ratings: pl.DataFrame  # user_id, movie_id, rating (in stars)

    @property
    def movies(self) -> pl.DataFrame:
        return self.catalog.movies

    def with_ratings(self, ratings: pl.DataFrame) -> "Dataset":
        """The same catalog with other ratings."""
        return replace(self, ratings=ratings)
