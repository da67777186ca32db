"""Guessing how to read a table, both for a person's import and for a data set."""

from dataclasses import replace

import polars as pl

from mftui.errors import Ambiguous
from mftui.tables import matrix, vocabulary
from mftui.tables.answers import HOLDS, IDS, SHAPES, Answers
from mftui.tables.columns import as_text
from mftui.tables.dates import DAY_OR_MONTH, find_orders, parse_day, spell_day
from mftui.tables.delimited import Header, Table
from mftui.tables.doubts import Judge, settle
from mftui.tables.headers import guess_header, named_header
from mftui.tables.reading import Reading
from mftui.tables.roles import ColumnChoice, TableColumn, find_given, has_imdb_links, letters
from mftui.tables.rows import by_role, is_marked, tidy
from mftui.tables.scales import guess_scale, usual_scales
from mftui.tables.services import NETFLIX_HISTORY, PLAIN, holds_by_name, recognise
from mftui.tables.vocabulary import ADDED_ROLES, NAMING, ROLES

_JUDGED_ROWS = 200_000
# The roles to offer the user first: for an import (False), and for a data set (True).
_FIRST_ROLES = {
    False: ["title", "year", "rating", "date", "type", "status", "user", "imdb_id"],
    True: ["user", "movie", "title", "rating", "date"],
}


def find_header(lines: list[str], file: str, needs_people: bool) -> Header:
    def is_header(names: list[str]) -> bool:
        return len(names) > 1 and (vocabulary.is_header(names) or recognise(names)[0] is not PLAIN)

    def is_name(name: str) -> bool:
        return vocabulary.is_name(name) or bool(matrix.CORNER.search(name))

    return named_header(lines, is_header) or guess_header(lines, file, is_name, not needs_people)


