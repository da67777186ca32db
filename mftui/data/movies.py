"""Reading the movies table and its links."""

import re
from dataclasses import replace

import polars as pl

from mftui import film
from mftui.data import movie_facts
from mftui.data.dataset import FACT_COLUMNS
from mftui.data.movie_facts import NO_VALUE, split_cells
from mftui.data.ratings import RatingsTable, remake_suffixes, title_keys, years_of
from mftui.errors import MftuiError
from mftui.search.titles import split_title
from mftui.tables import roles
from mftui.tables.archive import Member
from mftui.tables.columns import (
    as_ids,
    as_text,
    ids_like,
    map_distinct,
    parse_numbers,
    plain_cells,
    whole_numbers,
)
from mftui.tables.delimited import Table, join_tables
from mftui.tables.members import Layout
from mftui.tables.roles import Role, Sign, TableColumn
from mftui.text import plain

STANDARD = ("movie_id", "title", "year", "genres", "tags", "aliases", "imdb_id", "tmdb_id")

# MovieLens 100K has a 0/1 column for each of these genres, after five other columns.
_GENRES_100K = (
    "unknown|Action|Adventure|Animation|Children|Comedy|Crime|Documentary|Drama|Fantasy|Film-Noir"
    "|Horror|Musical|Mystery|Romance|Sci-Fi|Thriller|War|Western"
)


def _name_columns(cells: list[str]) -> list[str] | None:
    """Name the columns of MovieLens's older tables, which have no header."""
    if len(cells) < 2 or not cells[0].isdigit():
        return None
    if len(cells) == 24:
        return ["movie id", "title", "premiere", "video", "url", *_GENRES_100K.split("|")]
    return ["movie id", "title", "genres"][: len(cells)] if len(cells) <= 3 else None


ID_SIGNS = (Sign(f"{roles.MOVIE_ID} {roles.MOVIE} id"),)
_TITLES = Sign(f"{roles.TITLE} name")
_OUTSIDE_IDS = (Role("imdb_id", roles.IMDB_SIGNS), Role("tmdb_id", roles.TMDB_SIGNS))
_MOVIES = Layout(
    [Role("movie_id", (*ID_SIGNS, *roles.IMDB_SIGNS, _TITLES))],
    [
        Role("title", (_TITLES, Sign("movie film seriestitle"))),
        Role("year", (Sign(f"{roles.YEAR} releasedyear"), Sign(roles.RELEASED))),
        Role("genres", (Sign("genres genre"),)),
        Role("tags", (Sign("tags keywords"),)),
        Role("aliases", (Sign("aliases originaltitle"),)),
        *_OUTSIDE_IDS,
        *movie_facts.ROLES,
    ],
    _name_columns,
)
_LINKS = Layout([Role("movie_id", ID_SIGNS)], _OUTSIDE_IDS)


def read_movies(member: Member) -> pl.DataFrame:
    blocks, found = zip(*_MOVIES.read(member), strict=True)
    table, columns = join_tables(blocks), found[0]
    # Rename a column whose content does not fit its name, such as a "cast" of numbers.
    unlike = [name for name in FACT_COLUMNS if name not in (*columns, "type", "article")]
    table = replace(
        table, frame=table.frame.rename({n: f"other {n}" for n in unlike}, strict=False)
    )
    if TableColumn(columns["movie_id"]).is_called(roles.IMDB) and "imdb_id" not in columns:
        table = replace(table, frame=table.frame.with_columns(imdb_id="movie_id"))
    if table.frame.columns[5:] == _GENRES_100K.lower().split("|"):
        flagged = [
            pl.when(pl.col(g.lower()) == "1").then(pl.lit(g)) for g in _GENRES_100K.split("|")
        ]
        genres = pl.concat_str(flagged, separator="|", ignore_nulls=True)
        table = replace(table, frame=table.frame.select("movie_id", "title", genres=genres))
    if table.frame.is_empty():
        raise MftuiError(f"{member.name} holds no movies")
    return _tidy(_one_row_each(table))


