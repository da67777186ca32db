"""Joining a data set's films with the facts (IMDb and Wikidata metadata) into one catalog."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import polars as pl

from mftui.data.catalog import MOST_CREDITED, ROLE_COLUMNS, find_twins, named_credits
from mftui.data.dataset import ADDED_IDS, Catalog
from mftui.data.describing import describe
from mftui.data.facts import imdb
from mftui.data.facts.claims import with_one_series
from mftui.data.facts.store import Facts
from mftui.film import Film
from mftui.search.match import Matcher
from mftui.tables.columns import map_distinct

# A data set without IMDb ids is joined to the facts only if enough of its films are found on IMDb:
# FOUND_WITH_YEAR of them by title and year, or FOUND_AT_ALL with or without a year. The second
# share is higher, since IMDb has a film of nearly any short title.
FOUND_WITH_YEAR, FOUND_AT_ALL = 0.1, 0.5

_GENRE_NAMES = (
    "Action Adult Adventure Animation Biography Children Comedy Crime Documentary Drama Fantasy "
    "Film-Noir History Horror Music Musical Mystery Romance Sci-Fi Sport Thriller War Western"
)
_GENRES = {genre.lower(): genre for genre in _GENRE_NAMES.split()} | {
    "family": "Children",
    "science fiction": "Sci-Fi",
    "film noir": "Film-Noir",
    "sports": "Sport",
}
_NOT_GENRES = ["imax", "short"]
_QUALIFIER = r" \([^()]*(film|series|special|program|documentary|video|OVA)\)$"  # "(1995 film)"
_LISTS = ("country", "language", "wikidata_genres", "subjects")
_ROW = pl.int_range(pl.len(), dtype=pl.Int32)


def join_facts(catalog: Catalog, facts: Facts) -> Catalog:
    """Return the catalog with the facts, or unchanged if none of its films is found in them."""
    films = _films(facts)
    own = catalog.movies.with_columns(imdb_id=_tie(catalog.movies, films))
    if own["imdb_id"].count() == 0:
        return catalog
    added = films.join(own.select("imdb_id"), "imdb_id", "anti", maintain_order="left")
    added = added.with_columns(movie_id=_added_ids(added, own["movie_id"])).drop("id")
    movies = pl.concat([_with_facts(own, films), added], how="diagonal")
    people, credits = _credits(movies, films, facts)
    movies = movies.with_columns(
        *_name_lists(people, credits, len(movies)),
        pl.col("tags", *_LISTS).fill_null([]),
    )
    joined = replace(
        catalog,
        movies=movies.rechunk(),
        twins=find_twins(_without_lapsed_ids(movies, films, len(own))),
        people=people,
        credits=credits,
        n_added=len(added),
        has_facts=True,
        country_codes=facts.claims.country_codes,
    )
    return describe(joined)


def _films(facts: Facts) -> pl.DataFrame:
    """Return the facts' films in a catalog's columns, with the IMDb number as `id`."""
    titles = imdb.kept_titles(facts.frames, facts.year)
    genres = pl.concat_str(
        "genres", pl.when("adult").then(pl.lit("Adult")), separator=",", ignore_nulls=True
    )
    is_short = pl.col("genres").str.contains("Short") & (pl.col("type") != "mini-series")
    titles = with_one_series(titles.join(facts.claims.named(), "id", "left", maintain_order="left"))
    # Prefer an original title of equal length with a digit inside a word: Se7en, not Seven.
    title, original = pl.col("title"), pl.col("original")
    is_stylised = original.str.contains(r"[A-Za-z]\d[a-z]") & (
        original.str.len_chars() == title.str.len_chars()
    )
    titles = titles.with_columns(
        title=pl.when(is_stylised).then(original).otherwise(title),
        original=pl.when(is_stylised).then(title).otherwise(original),
    )
    return titles.select(
        *("id", "title", "year", "runtime", "imdb_rating", "votes"),
        *(*_LISTS, "series", "series_order", "article"),
        imdb_id="tt" + pl.col("id").cast(pl.String).str.zfill(7),
        type=pl.when(is_short).then(pl.lit("short")).otherwise("type"),
        genres=_one_list(titles.select(genres.str.replace_all(",", "|")).to_series()),
        aliases=pl.concat_list("original", _common_name()).list.drop_nulls(),
    )


def _common_name() -> pl.Expr:
    """The title of the film's Wikipedia article, if IMDb lacks it: Kuroneko, for Black Cat."""
    name = pl.col("article").str.replace(_QUALIFIER, "")
    return pl.when(name != pl.col("title"), name.ne_missing(pl.col("original"))).then(name)


