"""Converting a catalog's metadata to the arrays from which unrated films' factors are estimated."""

import numpy as np
import polars as pl

from mftui.data.dataset import Catalog
from mftui.data.features import label_features
from mftui.engine import placement
from mftui.engine.credits import ROLES, SERIES, SLOTS
from mftui.engine.films import Placement
from mftui.engine.lovers import Labels
from mftui.engine.solver import Indices, one_blas_thread
from mftui.model.factorization import Factorization
from mftui.progress import Progress

MOST_TAGS = 400
NICHE_STEP = 0.85  # Each of a film's niches weighs this fraction of the one before.


def place_films(crowd: Factorization, catalog: Catalog, progress: Progress) -> Placement:
    """Build the `Placement` of a catalog, whose first rows are the factorization's films."""
    features = catalog.features
    progress.check()
    year, rating, votes = catalog.movies["year", "imdb_rating", "votes"].cast(pl.Float64)
    (makers, credited), tagged = _makers(catalog), np.unique(catalog.tags.rows)
    progress.check()
    films = placement.Descriptions(
        features.values,
        features.names,
        features.groups,
        year.to_numpy(),
        rating.to_numpy(),
        votes.to_numpy(),
        makers,
        credited,
        placement.FilmTags(tagged, catalog.tags.matrix(tagged, MOST_TAGS)),
        _labels(catalog),
        catalog.has_facts,
    )
    # A model with features has already estimated its unrated films. Keep those estimates, unless
    # there is IMDb data to improve on them.
    kept = (crowd.counts > 0) | ("content" in crowd.kind.evidence and not catalog.has_facts)
    with one_blas_thread():
        return placement.place(crowd.prior, crowd.audience, films, crowd.dimensions, kept, progress)


def _labels(catalog: Catalog) -> Labels:
    cells = catalog.labels.select("niches").with_row_index().explode("niches", empty_as_null=False)
    cells = cells.drop_nulls().select(
        row="index", label="niches", weight=NICHE_STEP ** pl.int_range(pl.len()).over("index")
    )
    names, niches = label_features(cells, len(catalog.labels), MOST_TAGS)
    rows, watched, stars = (each.to_numpy() for each in catalog.labels["row", "watched", "stars"])
    return Labels(rows, watched, stars, niches, tuple(names))


def _makers(catalog: Catalog) -> tuple[Indices, Indices]:
    """Number the makers who have two films or more. Return `Placement.makers` and `.credited`."""
    first, room = {r: s.start for r, s in SLOTS.items()}, {r: ROLES.count(r) for r in SLOTS}
    role = pl.col("role").cast(pl.String)
    people = catalog.credits.filter(pl.col("order") < role.replace_strict(room)).select(
        "row", "person", "order", first=role.replace_strict(first, return_dtype=pl.Int8)
    )
    cells = pl.concat([people, _series(catalog)], how="vertical_relaxed")
    key = pl.col("person").cast(pl.Int64) * len(ROLES) + pl.col("first")
    cells = cells.filter(key.is_duplicated()).select(
        "row", "person", slot=pl.col("first") + pl.col("order"), maker=key.rank("dense")
    )
    rows, persons, slots, numbers = (column.to_numpy() for column in cells)
    makers = np.zeros((len(ROLES), len(catalog)), np.int32)
    credited = np.zeros(numbers.max(initial=0) + 1, np.int32)
    makers[slots, rows], credited[numbers] = numbers, persons
    return makers, credited


def _series(catalog: Catalog) -> pl.DataFrame:
    """Each film of a series as a credit, whose person is the row of the series' first film."""
    films = pl.DataFrame({"series": catalog.series.ids, "place": catalog.series.places})
    films = films.with_columns(row=pl.int_range(pl.len(), dtype=pl.Int32))
    original = pl.col("row").sort_by("place", "row").first().over("series")
    return films.filter(pl.col("series") >= 0).select("row", person=original, order=0, first=SERIES)
