"""Applying a reading: from a table as it was written, to rows whose columns are roles."""

import re
from dataclasses import replace

import polars as pl

from mftui.errors import MftuiError
from mftui.tables import vocabulary
from mftui.tables.cells import RatingScale, parse_score, parse_year, read_score, scale_in_name
from mftui.tables.columns import as_text, map_distinct, parse_numbers
from mftui.tables.dates import ORDERS, parse_moment
from mftui.tables.delimited import Table
from mftui.tables.reading import Reading
from mftui.tables.roles import CROSSES, SUMMARY, TableColumn
from mftui.tables.services import PLAIN
from mftui.text import quoted

NOT_A_FILM = "not a film"
MOST_MATRIX_CELLS = 50_000_000  # A matrix with more cells in one block of rows is refused.

_LAST_ROWS = 6
# "Max" and the like can be titles, so they mark a summary row only below another summary row.
_EXTREMES = "min(imum)? max(imum)? highest lowest"
# Matches a title with its rating: "Heat, 1995 - ★★★★½" or "Heat: 9/10", but not "Fahrenheit 9/11".
_RATED_TITLE = (
    r"^(?<title>.+?)(?: ?[-–—:,]? ?(?<stars>[★⭐]+½?☆*| \*+½?)|(?: [-–—]|:) (?<half>½)"
    r"|(?: [-–—]|[:,])? \(?(?<score>[\d.,]+(?: ?/ ?(?:5|10)| stars?))\)?)"
    r"(?: \(.*\)|(?:,| [-–—]) .*)?$"
)
# Patterns for a title with a rating. Each applies only if more than this share of the titles match,
# since a lone "Rocky - 2" is a title.
_RATED_TITLES = {
    r"^(?<title>.+?)(?: [-–—]|:) (?<score>\d\d?(?:[.,]\d+)?(?: ?/ ?\d+)?)$": 0.7,
    r"^(?<stars>[★⭐]+½?☆*) ?[-–—:]? ?(?<title>.+)$": 0.5,
    _RATED_TITLE: 0,
}


def tidy(table: Table) -> Table:
    """Drop rows such as Total, and move ratings out of title cells into their own column."""
    last = table.frame.tail(_LAST_ROWS).rows() if min(table.frame.shape) > 1 else []
    are_totals: list[bool] = []
    for row in last[len(last) == len(table.frame) :]:
        words = f"{SUMMARY} {_EXTREMES}" if any(are_totals[-1:]) else SUMMARY
        are_totals.append(_is_total([str(cell) for cell in row if cell is not None], words))
    if any(are_totals):
        table = table.filter(
            ~pl.Series([False] * (len(table.frame) - len(are_totals)) + are_totals)
        )
    names = [name.lower() for name in table.frame.columns]
    at = next((names.index(name) for name in ("title", "film", "name") if name in names), -1)
    if (at >= 0 or len(names) == 1) and not re.search("rating|score|stars", str(names)):
        titles = as_text(table.frame, table.frame.columns[at])
        for pattern, share in _RATED_TITLES.items():
            parts = titles.str.extract_groups(pattern).struct.unnest()
            if parts["title"].count() > share * max(2, titles.count()):
                rating = parts.select(rating=pl.coalesce(pl.exclude("title"))).to_series()
                bare = parts["title"].fill_null(titles).alias(titles.name)
                return replace(table, frame=table.frame.with_columns(bare, rating))
    return table


def _is_total(cells: list[str], names: str) -> bool:
    """Whether a row is one word like Total among numbers. With a year, it is taken as a film."""
    words = [cell for cell in cells if not (cell.isdigit() or parse_score(cell))]
    is_named = len(words) == 1 and TableColumn(words[0]).is_called(names)
    return is_named and not any(len(cell) == 4 and parse_year(cell) for cell in cells)


def by_role(reading: Reading, block: Table, rows_before: int = 0) -> Table:
    """Give each rating a row, and name the columns by role. The cells stay as they were written."""
    frame = pl.DataFrame([block.frame[name].alias(role) for role, name in reading.columns.items()])
    if reading.labels:
        return _unpivot(reading, block, frame, rows_before)
    if "other_rating" in frame:
        other = _with_top(frame["other_rating"], scale_in_name(reading.columns["other_rating"]))
        frame = frame.with_columns(rating=as_text(frame, "rating").fill_null(other))
    return replace(block, frame=frame)


