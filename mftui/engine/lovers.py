"""How film lovers differ from IMDb's voters: in what they watch, and in how they rate it.

The evidence is the bundled "labels": estimates of how many film lovers have seen each better-known
film, and how they rate it. Each label is also predicted from the film's features and makers, which
smooths the labels and gives values to the unlabelled films.
"""

from dataclasses import dataclass

import numpy as np

from mftui.engine.credits import Credits, regress
from mftui.engine.solver import Floats, Indices
from mftui.progress import Progress

TRUST = 0.8  # A labelled film's value is this share of its label, plus the rest predicted.
# Most films up to LABELLED_UNTIL have a label if LABELLED_FROM thousand film lovers saw them.
LABELLED_UNTIL, LABELLED_FROM = 2025, 12
OVERLOOKED = 1.0  # A missing label lowers a film's predicted log viewers by at most this.
# The labels are used only if they cover at least LEAST_COVERED of the MOST_VOTED most voted films.
# In a data set of books, say, the few matches would only share a title.
LEAST_COVERED, MOST_VOTED = 0.5, 500
WELL_KNOWN = 3000


@dataclass(frozen=True, eq=False)
class Labels:
    """Film lovers' viewing counts and ratings, for the films that have them."""

    rows: Indices
    watched: Floats  # how many thousands of film lovers have seen the film
    stars: Floats  # their mean rating
    niches: Floats  # rows × names: how much the film belongs to each niche, from 0 to 1
    names: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Lovers:
    """Estimates for every film. `votes` and `rating` are 0 for an ordinary well-known film."""

    votes: Floats  # the log of how much more film lovers watch it than its votes suggest
    rating: Floats  # how many stars more they give it than its rating suggests
    niches: Floats  # films × names
    names: tuple[str, ...] = ()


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
    belief = np.zeros(n_films, np.float32)
    belief[rows] = labels.watched / (labels.watched + LABELLED_FROM)
    if np.mean(belief[np.argsort(-log_votes)[:MOST_VOTED]] > 0) < LEAST_COVERED:
        return Lovers(0 * belief, 0 * belief, np.zeros((n_films, 0), np.float32))
    own = np.column_stack(
        [np.log(labels.watched) - log_votes[rows], labels.stars - rating[rows] / 2, labels.niches]
    )
    usual = own[np.argsort(-labels.watched)[:WELL_KNOWN], :2].mean(axis=0)
    own[:, :2] -= usual
    targets = np.zeros((n_films, own.shape[1]), np.float32)
    targets[rows] = own
    placed = regress(inputs, makers, targets, belief, progress)[0]
    # A film that was expected to have a label, and has none, is less watched than predicted.
    watched = np.exp(placed[:, 0] + usual[0] + log_votes)
    is_overlooked = (belief == 0) & (year <= LABELLED_UNTIL)  # An unknown year is NaN.
    placed[:, 0] -= OVERLOOKED * is_overlooked * watched / (watched + LABELLED_FROM)
    placed[rows] += TRUST * (own - placed[rows])
    return Lovers(placed[:, 0].copy(), placed[:, 1].copy(), placed[:, 2:].clip(0, 1), labels.names)


def apart(values: Floats, leaning: Floats, counts: Floats) -> Floats:
    """Subtract from the crowd's `values` their regression on the film lovers' `leaning`.

    Otherwise the leaning would count twice in a crowd of film lovers.
    """
    rows = np.argsort(-counts)[:WELL_KNOWN]
    centred = leaning[rows] - leaning[rows].mean()
    return np.asarray(values - leaning * (centred @ values[rows] / (centred @ centred + 1e-3)))
