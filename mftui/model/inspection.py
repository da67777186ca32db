"""A model's principal axes, and the films, genres and directors at their ends."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from mftui.engine import ranking
from mftui.engine.films import Films
from mftui.engine.solver import Floats, Indices
from mftui.model.model import Model
from mftui.model.taste import Taste

NAMED = 3  # This many genres, and directors, name each end of an axis.
WELL_KNOWN = 400  # the axes are computed from this many of the most-rated films


@dataclass(frozen=True, eq=False)
class Axis:
    low: Indices  # the films at the low end, the furthest first; `high` likewise
    high: Indices
    low_names: list[list[str]]  # the genres, and then the directors, typical of the low end
    high_names: list[list[str]]
    rows: Indices  # well-known films
    places: Floats  # those films' coordinates on the axis, with a standard deviation of 1
    length: float  # the stars per standard deviation along the axis, for a user whose factor is 1


def axes(model: Model, n_axes: int, n_films: int) -> list[Axis]:
    """The directions in which tastes differ most, each with the well-known films at its ends.

    Factors are only fixed up to a rotation, so these are their principal components.
    """
    rows = best_known(model, WELL_KNOWN)
    films = model.placement.films(rows)
    design = model.factorization.prior.design[rows].astype(np.float64)
    places, strengths, _ = np.linalg.svd(design - design.mean(axis=0), full_matrices=False)
    found = []
    for at in np.flatnonzero(strengths > 1e-4 * strengths[0])[:n_axes]:
        scale = np.sign(places[:, at] @ films.stats.offset or 1) / places[:, at].std()
        ends = -scale * places[:, at], scale * places[:, at]
        low, high = (_end(model, films, place)[:n_films] for place in ends)
        low_names, high_names = (_names(model, films, place) for place in ends)
        length = float(strengths[at] / abs(scale))
        found.append(Axis(low, high, low_names, high_names, rows, ends[1], length))
    return found


def position(taste: Taste, axis: Axis) -> float:
    """A person's position on an axis, from -1 at the low end to 1 at the high end."""
    own = taste.placement.films(axis.rows).table @ taste.person.stars.weights
    # People's factors have a deviation of about 1 in every direction.
    return float(np.tanh(np.mean(own * axis.places) / axis.length / 1.2))


def _end(model: Model, films: Films, place: Floats) -> Indices:
    """Order the films toward one end, with variety, so that a trilogy does not fill the list."""
    half = np.argsort(-place, kind="stable")[: len(films) // 2]
    order, _ = ranking.varied(place[half], model.likeness, films.rows[half], 1)
    return films.rows[half[order]]


def _names(model: Model, films: Films, place: Floats) -> list[list[str]]:
    """Name the genres and directors whose films lie toward the high end, by their z-scores."""
    placement, movies = model.placement, model.catalog.movies[films.rows]
    if model.factorization.dimensions and not placement.columns.get("genres"):
        design = films.table[:, placement.columns["design"]][:, :-1]
        return [[placement.names[at] for at in np.flatnonzero(place @ design > 1e-6)[:NAMED]]]
    names = []
    for column in ("genres", "directors"):
        leaning = (
            movies.select(name=column, place=place)
            .explode("name", empty_as_null=False)
            .group_by("name")
            .agg(z=pl.sum("place") / pl.len().sqrt(), films=pl.len())
            .filter(pl.col("z") > min(2, len(films) ** 0.5 / 4), pl.col("films") > 1)
        )
        names.append(leaning.sort("z", "name", descending=[True, False])["name"][:NAMED].to_list())
    return names


def best_known(model: Model, n: int) -> Indices:
    """Return the crowd's n most-rated films, each under only one of its ids."""
    rows = np.argsort(-model.factorization.counts, kind="stable")
    return rows[np.sort(np.unique(model.catalog.twins[rows], return_index=True)[1])[:n]]