def _one_list(written: pl.Series) -> pl.Series:
    """Split genres joined by "|" into lists with standard spellings, once for each combination."""

    def clean(combination: str) -> str:
        genres = [genre for genre in combination.split("|") if genre.lower() not in _NOT_GENRES]
        # In a realistic drama, IMDb's "Family" mostly means "about a family", not "for children".
        if "Drama" in genres and not {"Animation", "Adventure", "Fantasy"} & set(genres):
            genres = [genre for genre in genres if genre != "Family"]
        return "|".join(dict.fromkeys(_GENRES.get(g.lower(), g) for g in genres))

    return map_distinct(written, clean, pl.String).str.extract_all(r"[^|]+")


def _is_untitled() -> pl.Expr:
    """Whether the title is a placeholder, as in a data set that has no titles."""
    movie_id = pl.col("movie_id").cast(pl.String)
    return (pl.col("title") == "Movie " + movie_id) | pl.col("title").str.contains(r"^tt\d+$")


def _tie(movies: pl.DataFrame, films: pl.DataFrame) -> pl.Series:
    """Return each film's IMDb id. A film without one is looked up by its title and year."""
    ids = movies["imdb_id"]
    loose = movies.with_row_index("row").filter(pl.col("imdb_id").is_null(), ~_is_untitled())
    if loose.is_empty():
        return ids
    table = films.with_columns(movie_id="id", tmdb_id=pl.lit(None, pl.Int64))
    matcher = Matcher(SimpleNamespace(movies=table), np.zeros(len(films), np.int32))
    names = loose.select("row", "year", name=pl.concat_list("title", "aliases"))
    names = names.explode("name", empty_as_null=False)
    matches = matcher.match([Film(*film) for film in names.select("name", "year").rows()])
    rows = pl.Series([match.row for match in matches], dtype=pl.UInt32)
    names = names.with_columns(found=films["imdb_id"].gather(rows))
    first = pl.col("found").drop_nulls().first()
    found = names.group_by("row", maintain_order=True).agg(first)["found"]
    dated, most = found.filter(loose["year"].is_not_null()), min(len(movies), len(films))
    is_of_films = dated.count() >= FOUND_WITH_YEAR * most or found.count() >= FOUND_AT_ALL * most
    return ids.clone().scatter(loose["row"], found) if is_of_films or ids.count() else ids


def _added_ids(added: pl.DataFrame, taken: pl.Series) -> pl.Series:
    if not taken.dtype.is_integer():
        return added["imdb_id"]
    ids = added["id"].cast(pl.Int64) + ADDED_IDS
    return ids.zip_with(~ids.is_in(taken.implode()), -ids)


def _with_facts(own: pl.DataFrame, films: pl.DataFrame) -> pl.DataFrame:
    """Fill the data set's blanks from the facts. IMDb's title, rating, votes and type win."""
    known = own.select("imdb_id").join(films, "imdb_id", "left", maintain_order="left")

    def theirs(column: str) -> pl.Expr:
        return pl.lit(known[column])

    def own_list_first(column: str) -> pl.Expr:
        return pl.when(pl.col(column).list.len() > 0).then(column).otherwise(theirs(column))

    # IMDb's title is the one that people know: Oldboy, where MovieLens has Old Boy.
    title = pl.coalesce(theirs("title"), "title")
    own_title = pl.when(~_is_untitled()).then("title")
    aliases = pl.concat_list(own_title, "aliases", theirs("aliases").fill_null([]))
    genres = pl.concat_list("genres", theirs("genres").fill_null([])).list.join("|")
    return own.with_columns(
        *(pl.coalesce(name, theirs(name)) for name in ("year", "runtime", "article", "series")),
        *(pl.coalesce(theirs(column), column) for column in ("imdb_rating", "votes")),
        *map(own_list_first, _LISTS),
        theirs("type"),
        series_order=pl.when(pl.col("series").is_null()).then(theirs("series_order")),
        title=title,
        aliases=aliases.list.drop_nulls().list.set_difference(pl.concat_list(title)),
        genres=_one_list(own.select(genres).to_series()),
    )


