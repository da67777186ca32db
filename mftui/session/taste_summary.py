"""A person's taste, compared with that of IMDb's voters, or else of the crowd."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from mftui.model.taste import Taste
from mftui.session.session import Session
from mftui.session.tags import tag_leanings
from mftui.session.year_summary import YearSummary

# Add this many ratings that agree with the crowd, so that one film does not define a genre.
DAMPING = 3
# A movie's mean says little about the crowd with fewer ratings than this.
FEW_RATINGS = 5
MOST_TAGS = 8  # how many loved tags to show, and how many avoided


@dataclass(frozen=True)
class Leaning:
    name: str
    stars: float  # the gap from others' ratings, less the person's mean gap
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
    generosity: float | None  # the mean gap from others' ratings of the same films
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
    given = np.array([stars for _, stars in ratings])
    rows = np.array([entry.row for entry, _ in ratings if entry.row is not None], np.intp)
    stars = given[[entry.row is not None for entry, _ in ratings]]
    loved, avoided = tag_leanings(session, MOST_TAGS, (rows, stars))
    is_sure = catalog.has_facts | (counts[rows] >= min(FEW_RATINGS, counts.max()))
    rated = (
        catalog.movies.select("title", "year", "genres")[rows]
        .with_columns(row=rows.astype(np.int32), mine=stars.astype(float), is_sure=is_sure)
        .with_columns(others=session.regard[rows])
        .drop_nans("others")
        .with_columns(gap=pl.col("mine") - pl.col("others"))
        .with_columns(lean=pl.col("gap") - pl.col("gap").mean())
    )
    widest = (
        rated.filter("is_sure", pl.col("gap").abs() >= 0.5)
        .sort(pl.col("gap").abs(), descending=True, maintain_order=True)
        .head(12)
    )
    credited = catalog.credits.join(rated.select("row", "lean"), "row")

    def people(role: str) -> list[Leaning]:
        theirs = credited.filter(pl.col("role") == role)
        films = pl.len().over("person")
        # Keep the people with the most films: the 80th percentile, but from two to four films.
        theirs = theirs.filter(films >= films.quantile(0.8).clip(2, 4))
        named = theirs.with_columns(name=catalog.people.gather(theirs["person"]))
        return _leanings(named, "name", "person")

    decades = rated.with_columns(name=pl.format("{}s", pl.col("year") // 10 * 10))
    return TasteSummary(
        histogram=np.bincount(np.rint(given * 2).astype(int) - 1, minlength=10).tolist(),
        mean=float(given.mean()),
        generosity=rated.select(pl.col("gap").mean()).item(),
        tags=[Leaning(tag.name, tag.lift, tag.films) for tag in (*loved, *avoided[::-1])],
        genres=_leanings(rated.explode("genres", empty_as_null=False), "genres"),
        decades=sorted(_leanings(decades, "name"), key=lambda decade: decade.name),
        directors=people("director"),
        actors=people("cast"),
        disagreements=[Disagreement(*row) for row in widest["title", "mine", "others"].rows()],
    )


def own_error(taste: Taste) -> float:
    """The RMSE on a person's ratings, each predicted from their others."""
    return float(np.sqrt(np.mean((taste.left_out() - taste.given) ** 2)))


def crowd_error(session: Session) -> float:
    """The RMSE of predicting each of the person's ratings by the film's mean rating."""
    crowd, (rows, stars) = session.crowd, session.profile.rated()
    overall = np.nansum(crowd.means * crowd.counts) / max(1, crowd.size)
    return float(np.sqrt(np.mean((np.nan_to_num(session.regard[rows], nan=overall) - stars) ** 2)))


def _leanings(rated: pl.DataFrame, name: str, *person: str) -> list[Leaning]:
    groups = rated.group_by(name, *person).agg(
        stars=pl.col("lean").sum() / (pl.len() + DAMPING), count=pl.len()
    )
    ordered = groups.drop_nulls().sort("stars", name, descending=[True, False])
    return [Leaning(*row) for row in ordered.select(name, "stars", "count", *person).rows()]
