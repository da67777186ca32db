"""Placing films: estimating the factors of those that the crowd has not rated.

A ridge regression from the rated films' features and makers to their offsets, designs and
audiences predicts these for the rest (Gantner et al., "Learning attribute-to-feature mappings
for cold-start recommendations", 2010).
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mftui.arrays import Mask
from mftui.engine.audience import DAMPING, Audience
from mftui.engine.credits import DIRECTOR, SERIES, SLOTS, Credits, credits_of, regress
from mftui.engine.films import FilmStats, Placement
from mftui.engine.lovers import Labels, Lovers, apart, spread
from mftui.engine.solver import Floats, Indices
from mftui.engine.taste import Prior
from mftui.progress import Progress

AUDIENCE_RANK = 48  # SVD directions kept; with all of them, hardly any two films would be alike
# With this many ratings, a film's own SVD vector weighs as much as the predicted one. Without
# IMDb's data, DAMPING is used in its place.
AUDIENCE_RATINGS = 60
CREW_RANK, CREW_STEPS, CREW_FILMS = 48, 8, 18_000
TAG_RANK = 32
REACH_FILMS = 8000  # `_reach` is learnt from this many of the most voted films.
MAKER_WEIGHTS = {"director": 0.5, "writer": 0.35, "cast": 0.35, "series": 0.5}
CREW_WEIGHTS = {"director": 0.5, "writer": 0.5, "cast": 0.7}
# IMDb's rating is shrunk toward USUAL_RATING, as if by USUAL_VOTES more votes.
USUAL_RATING, USUAL_VOTES = 6.0, 300
# The highest plausible IMDb rating rises from 7.5 at 3000 votes to 8.9 at 500,000. A film's fans
# usually cause any excess, so it is penalised; VOUCHING ratings by the crowd halve the penalty.
CREDIBLE_VOTES, CREDIBLE_RATINGS, VOUCHING = (3000, 500_000), (7.5, 8.9), 3
WELL_KNOWN = 2000
# From this many films the table is stored as bytes, so that a launch reads it quickly.
PACKED_FROM = 30_000
SHARED_GROUPS = ("genres", "year", "origin")


@dataclass(frozen=True, eq=False)
class FilmTags:
    rows: Indices  # the rows of the films that have any tag, sorted
    strengths: Floats  # those films × tags, from 0 to 1


@dataclass(frozen=True, eq=False)
class Descriptions:
    """What is known of each film without the crowd's ratings. An unknown number is NaN."""

    features: Floats  # films × features
    names: tuple[str, ...]
    groups: tuple[str, ...]
    year: Floats
    rating: Floats  # IMDb's mean rating
    votes: Floats
    makers: Indices  # slots × films
    credited: Indices
    tags: FilmTags
    labels: Labels
    has_facts: bool


