"""Recognising ratings that are laid out as a matrix of people and films, either way round."""

import re
from statistics import fmean

import polars as pl

from mftui.errors import MftuiError
from mftui.tables import roles
from mftui.tables.cells import YEAR, read_score
from mftui.tables.columns import parse_numbers
from mftui.tables.delimited import Table
from mftui.tables.forms import is_form, is_stamped, subjects
from mftui.tables.roles import CROSSES, ColumnChoice, TableColumn, has_scores, has_words, is_counter
from mftui.tables.vocabulary import NAMING

# For each shape of matrix, the roles that its columns other than ratings can have. The first role
# is that of the row labels.
ROLES = {
    "user-rows": ["user", "date"],
    "movie-rows": ["title", "year", "released", "director", "genres", "type"],
}
# Matches a corner cell such as "User\Movie", whose first word names the rows.
CORNER = re.compile(
    r"^(?:(user|person|member|name)|movie|film|item|title)s? ?[\\/↓]", re.IGNORECASE
)

_PEOPLE = rf"{roles.USER} userid users people members (survey|response|respondent)(id|no|number)"
_FILMS = f"{roles.MOVIE_ID} {roles.MOVIE} {roles.TITLE} movies films titles"
_NOT_RATINGS = (
    rf"{roles.SUMMARY} {roles.YEAR} (?!mark$)({roles.RATING.replace(' ', '|')}) "
    "(club|group|our|overall|final)(rating|score)? spread range minimum maximum highest lowest "
    r"rank runtime minutes length age id no number votes (howold|howmany|howoften|whatisyour)\w* "
    r"timestamp date(watched|seen|viewed|rated|added)? week meeting session comments? notes? "
    r"(imdb|tmdb|letterboxd|rottentomatoes|email)\w* metascore metacritic"
)
_DATED = re.compile(rf"\({YEAR}\)")


def index_column(table: Table) -> list[str]:
    """Return the first column's name if it only numbers the rows of a headerless table."""
    columns = [TableColumn(cells.name, cells) for cells in table.frame[:, :4]]
    is_list = table.frame.width in (4, 5) and _fit_ten(columns[3:]) and columns[3].scores
    return ["1"] if not table.has_header and is_list and is_counter(columns[0]) else []


def likely_shapes(choice: ColumnChoice) -> list[str]:
    """The table's possible shapes, the likeliest first. Several shapes raise a question."""
    columns = choice.columns
    has_films = any(c.key != "name" or not is_form(choice) for c in choice.filled(*NAMING))
    is_list = "rating" in columns and "user" in columns and has_films
    if is_list or "rating" in choice.given or (is_stamped(choice) and not is_form(choice)):
        return ["list"]
    shapes = _shapes_of_numbers(choice) if choice.table.is_positional else _shapes_of_named(choice)
    if "rating" not in columns or is_form(choice):
        return shapes
    # A column named as ratings may still be one person's in a matrix: "Mark", or "Rating (Lu)".
    if len(shapes) > 1 or shapes == ["list"] or "user" in columns:
        return ["list"]
    return shapes if columns["rating"] in _rated(choice) else [*shapes, "list"]


def find_matrix(
    choice: ColumnChoice, has_users_in_rows: bool
) -> tuple[dict[str, str], dict[str, str]]:
    """Return two maps: from each ratings column to its film or person, and from role to column."""
    role, *others = ROLES["user-rows" if has_users_in_rows else "movie-rows"]
    said = choice.given.get(role, None if has_users_in_rows else choice.given.get("movie"))
    label = _label(choice) if said is None else said
    columns = {role: label} if label else {}
    columns |= {r: n for r, n in choice.columns.items() if r in others and n != label}
    labels = {name: of for name, of in _rated(choice).items() if name not in columns.values()}
    rated = [choice.all[name] for name in labels]
    # If most columns have scores of up to ten, drop any that is always above 20. Also drop any that
    # numbers the rows.
    most_fit_ten = 2 * sum(_fit_ten([column]) for column in rated) > len(rated)
    names = [c.name for c in rated if not ((most_fit_ten and _is_large(c)) or _counts(c, choice))]
    if names and _is_mean(names[-1], names[:-1], choice.table.frame):
        names.pop()
    if not names:
        raise MftuiError(f"{choice.table.name} has no column of ratings, as a matrix must")
    return {name: labels[name] for name in names}, columns


