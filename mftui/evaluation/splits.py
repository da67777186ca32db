"""Holding ratings, films or users out of training."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import polars as pl

from mftui.data.dataset import PAIR, MovieId
from mftui.evaluation import metrics

StarsById = Mapping[MovieId, float]

FEWEST_TO_SPLIT = 5  # a user needs this many ratings for a useful split into shown and hidden


@dataclass(frozen=True)
class Newcomer:
    """A held-out user. The model gets the `shown` ratings, and is scored on the `hidden` ones."""

    shown: StarsById
    hidden: StarsById


def hold_out_ratings(
    ratings: pl.DataFrame, share: float, seed: int
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Split at random into training and test ratings, with about `share` in the test set."""
    ratings = ratings.sort(PAIR)
    is_held = np.random.default_rng(seed).random(len(ratings)) < share
    return ratings.filter(~is_held), ratings.filter(is_held)


def hold_out_films(
    ratings: pl.DataFrame, share: float, seed: int
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Split into training and test ratings. The test gets every rating of `share` of the films.

    The films are evenly spaced in popularity, so that no split is all classics or all rarities.
    """
    films = ratings.group_by("movie_id").len().sort("len", "movie_id")
    step = round(1 / share)
    held = films.gather_every(step, np.random.default_rng(seed).integers(step).item())
    is_held = pl.col("movie_id").is_in(held["movie_id"].implode())
    return ratings.filter(~is_held), ratings.filter(is_held)


def hold_out_people(
    ratings: pl.DataFrame, share: float, most: int, seed: int
) -> tuple[pl.DataFrame, list[StarsById]]:
    """Hold out random users. Return the others' ratings, and each held-out user's, shuffled."""
    users = _shuffled(users_with_history(ratings), seed)
    users = users.head(min(most, round(share * len(users))))
    held = _shuffled(ratings.join(users, "user_id", how="semi"), seed)
    people = held.select("user_id", "movie_id", "rating").partition_by("user_id", include_key=False)
    return ratings.join(users, "user_id", how="anti"), [dict(one.iter_rows()) for one in people]


def users_with_history(ratings: pl.DataFrame) -> pl.DataFrame:
    return ratings.group_by("user_id").len().filter(pl.col("len") >= FEWEST_TO_SPLIT).drop("len")


def newcomer(history: StarsById, shown: int | None = None) -> Newcomer:
    """Show the first `shown` ratings of a history (by default four fifths), and hide the rest."""
    ratings = list(history.items())
    cut = len(ratings) * 4 // 5 if shown is None else shown
    return Newcomer(dict(ratings[:cut]), dict(ratings[cut:]))


def first_unrated(ranked: Sequence[MovieId], shown: StarsById) -> list[MovieId]:
    """The first ten films of a non-personal ranking that this person has not rated."""
    return list(islice((movie for movie in ranked if movie not in shown), metrics.LIST_LENGTH))


def _shuffled(frame: pl.DataFrame, seed: int) -> pl.DataFrame:
    """Sort and then shuffle, so that no split depends on the order of a file's lines."""
    return frame.sort(frame.columns[:2])[np.random.default_rng(seed).permutation(len(frame))]
