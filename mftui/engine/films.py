"""Every film of a catalog as numbers, whether the crowd has rated it or not."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mftui.engine.credits import SERIES, Credits, credits_of
from mftui.engine.hyperparameters import Conditions, crowd_size
from mftui.engine.solver import Floats, Indices

# Each of a film's two novelty columns is exp(−age / years), for one of these numbers of years.
NOVELTY_YEARS = np.array([1, 5], np.float32)
GOLDEN_RATIO = (1 + 5**0.5) / 2
USUAL_FILMS = 1000
LOVED = 4.5  # stars
# The share of newcomers who start by naming favourites, and how many they name on average.
NAMING, NAMED = 0.3, 8
# The beta distribution's parameters for the share of a person's ratings that are LOVED.
LOVED_SHARE = (2.0, 6.0)


@dataclass(frozen=True, eq=False)
class FilmStats:
    """Statistics with one value per film. Without IMDb's data, the crowd's stands in for it."""

    offset: Floats  # the model's stars for someone who has rated nothing
    noise: Floats  # the variance of its stars that no taste explains
    counts: Floats  # how many ratings the crowd gave it
    year: Floats
    rating: Floats  # IMDb's mean rating, minus 7
    log_votes: Floats  # the log of its IMDb votes, minus 12
    makers_rating: Floats  # the mean rating of its directors' and writers' other films
    reach: Floats  # log(the crowd's count of ratings / the count that its votes suggest)
    residual: Floats  # how far the offset is above what the rating suggests
    lovers_votes: Floats  # the log of how much more film lovers watch it than IMDb's voters do
    lovers_rating: Floats  # how many more stars film lovers give it than its rating suggests

    def take(self, rows: Indices) -> "FilmStats":
        return FilmStats(**{name: values.take(rows) for name, values in vars(self).items()})

    @property
    def popularity(self) -> Floats:
        """The log odds that an ordinary person watches the film, up to a constant."""
        lovers, others = self.lovers_votes + self.lovers_rating, self.rating + self.makers_rating
        return self.log_votes + 0.8 * lovers + 0.25 * (others + self.reach)


@dataclass(frozen=True, eq=False)
class Films:
    """Some rows of a `Placement`, unpacked to floats so that they can be scored."""

    rows: Indices
    table: Floats  # films × columns
    credits: Credits
    stats: FilmStats
    age: Floats  # in years

    def __len__(self) -> int:
        return len(self.rows)


@dataclass(frozen=True, eq=False)
class Placement:
    """Every film of a catalog, as one row of a films × columns table.

    The table's groups of columns are these, in this order:

    design      the model's own, which a person's factors multiply
    audience    who watches the film: its SVD item factors
    niches      how much it belongs to each niche, such as slow cinema, from 0 to 1
    tags        what it is about: the principal components of its tags, or 0 if it has none
    genres, year, origin, runtime, rating, votes
    lovers      lovers_votes and lovers_rating
    novelty     see NOVELTY_YEARS
    """

    codes: NDArray[Any]  # films × columns: the table divided by `steps`, as floats or bytes
    steps: Floats  # columns
    groups: tuple[str, ...]  # each column's group
    names: tuple[str, ...]  # each column's name, for display
    stats: FilmStats
    makers: Indices  # slots × films
    # For each maker, an index in the catalog's people or, for a series, its first film's row.
    credited: Indices
    order: Indices  # the rows, the most popular first
    has_facts: bool
    # The latest year of any well-known film. Ages are measured up to that year's end at most.
    last_year: int

    def __len__(self) -> int:
        return len(self.order)

    @cached_property
    def popularity(self) -> Floats:
        return self.stats.popularity

    @cached_property
    def conditions(self) -> Conditions:
        return {"facts": self.has_facts, "size": crowd_size(float(self.stats.counts.sum()))}

    @cached_property
    def usual(self) -> Floats:
        """The table's row for an ordinary popular film."""
        return np.asarray(self.films(self.order[:USUAL_FILMS]).table.mean(axis=0))

    @cached_property
    def series_lengths(self) -> Indices:
        return np.bincount(self.makers[SERIES])

    @cached_property
    def columns(self) -> dict[str, slice]:
        starts = {group: self.groups.index(group) for group in dict.fromkeys(self.groups)}
        return {g: slice(start, start + self.groups.count(g)) for g, start in starts.items()}

    @property
    def niches(self) -> slice:
        """The niches' columns. There are none if lovers.py has data on too few of the films."""
        return self.columns.get("niches", slice(0))

    def named(self, *names: str) -> dict[str, int]:
        """Map each known name to its column. Of two columns with one name, the later is used."""
        return {name: self._by_name[name] for name in names if name in self._by_name}

    @cached_property
    def _by_name(self) -> dict[str, int]:
        return {name: at for at, name in enumerate(self.names)}  # A name's last column wins.

    def by_group(self, **values: float) -> Floats:
        """Return, for each column, the value passed for its group, or 0 if none was passed."""
        by_column = np.zeros(len(self.groups), np.float32)
        for group in values.keys() & self.columns.keys():
            by_column[self.columns[group]] = values[group]
        return by_column

    def credits(self, rows: Indices) -> Credits:
        return credits_of(self.makers.take(rows, axis=1), len(self.credited))

    def films(self, rows: Indices, now: float | Floats = np.inf) -> Films:
        """Unpack some rows. `now` is a fractional year, or an array of one for each film."""
        table = np.multiply(self.codes.take(rows, axis=0), self.steps, dtype=np.float32)
        stats = self.stats.take(rows)
        # Only the year is known, so a film is taken to have come out in the middle of it.
        age = np.maximum(np.minimum(now, self.last_year + 1) - stats.year - 0.5, 0)
        age = age.astype(np.float32)
        table[:, self.columns["novelty"]] = np.exp(-age[:, None] / NOVELTY_YEARS)
        table[:, self.columns["lovers"]] = np.transpose(
            [stats.lovers_votes / 3, stats.lovers_rating]
        )
        return Films(rows, table, self.credits(rows), stats, age)