def apply(reading: Reading, block: Table, rows_before: int = 0) -> Table:
    """Rename the columns by role, and add the columns `score`, `other` and `doubt`.

    `score` is on the reading's scale: null if the row has no rating, NaN if it cannot be read.
    `other` says why the row is no film, and `doubt` why it may be none.
    """
    rows = by_role(reading, block, rows_before)
    frame, other, doubt = rows.frame, [pl.lit(None, pl.String)], [pl.lit(None, pl.String)]
    is_plain = reading.service is PLAIN
    if "type" in frame:
        other.append(pl.lit(_not_films(frame["type"], is_plain)))
    if "episode" in frame:
        is_episode = map_distinct(frame["episode"], vocabulary.is_no, pl.Boolean).not_()
        is_episode &= as_text(frame, "type").is_null() if is_plain else True
        is_number = is_plain and as_text(frame, "episode").str.contains(r"^[1-9]\d*$")
        other.append(pl.when(is_episode & ~pl.lit(is_number)).then(pl.lit(NOT_A_FILM)))
        doubt.append(pl.when(is_episode).then(pl.lit("it has a season or an episode")))
    if "tmdb_id" in frame:
        is_tv = as_text(frame, "tmdb_id").str.contains("/tv/")
        other.append(pl.when(is_tv).then(pl.lit(NOT_A_FILM)))
    if "title" in frame and reading.service.episodes:
        is_episode = frame["title"].str.contains(reading.service.episodes)
        other.append(pl.when(is_episode).then(pl.lit(NOT_A_FILM)))
    if "title" in frame and is_plain and reading.answers.columns.get("type") != "":
        is_heading, under = _headings(frame)
        other.append(pl.when(is_heading).then(pl.lit(NOT_A_FILM)))
        is_series = map_distinct(frame["title"], vocabulary.says_series, pl.Boolean)
        doubt += [under, pl.when(is_series).then(pl.lit("its title says that it is a series"))]
    score = _scores(reading, frame)
    frame = frame.with_columns(score=score, other=pl.coalesce(other), doubt=pl.coalesce(doubt))
    return replace(rows, frame=frame)


def moments(frame: pl.DataFrame, order: str | None) -> pl.Series:
    """When each row was rated, or else seen, in seconds: null if blank, NaN if unreadable."""
    days = as_text(frame, "date").fill_null(as_text(frame, "seen_on"))
    seconds = parse_numbers(days)
    words = (days + " " + as_text(frame, "time").fill_null("")).set(seconds.is_not_null(), None)
    read = map_distinct(words, lambda text: parse_moment(text, order or ORDERS[0]), pl.Float64)
    return seconds.fill_null(read)


def is_newest_first(times: pl.Series) -> bool:
    """Whether the times descend. If so, of two rows with the same time the upper is newer."""
    steps = times.fill_nan(None).drop_nulls().diff()
    return bool((steps < 0).any() and not (steps > 0).any())


def is_marked(reading: Reading) -> bool:
    """Whether the table has a status, seen, watchlist or thumb column."""
    return any(role in reading.columns for role in ("status", "seen", "listed", "thumb"))


def stated_scale(reading: Reading) -> RatingScale | None:
    """The scale in the rating column's name, or None.

    In a matrix, every ratings column must state a scale, since a lone "9/11" may be a title.
    """
    names = list(reading.labels) or [reading.columns.get("rating", "")]
    scales = [scale for name in names if (scale := scale_in_name(name))]
    is_stated = len(scales) == len(names) and len(reading.labels) != 1
    return max(scales, key=lambda scale: scale.top) if is_stated else None


def _scores(reading: Reading, frame: pl.DataFrame) -> pl.Series:
    cells = frame["rating"] if "rating" in frame else as_text(frame, "rating")
    scores, scale = parse_numbers(cells), reading.scale
    if scores.null_count() > cells.null_count():
        words = cells.cast(pl.String).set(scores.is_not_null(), None)
        of_drawn = min(5, scale.top) if scores.count() else scale.top
        read = map_distinct(words, lambda cell: read_score(cell, scale.top, of_drawn), pl.Float64)
        scores = scores.fill_null(read)
    if scale.low is not None or is_marked(reading):
        fillers = [filler for filler in (0.0, -1.0) if not scale.has(filler)]
        scores = scores.set(scores.is_in(fillers).fill_null(False), None)
    if "status" in frame and reading.service is PLAIN:  # Ignore watchlist rows' scores.
        is_planned = map_distinct(frame["status"], vocabulary.mark_of, pl.String) == "listed"
        scores = scores.set(is_planned.fill_null(False), None)
    # Ignore the scores of rows marked unseen. Without a column of users, doubts.py asks instead.
    if "seen" in frame and "user" in frame:
        is_unseen = map_distinct(frame["seen"], vocabulary.is_no, pl.Boolean)
        scores = scores.set(is_unseen.fill_null(False), None)
    return scores


