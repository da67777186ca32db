"""Real people's ratings, split into what a taste is shown and what it is judged on.

A file of diaries has the columns person, imdb_id, stars and day. None of its people may be in the
crowd. A panel is a data set with IMDb ids, some of whose users stand for newcomers.
"""

from dataclasses import dataclass
from datetime import date

import numpy as np
import polars as pl

import mftui
from mftui.engine.ranking import on_page, top
from mftui.model.model import Model, place

TOP = 50
LONGEST = 800  # ratings that are shown; more would only slow the fit
LOVED = pl.col("stars") >= 4.5


@dataclass(frozen=True)
class Case:
    model: Model
    split: str
    shown: pl.DataFrame  # row, stars and, in a diary, day (an ordinal)
    hidden: pl.DataFrame
    today: date | None = None
    diary: int | None = None  # whose it is

    def taste(self, model):
        days = self.shown["day"] if self.split == "next" else None
        rows, stars = self.shown["row"], self.shown["stars"]
        return model.taste_of(rows, stars, days, self.today)

    @property
    def mean(self):
        return pl.concat([self.shown["stars"], self.hidden["stars"]]).mean()


def placed(data, name="hybrid"):
    return place(mftui.fit(data, name).factorization, data.catalog)


def liked(ratings):
    return ratings.filter(pl.col("stars") >= 4)["row"].to_numpy()


def last_day(ratings):
    return date.fromordinal(ratings["day"].max())


def with_rows(ratings, catalog):
    rows = catalog.movies.select("imdb_id").with_row_index("row").unique("imdb_id", keep="first")
    return ratings.join(rows, "imdb_id", maintain_order="left")


def read_people(path, catalog):
    """Each person's ratings of the catalog's films, in order of day."""
    ratings = with_rows(pl.read_csv(path, try_parse_dates=True), catalog)
    ratings = ratings.with_columns(pl.col("day").cast(pl.Int32) + date(1970, 1, 1).toordinal())
    people = ratings.sort("day", maintain_order=True).partition_by("person")
    return [p.select("person", "row", "stars", "day") for p in people if len(p) >= 40]