def movies_of_ratings(ratings: RatingsTable) -> pl.DataFrame:
    """Build a movies table from the ratings, for a data set without one, in order of mention."""
    rated = join_tables(map(_first_of_each, ratings.blocks()))
    if rated.frame.is_empty():
        raise MftuiError(f"{rated.name} holds no ratings")
    ids, suffixes = as_ids(rated.frame["movie_id"]), remake_suffixes(rated.frame)
    keys = ids
    if ids.dtype == pl.String and ratings.has_titles:
        # "Heat" and "heat" are one film. Remakes get their year or director added to the id.
        films = pl.DataFrame({"title": title_keys(ids), "suffix": title_keys(suffixes)})
        is_remade = films.select(pl.col("suffix").drop_nulls().n_unique().over("title") > 1)
        ids = (ids + suffixes).zip_with(is_remade.to_series(), ids).fill_null(ids)
        keys = title_keys(ids)
    frame = rated.frame.with_columns(movie_id=ids).drop("director", strict=False)
    return _tidy(replace(rated, frame=frame).filter(keys.is_first_distinct()))


def _first_of_each(block: Table) -> Table:
    """Keep the first row of each film, and only the columns that describe the film."""
    about = block.frame.select(pl.col("^(movie_id|title|year|director|genres|imdb_id|tmdb_id)$"))
    films = about["movie_id"]
    if "year" in about or "director" in about:
        films = films.cast(pl.String) + remake_suffixes(about).fill_null("")
    films = films.set(~block.frame["is_film"], None)
    return replace(block, frame=about).filter(films.is_first_distinct() & films.is_not_null())


def with_links(movies: pl.DataFrame, member: Member, flaws: list[str]) -> pl.DataFrame:
    links = join_tables(_LINKS.blocks(member, flaws)).frame
    ids = ids_like(links["movie_id"], movies["movie_id"].dtype)
    links = pl.DataFrame({"movie_id": ids, **_outside_ids(links)})
    return movies.update(links.unique("movie_id", keep="last"), on="movie_id")


def _one_row_each(table: Table) -> Table:
    ids = as_ids(table.frame["movie_id"])
    table.refuse(ids.is_null(), ids, "the movie's id is missing")
    titled = as_text(table.frame, "title").is_not_null()
    # Refuse a row without a title or a numeric id, such as "Total".
    if titled.any() and as_ids(ids.filter(titled)).dtype.is_integer():
        table.refuse(~titled & whole_numbers(ids).is_null(), ids, "{} is not a movie's id")
    if ids.is_unique().all():
        return table
    is_new = table.frame.hash_rows().is_first_distinct()
    table.refuse(is_new & ~ids.is_first_distinct(), ids, "the id {} is already another movie's")
    return table.filter(is_new)


def _tidy(table: Table) -> pl.DataFrame:
    frame = table.frame
    ids = as_ids(frame["movie_id"])
    stand_ins = "Movie " + ids.cast(pl.String) if ids.dtype.is_integer() else ids
    written = as_text(frame, "title").fill_null(stand_ins)
    titles, years, others = zip(*map(split_title, written), strict=True)
    stated_years = years_of(frame).cast(pl.Int32)
    all_aliases = pl.Series(map("\n".join, others)) + "\n" + as_text(frame, "aliases").fill_null("")
    movies = pl.DataFrame(
        {
            "movie_id": ids,
            "title": [title or "Untitled" for title in titles],
            "year": stated_years.fill_null(pl.Series(years, dtype=pl.Int32)),
            "genres": _genres(as_text(frame, "genres")),
            "tags": split_cells(as_text(frame, "tags").str.to_lowercase(), "|,;"),
            "aliases": split_cells(all_aliases, "\n|"),
            **_outside_ids(frame),
        }
    )
    movies = movies.with_columns(movie_facts.read_facts(frame))
    # Keep the types as written in "other type", since `type` has only the catalog's few words.
    table = replace(table, frame=(frame := frame.rename({"type": "other type"}, strict=False)))
    extras = (name for name in frame.columns if name not in movies.columns)
    return movies.with_columns(_extra(table, n) for n in extras if not n.startswith("unnamed"))


