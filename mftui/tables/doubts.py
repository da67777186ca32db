"""Guessing the columns that names do not settle. A "doubt" is a guess that the user confirms."""

import re
from collections.abc import Callable, Sequence

import polars as pl

from mftui.errors import MftuiError
from mftui.tables import roles, vocabulary
from mftui.tables.cells import YEAR, scale_in_name
from mftui.tables.columns import as_text, parse_numbers
from mftui.tables.roles import ColumnChoice, TableColumn, has_imdb_links, has_words
from mftui.tables.services import holds_by_name
from mftui.tables.vocabulary import NAMING

Judge = Callable[[Sequence[str]], int]  # Counts the titles that match a film in the catalog.


def settle(choice: ColumnChoice, needs_people: bool, judge: Judge | None) -> None:
    """Guess the roles that the column names leave open, and mark each guess as a doubt."""
    columns, is_answered = choice.columns, bool(choice.given)
    # In a table with the columns Name, Film and Rating, Name is the user and not the title.
    is_name = any(column.is_called("name") for column in choice.filled("title"))
    if is_name and "user" not in columns and any(map(vocabulary.are_names, choice.filled("movie"))):
        columns["user"] = columns.pop("title")
    if needs_people:
        _doubt_needed(choice)
    elif not any(role in columns for role in NAMING):
        _doubt_films(choice, judge)
    _doubt_ratings(choice)
    _doubt_repeats(choice)
    _doubt_years(choice)
    choice.by_values("type", "status")
    if not choice.filled("rating", "status", "listed", "seen_on"):
        choice.by_values("seen")
    if choice.doubts or not (is_answered or choice.filled("released") or "title" not in columns):
        choice.by_values("year")
    if choice.doubts:
        choice.by_values("imdb_id", "date")


def _doubt_needed(choice: ColumnChoice) -> None:
    """Find a data set's user, film and rating columns. Without a header, assume that order."""
    table, columns = choice.table, choice.columns
    free = [column for column in choice.free() if column.sample and column.name != "unnamed 1"]
    is_in_order = table.is_positional and not choice.given and len(free) in (3, 4)
    if is_in_order and roles.has_scores(free[2]) and not _are_years_of(free[0], free[1]):
        columns |= zip(("user", "movie", "rating", "date"), (c.name for c in free), strict=False)
    if "rating" not in columns:
        scored = [column for column in free if roles.has_scores(column)]
        scored.sort(key=lambda c: (max(c.scores, default=101) > 10, c is not free[:3][-1]))
        choice.doubt("rating", [column.name for column in scored])
    for role, held in (("user", ["user"]), ("movie", NAMING)):
        if not any(each in columns for each in held):
            left = [column for column in free if column.name not in columns.values()]
            left = [column for column in left if not _are_years_of(free[0], column)]
            left.sort(key=vocabulary.are_written_days)
            if "movie" in columns:  # Beside a film's id, "Name" may hold titles or people.
                left += [column for column in choice.filled("title") if column.is_called("name")]
            choice.doubt(role, [column.name for column in left])
    needs = {"user": ["user"], "movie": NAMING, "rating": ["rating"]}
    if missing := [role for role, held in needs.items() if not any(r in columns for r in held)]:
        if missing[0] == "rating" and any(column.is_called(roles.RATING) for column in free):
            raise MftuiError(f"{table.name}: its ratings are not numbers")
        hint = "; `mftui import` takes one person's ratings" if missing == ["user"] else ""
        raise MftuiError(
            f"{table.name} has no column for the {missing[0]}. It needs the columns user, movie "
            f"and rating, and has {roles.listing(table.frame.columns)}{hint}"
        )


def _are_years_of(titles: TableColumn, column: TableColumn) -> bool:
    """Whether `column` holds years and `titles` words. Next to numbers, "years" may be ids."""
    return has_words(titles) and vocabulary.are_years(column)


def _doubt_films(choice: ColumnChoice, judge: Judge | None) -> None:
    """Guess the column of titles: the one that best matches the catalog, or else varies most."""
    free = [column for column in choice.free() if column.sample]
    links = [column.name for column in free if has_imdb_links(column)]
    texts = [
        c for c in free if has_words(c) and c.name not in links and "title" not in choice.given
    ]
    found = {c.name: judge(c.sample[:30]) if judge else 0 for c in texts[:8] if len(texts) > 1}
    texts.sort(key=lambda column: (-found.get(column.name, 0), -len(set(column.sample))))
    if not choice.table.has_header and len(free) == 1 and not choice.given:
        choice.columns["title"] = free[0].name
    elif links and not texts:
        choice.doubt("imdb_id", links)
    elif not texts and (ids := [column.name for column in free if column.is_called("id")]):
        choice.columns["movie"] = ids[0]
    else:
        choice.doubt("title", [column.name for column in texts or free])
        if "title" not in choice.columns:
            raise MftuiError(f"{choice.table.name}: an import needs a title or an id")
        if texts[1:] and choice.table.frame[texts[0].name].has_nulls():
            choice.doubt("original_title", [texts[1].name, ""])