def diary_cases(model, people):
    """next      all up to some day, with their days; the hundred or so that follow are hidden
    fifth     any four fifths
    after_20  any twenty
    """
    rng = np.random.default_rng(1)
    for ratings in people:
        person, today = ratings["person"][0], last_day(ratings)
        n = len(ratings := ratings.tail(LONGEST * 5 // 4))
        ahead = min(n // 5, 100)
        for end in (n, n - ahead, n - 2 * ahead):
            shown, hidden = ratings[: end - ahead], ratings[end - ahead : end]
            yield Case(model, "next", shown, hidden, last_day(hidden), person)
        for split, cut in [("fifth", n * 4 // 5), ("after_20", 20)] * 3:
            mixed = ratings[rng.permutation(n)]
            yield Case(model, split, mixed[:cut], mixed[cut:], today, person)


def choose_panel(data, each):
    """person, imdb_id, stars and split, for `each` users a split. Those whose id is a multiple of
    five are never chosen, so that there are people left to judge on."""
    films = data.movies.select("movie_id", "imdb_id", "votes", "genres", "year")
    ratings = data.ratings.filter(pl.col("user_id") % 5 > 0)
    ratings = ratings.select("movie_id", person="user_id", stars="rating")
    genres = {genre: pl.col("genres").list.contains(genre) for genre in ("Horror", "Animation")}
    loved = ratings.filter(LOVED, pl.len().over("person") >= 150)
    people = loved.join(films.select("movie_id", "votes", **genres), "movie_id").group_by("person")
    people = people.agg(pl.len(), pl.median("votes"), pl.mean(*genres)).filter(pl.col("len") >= 20)
    fits = {
        "fan": pl.max_horizontal(*genres) >= 0.4,
        "cinephile": pl.col("votes") < pl.col("votes").quantile(0.1),
        **dict.fromkeys(("anyone", "few", "panel_20", "panel_most"), True),
    }
    chosen = pl.DataFrame(schema={"person": people["person"].dtype, "split": pl.String})
    for split, fit in fits.items():
        left = people.filter(fit).join(chosen, "person", "anti")["person"].sort().shuffle(1)
        chosen = chosen.vstack(left.head(each).to_frame().with_columns(split=pl.lit(split)))
    return ratings.join(chosen, "person").join(films, "movie_id").sort("person", "imdb_id")


def panel_cases(model, panel):
    """anyone, cinephile, fan   ten favourites
    few                      up to five favourites, and up to five other ratings
    panel_20, panel_most     any twenty, and any four fifths
    """
    rng, today = np.random.default_rng(1), date(int(panel["year"].quantile(0.999)), 12, 31)
    for ratings in with_rows(panel, model.catalog).partition_by("person"):
        split, n = ratings["split"][0], len(ratings)
        mixed = ratings.select("row", "stars")[rng.permutation(n)].head(LONGEST * 5 // 4)
        named, others = {
            "few": rng.integers(6, size=2),
            "panel_20": (0, 20),
            "panel_most": (0, len(mixed) * 4 // 5),
        }.get(split, (10, 0))
        is_named = LOVED & (LOVED.cum_sum() <= named)
        is_shown = is_named | (~is_named & ((~is_named).cum_sum() <= others))
        if len(hidden := mixed.filter(~is_shown)) >= 10:
            yield Case(model, split, mixed.filter(is_shown), hidden, today)


def crowd_cases(model, histories):
    """Users who were held out of the model's own crowd, after ten ratings and after most.

    With the facts, a user is judged at the end of their latest film's year, and also after naming
    up to ten favourites.
    """
    has_facts = model.catalog.has_facts
    for history in (each for each in histories if len(each) >= 20):
        rows = model.catalog.rows(list(history))
        ratings = pl.DataFrame({"row": rows, "stars": list(history.values())}).head(LONGEST)
        today = date(int(model.placement.stats.year[rows].max()), 12, 31) if has_facts else None
        for split, cut in (("crowd_10", 10), ("crowd_most", len(ratings) * 4 // 5)):
            yield Case(model, split, ratings[:cut], ratings[cut:], today)
        is_named = LOVED & (LOVED.cum_sum() <= 4 + len(history) % 7)
        if has_facts and 4 <= len(named := ratings.filter(is_named)) <= len(ratings) - 10:
            yield Case(model, "crowd_named", named, ratings.filter(~is_named), today)


def unseen(taste):
    return np.flatnonzero(taste.unrated & taste.listable)


def most_voted(taste):
    """The unrated rows, by IMDb's votes, or without facts by the crowd's ratings."""
    rows = top(votes := taste.placement.stats.log_votes, unseen(taste), 2 * TOP)
    return rows[np.argsort(-votes[rows])]


def ndcg(rows, liked):
    discounts = 1 / np.log2(np.arange(2, TOP + 2))
    gains = np.isin(rows[:TOP], liked)
    return discounts[: len(gains)] @ gains / discounts[: len(liked)].sum() if len(liked) else np.nan


def net(rows, case):
    """As NDCG, but a hidden film counts by its stars less the person's mean, so a dud costs."""
    gains = dict(zip(case.hidden["row"], case.hidden["stars"] - case.mean, strict=True))
    best = sorted((gain for gain in gains.values() if gain > 0), reverse=True)[:TOP]
    got, discounts = [gains.get(row, 0) for row in rows[:TOP]], 1 / np.log2(np.arange(2, TOP + 2))
    return discounts[: len(got)] @ got / (discounts[: len(best)] @ best) if best else np.nan


def little_known(taste, rows):
    """Those that Finds may hold; none, if they are too few to judge by."""
    rows = rows[on_page(taste.placement, "finds", taste.person.history.now)[rows]]
    return rows if len(rows) >= 3 else rows[:0]
