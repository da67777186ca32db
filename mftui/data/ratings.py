"""Reading a data set's ratings in blocks, and converting them to the 5-star scale."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from itertools import chain

import polars as pl

from mftui.data.dataset import (
    PAIR,
    Catalog,
    Scale,
    first_fault,
    pair_hashes,
    repeated_pairs,
    typed_ratings,
)
from mftui.errors import MftuiError
from mftui.progress import Progress
from mftui.search.titles import article_first, fold
from mftui.tables import roles
from mftui.tables.answers import Answers
from mftui.tables.archive import Member
from mftui.tables.cells import YEAR, RatingScale
from mftui.tables.columns import as_text, ids_like, map_distinct, plain_cells
from mftui.tables.delimited import Table, join_tables
from mftui.tables.guess import find_header, guess, with_date_order
from mftui.tables.members import read_member
from mftui.tables.reading import Reading
from mftui.tables.roles import TableColumn
from mftui.tables.rows import apply, by_role, is_newest_first, moments, tidy
from mftui.tables.scales import ask_scale
from mftui.tables.vocabulary import are_names, is_user_name
from mftui.text import count, plain

Gather = Callable[[Iterator[pl.DataFrame]], list[pl.DataFrame]]
_JUDGED_ROWS = 10_000  # This many first rows decide whether the users are names or codes.


@dataclass(frozen=True)
class RatingsTable:
    content: Member | Table
    answers: Answers

    def written(self) -> Iterator[Table]:
        if isinstance(self.content, Table):
            return iter([self.content])
        member = self.content.with_answers(self.answers.sheet, self.answers.encoding)
        headers = partial(find_header, file=member.name, needs_people=True)
        return map(Table.whole, read_member(member, headers))

    @cached_property
    def reading(self) -> Reading:
        return guess(next(self.written()), self.answers, needs_people=True)

    def blocks(self) -> Iterator[Table]:
        """Yield each block of rows, as `as_ratings` gives it."""
        written, rows = self.written(), 0
        first = next(written)
        if "reading" not in vars(self):  # Cache `reading` now, or it would read this block again.
            vars(self)["reading"] = guess(first, self.answers, needs_people=True)
        self.reading.check("dates")  # Ask about dates later, and only if a pair is repeated.
        for block in chain([first], written):
            yield as_ratings(self.reading, block, rows)
            rows += len(block.frame)

    @cached_property
    def has_titles(self) -> bool:
        """Whether the films' ids are titles, rather than codes."""
        name = self.reading.columns.get(id_role(self.reading), "")
        cells = as_text(self.reading.table.frame, name)
        return bool(self.reading.labels) or are_names(TableColumn(name, cells))

    @cached_property
    def has_user_names(self) -> bool:
        """Whether the users are names, whose case is ignored, rather than codes."""
        name = self.reading.columns.get("user", "")
        users = as_text(self.reading.table.frame.head(_JUDGED_ROWS), name)
        distinct = TableColumn(name, users.unique(maintain_order=True))
        return bool(self.reading.labels) or distinct.mostly(is_user_name)


def id_role(reading: Reading) -> str:
    """The role of the column that identifies the data set's films, such as "movie" or "title"."""
    columns = reading.columns
    is_films = TableColumn(columns.get("title", "")).is_called(roles.MOVIE)
    order = ["movie", *["title"] * is_films, "imdb_id", "title", "tmdb_id", "movielens_id"]
    cells = {role: reading.table.frame[columns[role]] for role in order if role in columns}
    first, *others = [role for role in cells if not cells[role].has_nulls()] or [*cells, "title"]
    # Prefer ids to titles if there are more distinct ids, since those tell remakes apart.
    is_title = first == "title" and not reading.labels
    surer = (
        role for role in others if is_title and cells[role].n_unique() > cells[first].n_unique()
    )
    return next(surer, first)