def _not_films(types: pl.Series, is_plain: bool) -> pl.Series:
    """For each row, the reason why its type is not a film, or null.

    An unknown type is a reason only in a plain table where some type says "film" or most are known.
    """
    known = map_distinct(types, vocabulary.is_film, pl.Boolean)
    says_film = map_distinct(types, vocabulary.says_film, pl.Boolean).any()
    is_strict = is_plain and (says_film or 2 * known.count() > types.count())
    reasons = {False: NOT_A_FILM, True: None, None: "its type is {}" if is_strict else None}

    def reason(kind: str) -> str | None:
        return (words := reasons[vocabulary.is_film(kind)]) and words.format(quoted(kind))

    return map_distinct(types, reason, pl.String)


def _headings(frame: pl.DataFrame) -> tuple[pl.Series, pl.Expr]:
    """Find the heading rows, and a `doubt` for the rows under a heading such as "TV shows"."""
    is_alone = pl.all_horizontal(pl.exclude("title").is_null(), frame.width > 1)
    alone = frame.select(pl.when(is_alone).then(pl.col("title").cast(pl.String))).to_series()
    heading, starts = "", {}
    for row in alone.is_not_null().arg_true():
        title, is_film = alone[row], vocabulary.is_film(alone[row])
        if vocabulary.is_heading(title) or (heading and (is_film or parse_year(title))):
            starts[row] = heading = f"it stands under {quoted(title)}" if is_film is False else ""
    marks = alone.clear(len(alone)).scatter(
        list(starts), pl.Series(starts.values(), dtype=pl.String)
    )
    under = marks.forward_fill().replace("", None)
    return marks.is_not_null(), pl.when(as_text(frame, "type").is_null()).then(under)


def _with_top(cells: pl.Series, scale: RatingScale | None) -> pl.Series:
    """Rewrite bare scores as "7/10", so that they can share a column with another scale."""
    cells = cells.cast(pl.String)
    return cells.str.replace(r"^([\d.,]+)$", f"${{1}}/{scale.top:g}") if scale else cells


def _unpivot(reading: Reading, block: Table, about: pl.DataFrame, rows_before: int) -> Table:
    """Make a row of each cell of a matrix, blank or not. `about` has the matrix's other columns."""
    rows, columns = ("user", "title")[:: 1 if reading.answers.shape == "user-rows" else -1]
    height, width = len(block.frame), len(reading.labels)
    if height * width > MOST_MATRIX_CELLS:
        raise MftuiError(f"{block.name} has too many cells: the limit is {MOST_MATRIX_CELLS:,}")
    numbers = pl.int_range(rows_before + 1, rows_before + height + 1, eager=True).cast(pl.String)
    names = as_text(about, rows) if rows in about else numbers
    if "date" in about:  # Some of a form's responses have no name.
        is_named = names.str.to_lowercase().fill_null("anonymous") != "anonymous"
        names = names.zip_with(is_named, "Anonymous " + numbers)
    about = pl.DataFrame([*about.drop(rows, strict=False), names.alias(rows)])
    top = stated_scale(reading)
    scales = {name: top and scale_in_name(name) for name in reading.labels}
    cells = pl.concat(_with_top(block.frame[n], s if s != top else None) for n, s in scales.items())
    at = pl.int_range(height * width, eager=True)
    row, column = at // width, at % width
    frame = about[row].with_columns(
        pl.Series(columns, list(reading.labels.values())).gather(column),
        rating=cells.replace(CROSSES, None).gather(column * height + row),
    )
    is_summary = map_distinct(names, lambda name: TableColumn(name).is_called(SUMMARY), pl.Boolean)
    table = replace(block, frame=frame, lines=block.lines.gather(row), cut_short=False)
    return table.filter(~is_summary.fill_null(False).gather(row))