def _shapes_of_named(choice: ColumnChoice) -> list[str]:
    """The possible shapes of a table with named columns, the likeliest first."""
    label = _label(choice)
    rated = [c for c in map(choice.all.__getitem__, _rated(choice)) if c.name != label and c.sample]
    has_both = "user" in choice.columns and choice.filled(*NAMING) and not is_form(choice)
    if len(rated) < (3 if has_both else 2):
        return ["list"]
    if is_form(choice):
        return ["user-rows"]
    if label is None:
        return ["list", "user-rows", "movie-rows"] if _fit_ten(rated) else ["list"]
    rows = choice.all[label]
    keys = dict.fromkeys([label, *(column.name for column in choice.filled("year", "director"))])
    named = choice.table.frame.select(*keys).drop_nulls(label).head(roles.SAMPLE)
    if 2 * named.n_unique() <= len(named) + 1 and len(named) > 1:
        return ["list"]
    corner = CORNER.match(label)
    signs = {
        "user-rows": rows.is_called(_PEOPLE)
        or (corner and corner[1])
        or any(_DATED.search(column.name) for column in rated),
        "movie-rows": rows.is_called(_FILMS)
        or (corner and not corner[1])
        or any(map(_DATED.search, rows.sample))
        or "year" in choice.columns,
    }
    shapes = [shape for shape, is_shown in signs.items() if is_shown]
    # A narrow table with repeated labels or large numbers may be a list with unknown column names.
    is_odd = named.n_unique() < len(named) or not _fit_ten(rated)
    may_be_list = is_odd and len(rated) < 4
    if len(shapes) == 1 and not may_be_list:
        return shapes
    # Titles tend to be longer than people's names.
    are_longer = fmean(len(c.name) for c in rated) > fmean(map(len, rows.sample or [""]))
    likely = [*shapes, *["user-rows", "movie-rows"][:: 1 if are_longer else -1]]
    return list(dict.fromkeys(["list", *likely] if may_be_list else [*likely, "list"]))


def _shapes_of_numbers(choice: ColumnChoice) -> list[str]:
    """The possible shapes of a table without column names, the likeliest first.

    With one rating to a row ("list"), two columns hold ids, and a user's rows tend to be adjacent.
    """
    frame, matrices = choice.table.frame, ["user-rows", "movie-rows", "list"]
    columns = [column for column in choice.all.values() if column.name != "unnamed 1"]
    cells = columns[1:] if has_words(columns[0]) else columns
    if len(columns) not in (3, 4):
        are_scores = all(has_scores(c) and (c.scores or not c.sample) for c in cells)
        return matrices if are_scores and columns[1:] else ["list"]
    if not _fit_ten(cells) or len(frame) < 2:
        return ["list"]
    pairs, is_long = frame.select(columns[0].name, columns[1].name), len(frame) > 25
    users = pairs.to_series()
    has_runs = users.rle_id().n_unique() == users.n_unique() < len(frame)
    # In a short table, equal users may be adjacent by chance, so they must also be sorted.
    has_runs &= is_long or columns[0].scores == sorted(columns[0].scores)
    are_ids = all(
        ids.count() == len(ids) and not (parse_numbers(ids) % 1 > 0).any() for ids in pairs
    )
    is_list = has_runs or len(frame) == 2 or (is_long and pairs.is_unique().all())
    has_no_time = len(columns) == 3 or len(set(columns[3].sample)) <= 1
    return ["list"] if are_ids and is_list and has_no_time else matrices


