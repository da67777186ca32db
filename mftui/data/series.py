"""Assigning films to series: by the model-labelled table, the `series` column, then titles."""

import numpy as np
import polars as pl

from mftui.data.dataset import Catalog
from mftui.search.tags import Series
from mftui.search.titles import FIRST_ARTICLE, fold_all

# What follows a series' name in a title: a number, or a subtitle.
_NUMBER = r",? (?:(?:part|vol\.?|volume|chapter|episode) .+|(?:\d|[ivx]{1,4})(?:(?::| -) .*)?)$"
_SEQUEL = rf"(?i)(?:(?::| -| and the) .*|{_NUMBER})"
_QUALIFIER = r"(?i)(?: \(.*\)| (?:film )?(?:series|franchise)| in film| films)$"
# A film added from the facts with fewer votes and no stated series is left out: it is probably a
# fan film, or not out yet.
_FEWEST_VOTES = 100
# To join a series by title alone, a film with votes needs at least this share of the votes of the
# best-known film in its group of titles.
_LEAST_SHARE = 0.01
_LONGEST_PREFIX = 4  # words
# A film that is older than a named series by more years than this does not join it by title. It is
# another telling, as Dune (1984) is, and would be recommended first as the series' original.
_LONGEST_GAP = 8


def find_series(catalog: Catalog, labels: pl.DataFrame) -> Series:
    """Assign films to series, and number them by release. `labels` maps `row` to `series`."""
    row = pl.int_range(pl.len(), dtype=pl.Int32)
    is_known = (row < catalog.n_own) | (pl.col("votes") >= _FEWEST_VOTES)
    films = catalog.movies.select(
        "year",
        "series_order",
        "imdb_id",
        pl.col("title").fill_null(""),
        pl.col("votes").fill_null(0).cast(pl.Int64),
        row=row,
        stated=pl.col("series").str.replace(_QUALIFIER, "").str.replace(r"^Q\d+$", ""),
        is_known=is_known | pl.col("series").is_not_null(),
    ).filter("is_known", catalog.listable, row == catalog.twins)
    labelled = labels.select(row=catalog.twins[labels["row"].to_numpy()], name="series")
    films = films.join(labelled.drop_nulls().unique("row"), "row", "left")
    films = films.join(_by_title(films, catalog), "row", "left")
    films = films.with_columns(key=_key(films["name"]), stated_key=_key(films["stated"]))
    films = _extend(films, "stated_key", "stated")
    is_akin = pl.col("votes") >= _LEAST_SHARE * pl.max("votes").over("title_key")
    films = films.with_columns(pl.when(is_akin | (pl.col("votes") == 0)).then("title_key"))
    films = films.with_columns(is_named=pl.col("key").is_not_null())
    films = _extend(films, "title_key", "title_name")
    gap = pl.col("year").filter(pl.col("is_named")).min().over("key") - pl.col("year")
    films = films.filter(gap.fill_null(0) <= _LONGEST_GAP)
    films = films.filter(pl.col("key").is_not_null(), pl.col("key").is_duplicated())
    films = films.sort("year", "series_order", "imdb_id", "row", nulls_last=True)
    films = films.with_columns(place=pl.int_range(1, pl.len() + 1).over("key"))
    series = films.group_by("key").agg(
        pl.first("name"), pl.first("year"), pl.sum("votes"), pl.len()
    )
    series = series.sort("votes", "len", "key", descending=[True, True, False])
    # Queries need unique names, so if two series share one, the less known gets its first year
    # added.
    dated = pl.format("{} ({})", "name", pl.col("year").fill_null(0))
    is_first = pl.lit(_key(series["name"])).is_first_distinct()
    series = series.with_columns(pl.when(is_first).then("name").otherwise(dated))
    films = films.join(series.with_row_index("id").select("key", "id"), "key")
    found, rows = Series.none(len(catalog)), films["row"].to_numpy()
    found.ids[rows], found.places[rows] = films["id"].to_numpy(), films["place"].to_numpy()
    return Series(tuple(series["name"]), found.ids[catalog.twins], found.places[catalog.twins])


def _key(names: pl.Series) -> pl.Series:
    return fold_all(names.fill_null("")).str.replace(FIRST_ARTICLE.pattern, "").replace("", None)