def largest(values: Floats, rows: Indices, n: int) -> Indices:
    """Return the positions of the n largest values.

    Ties are broken by a hash of the row, since the rows' own order would favour old films.
    """
    jitter = 1e-6 * (rows * GOLDEN_RATIO % 1)
    return np.argpartition(jitter - values, min(n, len(rows)) - 1)[:n]


def no_rows() -> Indices:
    return np.arange(0)


@dataclass(frozen=True, eq=False)
class Marks:
    """The rows of the unrated films that a person has hidden, listed or marked as seen."""

    hidden: Indices = field(default_factory=no_rows)
    listed: Indices = field(default_factory=no_rows)
    seen: Indices = field(default_factory=no_rows)

    @property
    def rows(self) -> Indices:
        return np.concatenate([self.hidden, self.listed, self.seen])


@dataclass(frozen=True, eq=False)
class History:
    """One person's ratings."""

    rows: Indices
    stars: Floats
    days: Floats  # each rating's age in days; all equal if the days are unknown
    now: float  # today, as a year and its fraction
    marks: Marks = field(default_factory=Marks)

    def __len__(self) -> int:
        return len(self.rows)

    def only(self, chosen: Indices | NDArray[np.bool_]) -> "History":
        return replace(
            self, rows=self.rows[chosen], stars=self.stars[chosen], days=self.days[chosen]
        )

    def latest(self, n: int) -> "History":
        return self if len(self) <= n else self.only(np.sort(largest(-self.days, self.rows, n)))

    @cached_property
    def day_groups(self) -> tuple[Indices, Indices]:
        """Group the ratings by day. Return each one's group (0 is the latest) and group sizes."""
        _, numbers, sizes = np.unique(self.days, return_inverse=True, return_counts=True)
        return numbers, sizes

    @property
    def dated(self) -> float:
        """How spread out the rating dates are: 0 for a single day, and near 1 for many days."""
        later_days = max(len(self.day_groups[1]) - 1, 0)
        return later_days / (later_days + 3)

    @cached_property
    def favourites(self) -> Floats:
        """The chance, for each rating, that the person picked the film because they love it.

        Ten fives out of ten are probably a list of favourites, and say little of how the person
        rates other films.
        """
        is_loved = self.stars >= LOVED
        n, loved, (alpha, beta) = len(self), int(is_loved.sum()), LOVED_SHARE
        named = np.arange(1, min(loved, 10 * NAMED) + 1)
        # The odds that 1, 2, … of the loved films were picked as favourites, rather than none: a
        # geometric prior, and a beta-binomial likelihood for the other ratings.
        likelier = (n - named + alpha + beta) / (loved - named + alpha)
        likelier *= (loved - named + 1) / (n - named + 1) * (1 - 1 / NAMED)
        odds = NAMING / (1 - NAMING) / NAMED * np.cumprod(likelier)
        share = (named @ odds) / (1 + odds.sum()) / max(loved, 1)
        return np.asarray(is_loved * share, np.float32)

    @cached_property
    def conditions(self) -> Conditions:
        favourites = float(self.favourites.sum()) / max(len(self), 1)
        return {
            "short": 10 / (len(self.watched[0]) + 10),
            "dated": self.dated,
            "favourites": favourites,
        }

    @cached_property
    def later(self) -> Floats:
        """For each rating, how many came after it. Half of those on its own day count as after."""
        days, sizes = self.day_groups
        return np.asarray((np.cumsum(sizes) - sizes / 2)[days])

    @cached_property
    def watched(self) -> tuple[Indices, Floats]:
        """The rated, listed and seen rows, and a weight for how much the person wants more of each.

        Even a poor rating has some weight, since it shows what the person will try.
        """
        listed, seen = self.marks.listed, self.marks.seen
        stars = np.concatenate([self.stars, np.full(len(listed), 4), np.full(len(seen), 3)])
        interest = np.interp(stars, [0.5, 2, 3, 4, 5], [0.05, 0.5, 0.65, 1, 1.2]).astype(np.float32)
        return np.concatenate([self.rows, listed, seen]), interest
