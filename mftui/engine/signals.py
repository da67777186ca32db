"""A film's appeal: the log of the chance that a person will watch it and love it, up to a constant.

It is a weighted sum of signals, in each of which more is better. Predicted stars alone would list
obscure films that the person would never pick. The chance of watching alone would list only
familiar films.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import exp

import numpy as np

from mftui.engine.hyperparameters import weights_under
from mftui.engine.settings import EvidenceKind
from mftui.engine.solver import Floats
from mftui.engine.viewer import Pairing

LIKED = 3.75  # a prediction above this rounds to four stars or more
CROWD, CONTENT = frozenset[EvidenceKind]({"crowd"}), frozenset[EvidenceKind]({"content"})
# Genres and niches whose films are rated mostly by their own fans, so that their high ratings say
# little to anyone else. Each has a fixed penalty in log odds, which is not fitted.
ACQUIRED_TASTES = {
    **dict.fromkeys(("Horror", "Documentary", "extreme cinema", "anime", "music on film"), 0.6),
    **dict.fromkeys(("series anime", "Indian cinema", "Portuguese-language cinema"), 1.5),
}


@dataclass(frozen=True)
class Signal:
    name: str
    meaning: str
    compute: Callable[[Pairing], Floats]
    # A model that lacks this evidence does not use the signal.
    needs: frozenset[EvidenceKind] = frozenset()


def _as_remote(match: Pairing) -> Floats:
    """Multiply each film's `FilmStats.reach` by the mean reach of the person's films.

    Low reach is clipped, so that someone who watches world cinema is not steered to films that the
    crowd knows far less than the person's own.
    """
    own = match.watching.sample.stats.reach
    mean = float(own.sum()) / (len(own) + 3)
    return np.asarray(mean * match.film.reach.clip(2 * mean - 0.5 if mean < 0 else -np.inf))


def _outside(match: Pairing) -> Floats:
    """Sum each film's ACQUIRED_TASTES penalties. Each fades as the person watches such films."""
    watching, found = match.watching, match.person.star_model.placement.named(*ACQUIRED_TASTES)
    columns = list(found.values())
    watched = watching.interest @ (watching.sample.table[:, columns] > 0.3)
    sureness = (len(watching.rows) + 1) / (len(watching.rows) + 3)
    penalties = np.array([ACQUIRED_TASTES[name] for name in found], np.float32)
    return np.asarray(match.films.table[:, columns] @ (sureness * penalties * np.exp(-2 * watched)))


def _sought(role: str) -> Callable[[Pairing], Floats]:
    return lambda m: m.by_makers(m.watching.lifts, **{role: 1})


SIGNALS = (
    # Signals from the film alone.
    Signal("votes", "Many have rated it", lambda m: m.film.log_votes),
    Signal(
        "landmark",
        "Nearly everyone has rated it",
        lambda m: np.clip(m.film.log_votes + 4, 0, 7) ** 2 / 12,
    ),
    Signal("reach", "The crowd knows it better than its votes suggest", lambda m: m.film.reach),
    Signal("film lovers", "Film lovers seek it out", lambda m: m.film.lovers_votes),
    Signal(
        "esteem", "Film lovers rate it high", lambda m: m.film.rating + 2 * m.film.lovers_rating
    ),
    Signal("new", "It is just out", lambda m: np.exp(-np.maximum(m.films.age - 1, 0))),
    Signal("recent", "It is of the last few years", lambda m: np.exp(-m.films.age / 6)),
    # Signals from which films the person chooses to watch.
    Signal("habit", "It is of their kind", lambda m: m.films.table @ m.watching.weights),
    Signal(
        "lately", "They have lately turned to its kind", lambda m: m.films.table @ m.watching.change
    ),
    Signal(
        "devotion",
        "They are a fan of its genre, niche or origin",
        lambda m: m.films.table @ m.watching.devotion,
        CONTENT,
    ),
    Signal("niche", "They watch its niches", lambda m: m.watching.niche_lifts(m.films), CONTENT),
    Signal(
        "no outsider", "It needs no taste that they have not shown", lambda m: -_outside(m), CONTENT
    ),
    Signal("era", "They watch films of its years", lambda m: m.watching.era_lifts(m.films)),
    Signal("their reach", "Its reach is like that of their films", _as_remote),
    Signal("director", "They seek out its director", _sought("director"), CONTENT),
    Signal("writer", "They seek out its writers", _sought("writer"), CONTENT),
    Signal("cast", "They seek out its actors", _sought("cast"), CONTENT),
    Signal("series", "They follow its series", _sought("series")),
    Signal("ease", "Those who watch their films watch it", lambda m: m.ease[0], CROWD),
    Signal("sharp ease", "EASE, with a weak ridge, favours it", lambda m: m.ease[1], CROWD),
    # Signals from how the person rates films, and from which they hide.
    Signal(
        "neighbours",
        "It is like many of their best-loved films",
        lambda m: 2 * np.log(m.near_loved(0.5) + 0.03),
        CROWD,
    ),
    Signal(
        "close neighbour",
        "It is very like one of them",
        lambda m: np.log(m.near_loved(1) + 0.03),
        CROWD,
    ),
    Signal("not hidden", "It is unlike the films that they hid", lambda m: -m.near_hidden()),
    Signal(
        "affection",
        "They rate its director or its series high",
        lambda m: m.by_makers(m.person.affection, director=1, series=1),
        CONTENT,
    ),
    Signal(
        "above usual",
        "They are likely to give it more than usual",
        lambda m: m.log_chance_above(m.person.stars.usual + 0.25),
    ),
    Signal(
        "four stars",
        "They are likely to give it four stars or more",
        lambda m: m.log_chance_above(LIKED),
    ),
    Signal("stars", "Its predicted stars", lambda m: m.stars),
)


def appeal(match: Pairing, finds: float) -> Floats:
    """Sum the weighted signals. `finds` runs from 0 (the Picks page) to 1 (the Finds page)."""
    person, total = match.person, np.zeros(len(match.films), np.float32)
    coefficients = person.star_model.hyperparameters["log appeal"]
    log_weights = weights_under(person.conditions(finds), coefficients)
    for signal in SIGNALS:
        if signal.name in log_weights and signal.needs <= person.evidence:
            total += exp(log_weights[signal.name]) * signal.compute(match)
    return total
