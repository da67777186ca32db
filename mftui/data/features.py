"""Turning a catalog's columns into the numeric features that the models read."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

MOST_GENRES = 40
MOST_TAGS = 48
MOST_GENOME_TAGS = 40
MOST_ORIGINS = 12  # The most countries that get a feature, and also the most languages.
MOST_EXTRAS = 100
FEWEST_TAGGED = 5  # A tag on fewer movies gets no feature: it mostly reflects one tagger.

Group = tuple[Sequence[str], NDArray[np.float32]]  # names, and movies × names


@dataclass(frozen=True, eq=False)
class Features:
    values: NDArray[np.float32]  # movies × features
    names: tuple[str, ...]  # each feature's name for display: "Sci-Fi", "around 1990"
    # Each feature's group: genres, year, tags, genome, extra, facts or origin.
    groups: tuple[str, ...]


def movie_features(movies: pl.DataFrame, others: Features | None) -> Features:
    n_movies = len(movies)
    groups = {
        "genres": label_features(_labels(movies["genres"]), n_movies, MOST_GENRES),
        "year": year_features(movies["year"]),
    }
    if others:
        for group in dict.fromkeys(others.groups):
            chosen = np.flatnonzero(np.array(others.groups) == group)
            groups[group] = [others.names[at] for at in chosen], others.values[:, chosen]
    groups["facts"] = fact_features(movies)
    countries, made_in = label_features(_labels(movies["country"]), n_movies, MOST_ORIGINS)
    languages, spoken = label_features(_labels(movies["language"]), n_movies, MOST_ORIGINS)
    names = [*(f"from {name}" for name in countries), *(f"in {name}" for name in languages)]
    groups["origin"] = names, np.hstack([made_in, spoken])
    return gather(groups)


def _labels(lists: pl.Series) -> pl.DataFrame:
    labels = lists.to_frame("label").with_row_index("row").explode("label", empty_as_null=False)
    return labels.with_columns(weight=1.0)


def fact_features(movies: pl.DataFrame) -> Group:
    """Scale IMDb's rating, the votes and the runtime to about ±1, with 0 for unknown.

    The scales are fixed, so that refreshing the facts moves the values little.
    """
    scaled = movies.select(
        ((pl.col("imdb_rating") - 6.5) / 2).clip(-2, 2).alias("IMDb rating"),
        (pl.col("votes").clip(1).log10() / 2 - 2).alias("votes"),
        (pl.col("runtime").clip(50, 200) / 100).log(2).alias("runtime"),
    )
    names = [column.name for column in scaled if column.count()]
    values = scaled.fill_nan(0).fill_null(0).cast(pl.Float32).to_numpy()
    return names, values[:, [name in names for name in scaled.columns]]


def gather(groups: dict[str, Group]) -> Features:
    return Features(
        values=np.hstack([values for _, values in groups.values()], dtype=np.float32),
        names=tuple(name for names, _ in groups.values() for name in names),
        groups=tuple(group for group, (names, _) in groups.items() for _ in names),
    )


def label_features(labels: pl.DataFrame, n_movies: int, most: int, fewest: int = 1) -> Group:
    """Build a feature for each of the commonest labels. `labels` has columns row, label, weight."""
    common = (
        labels.group_by("label")
        .agg(pl.len(), pl.col("weight").cast(pl.Float64).sum().round(6))
        .filter(pl.col("len") >= fewest)
        .sort("weight", "label", descending=[True, False])
        .head(most)["label"]
        .sort()
    )
    column = pl.col("label").cast(pl.Enum(common), strict=False).to_physical()
    cells = labels.select("row", column, "weight").drop_nulls()
    values = np.zeros((n_movies, len(common)), np.float32)
    values[cells["row"].to_numpy(), cells["label"].to_numpy()] = cells["weight"].to_numpy()
    return common.to_list(), values


def year_features(years: pl.Series) -> Group:
    """Give each decade a feature: 1994 is 0.6 "around 1990" and 0.4 "around 2000"."""
    every_year = np.arange(1920, 2102, dtype=np.float32)
    decades = every_year[::10]
    bumps = np.maximum(1 - np.abs(every_year[:, None] - decades) / 10, 0)
    bumps[-1] = 0  # The last row stands for an unknown year.
    years = years.clip(1920, 2100)  # Films before 1920 are too few for features of their own.
    at = years.fill_null(2101).to_numpy() - 1920
    used = bumps[np.bincount(at, minlength=len(bumps)) > 0].any(axis=0)
    peaks = np.minimum(decades[used], years.fill_null(0).to_numpy().max(initial=0))
    return [f"around {year:.0f}" for year in peaks], bumps[:, used].take(at, axis=0)


def genome_features(names: Sequence[str], relevance: NDArray[np.float32]) -> Group:
    """Choose a few tags that best summarise the tag genome's thousand, and centre them.

    Each step picks the tag that explains the most variance left by the tags already picked. Unlike
    principal components, tags have names that can be shown to explain a recommendation.
    """
    centred = relevance - relevance.mean(axis=0)  # scored movies × tags
    covariance = (centred.T @ centred).astype(np.float64)
    floor = max(covariance.diagonal().max() * 1e-4, 1e-9)
    chosen: list[int] = []
    while len(chosen) < MOST_GENOME_TAGS and (variance := covariance.diagonal()).max() > floor:
        explained = np.square(covariance).sum(axis=0) / np.maximum(variance, floor)
        best = int(np.argmax(explained * (variance > floor)))
        chosen.append(best)
        covariance = covariance - np.outer(covariance[best], covariance[best]) / variance[best]
    return [names[tag] for tag in chosen], centred[:, chosen]


def extra_features(columns: Sequence[pl.Series], n_movies: int) -> Group:
    columns = [column for column in columns if column.drop_nulls().n_unique() > 1][:MOST_EXTRAS]
    values = np.zeros((n_movies, len(columns)), np.float32)
    for at, column in enumerate(columns):
        values[:, at] = _standardize(column.to_numpy())
    return [column.name for column in columns], values


def _standardize(numbers: NDArray[np.float64]) -> NDArray[np.float64]:
    """Bring a column to about ±1, like the other features. A blank becomes the mean."""
    low, high = np.nanmin(numbers), np.nanmax(numbers)
    if low >= -1 and high <= 1:
        return np.nan_to_num(numbers, nan=float(np.nanmean(numbers)))
    # Take logs of a skewed column, like budgets.
    if low >= 0 and high > 20 * np.nanmedian(numbers):
        numbers = np.log1p(numbers)
    numbers = numbers / np.nanmax(np.abs(numbers))
    scores = (numbers - np.nanmean(numbers)) / np.nanstd(numbers)
    return np.asarray(np.nan_to_num(np.clip(scores, -3, 3) / 3))