def guess(table: Table, said: Answers, needs_people: bool, judge: Judge | None = None) -> Reading:
    """Guess how to read a table. Questions for the user are not raised, but kept in `doubts`.

    `needs_people` is True for a data set. An import is one person's, and needs no column of people.
    """
    if not table.frame.width:  # An empty array, in JSON
        return Reading(table, PLAIN, Answers(), [])
    table = tidy(table)
    # Judge a long table by its start, which shows its order, and by a sample of the other rows.
    if (height := len(table.frame)) > _JUDGED_ROWS:
        at = pl.int_range(height, eager=True)
        table = table.filter((at < _JUDGED_ROWS / 2) | (at % (2 * height // _JUDGED_ROWS) == 0))
    reading, written = _with_columns(table, said, needs_people, judge)
    rows = by_role(reading, table)
    if "rating" in rows.frame and rows.frame["rating"].count():
        own = reading.service.scale if written.get(reading.columns.get("rating", "")) else None
        scale, doubt = guess_scale(reading, rows, own)
        # Keep offering both meanings of 0 (a rating or a blank), so an answer can be changed.
        open_ = replace(reading, answers=replace(reading.answers, scale=f"{scale.top:g}"))
        zeros = guess_scale(open_, rows, own)[1] if scale.low is not None else None
        choices = {**zeros.choices, str(scale): scale.words, **zeros.choices} if zeros else None
        reading = reading.with_option("scale", str(scale), choices or usual_scales(scale), doubt)
    else:
        reading = replace(reading, answers=replace(reading.answers, scale=None))
    reading = with_date_order(reading, rows)
    return reading if needs_people else _with_holds(_with_ids(reading))


def _with_columns(
    table: Table, said: Answers, needs_people: bool, judge: Judge | None
) -> tuple[Reading, dict[str, str]]:
    """Choose the columns and the shape. Also map a known service's columns to their roles."""
    # First drop the columns that the person has excluded, as with `--column Snacks=none`.
    names = {letters(name): name for name in table.frame.columns if not vocabulary.is_name(name)}
    nones = (word for word, name in said.columns.items() if name.lower() in ("", "none"))
    left_out = {word: names[letters(word)] for word in nones if letters(word) in names}
    given = find_given(table, ROLES, {r: n for r, n in said.columns.items() if r not in left_out})
    kept = replace(table, frame=table.frame.drop(*left_out.values(), *matrix.index_column(table)))
    service, written = recognise(kept.frame.columns)
    if (service is NETFLIX_HISTORY and not _are_viewings(kept, written)) or (
        needs_people and service is not PLAIN and not _has_people(kept, written, given)
    ):
        service, written = PLAIN, {}
    if service is PLAIN:
        choice = ColumnChoice(kept, ROLES, given).by_name()
        shapes = [said.shape] if said.shape else matrix.likely_shapes(choice)
    else:
        own = {role: name for name, role in written.items() if role and name not in given.values()}
        choice, shapes = ColumnChoice(kept, ADDED_ROLES, own | given).by_name(written), ["list"]
    # An import treats a matrix with films in rows as a plain list, and asks which column to use.
    if not (needs_people or said.person or said.shape or shapes == ["user-rows"]):
        shapes = ["list"]
    labels: dict[str, str] = {}
    if shapes[0] != "list":
        labels, columns = matrix.find_matrix(choice, shapes[0] == "user-rows")
        offered, doubts = matrix.ROLES[shapes[0]], []
    else:
        if service is PLAIN:
            settle(choice, needs_people, judge)
        columns, doubts = choice.columns, choice.question()
        offered = _FIRST_ROLES[needs_people] + [role.name for role in ROLES]
    # Record that the other roles have no column. Leave `type` unset, since `type=none` means that
    # every row is a film, even one that looks like a series.
    unused = {role: "" for role in [*offered, *left_out] if role != "type" or role in given}
    answers = replace(said, columns=unused | columns, shape=shapes[0])
    reading = Reading(table, service, answers, list(dict.fromkeys(offered)), labels)
    if needs_people or labels:
        question = f"{table.name}: is it a matrix of people and films, and if so, which way round?"
        doubt = Ambiguous(table.name, question, "shape", {shape: SHAPES[shape] for shape in shapes})
        reading = reading.with_option("shape", shapes[0], SHAPES, doubt if shapes[1:] else None)
    return replace(reading, doubts=[*reading.doubts, *doubts]), written


def _has_people(table: Table, written: dict[str, str], given: dict[str, str]) -> bool:
    columns = ColumnChoice(table, ADDED_ROLES, given).by_name(written).columns
    return {"user", "rating"} <= {*columns, *written.values()}


def _are_viewings(table: Table, written: dict[str, str]) -> bool:
    """Whether the cells look like Netflix's history. Its header, "Title,Date", is too common."""
    titles, days = (as_text(table.frame, name) for name in written)
    is_short = 2 * days.str.contains(DAY_OR_MONTH).sum() >= days.count()
    is_recent = not vocabulary.predates_ratings(TableColumn("", days))
    return titles.str.contains(NETFLIX_HISTORY.episodes).any() or (is_short and is_recent)


def with_date_order(reading: Reading, rows: Table) -> Reading:
    """Decide from these rows whether 8/7/15 is in July or in August."""

    def unordered(cells: pl.Series) -> list[str]:
        return cells.filter(cells.str.contains(DAY_OR_MONTH)).unique(maintain_order=True).to_list()

    roles = ("date", "seen_on", "listed_on")
    days = {cell: role for role in roles for cell in unordered(as_text(rows.frame, role))}
    if not days:
        return reading
    titles = [reading.columns.get(role) for role in NAMING]
    others = reading.table.frame.select(pl.selectors.string()).drop(
        filter(None, titles), strict=False
    )
    orders, doubtful = find_orders(days, (c for cells in others for c in unordered(cells)[:2_000]))
    said, example = reading.answers.dates, doubtful or next(iter(days))
    read = {order: parse_day(example, order) for order in (*orders, said or orders[0])}
    choices = {order: spell_day(day) for order, day in read.items() if day}
    where = rows.where((rows.frame[days[example]] == example).arg_true()[0])
    question = f"{where}: the date {example} is ambiguous. Is it {' or '.join(choices.values())}?"
    doubt = Ambiguous(rows.name, question, "dates", choices) if doubtful and not said else None
    return reading.with_option("dates", said or orders[0], choices, doubt)


def _with_ids(reading: Reading) -> Reading:
    """If films are named only by numbers, ask whose ids those are, unless under `movieId`."""
    columns, file = reading.columns, reading.table.name
    if [role for role in NAMING if role in columns] != ["movie"]:
        return reading
    ids = TableColumn(columns["movie"], reading.table.frame[columns["movie"]])
    is_known = ids.name.lower() == "movieid" or has_imdb_links(ids) or not ids.mostly(str.isdigit)
    question = f"{file} names its films only by the numbers under {ids.name}. Whose ids are they?"
    doubt = None if is_known or reading.answers.ids else Ambiguous(file, question, "ids", IDS)
    return reading.with_option(
        "ids", reading.answers.ids or ("tmdb" if doubt else "own"), IDS, doubt
    )


def _with_holds(reading: Reading) -> Reading:
    """Decide whether a row that only names a film means watched or to be watched."""
    file, service, said = reading.table.name, reading.service, reading.answers.holds
    named = holds_by_name(file) if service.holds != "list" else None
    holds = named or said or service.holds
    is_told = is_marked(reading) or "seen_on" in reading.columns or reading.answers.scale
    if named or is_told or (service.scale and "rating" in reading.columns and not holds):
        return replace(reading, answers=replace(reading.answers, holds=holds))
    question = f"{file} has no column of ratings. Has it films you have watched, or a watchlist?"
    choices = HOLDS if holds in (None, *HOLDS) else {holds or "": f"a {holds}", **HOLDS}
    doubt = None if holds else Ambiguous(file, question, "holds", HOLDS)
    return reading.with_option("holds", holds or "watched", choices, doubt)
