"""Which film to ask a newcomer about next.

A question should be one the person can answer (Rashid et al., "Getting to know you", 2002). Some
questions explore: they are about popular films, of every decade. The others follow: they come from
the person's recommendations, which can find a narrow taste. Following alone would only ask
for more of what the model already believes.
"""

import numpy as np

from mftui.arrays import Mask
from mftui.engine.credits import DIRECTOR, SERIES
from mftui.engine.films import History
from mftui.engine.likeness import Likeness
from mftui.engine.solver import Floats, Indices

POPULAR, FOLLOWED = 500, 100  # how many candidate films there are to explore, and to follow
HEEDED = 60  # Only this many of the latest ratings and skips are used, for speed.
EARLIEST_DECADE = 1960  # Older films count as films of the 1960s.
INDIFFERENT, LIKED = 3.25, 4  # stars
EXPLORE_EVERY = 3
# Bonuses and penalties for a candidate, in log odds. tests/benchmarks/questions.py tests them.
MOOD = 0.9  # per standard deviation of (likeness to liked films − likeness to disliked films)
SKIPPED = -1.5  # multiplies the film's summed likeness to the skipped films
NEW_DECADE, SAME_DECADE = 2.0, -0.2
SAME_MAKER = {DIRECTOR: -0.5, SERIES: -3.0}


def is_following(history: History, n_skipped: int) -> bool:
    """Whether the next question comes from the person's recommendations."""
    return bool((history.stars >= LIKED).any() and (len(history) + n_skipped) % EXPLORE_EVERY)


def follow(
    likeness: Likeness, history: History, skipped: Indices, rows: Indices, match: Floats
) -> int:
    """Choose a film to ask about from `rows`, the top recommendations.

    `match`² is each film's chance of being watched and loved, relative to the best film's.
    """
    worth = 2 * np.log(match + 1e-9) + _freshness(likeness, rows, _latest(history).rows, skipped)
    return int(rows[np.argmax(worth)])


def explore(likeness: Likeness, history: History, skipped: Indices, allowed: Mask) -> int:
    placement, history = likeness.placement, _latest(history)
    rows = placement.order[allowed[placement.order]][:POPULAR]
    mood = likeness.between(history.rows, rows).T @ (history.stars - INDIFFERENT)
    decades = np.maximum(placement.stats.year, EARLIEST_DECADE) // 10
    asked = np.concatenate([history.rows, skipped[-HEEDED:]])
    of_decade = (decades[rows, None] == decades[asked]).sum(axis=1)
    worth = (
        placement.popularity[rows]
        + MOOD * np.clip((mood - mood.mean()) / (mood.std() + 1e-6), -2, 2)
        + np.where(of_decade, SAME_DECADE * np.log1p(of_decade), NEW_DECADE)
        + _freshness(likeness, rows, history.rows, skipped)
    )
    return int(rows[np.argmax(worth)])


def _freshness(likeness: Likeness, rows: Indices, rated: Indices, skipped: Indices) -> Floats:
    """Penalise films like the skipped ones, or with an asked film's director or series."""
    placement, skipped = likeness.placement, skipped[-HEEDED:]
    worth = SKIPPED * likeness.between(skipped, rows).sum(axis=0)
    for slot, gain in SAME_MAKER.items():
        makers, asked = placement.makers[slot, rows], placement.makers[slot, [*rated, *skipped]]
        worth += gain * (np.isin(makers, asked) & (makers > 0))
    return np.asarray(worth)


def _latest(history: History) -> History:
    return history.only(np.argsort(history.days, kind="stable")[:HEEDED])
