"""Directors, writers and actors, and how the user rates their films."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from mftui.session.recommender import Recommender
from mftui.session.session import Session


class Credit(NamedTuple):
    person: int  # an index into the catalog's people
    name: str
    role: str  # director, writer or cast


@dataclass(frozen=True)
class Filmography:
    name: str
    roles: list[str]  # director, writer or cast, the most frequent first
    rows: list[int]  # their films, the best match for the user first
    rated: int
    mine: float | None  # the mean of the user's stars for these films
    others: float | None  # IMDb's or the crowd's mean stars for those that the user rated
    usual: float | None  # the mean of the user's stars for all other films


def credits_of(session: Session, row: int) -> list[Credit]:
    credits = session.catalog.credits
    first, end = np.searchsorted(
        credits["row"].to_numpy(), np.array([row, row + 1], np.int32)
    ).tolist()
    people, roles = credits["person"][first:end], credits["role"][first:end]
    return list(map(Credit, people, map(session.catalog.people.item, people), roles))


def filmography(session: Session, person: int) -> Filmography:
    catalog = session.catalog
    credits = catalog.credits.filter(pl.col("person") == person)
    theirs = np.unique(credits["row"].to_numpy())
    rows, stars = session.profile.rated()
    is_theirs = np.isin(rows, theirs)
    roles = credits.group_by("role").len().sort("len", "role", descending=[True, False])["role"]
    return Filmography(
        name=catalog.people[person],
        roles=roles.to_list(),
        rows=Recommender(session).ranked(theirs[~catalog.adult[theirs]].tolist()),
        rated=int(is_theirs.sum()),
        mine=_mean(stars[is_theirs]),
        others=_mean(session.mean_stars[rows[is_theirs]]),
        usual=_mean(stars[~is_theirs]),
    )


def _mean(stars: np.ndarray) -> float | None:
    known = stars[~np.isnan(stars)]
    return float(known.mean()) if len(known) else None