def _without_lapsed_ids(movies: pl.DataFrame, films: pl.DataFrame, n_own: int) -> pl.DataFrame:
    """Blank the IMDb ids that seem out of date, so that `find_twins` pairs a film's two rows.

    IMDb merges ids without forwarding them, so a data set's film can reappear under a new id.
    """
    is_current = pl.col("imdb_id").is_in(films["imdb_id"].implode())
    name = pl.col("title").str.to_lowercase(), "year"
    is_renewed = ~is_current & ((pl.len() == 2) & (pl.max("row") >= n_own)).over(*name)
    rows = movies.select("title", "year", "imdb_id", row=_ROW)
    return rows.with_columns(pl.when(~is_renewed).then("imdb_id"))


def _credits(
    movies: pl.DataFrame, films: pl.DataFrame, facts: Facts
) -> tuple[pl.Series, pl.DataFrame]:
    """Return names and credits: IMDb's, or the data set's own where IMDb has nobody in a role."""
    frames = facts.frames
    names = frames.get(imdb.NAMES.name, pl.DataFrame(schema={"id": pl.Int32, "name": pl.String}))
    rows = movies.select("imdb_id", row=_ROW).join(films.select("imdb_id", "id"), "imdb_id")
    # IMDb's files may date from different days, so drop credits whose title or person is missing.
    names = names.unique("id").rename({"id": "person"})
    credits = imdb.credits(frames).filter(pl.col("person").is_in(names["person"].implode()))
    credits = credits.join(rows.select("id", "row"), "id").select("row", "role", "order", "person")
    has_names = pl.any_horizontal(pl.col(*ROLE_COLUMNS.values()).is_not_null())
    stated = named_credits(movies.filter(has_names))
    if len(stated):
        stated = _identify(stated.join(credits, ["row", "role"], "anti"), credits, names)
        credits = pl.concat([credits, stated.select(credits.columns)])
        names = pl.concat([names, stated.select(names.columns)]).unique("person")
    people = names.filter(pl.col("person").is_in(credits["person"].implode())).sort("person")
    person = people["person"].search_sorted(credits["person"]).cast(pl.Int32)
    credits = credits.select("row", person.alias("person"), "role", "order")
    place = (pl.col("row") * len(ROLE_COLUMNS) + pl.col("role").to_physical()) * MOST_CREDITED
    return people["name"], credits.sort(place + pl.col("order")).rechunk()


def _identify(stated: pl.DataFrame, credits: pl.DataFrame, names: pl.DataFrame) -> pl.DataFrame:
    """Give each name the id of IMDb's most credited person so named, or a new, negative id."""
    busiest = names.join(stated, "name", "semi").join(credits["person"].value_counts(), "person")
    busiest = busiest.sort("count", "person").unique("name", keep="last").drop("count")
    new = -pl.col("name").rank("dense").cast(pl.Int32)
    return stated.join(busiest, "name", "left").with_columns(pl.col("person").fill_null(new))


def _name_lists(people: pl.Series, credits: pl.DataFrame, n_movies: int) -> list[pl.Series]:
    rows, columns = pl.select(row=pl.int_range(n_movies, dtype=pl.Int32)), []
    for role, column in ROLE_COLUMNS.items():
        credited = credits.filter(pl.col("role") == role)
        names = credited.select("row", people.gather(credited["person"]).alias(column))
        lists = rows.join(names.group_by("row").agg(column), "row", "left", maintain_order="left")
        columns.append(lists[column].fill_null([]))
    return columns
