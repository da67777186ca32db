"""Ranking films by their appeal (see signals.py) to one or more people."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from mftui.arrays import Mask, distinct
from mftui.engine.credits import DIRECTOR, LEAD, SERIES, SLOTS
from mftui.engine.films import Films, Placement
from mftui.engine.likeness import Likeness
from mftui.engine.signals import LIKED, appeal
from mftui.engine.solver import Floats, Indices
from mftui.engine.viewer import Pairing, Viewer

Page = Literal["picks", "finds", "new"]

PAGES: tuple[Page, ...] = ("picks", "finds", "new")
# The Finds page lists only films with under 100,000 votes. The unit is that of `log_votes`.
LITTLE_KNOWN = np.log(100_000) - 12
AS_FINDS = {"finds": 1, "new": 0.5, "picks": 0, None: 0}  # each page's `finds` argument to `appeal`
SHORTLIST = 700  # This many candidates are scored with every signal.
# This many of the page's best candidates are scored whatever the query, so that a film's match is
# relative to the page's best film, and not only to the query's.
REFERENCES = 100
# A director, writer or series gets at most MOST_BY_MAKER of the first SCREEN places. On the Picks
# page, new films get at most MOST_NEW of every SCREEN places.
SCREEN, MOST_BY_MAKER, MOST_NEW = 20, 3, 5
# The variety dial fills the first ARRANGED places one by one, from the best ARRANGED_FROM films.
ARRANGED, ARRANGED_FROM = 200, 600
LONGEST_STORY = 12  # In a series of more films than this, sequels need not follow the original.
# Nor need a film with this many more log votes than the original. It is often a remake, as with
# Pride & Prejudice (2005), which shares a title and a writer with the film of 1940.
ECLIPSED = np.log(8)
DISLIKED = 2.75  # a prediction below this rounds to two and a half stars or fewer
VETO = 3.0  # When ranking for several people, this weights each one's chance of dislike.
# Films predicted under the person's mean rank last. These margins, in stars, lower that floor: for
# several people, and on the Finds and New pages, whose predictions are less sure. NAMED_SLACK is
# added for someone who has mostly rated favourites.
COMPANY_SLACK, FINDS_SLACK, NAMED_SLACK = 0.5, 0.25, 0.25
UNBEGUN = 1.0  # the Finds page's penalty for a sequel in a series that the person has not begun
HATED = 2.0  # If a person's mean rating of a series is this or lower, its other films rank last.
# At full strength, the hidden gems dial sets a ceiling GEMS_CEILING log votes under the median of
# the usual top films. A film loses GEMS_SLOPE for each log vote above that ceiling.
GEMS_CEILING, GEMS_SLOPE = np.log(10), 5.0
YOUNG = 3.0  # The gems dial adds this to a new film's log votes, since more are to come.
VARIETY_WEIGHT = 3.0


@dataclass(frozen=True)
class Dials:
    page: Page | None = "picks"
    gems: float = 0  # from -1, crowd-pleasers, to 1, hidden gems
    variety: float = 0  # from 0 to 1
    capped: bool = True


def is_new(placement: Placement, year: Floats, now: float) -> Mask:
    """True for each film of this year or last (or of an older catalog's last two years)."""
    return np.asarray(year >= min(int(now), placement.last_year) - 1)


def on_page(placement: Placement, page: Page | None, now: float) -> Mask:
    new = is_new(placement, placement.stats.year, now)
    if page == "finds":
        return np.asarray((placement.stats.log_votes < LITTLE_KNOWN) & ~new)
    return new if page == "new" else np.ones(len(new), bool)


def rank(
    party: Sequence[Viewer], allowed: Mask, usual: Mask, twins: Indices, n: int, dials: Dials
) -> tuple[Indices, Floats]:
    """Return the best n allowed rows, and each one's match from 0 to 1.

    A match of 1 is that of the best film that is `allowed` or `usual` (on the page with no query).
    Rows with the same value in `twins` are one film, which is listed once.
    """
    placement, now = party[0].star_model.placement, party[0].history.now
    guesses, penalties = candidate_scores(party), np.zeros(len(placement), np.float32)
    if dials.gems > 0:
        plain, _ = rank(party, allowed, usual, twins, SCREEN, replace(dials, gems=0, variety=0))
        votes = placement.stats.log_votes + YOUNG * is_new(placement, placement.stats.year, now)
        ceiling = np.median(votes[plain]) - dials.gems * GEMS_CEILING if len(plain) else np.inf
        penalties += GEMS_SLOPE * dials.gems * np.maximum(votes - ceiling, 0)
        guesses -= penalties
    rows = top(guesses, np.flatnonzero(allowed), max(SHORTLIST, 2 * n))
    originals = placement.credited[placement.makers[SERIES, rows]]
    popular = party[0].watch_model.broad[0]
    references = top(guesses, popular[usual[popular]], REFERENCES)
    films = placement.films(distinct(np.concatenate([rows, originals, references])), now)
    matches, rows = [Pairing(person, films) for person in party], films.rows
    scores = _joint_appeal(matches, dials) - penalties[rows]
    slack = max(
        COMPANY_SLACK * (len(party) > 1), FINDS_SLACK * max(AS_FINDS[dials.page] > 0, dials.gems)
    )
    shunned = np.any([is_shunned(match, slack) for match in matches], axis=0)
    counted = allowed[rows] | usual[rows]
    if dials.page == "finds":  # Demote sequels in series that the person has not begun.
        series = films.credits.makers[SERIES]
        is_unbegun = (series > 0) & (party[0].watching.counts[series] == 0)
        scores -= UNBEGUN * (is_unbegun & (placement.credited[series] != rows))
    if dials.page and dials.capped:
        scores = _after_originals(placement, films, scores, allowed[rows] & ~shunned)
    best = scores.max(where=counted & ~shunned, initial=scores.min(initial=0))

    order = np.lexsort((-scores, shunned))
    order = order[allowed[rows[order]]]
    order = order[np.sort(np.unique(twins[rows[order]], return_index=True)[1])]
    # `head` is a view, so reordering it reorders `order`.
    head = order[: min(ARRANGED_FROM, np.count_nonzero(~shunned[order]))]
    if dials.variety:
        turn, scores[head] = varied(scores[head], party[0].likeness, rows[head], dials.variety)
        head[:] = head[turn]
    if dials.page and dials.capped:
        first = head[:SCREEN]
        first[:] = first[_in_series_order(films.credits.makers[SERIES, first], films.age[first])]
        new = is_new(placement, films.stats.year[head], now) & (dials.page == "picks")
        head[:] = head[_capped(films.credits.makers[:, head], new)]
    order = order[:n]
    # Match is the square root of a film's chance (see signals.py) over the best film's.
    return rows[order], np.exp(0.5 * np.minimum.accumulate(np.minimum(scores[order] - best, 0)))


def top(scores: Floats, rows: Indices, n: int) -> Indices:
    """Return the n of `rows` that score highest, in no order."""
    return rows if len(rows) <= n else rows[np.argpartition(scores.take(rows), -n)[-n:]]


def candidate_scores(party: Sequence[Viewer]) -> Floats:
    """Estimate every film's appeal cheaply, from its popularity, its kind and its makers."""
    model, makers = party[0].watch_model, party[0].star_model.placement.makers
    known = np.log1p(sum(person.watching.counts for person in party))
    scores = 1.5 * np.maximum(known.take(makers[DIRECTOR]), 0.5 * known.take(makers[LEAD]))
    weights = np.mean([p.watching.weights + 2 * p.watching.devotion for p in party], axis=0)
    rows, table = model.broad
    habit = table @ (weights * (1 - model.placement.by_group(votes=1)))[model.used]
    scores[rows] += habit - habit.mean() + 0.5 * model.placement.stats.rating[rows]
    return np.asarray(scores + model.placement.popularity)


def _joint_appeal(matches: Sequence[Pairing], dials: Dials) -> Floats:
    """Average each film's appeal over the people, with a penalty if any may dislike it."""
    finds = max(AS_FINDS[dials.page], dials.gems)
    total = max(-dials.gems, 0) * matches[0].films.stats.log_votes
    for match in matches:
        total = total + appeal(match, finds) / len(matches)
        if len(matches) > 1:
            total += VETO * match.log_chance_above(DISLIKED)
        if dials.gems:  # Both ends of the dial prefer well-liked films.
            total += abs(dials.gems) * match.log_chance_above(LIKED) / len(matches)
    return np.asarray(total)


def is_shunned(match: Pairing, slack: float) -> Mask:
    """True for each film that must rank last.

    Such a film is predicted more than `slack` under the person's mean, or is in a series that the
    person hates. The factors alone cannot tell a hated series from its genre.
    """
    stars, history = match.person.stars, match.person.history
    slack += NAMED_SLACK * (history.conditions["favourites"] > 0.5)
    floor = stars.usual - slack if len(history) else -np.inf
    above_hate = stars.credits.weighted(series=1).counts(history.stars - HATED - 0.01)
    return np.asarray((match.stars < floor) | (above_hate[match.films.credits.makers[SERIES]] < 0))


def _after_originals(placement: Placement, films: Films, scores: Floats, listable: Mask) -> Floats:
    """Change the scores so that a series' first film, if listable, ranks above its sequels.

    The first film rises to the mean of its own chance and its best sequel's, if that is higher. The
    sequels then fall below it.
    """
    series, scores = films.credits.makers[SERIES], scores.copy()
    originals = np.searchsorted(films.rows, placement.credited[series]).clip(max=len(films) - 1)
    is_sequel = (films.rows[originals] == placement.credited[series]) & (series > 0)
    is_sequel &= listable & listable[originals] & (originals != np.arange(len(films)))
    is_sequel &= placement.series_lengths[series] <= LONGEST_STORY
    is_sequel &= films.stats.log_votes < films.stats.log_votes[originals] + ECLIPSED
    sequels, originals = np.flatnonzero(is_sequel), originals[is_sequel]
    shared = np.logaddexp(scores[sequels], scores[originals]) - np.log(2)
    np.maximum.at(scores, originals, shared)
    scores[sequels] = np.minimum(scores[sequels], scores[originals] - 0.01)
    return scores


def _in_series_order(series: Indices, ages: Floats) -> Indices:
    """Return an order in which each series' films swap places so that the oldest is first."""
    places = np.arange(len(series))
    groups, order = np.where(series > 0, series, -places), places.copy()
    order[np.lexsort((places, groups))] = np.lexsort((-ages, groups))
    return order


def _capped(makers: Indices, is_new: Mask) -> Indices:
    """Return an order that applies the limits MOST_BY_MAKER and MOST_NEW."""
    keys = makers[[*range(SLOTS["writer"].stop), SERIES]].T
    screen, placed = list[int](), list[int]()
    for film in range(len(is_new)):
        own = keys[film][keys[film] > 0].tolist()
        crowded = is_new[film] and is_new[screen].sum() == MOST_NEW
        if not crowded and max(map(placed.count, own), default=0) < MOST_BY_MAKER:
            screen.append(film)
            placed += own
        if len(screen) == SCREEN:
            break
    order = _led_by(screen, len(is_new))
    rest = order[len(screen) :]
    rest[:] = rest[_spaced(is_new[rest])]
    return order


def _spaced(is_new: Mask) -> Indices:
    """Return an order that defers new films, so that each screen has at most MOST_NEW."""
    places, new = np.arange(len(is_new), dtype=float), np.flatnonzero(is_new)
    turns = np.arange(len(new))
    old_ahead = np.maximum(new - turns, turns // MOST_NEW * (SCREEN - MOST_NEW))
    places[~is_new], places[new] = np.arange(len(is_new) - len(new)), old_ahead - 0.5
    return np.argsort(places, kind="stable")


def _led_by(chosen: list[int], n: int) -> Indices:
    """Return the numbers below n, with `chosen` first."""
    return np.concatenate([chosen, np.delete(np.arange(n), chosen)]).astype(np.intp)


def varied(
    scores: Floats, likeness: Likeness, rows: Indices, variety: float
) -> tuple[Indices, Floats]:
    """Return an order in which each pick penalises similar films, and the penalised scores.

    This is maximal marginal relevance (Carbonell and Goldstein, 1998).
    """
    series = likeness.placement.makers[SERIES, rows]
    alike = likeness.between(rows, rows) + ((series[:, None] == series) & (series > 0))
    penalties = VARIETY_WEIGHT * variety * alike
    left, marked, chosen = scores.copy(), scores.copy(), list[int]()
    for _ in range(min(ARRANGED, len(scores))):
        chosen.append(place := int(left.argmax()))
        marked[place] = left[place]
        np.minimum(left, scores - penalties[place], out=left)
        left[place] = -np.inf
    return _led_by(chosen, len(scores)), marked
