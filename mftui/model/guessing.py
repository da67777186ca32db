"""Guessing moods for the films that have few tags or none.

Only moods are guessed. A subject such as "vampires" can pass the held-out test, but the films on
that subject are mostly tagged already, so the remaining guesses are nearly all wrong.
"""

import numpy as np
from numpy.typing import NDArray

from mftui.arrays import Rows
from mftui.engine.films import Placement
from mftui.engine.solver import Floats, one_blas_thread
from mftui.engine.tagging import Tagger, fit_tagger
from mftui.search.tags import Tags

WELL_TAGGED = 4  # A film with at least this many tags is a training example. Others get guesses.
FEWEST_EXAMPLES = 200  # With fewer well-tagged films that the crowd has rated, nothing is guessed.
# Learn only from this many of the best-known films. Well-tagged obscure films are a biased
# sample: Wikidata, for one, describes erotic thrillers at length.
EXAMPLES_AMONG = 4_000
# Guess only for this many of the best-known films, since other films' factors are too noisy.
MOST_GUESSED = 30_000
MOST_PER_FILM = 3


def guess_tags(placement: Placement, tags: Tags) -> Tags:
    """Guess moods, with each guess's score as its strength. With too few examples, guess none."""
    well_tagged, rows = split_films(placement, tags)
    if np.count_nonzero(placement.stats.counts[well_tagged]) < FEWEST_EXAMPLES:
        return Tags()
    with one_blas_thread():
        tagger = learn(placement, tags, well_tagged)
        scores = tagger.scores(inputs(placement, rows)[0])
    is_guess = (scores >= tagger.thresholds) & (scores > 0) & tagger.trusted
    films, moods = np.nonzero(is_guess & ~has_moods(tags, rows))
    order = np.lexsort((-scores[films, moods], films))
    order = order[np.arange(len(films)) - np.searchsorted(films, films) < MOST_PER_FILM]
    films, moods = films[order], moods[order]
    strengths = scores[films, moods].clip(max=1)
    return Tags(tags.moods, rows[films].astype(np.int32), moods.astype(np.int32), strengths)


def split_films(placement: Placement, tags: Tags) -> tuple[Rows, Rows]:
    """Return the rows to learn from (the best known first) and the rows to guess for (sorted)."""
    known = placement.order[:MOST_GUESSED].astype(np.intp)
    is_well_tagged = np.bincount(tags.rows, minlength=len(placement))[known] >= WELL_TAGGED
    return known[np.flatnonzero(is_well_tagged[:EXAMPLES_AMONG])], np.sort(known[~is_well_tagged])


def learn(placement: Placement, tags: Tags, rows: Rows) -> Tagger:
    """Fit the tagger. Test it only on rated films: an unrated film's factors come from its tags."""
    is_test = placement.stats.counts[rows] > 0
    return fit_tagger(*inputs(placement, rows), has_moods(tags, rows), is_test)


def has_moods(tags: Tags, rows: Rows) -> NDArray[np.bool_]:
    """Whether each film has each mood: films × moods."""
    places = [tags.names.index(mood) for mood in tags.moods]
    return tags.matrix(rows, places) > 0


def inputs(placement: Placement, rows: Rows) -> tuple[Floats, tuple[str, ...]]:
    """Return the films × columns to learn from, and each column's group.

    Columns that are made from tags are left out, since they would give the answer away.
    """
    groups = np.array(placement.groups)
    is_input = ~np.isin(groups, ("tags", "lovers"))
    return placement.films(rows).table[:, is_input], tuple(groups[is_input].tolist())
