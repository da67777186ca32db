"""Parsing a movies table's people, runtimes and countries into catalog columns."""

import polars as pl

from mftui.tables.columns import as_text, parse_numbers, plain_cells
from mftui.tables.roles import DIRECTOR, Role, Sign, TableColumn, has_words

NO_VALUE = ["na", "n/a", "#n/a", "nan", "null", "none", "\\n", "-", "–", "?", "unknown"]
_TYPES = {
    **dict.fromkeys(["movie", "film", "feature", "featurefilm"], "feature"),
    **dict.fromkeys(["short", "shortfilm", "tvshort"], "short"),
    **dict.fromkeys(["special", "tvspecial"], "special"),
    **dict.fromkeys(["miniseries", "tvminiseries"], "mini-series"),
    "tvmovie": "tv-movie",
    "video": "video",
}
_LONGEST_OVERVIEW = 5_000  # characters


def _are_names(column: TableColumn) -> bool:
    """Whether a column holds people's names, rather than numbers or IMDb ids (nm0…)."""
    return not column.sample or (has_words(column) and not column.sample[0].startswith("nm0"))


def _are_out_of_ten(column: TableColumn) -> bool:
    return bool(column.scores) and 5 < max(column.scores) <= 10


def _have_numbers(column: TableColumn) -> bool:
    return column.mostly(lambda cell: cell[0].isdigit() or cell.startswith("PT"))


_NAME_SPELLINGS = {
    "directors": DIRECTOR,
    "writers": "writers? writtenby screenwriters? screenplay(by)? writers?names?",
    "cast": "cast actors stars starring (main|top|lead)(cast|actors?) actor (star|actor)1(name)?",
    "country": "country countries countr(y|ies)oforigin (production|origin)countr(y|ies)",
    "language": "language originallanguage languages spokenlanguages? lang",
}
ROLES = (
    Role(
        "runtime",
        (Sign(r"runtime\w* runningtime\w* duration\w* length min(ute)?s", _have_numbers),),
    ),
    Role(
        "imdb_rating",
        (
            Sign("imdb(rating|score|average) ratingimdb", lambda c: max(c.scores, default=0) <= 10),
            Sign("imdb averagerating", _are_out_of_ten),
        ),
    ),
    Role("votes", (Sign("votes (imdb|num|numberof|noof|numimdb)votes votecount", _have_numbers),)),
    Role("overview", (Sign("overview plot synopsis summary description plotsummary", _are_names),)),
    Role("series", (Sign("series franchise collection", _are_names),)),
    *(Role(name, (Sign(spellings, _are_names),)) for name, spellings in _NAME_SPELLINGS.items()),
)


def read_facts(frame: pl.DataFrame) -> list[pl.Series]:
    """Parse the columns that ROLES found. A cell that cannot be read is unknown."""
    readers = {"runtime": _minutes, "imdb_rating": _rating, "votes": _votes, "overview": _words}
    readers |= {"type": _type, "article": plain_cells, "series": _words}
    readers |= dict.fromkeys(_NAME_SPELLINGS, _names)
    more = [
        name for name in frame.columns if TableColumn(name).is_called(r"(star|actor)[2-5](name)?")
    ]
    if more and "cast" in frame.columns:
        cast = (as_text(frame, name) for name in ("cast", *sorted(more)))
        frame = frame.with_columns(cast=pl.concat_str(*cast, separator="|", ignore_nulls=True))
    return [
        read(as_text(frame, name)).alias(name) for name, read in readers.items() if name in frame
    ]


def _minutes(cells: pl.Series) -> pl.Series:
    """Parse 142, "142 min", "2h 22m", "2:22:00" or "PT2H22M"."""
    text = cells.str.to_lowercase().str.strip_prefix("pt")
    parts = text.str.extract_groups(r"^(?:(\d+(?:[.,]\d+)?) ?(?:h[a-z]*|:)[ ,]*)?(\d+)?").struct
    hours, minutes = (parse_numbers(parts.field(name)).fill_null(0) for name in ("1", "2"))
    total = parse_numbers(cells).floor().fill_null((60 * hours + minutes).round())
    return total.set(~total.is_between(1, 100_000), None)


def _rating(cells: pl.Series) -> pl.Series:
    ratings = parse_numbers(cells.str.extract(r"^(\d+(?:[.,]\d+)?)"))
    return ratings.set(~ratings.is_between(1, 10).fill_null(False), None)


def _votes(cells: pl.Series) -> pl.Series:
    """Parse a count of votes: "1,234,567", "1.234.567", 1234567.0 or "1.2M"."""
    text = cells.str.to_lowercase()
    short = text.str.extract_groups(r"^(\d+(?:[.,]\d+)?) ?([km])$").struct
    unit = short.field("2").replace_strict(
        {"k": 1e3, "m": 1e6}, default=None, return_dtype=pl.Float64
    )
    whole = text.str.replace(r"[.,]0{1,2}$", "").str.replace_all(r"[\s,.'’]", "")
    return (parse_numbers(short.field("1")) * unit).round().fill_null(parse_numbers(whole))


def _type(cells: pl.Series) -> pl.Series:
    """Normalise each title type: "TV Movie" gives "tv-movie", and an unknown type null."""
    words = cells.str.to_lowercase().str.replace_all("[^a-z]", "")
    return words.replace_strict(_TYPES, default=None, return_dtype=pl.String)


def _words(cells: pl.Series) -> pl.Series:
    cells = plain_cells(cells.str.slice(0, _LONGEST_OVERVIEW))
    return cells.set(cells.str.to_lowercase().is_in([*NO_VALUE, ""]).fill_null(False), None)


def _names(cells: pl.Series) -> pl.Series:
    """Split each cell into names. It may be a list as Python or JSON prints it."""
    text = cells.fill_null("").to_frame("text")
    cell = pl.col("text")
    named = cell.str.extract_all(r"""["']name["']: ?(?:"[^"]*"|'[^']*')""").list.eval(
        pl.element().str.replace(r"^.{6}: ?.", "").str.head(-1)
    )
    listed = cell.str.strip_chars("[]'\"").str.replace_all(r"""["'], ?["']""", "|")
    # "Robert Downey, Jr." is one person, and "(novel)" is no person.
    written = cell.str.replace_all(r", ?([JS]r\b)", " $1").str.replace_all(r"\([^)]*\)", "")
    joined = (
        pl.when(cell.str.starts_with("[{"))
        .then(named.list.join("|"))
        .when(cell.str.starts_with("["))
        .then(listed)
        .otherwise(written.str.replace_all(r"[,;\n]| / | & ", "|"))
    )
    known = pl.element().filter(~pl.element().str.to_lowercase().is_in(NO_VALUE))
    return split_cells(text.select(joined).to_series()).list.eval(known)


def split_cells(cells: pl.Series, separators: str = "|") -> pl.Series:
    """Split each cell into a list, dropping blank and repeated items."""
    cells = plain_cells(cells.fill_null("").str.replace_all(f"[{separators}]", "|"))
    return cells.str.extract_all(r"[^| ](?:[^|]*[^| ])?").list.unique(maintain_order=True)