def _genres(cells: pl.Series) -> pl.Series:
    """Split each cell into genres. Each genre keeps the spelling in which it first appears."""
    spellings, nothing = {"children's": "Children"}, {"", "(no genres listed)", *NO_VALUE}

    def clean(cell: str) -> str:
        # A cell may be a list as Python prints it.
        genres = (plain(genre).strip("[]'\"") for genre in re.split("[|,;]", cell))
        named = (spellings.setdefault(g.lower(), g) for g in genres if g.lower() not in nothing)
        return "|".join(dict.fromkeys(named))

    return map_distinct(cells.fill_null(""), clean, pl.String).str.extract_all(r"[^|]+")


def _outside_ids(frame: pl.DataFrame) -> dict[str, pl.Series]:
    def numbers(column: str, pattern: str) -> pl.Series:
        cells = as_text(frame, column)
        bare = cells.str.replace_all(film.GROUPING, "$1").str.extract(film.BARE_ID)
        return cells.str.extract(pattern).fill_null(bare)

    own = as_text(frame, "movie_id")
    in_own_id = own.str.extract(film.IMDB_ID)
    # Treat ids padded to seven digits as IMDb ids, unless all are small enough to be serial
    # numbers.
    is_padded = own.str.contains(r"^(?:\d{7}|[1-9]\d{7})$").all() and own.str.starts_with("0").any()
    if is_padded and (whole_numbers(own) > max(10_000, 10 * len(own))).any():
        in_own_id = own.str.extract(film.BARE_ID)
    return {
        "imdb_id": "tt" + numbers("imdb_id", film.IMDB_ID).fill_null(in_own_id).str.zfill(7),
        "tmdb_id": numbers("tmdb_id", film.TMDB_ID).cast(pl.Int64),
    }


def _extra(table: Table, name: str) -> pl.Series:
    """Read a non-standard column: as Float64 if it is mostly numbers and no id, else as text."""
    text = as_text(table.frame, name).alias(name)
    if name.endswith((" id", "_id")) or name in ("id", "index"):
        return plain_cells(text)
    lower = text.str.to_lowercase().replace({"true": "1", "false": "0"})
    cells = lower.set(lower.is_in(NO_VALUE).fill_null(False), None)
    numbers = parse_numbers(_without_grouping(table, cells))
    unread = numbers.is_null() & cells.is_not_null()
    if unread.sum() >= numbers.count() / 4:
        return plain_cells(text)
    table.refuse(unread, text, f"{{}} is not a number, like the rest of {name}")
    return numbers


def _without_grouping(table: Table, cells: pl.Series) -> pl.Series:
    """Remove currency signs and thousands separators."""
    cells = cells.str.replace_all(r"[\s'’$€£%]", "")
    for mark, point in ((",", r"\."), (r"\.", ",")):
        # "," or "." surely separates thousands only in a number like 1,234,567 or 1,234.5.
        if cells.str.contains(rf"^-?\d{{1,3}}{mark}\d{{3}}(?:{mark}\d{{3}}|{point}\d)").any():
            return cells.str.replace_all(mark, "")
    with_comma = cells.str.contains(r"^-?\d+,\d+$")
    doubtful = cells.str.contains(r"^-?[1-9]\d{0,2},\d{3}$")
    if doubtful.sum() == with_comma.sum():
        problem = "the comma in {} could mark thousands or decimals"
        table.refuse(doubtful, cells, f"{problem}. Write {cells.name} without commas")
    return cells
