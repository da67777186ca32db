"""The interface of every model: a `Trainer` takes a `Problem` and returns a `Fitted`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, Protocol, TypeVar

import numpy as np

from mftui.engine.audience import Audience
from mftui.engine.effort import Plan
from mftui.engine.ratings import RatingMatrix
from mftui.engine.solver import Floats, Indices
from mftui.engine.taste import Prior

State = TypeVar("State")

PAIRS_AT_ONCE = 20_000


@dataclass(frozen=True, eq=False)
class Problem:
    crowd: RatingMatrix
    audience: Audience
    features: Floats  # movies × features; no columns unless the model's evidence has "content"
    feature_names: tuple[str, ...]
    settings: Mapping[str, Any]
    plan: Plan
    scale: tuple[float, float]  # the lowest and the highest stars


@dataclass(frozen=True, eq=False)
class Units:
    """Converts a user's factors f and the prior's design into the model's P and Q, for display:

    p = origin + sizes × f        q = design / sizes        b_i = offset − mean − q · origin
    """

    sizes: Floats  # dimensions
    origin: Floats  # dimensions
    mean: float
    # Where p holds the user's bias: in its last column, spread over all columns, or nowhere.
    bias: Literal["last", "mixed", "none"] = "mixed"


@dataclass(frozen=True, eq=False)
class Fitted:
    """stars_ui = prior.offset_i + prior.design_i · users_u"""

    prior: Prior
    users: Floats  # users × dimensions
    # traits × (dimensions + 1): a square root of the prior covariance of a movie's
    # [design, offset]. An update uses it to decide how far new ratings move a movie.
    movie_root: Floats
    units: Units | None = None  # None: P is `users` and Q is the design
    dimensions: tuple[str, ...] = ()  # the names of the design's columns; empty for latent factors
    penalty: float | None = None  # the loss's regularisation term; None if no loss is minimised

    def predict(self, users: Indices, movies: Indices) -> Floats:
        return self.prior.offset[movies] + dots(self.users, self.prior.design, users, movies)


class Trainer(Protocol[State]):
    """A fit, one pass at a time. A state is a dataclass of arrays that holds all that changes
    between passes, so saving one makes a checkpoint."""

    passes: int

    def __init__(self, problem: Problem) -> None: ...

    def begin(self) -> State: ...

    def advance(self, state: State, number: int) -> State | None:
        """The state after pass `number`, or None if more passes would change nothing."""

    def predict(self, state: State, users: Indices, movies: Indices) -> Floats: ...

    def conclude(self, state: State) -> Fitted: ...


def dots(left: Floats, right: Floats, left_rows: Indices, right_rows: Indices) -> Floats:
    """left[a] · right[b] for each pair (a, b), computed in batches to save memory."""
    products = np.empty(len(left_rows), np.float32)
    for start in range(0, len(products), PAIRS_AT_ONCE):
        piece = slice(start, start + PAIRS_AT_ONCE)
        products[piece] = np.vecdot(left[left_rows[piece]], right[right_rows[piece]])
    return products


def with_ones(table: Floats) -> Floats:
    return np.column_stack([table, np.ones(len(table), table.dtype)])