def place(
    prior: Prior,
    audience: Audience,
    films: Descriptions,
    dimensions: tuple[str, ...],
    kept: Mask,
    progress: Progress,
) -> Placement:
    """Build the `Placement` of every film. The crowd's films come first in `films`.

    Films that are `kept` keep the offset and design that the crowd gave them. `dimensions` names
    the design's columns, if they are features.
    """
    n_films, n_own, width = len(films.year), len(prior.offset), prior.design.shape[1]
    counts = np.pad(audience.counts, (0, n_films - n_own)).astype(np.float32)
    belief = counts / (counts + DAMPING)
    year = np.nan_to_num(films.year, nan=_median(films.year, 2000)).astype(np.float32)
    rating, log_votes = _rating_and_log_votes(films, prior.offset, counts)
    credits = credits_of(films.makers, len(films.credited))
    makers = credits.weighted(**MAKER_WEIGHTS if films.makers[:SERIES].any() else {})
    crews, tags = _crew_embedding(credits, log_votes, progress), _tag_embedding(films)
    progress.report(0.2)
    authors = credits.weighted(director=0.5**0.5, writer=0.5**0.5)
    weights = np.maximum(log_votes + 6, 0) / 4
    makers_rating = _of_other_films(authors, rating + 0.5, weights)
    makers_votes = _of_other_films(authors, log_votes + 3, weights)
    who = np.where(films.makers > 0, films.credited[films.makers], -1)
    auteur = (who[SLOTS["writer"]] == who[DIRECTOR]).any(axis=0) & (who[DIRECTOR] >= 0)

    progress.check()
    # Use ratings and votes only if they are IMDb's: the crowd's own would leak the targets.
    facts = [rating, log_votes / 2, makers_rating, makers_votes / 2, auteur] * films.has_facts
    features, constant = _as_of_the_crowd(films, year, counts), np.full(n_films, 9, np.float32)
    inputs = np.column_stack([features, crews, tags, *facts, constant])
    progress.check()
    known = inputs if facts else np.column_stack([inputs, rating, log_votes / 2])
    lovers = spread(films.labels, known, makers, rating, log_votes, films.year, progress)
    # Without IMDb's data, these two are relative to the crowd's figures, and would leak targets.
    leanings = [lovers.votes / 2, 3 * lovers.rating] * films.has_facts
    inputs = np.column_stack([inputs, lovers.niches, *leanings])
    vectors = audience.vectors[:, :AUDIENCE_RANK]
    vectors = vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)
    targets = np.column_stack([prior.offset, prior.design, vectors])
    placed, unexplained = regress(inputs, makers, targets, belief, progress)
    progress.report(0.5)
    offsets, design, audiences = np.split(placed, [1, 1 + width], axis=1)
    offset = offsets[:, 0].copy()
    _copy_features(films, dimensions, prior.design, design)
    least_known = np.quantile(prior.noise, 0.9)
    # Factors have a variance of 1, so a design's unexplained variance adds directly to the noise.
    noise = np.full(n_films, least_known + unexplained[: 1 + width].sum(), np.float32)
    own = np.flatnonzero(kept)
    offset[own], design[own], noise[own] = prior.offset[own], prior.design[own], prior.noise[own]
    own_share = counts / (counts + (AUDIENCE_RATINGS if films.has_facts else DAMPING))
    audiences[:n_own] += own_share[:n_own, None] * (vectors - audiences[:n_own])

    line = np.column_stack([rating, np.ones(n_films, np.float32)])
    slopes = np.linalg.lstsq(line[:n_own] * belief[:n_own, None], (offset * belief)[:n_own])[0]
    reach = _reach(inputs, makers, log_votes, year, counts, progress) if facts else 0 * year
    stats = FilmStats(
        offset,
        noise,
        counts,
        year,
        rating,
        log_votes,
        makers_rating,
        reach=apart(reach, lovers.votes, counts),
        residual=apart(offset - line @ slopes, lovers.rating, counts),
        lovers_votes=lovers.votes,
        lovers_rating=lovers.rating,
    )
    order = np.argsort(-stats.popularity, kind="stable").astype(np.int32)
    progress.report(0.9)
    blocks = _blocks(films, stats, design, dimensions, audiences, lovers, tags)
    packed = [_packed(values, progress) for _, values in blocks.values()]
    return Placement(
        codes=np.hstack([codes for codes, _ in packed]),
        steps=np.concatenate([steps for _, steps in packed]),
        groups=tuple(group for group, (names, _) in blocks.items() for _ in names),
        names=tuple(name for names, _ in blocks.values() for name in names),
        stats=stats,
        makers=films.makers,
        credited=films.credited,
        order=order,
        has_facts=films.has_facts,
        last_year=int(year[order[:WELL_KNOWN]].max()),
    )


def _median(values: Floats, otherwise: float) -> float:
    known = values[~np.isnan(values)]
    return float(np.median(known)) if len(known) else otherwise


