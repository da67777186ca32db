"""A person's marks (seen, liked…), named lists and diary, as a table for queries."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NoReturn

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mftui.errors import MftuiError
from mftui.search.tags import Tags

MARKS = ("listed", "seen", "rated", "liked", "hidden")
OF_A_VIEWING = ("watched", "note")  # The fields that test a single viewing, not a film.
RECORDS = pl.Schema(
    {
        "row": pl.UInt32(),  # null for a film that the catalog lacks
        "marks": pl.List(pl.String),
        "lists": pl.List(pl.String),
        "years": pl.List(pl.Int32),  # The years of the film's viewings.
        "notes": pl.String(),  # The viewings' notes and tags, folded.
    }
)


@dataclass(frozen=True, eq=False)
class Records:
    films: pl.DataFrame = field(default_factory=RECORDS.to_frame)
    lists: tuple[str, ...] = ()  # The names of all lists, including the empty ones.


def _no_stars() -> NoReturn:
    raise MftuiError("there are no stars to go by yet")


@dataclass(frozen=True)
class Context:
    """The data that a query may need besides the catalog. A function is called only when needed."""

    stars: Callable[[], NDArray[np.floating[Any]]] = _no_stars  # each row's stars, or NaN
    records: Callable[[], Records] = Records
    guesses: Tags | None = None