def as_ratings(reading: Reading, block: Table, rows_before: int = 0) -> Table:
    """Add `user_id`, `movie_id`, `rating` (null if blank) and `is_film` to the block."""
    role = id_role(reading)
    for needed in ("user", role, "rating"):
        if needed not in reading.columns and not reading.labels:
            raise MftuiError(f"{block.name} has no column for the {needed}, which a data set needs")
        if (name := reading.columns.get(needed)) in block.unreadable:
            raise MftuiError(f"{block.name}: the column {name} must hold numbers or text")
    rows = apply(reading, tidy(block), rows_before)
    if rows.cut_short and rows.frame["rating"][-1] is None:  # The last row is half written.
        rows = rows.head(-1)
    frame = rows.frame
    rows.refuse(frame["score"].is_nan(), frame["rating"], "the rating {} is not a number")
    is_film = pl.col("other").is_null() & pl.col("doubt").is_null()
    frame = frame.with_columns(user_id="user", movie_id=role, rating="score", is_film=is_film)
    if "released" in frame and "year" not in frame:
        frame = frame.rename({"released": "year"})
    return replace(rows, frame=frame.drop("title") if role == "title" else frame)


def ends(scale: RatingScale) -> tuple[float, float]:
    return scale.low if scale.low is not None else 0.5 if scale.top == 5 else 0, scale.top


def range_of_stars(scale: RatingScale) -> Scale:
    return Scale() if scale.low is None or scale.low < 0 else Scale(scale.stars(scale.low))


def read_stars(
    table: RatingsTable, catalog: Catalog, skip_unknown: bool, progress: Progress, gather: Gather
) -> tuple[pl.DataFrame, list[str]]:
    """Return the ratings in stars, and lines that say how they were read."""
    name, users = table.content.name, dict[str, str]()
    ids = cache(partial(_ids_by_spelling, catalog))
    passed = {"blank": 0, "row": 0}

    def blocks() -> Iterator[tuple[Table, pl.DataFrame]]:
        """Yield each checked block, both as written and with its columns converted."""
        for block in table.blocks():
            progress.check()
            is_film, is_blank = block.frame["is_film"], block.frame["rating"].is_null()
            passed["blank"] += int((is_blank & is_film).sum())
            passed["row"] += int((~is_film).sum())
            if not (keep := is_film & ~is_blank).all():
                block = block.filter(keep)
            if table.has_titles:
                block = replace(block, frame=_spelt(block.frame, ids()))
            if table.has_user_names:
                names = _first_spellings(as_text(block.frame, "user_id"), users)
                block = replace(block, frame=block.frame.with_columns(names))
            if skip_unknown:
                block = block.filter(pl.Series(catalog.rows(block.frame["movie_id"]) >= 0))
            typed = typed_ratings(block.frame, catalog)
            if fault := first_fault(block.frame, typed, catalog):
                raise block.error(*fault)
            _check_scale(block, table.reading.scale)
            yield block, typed

    parts = gather(typed for _, typed in blocks())
    ratings, reading = pl.concat(parts, how="vertical_relaxed", rechunk=False), table.reading
    scale, encoding = reading.scale, reading.table.encoding
    reasons = {"blank": "as not seen", "row": "as not films; `--column type=none` takes them"}
    remarks = [f"Passed over {count(n, noun)}, {reasons[noun]}" for noun, n in passed.items() if n]
    if ratings.is_empty():
        raise MftuiError(". ".join([f"{name} holds no ratings", *remarks]))
    if len(repeated := repeated_pairs(ratings)):
        repeats = []
        for block, typed in blocks():
            typed = typed.with_columns(ids_like(typed["user_id"], ratings["user_id"].dtype))
            times = (as_text(block.frame, role).alias(role) for role in ("date", "seen_on", "time"))
            block = replace(block, frame=typed.with_columns(times))
            repeats.append(block.filter(pair_hashes(typed).is_in(repeated.implode())))
        once = ratings.filter(~pair_hashes(ratings).is_in(repeated.implode()))
        ratings = pl.concat([once, _latest(table, join_tables(repeats))], rechunk=False)
    how = [count(len(ratings), "rating"), scale.words, *[f"encoding {encoding}"] * bool(encoding)]
    notes = [f"{name}: {', '.join(how)}", *reading.describe(), *remarks]
    if scale.line == (1, 0) and ends(scale)[0] >= catalog.scale.low:
        return ratings, notes
    stars = (pl.col("rating").cast(pl.Float64) * scale.line[0] + scale.line[1]).cast(pl.Float32)
    return ratings.with_columns(stars.clip(catalog.scale.low, catalog.scale.high)), notes