def _doubt_ratings(choice: ColumnChoice) -> None:
    """Ask which column has the ratings if none is so named, or the named one may hold averages."""
    if "rating" in choice.given:
        return
    if not choice.filled("rating"):
        choice.by_values("rating")
        sites = [c.name for c in choice.free() if vocabulary.may_be_own_on_a_site(c)]
        if sites and "rating" not in choice.doubts:
            choice.doubt("rating", ["", *sites])
        return
    (column,), free = choice.filled("rating"), choice.free()
    rivals = [choice.all[name] for name in choice.doubts.get("rating", [])[1:] if name]
    if len(rivals) == 1 and _are_two_scales(choice, column, rivals[0]):
        del choice.doubts["rating"]
        pair = sorted([column.name, rivals[0].name], key=lambda name: bool(scale_in_name(name)))
        choice.columns |= zip(("rating", "other_rating"), pair, strict=True)
        return
    if vocabulary.is_mine(column) or choice.filled("user"):
        return
    rivals += [
        other
        for other in free
        if (other.scores and vocabulary.may_be_ratings(other))
        or (not other.sample and vocabulary.is_mine(other))
    ]
    names = [other.name for other in rivals if other.sample]
    is_anothers = vocabulary.looks_like_the_crowds(column, free) or len(names) < len(rivals)
    if is_anothers or _scores_the_unseen(choice):
        choice.doubt("rating", [*names, "", column.name])
    elif rivals:
        choice.doubt("rating", [column.name, *names, ""])


def _are_two_scales(choice: ColumnChoice, one: TableColumn, other: TableColumn) -> bool:
    """Whether two columns hold the same ratings on different scales.

    At least one name must state a scale. Also, either the names match apart from the scale (Rating,
    Rating10), or no row fills both columns.
    """
    is_either = choice.table.frame.select(one.name, other.name).drop_nulls().is_empty()
    is_stated = scale_in_name(one.name) or scale_in_name(other.name)
    return bool(is_stated) and (is_either or one.key == other.key)


def _scores_the_unseen(choice: ColumnChoice) -> bool:
    """Whether unseen films have scores, which shows that the scores are not the person's."""
    caption, frame = choice.table.caption.replace("/", " ").lower(), choice.table.frame
    titles = [choice.table.name, *[caption] * (not re.search("seen|watched|rat[ei]", caption))]
    scored = frame.filter(parse_numbers(frame[choice.columns["rating"]]) > 0)

    def says(role: str) -> list[str]:
        return as_text(scored, choice.columns.get(role, "")).drop_nulls().unique().to_list()

    return (
        "watchlist" in map(holds_by_name, titles)
        or any(map(vocabulary.is_no, says("seen")))
        or "listed" in map(vocabulary.mark_of, says("status"))
    )


def _doubt_repeats(choice: ColumnChoice) -> None:
    """Ask about an unused column that tells apart several ratings of one film."""
    frame = choice.table.frame
    film = [column.name for column in choice.filled(*NAMING, "year", "director", "user")]
    if not (film and choice.free() and choice.filled("rating")):
        return
    if (n_films := frame.n_unique(film)) == len(frame):
        return
    # The most distinct names that a column of people may have. It is lower if few films are
    # repeated, as in one person's diary.
    most = len(frame) if 4 * n_films <= 3 * len(frame) else len(frame) // 2

    def are_people(column: TableColumn) -> bool:
        is_few = vocabulary.may_be_people(column) and frame[column.name].n_unique() <= most
        return is_few and frame.n_unique([*film, column.name]) == len(frame)

    tests = {"user": are_people, "episode": vocabulary.is_episode_number}
    for role, fits in (tests | {"date": vocabulary.may_be_times}).items():
        if role not in choice.columns and not (role == "date" and choice.filled("seen_on")):
            fitting = [
                column.name for column in choice.free()[:20] if column.sample and fits(column)
            ]
            names = [name for name in fitting if frame.n_unique([*film, name]) > n_films]
            choice.doubt(role, names and [*names, ""])


def _doubt_years(choice: ColumnChoice) -> None:
    """Ask if a date column looks like release dates, or a year column like years of watching."""
    days, years, titles = choice.filled("date"), choice.filled("year"), choice.filled("title")
    is_undated = titles and not years and not choice.filled("released", "user")
    if is_undated and days and "date" not in choice.given and vocabulary.predates_ratings(days[0]):
        choice.doubt("released", [days[0].name, ""])
    if titles and years:
        frame = choice.table.frame
        year = as_text(frame, years[0].name).str.extract(f"({YEAR})").cast(pl.Int32)
        films = pl.DataFrame({"title": frame[titles[0].name], "year": year})
        spans = films.group_by("title").agg(pl.max("year") - pl.min("year"))["year"]
        # A title with years 1 to 9 apart suggests rewatching: remakes are rare, and come later.
        if spans.is_between(1, 9).sum() > max(2, len(spans) / 4):
            choice.doubt("year", ["", years[0].name])
