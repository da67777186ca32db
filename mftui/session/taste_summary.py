"""A person's taste, compared with that of IMDb's voters, or else of the crowd."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mftui.data.dataset import Catalog
from mftui.model.taste import Taste
from mftui.session.session import Session
from mftui.session.year_summary import YearSummary

Stars = NDArray[np.float64]

# A group's mean gap is shrunk toward 0 as if it had this many more films with no gap, so that one
# film does not define a genre.
DAMPING, TAG_DAMPING = 3, 4
# Without IMDb's ratings, a film needs this many of the crowd's to be listed as a disagreement,
# unless no film has that many.
FEW_RATINGS = 5
MOST_TAGS = 8  # how many loved tags to show, and how many avoided
FEWEST_FOR_A_TAG = 3  # A tag is reported only if at least this many rated films have it.
# A tag is reported only if its films are at least this many stars from the person's mean.
LEAST_FOR_A_TAG = 0.15
MOST_DISAGREEMENTS = 12
MOST_AT_AN_END = 20  # Only this many of the best-rated and the worst-rated people are kept.


@dataclass(frozen=True)
class Leaning:
    name: str
    stars: float  # how far above others the person rates these films, beyond their usual gap
    count: int
    person: int | None = None  # an index into the catalog's people


@dataclass(frozen=True)
class Disagreement:
    title: str
    mine: float
    others: float


@dataclass(frozen=True)
class TasteSummary:
    histogram: Sequence[int]  # the number of ratings at each half star
    mean: float
    generosity: float | None  # how far above others the person rates the same films, on average
    tags: Sequence[Leaning]  # These are measured from the person's own mean, not from others'.
    genres: Sequence[Leaning]  # the best liked first
    decades: Sequence[Leaning]  # the earliest first
    directors: Sequence[Leaning]
    actors: Sequence[Leaning]
    disagreements: Sequence[Disagreement]  # the widest first


def summarise_taste(session: Session, year: YearSummary | None = None) -> TasteSummary | None:
    """Summarise all the person's ratings, or one year's. None if there are none."""
    ratings = year.ratings if year else [(e, e.stars) for e in session.profile.entries() if e.stars]
    if not ratings:
        return None
    catalog, counts = session.catalog, session.crowd.counts
    given = np.array([stars for _, stars in ratings], float)
    matched = {entry.row: stars for entry, stars in ratings if entry.row is not None}
    mine = np.full(len(catalog), np.nan)
    mine[list(matched)] = list(matched.values())
    gaps = mine - session.mean_stars
    rows = np.flatnonzero(~np.isnan(gaps))
    generosity = float(gaps[rows].mean()) if len(rows) else None
    leans, movies = gaps - (generosity or 0), catalog.movies
    is_sure = catalog.has_facts | (counts[rows] >= min(FEW_RATINGS, counts.max()))
    wide = rows[is_sure & (abs(gaps[rows]) >= 0.5)]
    widest = wide[np.argsort(-abs(gaps[wide]), kind="stable")[:MOST_DISAGREEMENTS]]
    genres, decades = movies["genres"][rows], movies["year"][rows] // 10 * 10
    of_genres = np.repeat(leans[rows], genres.list.len().to_numpy())
    credits = catalog.credits.filter(pl.col("row").is_in(rows.tolist()))
    return TasteSummary(
        histogram=np.bincount(np.rint(given * 2).astype(int) - 1, minlength=10).tolist(),
        mean=float(given.mean()),
        generosity=generosity,
        tags=_by_tag(catalog, mine),
        genres=_by_name(genres.explode(empty_as_null=False), of_genres),
        decades=sorted(_by_name(decades.cast(pl.String) + "s", leans[rows]), key=lambda d: d.name),
        directors=_by_person(catalog, credits, "director", leans),
        actors=_by_person(catalog, credits, "cast", leans),
        disagreements=[
            Disagreement(movies["title"][row], float(mine[row]), float(session.mean_stars[row]))
            for row in widest.tolist()
        ],
    )


def own_error(taste: Taste) -> float:
    """The leave-one-out RMSE: each of a person's ratings is predicted from the rest."""
    return float(np.sqrt(np.mean((taste.left_out() - taste.given) ** 2)))


def crowd_error(session: Session) -> float:
    """The RMSE of predicting each of the person's ratings by the film's mean rating."""
    crowd, (rows, stars) = session.crowd, session.profile.rated()
    overall = np.nansum(crowd.means * crowd.counts) / max(1, crowd.size)
    errors = np.nan_to_num(session.mean_stars[rows], nan=overall) - stars
    return float(np.sqrt(np.mean(errors**2)))


def _by_tag(catalog: Catalog, mine: Stars) -> list[Leaning]:
    """The tags rated furthest above and below the person's mean over their tagged films."""
    tags = catalog.tags
    if not len(entries := np.flatnonzero(~np.isnan(mine[tags.rows]))):
        return []
    rows, names = tags.rows[entries], pl.Series(tags.names)
    lifts = mine[rows] - mine[np.unique(rows)].mean()
    ranked = _leanings(names, tags.tags[entries], lifts, FEWEST_FOR_A_TAG, TAG_DAMPING)
    loved = [tag for tag in ranked[:MOST_TAGS] if tag.stars >= LEAST_FOR_A_TAG]
    return loved + [tag for tag in ranked[-MOST_TAGS:] if tag.stars <= -LEAST_FOR_A_TAG]


def _by_person(catalog: Catalog, credits: pl.DataFrame, role: str, leans: Stars) -> list[Leaning]:
    if not (has_role := (credits["role"] == role).to_numpy()).any():
        return []
    rows, people = (credits[column].to_numpy()[has_role] for column in ("row", "person"))
    # Keep only people with enough rated films: the 80th percentile of that count, clipped to 2-4.
    fewest = np.quantile(np.bincount(people)[people], 0.8, method="nearest").clip(2, 4)
    return _leanings(catalog.people, people, leans[rows], int(fewest), are_people=True)


def _by_name(names: pl.Series, leans: Stars) -> list[Leaning]:
    known, is_known = names.drop_nulls(), names.is_not_null().to_numpy()
    kinds = pl.Enum(known.unique())
    return _leanings(kinds.categories, known.cast(kinds).to_physical().to_numpy(), leans[is_known])


def _leanings(
    names: pl.Series,
    groups: NDArray[np.integer[Any]],
    leans: Stars,
    fewest: int = 1,
    damping: int = DAMPING,
    are_people: bool = False,
) -> list[Leaning]:
    """Each group's shrunk mean of `leans`, the highest first. `groups` are indices into `names`."""
    counts, totals = np.bincount(groups), np.bincount(groups, leans)
    kept = np.flatnonzero(counts >= fewest)
    means = totals[kept] / (counts[kept] + damping)
    order = np.lexsort((names.gather(kept).to_list(), -means))
    ends = np.delete(order, np.s_[MOST_AT_AN_END:-MOST_AT_AN_END]) if are_people else order
    return [
        Leaning(names[group], mean, int(counts[group]), group if are_people else None)
        for group, mean in zip(kept[ends].tolist(), means[ends].tolist(), strict=True)
    ]
