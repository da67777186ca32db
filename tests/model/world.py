"""A made-up world with facts, most of whose films the crowd has not rated."""

from dataclasses import replace
from functools import cache

import numpy as np
import polars as pl

import mftui
from mftui.data.dataset import LABELS
from mftui.model.model import place
from tests.facts_files import THIS_YEAR, Title, write_facts

GENRES = ("Horror", "Comedy", "Western")
DIRECTORS, FILMS = 45, 900
CROWD_UNTIL = 2005
SAGA = range(0, 6 * DIRECTORS, DIRECTORS)  # six famous films by Director 0


def made_up_titles(rng):
    """Film n has the id n + 1. Its director is n mod 45, and each director keeps to one genre."""
    for n in range(FILMS):
        year = int(rng.integers(1955, THIS_YEAR + 1))
        title = Title(
            f"tt{n + 1:07}",
            f"Film{n}",
            year,
            genres=GENRES[n % 3],
            rating=round(rng.uniform(5, 8.5), 1),
            votes=int(10 ** rng.uniform(3, 6)),
            directors=f"Director {n % DIRECTORS}",
            writers=f"Writer {n % 60}",
            cast=f"Actor {3 * rng.integers(30) + n % 3}",
        )
        if n in SAGA:
            part = SAGA.index(n) + 1
            title = replace(
                title, title=f"Saga {part}", year=1980 + part, rating=8.8, votes=2 * 10**6
            )
        yield title


def make_world(tmp_path_factory):
    """A third of the crowd's users love each genre."""
    rng, folder = np.random.default_rng(0), tmp_path_factory.mktemp("world")
    titles = list(made_up_titles(rng))
    old = [(n, t) for n, t in enumerate(titles) if t.year <= CROWD_UNTIL and t.votes > 20_000]
    movies = [(n + 1, f"{t.title} ({t.year})", t.genres, t.imdb_id) for n, t in old]
    ratings = [
        (user, n + 1, np.clip(round(t.rating - 1.5 + 3 * loves + rng.normal()) / 2, 0.5, 5))
        for user in range(600)
        for n, t in old
        for loves in [n % 3 == user % 3]
        if rng.random() < (t.votes / 10**6) ** 0.5 * (0.6 if loves else 0.2)
    ]
    for name, rows, header in (
        ("movies", movies, ["movieId", "title", "genres", "imdbId"]),
        ("ratings", ratings, ["userId", "movieId", "rating"]),
    ):
        pl.DataFrame(rows, header, orient="row").write_csv(folder / f"{name}.csv")
    return mftui.load(folder, facts=write_facts(tmp_path_factory.mktemp("facts"), titles))


@cache
def fitted(world, name):
    return mftui.fit(world, name, **{"effort": "quick"} if name in ("hybrid", "latent") else {})


@cache
def labelled(world, share=0.9, name="hybrid"):
    """A model, with labels for a share of the films.

    Even rows are slow cinema, which film lovers watch ten times as much as its votes suggest, and
    rate half a star higher. Director 2's films are all cult cinema too.
    """
    is_slow, is_cult = pl.col("row") % 2 == 0, pl.col("director") == "Director 2"
    pace = pl.when(is_slow).then(pl.lit("slow cinema")).otherwise(pl.lit("fast cinema"))
    labels = (
        films(world)
        .sample(fraction=share, seed=0)
        .select(
            "row",
            watched=pl.col("votes") / 1000 * (1 + 9 * is_slow),
            stars=pl.col("imdb_rating") / 2 + 0.5 * is_slow,
            niches=pl.concat_list(
                pace, pl.when(is_cult).then(pl.lit("cult cinema"))
            ).list.drop_nulls(),
        )
    )
    model = fitted(world, name)
    return place(model.factorization, replace(model.catalog, labels=labels.cast(LABELS)))


def films(world, *conditions):
    """The most voted first."""
    movies = world.movies.with_row_index("row").with_columns(
        genre=pl.col("genres").list.first(), director=pl.col("directors").list.first()
    )
    return movies.filter(True, *conditions).sort("votes", "row", descending=True)


def fan(world, genre, n=30):
    """Stars for the best-known films outside the saga: high for one genre, and low for the rest."""
    seen = films(world, ~pl.col("title").str.starts_with("Saga")).head(n)
    stars = pl.col("imdb_rating") - 1.5 + 3 * (pl.col("genre") == genre)
    return dict(seen.select("movie_id", (stars.round() / 2).clip(0.5, 5)).rows())


def listed(world, rows):
    return films(world, pl.col("row").is_in(rows.tolist()))