def _rating_and_log_votes(
    films: Descriptions, offset: Floats, counts: Floats
) -> tuple[Floats, Floats]:
    """Return IMDb's rating and log votes or, where it has none, the crowd's on the same scales."""
    by_crowd = np.full(len(counts), USUAL_RATING)
    by_crowd[: len(offset)] = 2 * offset
    log_counts, rated = np.log(counts + 0.5), counts > 0
    if not films.has_facts:
        log_votes = log_counts - log_counts.max() + 2.5  # as if the top film had 2 million votes
        return (by_crowd - 7).astype(np.float32), log_votes.astype(np.float32)
    votes = np.maximum(films.votes, 1)
    rating = (votes * films.rating + USUAL_VOTES * USUAL_RATING) / (votes + USUAL_VOTES)
    credible = np.interp(np.log(votes), np.log(CREDIBLE_VOTES), CREDIBLE_RATINGS)
    excess = np.maximum(rating - credible, 0) * VOUCHING / (counts + VOUCHING)
    rating = np.where(excess > 0, np.maximum(rating - 2 * excess, USUAL_RATING), rating)
    by_crowd += _median((rating - by_crowd)[rated], 0)
    log_counts += _median((np.log(votes) - log_counts)[rated], 8)
    # Assume that a film with no IMDb data is obscure, since few famous ones are missing.
    log_votes = np.where(np.isnan(votes), np.where(rated, log_counts - 1, 0), np.log(votes))
    rating = np.where(np.isnan(rating), by_crowd, rating) - 7
    return rating.astype(np.float32), (log_votes - 12).astype(np.float32)


def _as_of_the_crowd(films: Descriptions, year: Floats, counts: Floats) -> Floats:
    """Prepare the features for the regression.

    Films newer than any that the crowd rated get the year features of its newest film. The raw IMDb
    rating is zeroed, since the regression gets the corrected one.
    """
    features, era = films.features.copy(), np.flatnonzero(np.array(films.groups) == "year")
    last = np.where(counts > 0, year, -np.inf).argmax()
    features[np.ix_(year > year[last], era)] = features[last, era]
    features[:, [name == "IMDb rating" for name in films.names]] = 0
    return features


def _copy_features(
    films: Descriptions, dimensions: tuple[str, ...], known: Floats, design: Floats
) -> None:
    """Overwrite each estimated `design` column that is only a scaled feature with exact values."""
    for column, name in enumerate(dimensions):
        if name in films.names:
            values = films.features[:, films.names.index(name)]
            own = values[: len(known)]
            design[:, column] = values * (known[:, column] @ own / (own @ own + 1e-9))


def _of_other_films(makers: Credits, values: Floats, weights: Floats) -> Floats:
    """For each film, the damped mean of the values of its makers' other films."""
    shares = makers.squared()
    credited = shares.shares.sum(axis=0)
    total = shares.times(makers.counts(values * weights)) - credited * values * weights
    weight = shares.times(makers.counts(weights)) - credited * weights
    return np.asarray(total / (weight + 1.5), np.float32)


def _crew_embedding(credits: Credits, log_votes: Floats, progress: Progress) -> Floats:
    """A spectral embedding of who works with whom, by subspace iteration.

    It tells Hindi films from Korean ones, and one company of comedians from another.
    """
    people = credits.weighted(**CREW_WEIGHTS)
    if not people.makers.any():
        return np.zeros((len(log_votes), 0), np.float32)
    rows = np.argsort(-log_votes, kind="stable")[:CREW_FILMS]
    weights = log_votes[rows] - log_votes[rows[-1]] + 0.1
    graph, present = people.take(rows).scaled(np.sqrt(weights)).compact()
    degrees = graph.totals(np.sqrt(weights))
    damping = (1 / (degrees + 2 * degrees.mean() + 1e-9)).astype(np.float32)[:, None]
    basis = np.random.default_rng(0).standard_normal((len(rows), CREW_RANK), np.float32)
    for _ in range(CREW_STEPS):
        progress.check()
        # Subtract 0.4, near which most eigenvalues lie, so that the large ones converge sooner.
        basis = graph.times(graph.totals(basis) * damping) - 0.4 * basis
        sizes, directions = np.linalg.eigh(basis.T @ basis)
        basis = basis @ (directions / np.sqrt(np.maximum(sizes, 1e-6 * sizes[-1])))
    by_maker = np.zeros((people.n_makers, CREW_RANK), np.float32)
    by_maker[present] = graph.totals(basis) * damping
    progress.check()
    crews = people.times(by_maker)
    progress.check()
    lengths = np.linalg.norm(crews, axis=1, keepdims=True)
    return np.asarray(crews / (lengths + 0.3 * np.median(lengths[rows]) + 1e-9))


