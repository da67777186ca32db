"""The public model: the crowd's factorization, plus estimated factors for unrated films.

The modules that fit, place and update are imported on use: a launch from the cache needs none.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from numbers import Real

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from mftui.arrays import Mask, Rows, distinct
from mftui.data.dataset import Catalog, Dataset, MovieId, check_ratings
from mftui.engine.films import History, Marks, Placement
from mftui.engine.hyperparameters import Hyperparameters, fitted
from mftui.engine.likeness import Likeness
from mftui.engine.settings import Value
from mftui.engine.solver import Floats, Indices, one_blas_thread
from mftui.engine.stars import StarModel
from mftui.engine.viewer import Viewer
from mftui.engine.watching import WatchModel
from mftui.errors import MftuiError
from mftui.model.factorization import Factorization
from mftui.model.film_kinds import FilmKinds
from mftui.model.indexing import positions
from mftui.model.taste import Taste, check_count, rows_of
from mftui.progress import SILENT, Progress
from mftui.search.tags import Tags
from mftui.tables.columns import is_plain_type

# The groups of the placement's table that each on/off setting of `hybrid` controls.
SWITCHED = {
    "genres": ("genres",),
    "year": ("year", "novelty"),
    "facts": ("runtime", "rating", "votes"),
    "origin": ("origin",),
    "people": ("people",),
    "tags": ("tags", "niches"),
}
# The groups of columns that engine/watching.py may use, for each kind of evidence.
CHOSEN_BY = {"crowd": ("audience",), "content": ("genres", "origin", "runtime", "tags", "niches")}


@dataclass(frozen=True, eq=False)
class Model:
    """A fitted model, which never changes once made."""

    factorization: Factorization
    catalog: Catalog = field(repr=False)
    # Every film's factors and features. If None, they are computed when first needed.
    placed: Placement | None = field(default=None, repr=False)
    hyperparameters: Hyperparameters = field(default_factory=fitted, repr=False)
    # None means that tags are guessed when first needed.
    guessed: Tags | None = field(default=None, repr=False)

    @property
    def name(self) -> str:
        return self.factorization.name

    @property
    def settings(self) -> Mapping[str, Value]:
        return self.factorization.settings

    @cached_property
    def placement(self) -> Placement:
        return self.placed or place(self.factorization, self.catalog).placement

    @cached_property
    def guesses(self) -> Tags:
        """Guessed moods for films with few tags."""
        if self.guessed:
            return self.guessed
        from mftui.model.guessing import guess_tags

        return guess_tags(self.placement, self.catalog.tags)

    def predict(self, pairs: pl.DataFrame) -> Floats:
        """Predict the stars for each row of a table with the columns user_id and movie_id.

        An unknown user counts as having rated nothing. An unknown movie counts as the average one.
        """
        if not isinstance(pairs, pl.DataFrame) or {"user_id", "movie_id"} - set(pairs.columns):
            raise MftuiError("predict takes a polars DataFrame with user_id and movie_id")
        for ids in pairs["user_id", "movie_id"]:
            if not is_plain_type(ids.dtype):
                raise MftuiError(f"{ids.name} must hold numbers or text, not {ids.dtype}")
        crowd, prior = self.factorization, self.factorization.prior
        stars, rows = crowd.predict(pairs), self.catalog.rows(pairs["movie_id"])
        users = positions(crowd.user_ids, pairs["user_id"])
        is_rated = (rows < len(crowd.counts)) & (crowd.counts.take(rows, mode="clip") > 0)
        if len(placed := np.flatnonzero((rows >= 0) & (users >= 0) & ~is_rated)):
            design, offset = self.design_and_offset(rows[placed])
            stars[placed] = offset + np.vecdot(design, crowd.memory().users[users[placed]])
        if len(newcomers := np.flatnonzero((rows >= 0) & (users < 0))):
            stars[newcomers] = self.taste_of([], []).stars_of(rows[newcomers])
        return np.clip(stars, prior.lowest, prior.highest)

    def factors(self) -> tuple[pl.DataFrame, pl.DataFrame]:
        """Return tables P and Q: an id column, then factors whose dot product is a prediction."""
        crowd, everything = self.factorization, np.arange(len(self.catalog))
        names, users, movies = crowd.factors(*self.design_and_offset(everything))

        def frame(ids: pl.Series, table: Floats) -> pl.DataFrame:
            columns = pl.DataFrame(table.astype(np.float64), schema=list(names), orient="row")
            return columns.insert_column(0, ids)

        return (
            frame(crowd.user_ids.alias("user_id"), users),
            frame(self.catalog.movies["movie_id"], movies),
        )

    def similar(self, movie_id: MovieId, n: int = 10) -> pl.DataFrame:
        """Return the nearest movies first, in a table with the columns movie_id, title and year."""
        rows = self.similar_rows(int(rows_of(self.catalog, [movie_id])[0]), n)
        return self.catalog.movies[["movie_id", "title", "year"]][rows]

    def similar_rows(self, row: int, n: int, allowed: Mask | None = None) -> Rows:
        check_count(n)
        allowed = self.catalog.listable if allowed is None else allowed
        with one_blas_thread():
            return self.likeness.nearest(row, n, allowed, self.catalog.twins)

    def update(self, ratings: pl.DataFrame) -> "Model":
        """Return this model with more ratings, by any users. A repeated rating replaces the old."""
        from mftui.model.updating import update

        rated = check_ratings(ratings, self.catalog)["movie_id"].unique()
        catalog = self.catalog.owning(self.catalog.rows(rated))
        crowd = self.factorization
        crowd = crowd if catalog is self.catalog else crowd.over(catalog.own)
        return Model(update(crowd, ratings), catalog)

    def taste(
        self,
        ratings: Mapping[MovieId, float],
        days: Mapping[MovieId, date] | None = None,
        today: date | None = None,
    ) -> Taste:
        """Make one person's taste from their ratings and rating dates, both keyed by movie id."""
        days = {} if days is None else days
        if not isinstance(ratings, Mapping):
            raise MftuiError("taste takes a mapping from movie id to stars")
        if not isinstance(days, Mapping):
            raise MftuiError("days must be a mapping from movie id to date")
        for day in (today, *days.values()):
            if not isinstance(day, date | None):
                raise MftuiError(f"A day must be a datetime.date, not {day!r}")
        scale, rows = self.catalog.scale, self.catalog.rows(list(ratings))
        for (movie_id, stars), row in zip(ratings.items(), rows, strict=True):
            if row < 0:
                raise MftuiError(f"The catalog has no movie with the id {movie_id!r}")
            if not (isinstance(stars, Real) and scale.low <= float(stars) <= scale.high):
                raise MftuiError(
                    f"Stars must be from {scale.low:g} to {scale.high:g}; "
                    f"movie {movie_id!r} has {stars!r}"
                )
        day_of = dict(zip(self.catalog.rows(list(days)).tolist(), days.values(), strict=True))
        ordinals = [day.toordinal() if (day := day_of.get(r)) else np.nan for r in rows.tolist()]
        return self.taste_of(rows, list(ratings.values()), ordinals, today)

    def taste_of(
        self,
        rows: ArrayLike,
        stars: ArrayLike,
        days: ArrayLike | None = None,
        today: date | None = None,
        *,
        hidden: ArrayLike = (),
        listed: ArrayLike = (),
        seen: ArrayLike = (),
    ) -> Taste:
        """Make a taste from catalog rows. If a row repeats, its last rating counts.

        `days` holds each rating's `date.toordinal()`, or NaN.
        """
        today, given = today or date.today(), np.asarray(rows, np.intp)
        rated, from_the_end = np.unique(given[::-1], return_index=True)
        last = len(given) - 1 - from_the_end
        ordinals = np.full(len(given), np.nan) if days is None else np.asarray(days, np.float64)
        ago = np.maximum(today.toordinal() - ordinals[last], 0)
        ago = np.nan_to_num(ago, nan=np.nanmax(ago, initial=0))  # undated ones are the oldest
        if (ago == ago[:1]).all():
            ago[:] = 0  # a single date says nothing of the ratings' order
        now = today.year + (today.timetuple().tm_yday - 1) / 366
        marked = (np.asarray(each, np.intp) for each in (hidden, listed, seen))
        marks = Marks(*(distinct(each[~np.isin(each, rated, kind="table")]) for each in marked))
        history = History(rated, np.asarray(stars, np.float64)[last], ago, now, marks)
        crowd = self.factorization
        models = self._star_model, self._watch_model, self.likeness, crowd.audience
        person = Viewer(*models, crowd.kind.evidence, history)
        return Taste(crowd, self._kinds, person, np.argsort(last))

    @cached_property
    def likeness(self) -> Likeness:
        return Likeness(self.placement, self.hyperparameters)

    @cached_property
    def _kinds(self) -> FilmKinds:
        return FilmKinds(self.catalog, self.placement)

    @cached_property
    def _star_model(self) -> StarModel:
        settings, crowd, groups = self.settings, self.factorization, {"design"}
        evidence = crowd.kind.evidence
        if evidence == {"crowd", "content"}:
            groups = groups.union(("level", "drift", "audience", "lovers"), *SWITCHED.values())
        elif "content" in evidence and len(self.catalog.credits):
            groups.add("people")
        groups = groups.difference(*(SWITCHED[s] for s in SWITCHED if not settings.get(s, True)))
        conditions = dict(self.placement.conditions, both="level" in groups)
        conditions["facts"] *= "content" in evidence and all(
            settings.get(switch, True) for switch in ("facts", "biases")
        )
        return StarModel(
            self.placement, crowd.prior, self.hyperparameters, conditions, frozenset(groups)
        )

    @cached_property
    def _watch_model(self) -> WatchModel:
        own = (CHOSEN_BY[evidence] for evidence in self.factorization.kind.evidence)
        return WatchModel(
            self.placement, frozenset({"votes", "rating", "lovers", "year", "novelty"}).union(*own)
        )

    def design_and_offset(self, rows: Indices) -> tuple[Floats, Floats]:
        """Return these films' design and offset. A rated film's design is the crowd's, exactly."""
        placement, crowd = self.placement, self.factorization
        columns = placement.columns["design"]
        design = placement.codes[rows, columns] * placement.steps[columns]
        is_rated = placement.stats.counts[rows] > 0
        design[is_rated] = crowd.prior.design[rows[is_rated]]
        return design, placement.stats.offset[rows]


def place(factorization: Factorization, catalog: Catalog, progress: Progress = SILENT) -> Model:
    """Build a model and place its films now, so that its first ranking is not delayed."""
    from mftui.model.placing import place_films

    return Model(factorization, catalog, place_films(factorization, catalog, progress))


def fit(data: Dataset, model: str = "hybrid", **settings: Value) -> Model:
    """Fit "hybrid", "latent", "sgd" or "features" to a data set."""
    from mftui.model.training import train

    if not isinstance(data, Dataset):
        raise MftuiError(f"fit takes a data set from mftui.load, not {type(data).__name__}")
    return Model(train(data.own, model, settings), data.catalog)
