"""From tastes to a list.

A movie's appeal is the log of (the chance of watching it × the chance of liking it). Predicted
stars alone make a poor list: they favour obscure films that the person would never pick.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mftui.engine.solver import Floats, Indices
from mftui.engine.taste import Posterior
from mftui.engine.watch import Watch, interest_in

LIKED = 3.75  # a prediction above this rounds to four stars or more
DISLIKED = 2.75
LIKING_WEIGHT = 0.85
HABIT_RATINGS = 5
MOOD_WEIGHT, MOOD_FALL = 1.8, 0.72
FAME_DISCOUNT, FAME_HISTORY = 0.2, 40
VARIED = 200  # places that are filled one by one when variety is asked for
VARIED_FROM = 500  # the best candidates that they are filled from


def appeal(watch: Watch, posterior: Posterior) -> Floats:
    rows, stars = posterior.rows, posterior.stars
    # How far each rating is from the crowd's, beyond this person's habit. A model's factors are
    # too few to tell a film's sequels from the rest of its genre; its audience can.
    surprises = stars - watch.means[rows]
    surprises -= surprises.sum() / (len(rows) + HABIT_RATINGS)
    mood = watch.closeness(rows, surprises * MOOD_WEIGHT / (len(rows) + HABIT_RATINGS) ** MOOD_FALL)
    # A short history draws mostly famous films, which the person hardly needs to be told of.
    discount = FAME_DISCOUNT / (1 + len(rows) / FAME_HISTORY) if len(rows) else 0
    return (
        watch.log_chance(rows, interest_in(stars))
        + LIKING_WEIGHT * _log_above(posterior, LIKED)
        + mood
        - discount * np.log(watch.fame)
    )


def joint_appeal(appeals: Sequence[Floats], posteriors: Sequence[Posterior]) -> Floats:
    """Movie night: what suits everyone on average, times the chance that nobody dislikes it."""
    if len(appeals) == 1:
        return appeals[0]
    nobody_minds = sum(_log_above(posterior, DISLIKED) for posterior in posteriors)
    return np.asarray(np.mean(appeals, axis=0) + 3 * nobody_minds)


def toward_gems(appeals: Floats, watch: Watch, gems: float) -> Floats:
    """Turn the dial from crowd-pleasers (-1) to hidden gems (1)."""
    if not gems:
        return appeals
    fame = np.log(watch.fame + 0.05)
    return appeals - 1.8 * gems * fame + abs(gems) * watch.means


def best(scores: Floats, allowed: NDArray[np.bool_], twins: Indices, n: int) -> Indices:
    """The n allowed rows that score highest, in order; of twins, only the better one."""
    rows = np.flatnonzero(allowed)
    enough = n + np.count_nonzero(twins != np.arange(len(twins)))
    if 0 < enough < len(rows):
        rows = rows[scores[rows] >= np.partition(scores[rows], -enough)[-enough]]
    rows = rows[np.argsort(-scores[rows], kind="stable")]
    firsts = np.unique(twins[rows], return_index=True)[1]
    return rows[np.sort(firsts)[:n]]


def varied(rows: Indices, scores: Floats, watch: Watch, variety: float) -> tuple[Indices, Floats]:
    """Reorder a ranked list so that each film chosen marks down the films that are like it."""
    pool, left = rows[:VARIED_FROM], scores[:VARIED_FROM].copy()
    penalties = 4 * variety * np.maximum(likeness(watch, pool, pool) - 0.25, 0)
    chosen, marked = [], scores.copy()
    for _ in range(min(VARIED, len(pool))):
        place = int(left.argmax())
        chosen.append(place)
        marked[place] = left[place]
        np.minimum(left, scores[:VARIED_FROM] - penalties[place], out=left)
        left[place] = -np.inf
    order = np.concatenate([chosen, np.delete(np.arange(len(rows)), chosen)]).astype(np.intp)
    return rows[order], np.minimum.accumulate(marked[order])


def likeness(watch: Watch, rows: Indices, others: Indices) -> Floats:
    """rows × others: near 1 for a sequel, and near 0 for an unrelated film."""
    together = watch.audiences(rows) @ watch.audiences(others).T
    return 0.7 * together + 0.3 * cosines(watch.kinds[rows], watch.kinds[others])


def cosines(table: Floats, others: Floats) -> Floats:
    lengths = np.outer(np.linalg.norm(table, axis=1), np.linalg.norm(others, axis=1))
    return np.asarray(table @ others.T / (lengths + 1e-9))


def match(scores: Floats, top: float) -> Floats:
    """From 0 to 1: the root of the chance, relative to the best film's."""
    return np.exp(0.5 * np.minimum(scores - top, 0))


def _log_above(posterior: Posterior, stars: float) -> Floats:
    return np.log(posterior.chance_above(stars) + 1e-4)