def _extend(films: pl.DataFrame, group: str, group_name: str) -> pl.DataFrame:
    """Give a series to the films that have none yet, using the grouping in the column `group`.

    If most of a group's films that have a series are in the same one, its unassigned films join it:
    Wikidata's "EON James Bond" extends the labelled "James Bond". Otherwise they form a new series.
    """
    placed = films.drop_nulls([group, "key"]).group_by(group, "key").agg(pl.min("name"), pl.len())
    usual = placed.filter(2 * pl.col("len") > pl.sum("len").over(group)).drop("len")
    own_name = pl.when(pl.col(group).is_not_null()).then(group_name)
    joined = films.join(usual, group, "left", suffix="_usual")
    return joined.with_columns(
        key=pl.coalesce("key", "key_usual", group),
        name=pl.coalesce("name", "name_usual", own_name),
    ).drop("key_usual", "name_usual")


def _by_title(films: pl.DataFrame, catalog: Catalog) -> pl.DataFrame:
    """Group sequels by title. Return a table with the columns row, title_key and title_name."""
    title = pl.col("title")
    films = films.select(
        "row",
        "year",
        name=title.str.replace(_SEQUEL, "").str.replace(_SEQUEL, ""),
        is_sequel=title.str.contains(_SEQUEL),
        is_subtitled=title.str.contains(": "),
        is_numbered=title.str.contains(f"(?i){_NUMBER}"),
    )
    films = films.with_columns(stem=_key(films["name"])).drop_nulls("stem")
    uncredited = films.filter(pl.col("row") < catalog.n_own).join(catalog.credits, "row", "anti")
    links = pl.concat([_links_by_maker(films, catalog.credits), _links_by_stem(uncredited)])
    ends, others = links["row"].to_numpy(), links["other"].to_numpy()
    # Find the connected components, labelling each with its lowest row.
    first = np.arange(films["row"].to_numpy().max(initial=0) + 1)
    while (first[ends] != first[others]).any():
        np.minimum.at(first, ends, first[others])
        np.minimum.at(first, others, first[ends])
    group = pl.lit(pl.Series(first[films["row"].to_numpy()]))
    films = films.with_columns(title_key=pl.format("#{}", group))
    films = films.filter(pl.col("title_key").is_duplicated())
    shortest = pl.col("name").sort_by(pl.col("stem").str.len_chars(), "row").first()
    return films.select("row", "title_key", title_name=shortest.over("title_key"))


def _links_by_maker(films: pl.DataFrame, credits: pl.DataFrame) -> pl.DataFrame:
    """Link each sequel to the films that share its base title and a director, writer or actor.

    A sequel adds a number or a subtitle to the base title, as in "Rocky II". If the base title has
    two to four words, any added words count.
    """
    words = pl.col("stem").str.split(" ")
    prefixes = (
        films.filter(words.list.len() > n).select("row", stem=words.list.head(n).list.join(" "))
        for n in range(2, _LONGEST_PREFIX + 1)
    )
    sequels = pl.concat([films.filter("is_sequel").select("row", "stem"), *prefixes])
    firsts = films.select("row", "stem").join(sequels, "stem", "semi")
    sequels = sequels.join(firsts, "stem", "semi")
    credits = credits.select("row", "person")
    firsts = firsts.join(credits, "row").rename({"row": "other"})
    return sequels.join(credits, "row").join(firsts, ["stem", "person"]).select("row", "other")


def _links_by_stem(films: pl.DataFrame) -> pl.DataFrame:
    """Link films that have no credits by their base title: "Rocky" and "Rocky II".

    The base title needs a numbered sequel, two subtitles after a colon, or three sequels of any
    kind. Of the films with just the base title, only the latest up to the first sequel is linked.
    """
    is_sequel, year = pl.col("is_sequel"), pl.col("year")
    is_repeated = (pl.sum("is_subtitled") > 1) | (is_sequel.sum() > 2)
    films = films.filter((pl.col("is_numbered").any() | is_repeated).over("stem"))
    began = year.filter(~is_sequel & (year <= year.filter(is_sequel).min())).max()
    films = films.filter(is_sequel | (year == began.over("stem")))
    return films.select("row", other=pl.min("row").over("stem"))
