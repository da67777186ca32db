"""The model-labelled tables in datasets/labels: films' tags, series, niches and popularity."""

import hashlib
from functools import cache

import polars as pl

from mftui.data.sources import bundled_folder
from mftui.search.catalog import folded_names
from mftui.search.titles import fold_all, loosen_all

_SAID = ("tags", "series", "watched", "stars", "niches")
# A film with fewer IMDb votes is not matched by title: it is probably another film of that name.
_FEWEST_VOTES = 500


def digest() -> str:
    """Hash the tables, for the cache key of whatever is made from them."""
    content = b"".join(path.read_bytes() for path in sorted(bundled_folder().glob("labels/*")))
    return hashlib.sha256(content).hexdigest()[:16]


def read_words(name: str) -> list[str]:
    """Read one of the word lists that are used to clean tags."""
    lines = (bundled_folder() / f"labels/{name}.txt").read_text("utf-8").splitlines()
    return [word for line in lines if not line.startswith("#") for word in line.split()]


@cache
def read_vocabulary() -> pl.DataFrame:
    """A row for each spelling: spelling, tag, broader (the tag that it is a kind of), is_mood."""
    table = pl.read_csv(bundled_folder() / "labels/vocabulary.csv", infer_schema=False)
    same = table.select(
        spelling=pl.concat_str("tag", "synonyms", separator="|", ignore_nulls=True).str.split("|"),
        tag="tag",
        broader=pl.lit(None, pl.String),
        is_mood=pl.col("kind") == "mood",
    )
    kinds = table.drop_nulls("narrower").with_columns(pl.col("narrower").str.split("|"))
    spellings = pl.col("narrower").str.split("=")
    narrower = kinds.explode("narrower", empty_as_null=False).select(
        spelling=spellings, tag=spellings.list.first(), broader="tag", is_mood=False
    )
    return pl.concat([same, narrower]).explode("spelling", empty_as_null=False)


@cache
def _read_films() -> pl.DataFrame:
    """Read films.csv, with niches' full names, and each normalised title as `key`."""
    folder = bundled_folder() / "labels"
    names = dict(pl.read_csv(folder / "niches.csv", columns=["niche", "name"]).rows())
    films = pl.read_csv(folder / "films.csv", infer_schema=False).with_row_index("label")
    return films.with_columns(
        pl.col("year").cast(pl.Int32),
        pl.col("tags").str.split("|"),
        pl.col("niches").str.split("|").list.eval(pl.element().replace_strict(names)),
        key=loosen_all(fold_all(films["title"])),
    )


def read_labels(movies: pl.DataFrame) -> pl.DataFrame:
    """Match films.csv to the catalog's films. Return `row` and the columns in _SAID."""
    labels = _read_films()
    films = movies.select("title", "aliases", "year", "imdb_id", "votes").with_row_index("film")
    by_id = labels.join(films, "imdb_id").select("label", "film")
    by_title = _by_title(labels.join(by_id, "label", "anti"), films.join(by_id, "film", "anti"))
    found = pl.concat([by_id, by_title]).join(labels, "label").sort("film", "label")
    found = found.select(pl.col("film").cast(pl.Int32).alias("row"), *_SAID)
    # A film can be in the table under two titles, each with some of the columns filled.
    return found.group_by("row", maintain_order=True).agg(pl.all().drop_nulls().first())


def _by_title(labels: pl.DataFrame, films: pl.DataFrame) -> pl.DataFrame:
    """Match each row of films.csv to the film of that title and year with the most votes.

    The year may be one off if the film has IMDb votes, which tell it from its namesakes.
    """
    films = films.filter(pl.col("votes").fill_null(_FEWEST_VOTES) >= _FEWEST_VOTES)
    names = folded_names(films)
    films = films[names["row"]].with_columns(key=loosen_all(names["name"]), alias=names["is_alias"])
    pairs = labels.join(films, "key")
    years_off = (pl.col("year") - pl.col("year_right")).abs()
    pairs = pairs.filter(
        years_off <= pl.col("votes").is_not_null().cast(pl.Int32),
        pl.col("imdb_id").is_null() | pl.col("imdb_id_right").is_null(),
    )
    known = pl.col("votes").fill_null(0) / (1 + 9 * years_off)
    return pairs.sort(-known, "alias", "film").unique("label", keep="first").select("label", "film")