def _label(choice: ColumnChoice) -> str | None:
    """The column of a matrix's row labels (its people or films), or None."""
    if is_form(choice):
        return _respondent(choice)
    columns = list(choice.all.values())
    named = [
        c for c in columns[:5] if c.is_called(f"{_PEOPLE} {_FILMS} name") or CORNER.match(c.name)
    ]
    texts = [column for column in columns[:5] if has_words(column) and not has_scores(column)]
    corner = [column for column in columns[:1] if column.name == "unnamed 1"]
    corner += [c for c in columns[:1] if is_counter(c) or (c.key.endswith("id") and c.scores)]
    named.sort(key=lambda column: column not in texts)
    return next((column.name for column in (*named, *texts, *corner)), None)


def _respondent(choice: ColumnChoice) -> str | None:
    """Find a form's column of people: the name, or the email address if people share a name."""
    signs, frame = (r"\w*name\w* who\w*", rf"{_PEOPLE} e?mail\w*"), choice.table.frame
    texts = [c for c in list(choice.all.values())[1:] if c.sample and not has_scores(c)]
    if not (columns := [c for each in signs for c in texts if c.is_called(each)]):
        return None
    name = columns[0].name
    address = next((c.name for c in columns if all("@" in cell for cell in c.sample)), name)
    is_surer = not frame[address].has_nulls() and frame[address].n_unique() > frame[name].n_unique()
    return address if is_surer else name


def _rated(choice: ColumnChoice) -> dict[str, str]:
    """Map each column that could hold a film's or a person's ratings to that film or person."""
    of_form = is_form(choice)
    names = [
        column.name
        for column in choice.all.values()
        if not column.name.startswith("unnamed ") and column.name != "#" and has_scores(column)
        if column.sample or not of_form or "[" in column.name
    ]
    labels = {name: TableColumn(label) for name, label in subjects(names, of_form).items()}
    # SD, Min and Max may be people's names, so drop them only if their values look like statistics.
    named = {label.key: choice.all[name] for name, label in labels.items()}
    derived = {"sd"} if "sd" in named and any(s * 2 % 1 for s in named["sd"].scores) else set()
    if "min" in named and "max" in named:
        least, most = (parse_numbers(choice.table.frame[named[k].name]) for k in ("min", "max"))
        derived |= {"min", "max"} if (least <= most).all() else set()
    return {
        name: label.name
        for name, label in labels.items()
        if not label.is_called(_NOT_RATINGS) and label.key not in derived
    }


def _is_mean(name: str, others: list[str], frame: pl.DataFrame) -> bool:
    """Whether a column is the mean of the others, in too many rows for that to be chance."""
    if len(others) < 2:
        return False
    own, *theirs = (parse_numbers(frame[each][: roles.SAMPLE]) for each in (name, *others))
    gaps = (own - pl.DataFrame(theirs).mean_horizontal()).drop_nulls().abs()
    is_no_chance = len(gaps) >= 8 or (len(gaps) > 1 and (own * 2 % 1 > 0).any())
    return is_no_chance and own.n_unique() > 1 and (gaps <= 0.051).all()


def _fit_ten(columns: list[TableColumn]) -> bool:
    cells = {cell for column in columns for cell in column.sample}.difference(CROSSES)
    return all(score is None or abs(score) <= 10 for score in map(read_score, cells))


def _counts(column: TableColumn, choice: ColumnChoice) -> bool:
    """Whether a column numbers the rows. With just three, it must be first or named as an id."""
    is_shown = column.name == choice.table.frame.columns[0] or column.key.endswith(("number", "id"))
    return is_counter(column) and (is_shown or len(column.sample) > 3)


def _is_large(column: TableColumn) -> bool:
    scores = [score for score in map(read_score, column.sample) if score is not None]
    return len(scores) > 1 and all(score > 20 for score in scores)