def _tag_embedding(films: Descriptions) -> Floats:
    """Latent semantic analysis: the principal components of the tags' tf-idf weights."""
    tags = films.tags.strengths
    tags = tags * np.log(len(tags) / (tags.sum(axis=0) + 1) + 1)
    tags /= np.sqrt(np.linalg.norm(tags, axis=1, keepdims=True) * 8) + 1e-9
    tags -= tags.sum(axis=0) / max(len(tags), 1)
    directions = np.linalg.eigh(tags.T @ tags)[1][:, ::-1][:, :TAG_RANK]
    embedding = np.zeros((len(films.year), directions.shape[1]), np.float32)
    embedding[films.tags.rows] = tags @ directions
    return embedding


def _reach(
    inputs: Floats,
    makers: Credits,
    log_votes: Floats,
    year: Floats,
    counts: Floats,
    progress: Progress,
) -> Floats:
    """The log ratio of a film's count of crowd ratings to that expected of its year and votes.

    Some films are famous in one country only, and IMDb's votes do not say which. Where too few
    ratings are expected, as for a film newer than the crowd, a regression estimates the ratio.
    """
    votes, years = np.exp(log_votes), np.unique(year, return_inverse=True)[1]
    expected = votes * (np.bincount(years, counts) / np.bincount(years, votes))[years]
    own = np.log((counts + 1) / (expected + 1), dtype=np.float32)
    belief = (expected / (expected + DAMPING)).astype(np.float32)
    taught = belief * (log_votes >= np.sort(log_votes)[-REACH_FILMS:][0])
    placed = regress(inputs, makers, own[:, None], taught, progress)[0][:, 0]
    evidence = np.maximum(expected, counts)
    reach = placed + evidence / (evidence + DAMPING) * (own - placed)
    return np.asarray(reach.clip(-4, 2), np.float32)


def _blocks(
    films: Descriptions,
    stats: FilmStats,
    design: Floats,
    dimensions: tuple[str, ...],
    audiences: Floats,
    lovers: Lovers,
    tags: Floats,
) -> dict[str, tuple[list[str], Floats]]:
    """Map each group of the placement's columns to those columns' names and values."""

    def numbered(word: str, values: Floats) -> tuple[list[str], Floats]:
        return [f"{word} {n + 1}" for n in range(values.shape[1])], values

    def features(chosen: list[bool]) -> tuple[list[str], Floats]:
        columns = np.flatnonzero(chosen)
        return [films.names[column] for column in columns], films.features[:, columns]

    shared = {group: features([g == group for g in films.groups]) for group in SHARED_GROUPS}
    rating, filled_later = stats.rating[:, None], np.zeros((len(design), 2), np.float32)
    return {
        "design": (list(dimensions), design) if dimensions else numbered("factor", design),
        "audience": numbered("audience", audiences),
        "niches": (list(lovers.names), lovers.niches),
        "tags": numbered("tags", tags),
        **shared,
        "runtime": features([name == "runtime" for name in films.names]),
        "rating": (["mean rating"], rating),
        "votes": (["votes"], stats.log_votes[:, None]),
        "lovers": (["watched by film lovers", "liked by film lovers"], filled_later),
        "novelty": (["just out", "recent"], filled_later),
    }


def _packed(values: Floats, progress: Progress) -> tuple[NDArray[np.int8] | Floats, Floats]:
    """Quantise a long table to bytes. Return codes and steps, whose product is the values."""
    progress.check()
    if len(values) < PACKED_FROM:
        return values.astype(np.float32), np.ones(values.shape[1], np.float32)
    steps = (np.maximum(values.max(axis=0), -values.min(axis=0)) / 127 + 1e-12).astype(np.float32)
    scaled = values / steps
    return np.rint(scaled, out=scaled).astype(np.int8), steps
