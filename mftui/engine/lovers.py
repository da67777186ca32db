"""How film lovers differ from IMDb's voters: in what they watch, and in how they rate it.

The evidence is a table of labels for the better-known films. Each label is also predicted from the
film's features and makers, which steadies the labels and gives values to the unlabelled films.
"""

from dataclasses import dataclass

import numpy as np

from mftui.engine.credits import Credits, regress
from mftui.engine.solver import Floats, Indices
from mftui.progress import Progress

TRUST = 0.8  # the weight of a film's own label, against the prediction of it
# A film that the labels pass over is taken to have at most about this many thousand viewers.
OVERLOOKED = 12
WELL_RATED = 3000


@dataclass(frozen=True, eq=False)
class Labels:
    """What is said of some films' standing among film lovers."""

    rows: Indices
    watched: Floats  # how many thousands of film lovers have seen the film
    stars: Floats  # their mean rating
    niches: Floats  # rows × names: how much the film belongs to each niche, from 0 to 1
    names: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Lovers:
    """The same for every film. The first two are 0 for an ordinary well-known film."""

    votes: Floats  # the log of how much more film lovers watch it than its votes suggest
    rating: Floats  # how many stars more they give it than its rating suggests
    niches: Floats  # films × niches


def spread(
    labels: Labels,
    inputs: Floats,
    makers: Credits,
    rating: Floats,
    log_votes: Floats,
    year: Floats,
    progress: Progress,
) -> Lovers:
    """Extend the labels to every film, by a ridge regression on `inputs` and the makers."""
    rows, n_films = labels.rows, len(inputs)
    if not len(rows):
        return Lovers(*np.zeros((2, n_films), np.float32), np.zeros((n_films, 0), np.float32))
    own = np.column_stack(
        [np.log(labels.watched) - log_votes[rows], labels.stars - rating[rows] / 2, labels.niches]
    )
    best_known = np.argsort(-labels.watched)[:WELL_RATED]
    usual = own[best_known, :2].mean(axis=0)
    own[:, :2] -= usual
    belief, targets = np.zeros(n_films, np.float32), np.zeros((n_films, own.shape[1]), np.float32)
    belief[rows], targets[rows] = labels.watched / (labels.watched + OVERLOOKED), own
    placed = regress(inputs, makers, targets, belief, progress)[0]
    # The labels cover the films that film lovers know, so a missing label is evidence too. That
    # does not hold for the films that came out as the labels were written, or later.
    is_overlooked = (belief == 0) & (year < np.quantile(year[rows], 0.985))
    excess = placed[:, 0] + log_votes + usual[0] - np.log(OVERLOOKED)
    placed[:, 0] -= 0.5 * np.logaddexp(excess, 0) * is_overlooked
    placed[rows] += TRUST * (own - placed[rows])
    return Lovers(placed[:, 0].copy(), placed[:, 1].copy(), placed[:, 2:].clip(0, 1))


def apart(values: Floats, leaning: Floats, counts: Floats) -> Floats:
    """Subtract from the crowd's `values` their regression on the film lovers' `leaning`.

    Otherwise the leaning would count twice in a crowd of film lovers.
    """
    rows = np.argsort(-counts)[:WELL_RATED]
    centred = leaning[rows] - leaning[rows].mean()
    return np.asarray(values - leaning * (centred @ values[rows] / (centred @ centred + 1e-3)))