def _ids_by_spelling(catalog: Catalog) -> dict[str, str]:
    """Map a film's id, and its title as normalised by `title_keys`, to the film's id."""
    movies = catalog.movies.select(pl.col("movie_id").cast(pl.String), "title", "year").reverse()
    ids, titles = movies["movie_id"], title_keys(movies["title"])
    dated = title_keys(movies["title"] + " (" + movies["year"].cast(pl.String) + ")")
    found = dict(
        zip(titles.filter(titles.is_unique()), ids.filter(titles.is_unique()), strict=True)
    )
    for spellings in (dated, title_keys(ids), ids):
        found |= zip(spellings, ids, strict=True)
    return {spelling: id_ for spelling, id_ in found.items() if spelling}


def title_keys(titles: pl.Series) -> pl.Series:
    """Normalise titles, so that "Dr. No" equals "DR NO", and "Fly, The" equals "The Fly".

    An exclamation mark is kept, since "Mother!" is not "Mother".
    """

    def key(title: str) -> str:
        parts = re.split(r"(?= [(\[])", title, maxsplit=1)  # Split "Fly, The" from " (1986)".
        return fold("".join([article_first(parts[0]), *parts[1:]])) + "!" * ("!" in title)

    return map_distinct(titles, key, pl.String)


def _first_spellings(names: pl.Series, spellings: dict[str, str]) -> pl.Series:
    """Give "Ana" and "ANA" whichever spelling came first. `spellings` lasts across blocks."""
    respelt = {}
    for name in names.drop_nulls().unique(maintain_order=True):
        first = spellings.setdefault(unicodedata.normalize("NFKC", plain(name)).lower(), name)
        if first != name:
            respelt[name] = first
    return names.replace(respelt) if respelt else names


def _spelt(frame: pl.DataFrame, ids: dict[str, str]) -> pl.DataFrame:
    written = frame["movie_id"].cast(pl.String)
    spellings = [title_keys(written + remake_suffixes(frame)), written, title_keys(written)]
    found = (s.replace_strict(ids, default=None, return_dtype=pl.String) for s in spellings)
    return frame.with_columns(movie_id=pl.coalesce(*found, written))


def years_of(frame: pl.DataFrame) -> pl.Series:
    return as_text(frame, "year").str.extract(rf"\b({YEAR})")


def remake_suffixes(frame: pl.DataFrame) -> pl.Series:
    """Return a suffix that tells remakes apart: " (1984)" or, without years, " [David Lynch]".

    A director in round brackets would be parsed as an alternate title. The suffix is null where the
    row's year, or its director, is blank.
    """
    if "year" in frame or "director" not in frame:
        return " (" + years_of(frame) + ")"
    return " [" + plain_cells(as_text(frame, "director")) + "]"


def _check_scale(block: Table, scale: RatingScale) -> None:
    scores, (low, high) = block.frame["rating"], ends(scale)
    for row in ((scores < low) | (scores > high)).arg_true().head(1):
        if (scores.abs() <= 100).all():
            raise ask_scale(block, row, scores)
        problem = f"the rating {scores[row]:g} is outside {low:g}–{high:g}"
        raise block.error(row, f"{problem}. Mend that row, or state the scale with --scale")


def _latest(table: RatingsTable, repeats: Table) -> pl.DataFrame:
    """Keep one rating of each repeated (user, movie) pair: the one with the latest time.

    Of equal times, the last in the file wins, or the first if the file runs from newest to oldest.
    """
    frame, answers = repeats.frame, table.answers
    first = by_role(table.reading, table.reading.table.head(2_000)).frame
    reading = replace(table.reading, answers=table.reading.answers.setting("dates", answers.dates))
    reading = with_date_order(replace(reading, doubts=()), repeats)

    def latest(order: str | None) -> pl.DataFrame:
        step = -1 if is_newest_first(moments(first, order)) else 1
        timed = frame.with_columns(at=moments(frame, order), line=pl.int_range(pl.len()))
        differs = timed.select(pl.col("rating").n_unique().over(PAIR) > 1).to_series()
        repeats.refuse(
            timed["at"].is_nan() & differs & (not answers.never_ask),
            frame["date"].fill_null(frame["seen_on"]),
            "this user rates this movie more than once, and the date {} does not tell which is the "
            "latest. Write dates like 2024-01-31",
        )
        last = timed.sort("at", pl.col("line") * step).unique(PAIR, keep="last")
        return last.sort("line").select(*PAIR, "rating")

    likeliest = latest(reading.answers.dates)
    if not all(latest(way).equals(likeliest) for doubt in reading.doubts for way in doubt.choices):
        reading.check()
    return likeliest
