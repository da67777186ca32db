"""Metrics for predicted ratings and ranked lists."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from mftui.engine.solver import Floats

LIST_LENGTH = 10
LIKED = 4.0


def rmse(errors: Floats) -> float:
    return float(np.sqrt(np.mean(np.square(errors, dtype=np.float64))))


def mae(errors: Floats) -> float:
    return float(np.mean(np.abs(errors), dtype=np.float64))


def ndcg(
    lists: Iterable[Sequence[Any]], hidden: Iterable[Mapping[Any, float]], length: int = LIST_LENGTH
) -> float | None:
    """The mean NDCG over the people who liked at least one hidden film; None if nobody did.

    Each person has a list of recommended films, and their hidden stars by film.
    """
    worth, scores = 1 / np.log2(np.arange(length) + 2), []
    for films, stars in zip(lists, hidden, strict=True):
        if liked := {film for film in stars if stars[film] >= LIKED}:
            hits = [at for at, film in enumerate(films[:length]) if film in liked]
            scores.append(worth[hits].sum() / worth[: len(liked)].sum())
    return float(np.mean(scores)) if scores else None
