"""A fitted model of the crowd: its predictions, its P and Q, and how it is cached."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

from mftui import storage
from mftui.data.dataset import Catalog
from mftui.engine.audience import Audience
from mftui.engine.fitted import Fitted, Units, with_ones
from mftui.engine.ratings import Ratings
from mftui.engine.settings import MODELS, ModelKind, Value
from mftui.engine.solver import Floats, Indices
from mftui.engine.taste import Prior
from mftui.engine.update import extended
from mftui.errors import MftuiError
from mftui.model.indexing import positions

ENGINE_VERSION = 6  # raise it when a stored model or checkpoint would no longer be right
ROUNDING = 1e-4  # stars; a column of Q that stays below this is only rounding error


@dataclass(frozen=True, eq=False)
class CrowdUsers:
    """The crowd's user factors and ratings. They are large and `Taste` needs none: read lazily."""

    user_ids: pl.Series
    users: Floats  # users × dimensions
    movie_root: Floats
    ratings: Ratings
    fitted_on: int  # how many ratings there were before any update
    changed: int  # how many ratings the updates have replaced
    drift: Floats  # movies: how many stars the updates have moved each movie's predictions

    def itself(self) -> "CrowdUsers":
        """Return self. It serves as `Factorization.memory`, since a lambda cannot be pickled."""
        return self


@dataclass(frozen=True, eq=False)
class Factorization:
    """An immutable fit. It covers the data set's own movies, not those added from IMDb."""

    name: str
    settings: Mapping[str, Value]
    catalog: Catalog = field(repr=False)
    prior: Prior = field(repr=False)
    audience: Audience = field(repr=False)
    dimensions: tuple[str, ...] = field(repr=False)  # the design's column names, if any
    units: Units = field(repr=False)
    memory: Callable[[], CrowdUsers] = field(repr=False)  # lazy, so that a launch need not read it

    def __getstate__(self) -> dict[str, object]:
        """Load the crowd's users before pickling, since the open cache file cannot be pickled."""
        return vars(self) | {"memory": self.memory().itself}

    @property
    def kind(self) -> ModelKind:
        return MODELS[self.name]

    @property
    def counts(self) -> Indices:
        """Each movie's number of ratings."""
        return self.audience.counts

    @property
    def user_ids(self) -> pl.Series:
        return self.memory().user_ids

    def predict(self, pairs: pl.DataFrame) -> Floats:
        """The stars for each row of user_id and movie_id.

        An unknown user counts as having rated nothing. An unknown movie counts as the average one.
        """
        users = positions(self.user_ids, pairs["user_id"])
        movies = self.catalog.rows(pairs["movie_id"])
        prior, fitted = self.prior, self.fitted()
        stars = np.where(users < 0, prior.offset[movies], fitted.predict(users, movies))
        if (unknown := movies < 0).any():
            user_terms = np.pad(fitted.users @ prior.design.mean(axis=0), (0, 1))
            stars[unknown] = prior.offset.mean() + user_terms[users[unknown]]
        return np.clip(stars.astype(np.float64), prior.lowest, prior.highest)

    def fitted(self) -> Fitted:
        return Fitted(self.prior, self.memory().users, self.memory().movie_root)

    def over(self, catalog: Catalog) -> "Factorization":
        """Extend the fit to a catalog that starts with the same movies and may have more."""
        if not (more := len(catalog) - len(self.catalog)):
            return replace(self, catalog=catalog)
        old, audience = self.memory(), self.audience.extended(more)
        ratings = replace(old.ratings, n_movies=len(catalog))
        memory = replace(old, ratings=ratings, drift=np.pad(old.drift, (0, more)))
        features, _ = chosen_features(catalog, self.kind, self.settings)
        prior = extended(self.prior, features, audience.counts)
        return replace(self, catalog=catalog, prior=prior, audience=audience, memory=memory.itself)

    @property
    def ridge(self) -> float:
        """The λ on a new user's weights. It is meaningful only for `sgd` and `features`."""
        return float(self.prior.noise.min() / self.units.sizes[0] ** 2)

    def weights(self, factors: Floats) -> tuple[list[str], Floats]:
        """Convert one or more people's factors f to rows of P. Return the column names too."""
        weights = self.units.origin + self.units.sizes * factors
        if self.units.bias == "mixed":
            weights = np.concatenate([weights, (weights @ self._centre)[..., None]], axis=-1)
        has_bias = self.units.bias != "none"
        numbered = [f"factor_{n + 1}" for n in range(weights.shape[-1] - has_bias)]
        return (list(self.dimensions[:-1]) or numbered) + ["user_bias"] * has_bias, weights

    def factors(self, design: Floats, offset: Floats) -> tuple[list[str], Floats, Floats]:
        """Return the column names, P for `user_ids`, and Q for films of this design and offset.

        P Qᵀ is the unclipped prediction. If the model has movie biases or a mean, they are the last
        columns of Q, and the matching columns of P are ones.
        """
        names, users = self.weights(self.memory().users)
        movies: Floats = design / self.units.sizes
        biases = offset - self.units.mean - movies @ self.units.origin
        if self.units.bias == "mixed":
            movies = with_ones(movies - self._centre)
        for name, column in (("movie_bias", biases), ("mean", 0 * biases + self.units.mean)):
            if np.abs(column).max() > ROUNDING:
                names, users = [*names, name], with_ones(users)
                movies = np.column_stack([movies, column])
        return names, users, movies

    @property
    def _centre(self) -> Floats:
        """The mean design, weighted by counts. A "mixed" user bias is f · `_centre`."""
        return np.asarray(np.average(self.prior.design, axis=0, weights=self.counts), np.float32)

    def keep(self, path: Path) -> None:
        about = self.name, dict(self.settings), self.dimensions
        parts = {"prior": self.prior, "audience": self.audience, "units": self.units}
        storage.keep(path, about=about, **parts, users=self.memory())


def fetch_factorization(path: Path, catalog: Catalog) -> Factorization | None:
    """Read a cached fit, or return None. The crowd's users are read only when first needed."""
    with suppress(MftuiError):
        stored = storage.Stored(path)
        name, settings, dimensions = stored.get("about", list)
        prior, audience = stored.get("prior", Prior), stored.get("audience", Audience)
        units, memory = stored.get("units", Units), cache(lambda: stored.get("users", CrowdUsers))
        return Factorization(
            name, settings, catalog, prior, audience, tuple(dimensions), units, memory
        )
    return None


def chosen_features(
    catalog: Catalog, kind: ModelKind, settings: Mapping[str, Value]
) -> tuple[Floats, tuple[str, ...]]:
    """The values and names of the features that a model may use, and that are not switched off."""
    if "content" not in kind.evidence:
        return np.zeros((len(catalog), 0), np.float32), ()
    features = catalog.features
    columns = [column for column, group in enumerate(features.groups) if settings.get(group, True)]
    return features.values[:, columns], tuple(features.names[column] for column in columns)
