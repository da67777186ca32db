"""The column names and cell values that people use in their own tables."""

import re
import unicodedata
from functools import lru_cache

from mftui.tables import roles
from mftui.tables.cells import parse_grade, parse_whole, parse_year
from mftui.tables.dates import parse_clock, parse_day
from mftui.tables.roles import Role, Sign, TableColumn, has_imdb_links, has_words, letters, mostly

# Maps a mark to the words for it in a status column. A dropped or unfinished film gets "": no mark.
_STATUSES = {
    "seen": "completed? (re)?watch(ed)? seen finished done rewatching repeating viewed rated [☑☒]",
    "listed": "plan(to(watch|see)|ning|ned) (want)?to(watch|see) (watch|wish)list backlog queued "
    "(un|not)(watched|seen) notstarted todo ☐",
    "": "dropped abandoned (on)?hold paused watching inprogress notinterest(ing|ed) follow",
}
_YES = {"true", "yes", "y", "x", "1", "1.0", "✓", "✔", "✅", "wahr", "vrai", "vero", "verdadero"}
_YES |= {"ja", "oui", "si", "sí", "sì", "sim", "checked", "watched", "seen", "[x]", "☑", "☒"}
_NO = {"false", "no", "n", "0", "0.0", "✗", "❌", "falsch", "faux", "falso", "nein", "non", "não"}
_NO |= {"not yet", "[ ]", "☐", "⬜"}

# Matches the title types that are not films, in IMDb's languages, in lower case and without
# accents. "Spiel" is a game, but "Spielfilm" is a film.
_NOT_FILMS = re.compile(
    r"serie|episod|folge|season|show|game|gioco|jeu|juego|jogo|spiel(?!film)|podcast|pilot"
    r"|sitcom|book|manga|comic|album|\bnovel\b|^(tv|television|anime|ova|ona|music|person)$"
)
_PLAIN_FILMS = re.compile(r"movie|film|feature|pel[ií]cula")
_FILMS = re.compile(
    rf"{_PLAIN_FILMS.pattern}|metra[gj]|short|special|video|documentar|^doc$|animat|cartoon"
)
_TELEVISION = r"(tv |television |mini-?)?series|(tv|television)( shows?)?|shows"
_HEADING = re.compile(rf"({_TELEVISION}|books|movies|films):?", re.IGNORECASE)
# Matches "Fargo (season 1)", but not "Duel (1971) (TV)", IMDb's old notation for a TV film.
_SAYS_SERIES = re.compile(
    r"\((?![^()]*(movie|film|special|short))[^()]*\b(tv \w+|(mini)?series|(tv|[a-z]bc|hbo|netflix) "
    r"show|seasons? \d|s\d\d?\b)[^()]*\)|(?<!\d\)) \((tv|show)\)$|[:,–-] season \d",
    re.IGNORECASE,
)
_FIRST_RATING_YEAR = 1990
_USER_NAME = re.compile(r"[^\W\d_]{2}\D*\d*")  # Digits come only at the end.

_MINE = r"(my|your|own|personal|our)\w*(rating|score|stars|grade|mark|rate)\w* yourated mine me"
_RATINGS = rf"{roles.RATING} \w*(rating|score|stars|rated|outof)\w*"
# Column names for other people's scores and then, in _NOT_SCORES, for numbers that are not scores.
_OTHER_SCORES = re.compile(
    r"imdb|tmdb|trakt|tomato|rotten|^rt|meta|critic(?!ker)|audience|average|avg|mean|crowd|public"
    r"|community|global|site|google|mpa|^age|content|parental|predict|^low$|^high$|^match$|letterboxd"
)
_NOT_SCORES = re.compile(
    r"count|votes|^num|number|^no$|^nr$|id$|index|^row|^$|position|^pos$|rank|order|runtime|length"
    r"|duration|min(ute)?s|times|plays|views|viewings|rewatch|season|episode|year|month|day|week"
    r"|date|decade|price|cost|disc|shelf|screen|priority|progress|oscar|award|type$|^age"
    r"|^(of)?ratings$"
)
_TYPES = "(title|media|item|content|entity)?type kind"
_LOOSE_TYPES = "category format medi(a|um) section"
_EPISODES = "episode(number|no|title)? seasons?(number|no)?"
_REMARKS = "where location venue format platform"


@lru_cache(1 << 10)
def mark_of(status: str) -> str | None:
    """The mark that a status gives: "seen", "listed" or "". None for an unknown word."""
    word = letters(status) or status
    fitting = (m for m, words in _STATUSES.items() if re.fullmatch(words.replace(" ", "|"), word))
    return next(fitting, None)


def is_yes(cell: str) -> bool:
    """Whether a cell means yes. A date counts as yes, as under "Watched"."""
    return cell.lower() in _YES or parse_day(cell) is not None


def is_no(cell: str) -> bool:
    return cell.lower() in _NO


@lru_cache(1 << 10)
def is_film(title_type: str) -> bool | None:
    """Whether a title type is a kind of film. None for an unknown word."""
    word = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", title_type.lower()))
    return False if _NOT_FILMS.search(word) else True if _FILMS.search(word) else None


def says_film(title_type: str) -> bool:
    """Whether a type contains the word film or movie, unlike Short or Video."""
    return bool(is_film(title_type) and _PLAIN_FILMS.search(title_type.lower()))


def says_series(title: str) -> bool:
    return bool(_SAYS_SERIES.search(title[:300]))


def is_heading(cell: str) -> bool:
    """Whether a cell is a section heading, such as "TV shows"."""
    return bool(_HEADING.fullmatch(cell))


are_years = mostly(lambda cell: parse_whole(cell) and parse_year(cell))
_have_years = mostly(lambda cell: parse_year(cell) or parse_day(cell), or_empty=True)
_are_days = mostly(parse_day)
# Whether a column holds dates other than plain numbers, which need the column's name as evidence.
are_written_days = mostly(lambda cell: not cell.isdigit() and parse_day(cell))
_are_flags = mostly(lambda cell: cell.lower() in _YES or is_no(cell), or_empty=True)
_are_statuses = mostly(lambda cell: mark_of(cell) is not None)


def looks_like_the_crowds(column: TableColumn, others: list[TableColumn]) -> bool:
    """Whether the scores look like averages, such as 7.3, and not like one person's ratings."""
    between = [score for score in column.scores if score * 4 % 1]
    if column.is_called(_MINE) or not between or 2 * len(between) < len(column.scores):
        return False
    has_votes = any("vote" in other.key for other in others)
    return has_votes or max(between) > 5 or any(round(score, 1) != score for score in between)


def is_mine(column: TableColumn) -> bool:
    return column.is_called(_MINE) or bool(re.search(r"\((mine|me|my|own)\)", column.name.lower()))


def _are_scores(column: TableColumn) -> bool:
    return roles.has_scores(column) and not re.search("count|date|type$", column.key)


def _is_known_as_other(column: TableColumn) -> bool:
    return bool(_OTHER_SCORES.search(letters(column.name)) or _NOT_SCORES.search(column.key))


def may_be_ratings(column: TableColumn) -> bool:
    """Whether a column's name or values suggest ratings, and nothing contradicts that."""
    if _is_known_as_other(column) and not is_mine(column):
        return False
    if is_mine(column) or column.is_called(roles.RATING):
        return True
    if len(set(column.sample)) > 1 and all(map(parse_grade, column.sample)):
        return True
    if roles.is_counter(column) and column.key.startswith("unnamed"):
        return False
    return 2 * len(column.scores) > len(column.sample) and not _are_flags(column)


def may_be_own_on_a_site(column: TableColumn) -> bool:
    """Whether a column like "Letterboxd rating" may be the user's: it has only half steps."""
    is_named = column.is_called(r"(letterboxd|imdb|tmdb|trakt)(rating|score|stars)?")
    return is_named and 0 < len(column.scores) == sum(s * 2 in range(21) for s in column.scores)


def are_names(column: TableColumn) -> bool:
    """Whether a column holds titles, and not codes, whose case may matter."""
    if column.key.endswith("id") or not has_words(column) or has_imdb_links(column):
        return False
    return column.is_called(f"{roles.TITLE} name movie film") or column.mostly(
        re.compile(r".*[ @].*|[^\W\d_]([a-zà-ÿ]+|[A-ZÀ-Þ]+)").fullmatch
    )


def is_user_name(cell: str) -> bool:
    """Whether a user is written as a name, such as "Ana Li" or "ana92", and not a code: "aB3x"."""
    is_usual_case = cell in (cell.lower(), cell.upper(), cell.title(), cell.capitalize())
    return " " in cell or "@" in cell or (is_usual_case and bool(_USER_NAME.fullmatch(cell)))


def _are_titles(column: TableColumn) -> bool:
    """Whether a column called Film or the like holds titles, and not numbers or links."""
    return not column.sample or not (column.mostly(str.isdigit) or has_imdb_links(column))


def _is_of_the_film(column: TableColumn) -> bool:
    return not re.search("watch|seen|view|rated", column.name.lower())


def is_episode_number(column: TableColumn) -> bool:
    return column.is_called(_EPISODES) and column.mostly(str.isdigit)


def _marks_episodes(column: TableColumn) -> bool:
    """Whether some rows have an episode and some do not. If all do, it may be a film podcast."""
    is_partial = column.cells is not None and (column.cells.has_nulls() or "0" in column.sample)
    return is_partial and (column.key.startswith("episode") or is_episode_number(column))


def predates_ratings(column: TableColumn) -> bool:
    days = filter(None, map(parse_day, column.sample))
    return any(day.year < _FIRST_RATING_YEAR for day in days)


def may_be_times(column: TableColumn) -> bool:
    """Whether a column may hold the rows' dates. Plain numbers qualify only if unsorted."""
    are_times = _are_days(column) or (are_years(column) and not _is_of_the_film(column))
    is_unsorted = column.sample != sorted(column.sample) and not column.key.endswith("id")
    return are_written_days(column) or (are_times and is_unsorted)


def may_be_people(column: TableColumn) -> bool:
    if column.is_called(_REMARKS) or column.cells is None or column.cells.has_nulls():
        return False
    return has_words(column) and not _are_flags(column) and not _are_days(column)


def _are_types(column: TableColumn) -> bool:
    """Whether a column holds title types, not genres or formats such as Blu-ray."""
    is_sure = any(letters(cell) in ("movie", "movies", "film", "films") for cell in column.sample)
    return is_sure or column.mostly(
        lambda cell: is_film(cell) is not None and not re.match("documentary|animat", cell.lower())
    )


def _mixes_types(column: TableColumn) -> bool:
    words = set(column.sample)
    if column.is_called(rf"{_TYPES} {_LOOSE_TYPES} genres?") and any(map(is_heading, words)):
        return True
    kinds = {is_film(cell) for cell in words if len(cell) < 20}
    is_typed = column.is_called(_TYPES) or column.mostly(lambda c: is_film(c) is not None)
    return False in kinds and len(words) < 10 and is_typed


_RATING = Role(
    "rating",
    (
        Sign(rf"{_MINE} {_RATINGS}", lambda column: is_mine(column) and _are_scores(column)),
        Sign(_RATINGS, lambda column: _are_scores(column) and not _is_known_as_other(column)),
        Sign("value", _are_scores),
    ),
    "the ratings",
    may_be_ratings,
)
_USER_SIGNS = (Sign("userid"), Sign(f"{roles.USER} watchedby"))
_TITLE_SIGNS = (
    Sign(roles.TITLE),
    Sign("films? movies? titles (film|movie|english|title)(title|name)s?", _are_titles),
    Sign("name"),
)
_YEAR_SIGNS = (
    Sign(roles.YEAR, lambda column: _have_years(column) and _is_of_the_film(column)),
    Sign("date yr", are_years),
)
_LINKS = Sign(r"\w*(url|link|uri) id", has_imdb_links)
_DATE_SIGNS = (
    Sign("ratedon rated(date|at) (rating|star)(date|time) daterated completiontime"),
    Sign("timestamp", mostly(lambda cell: parse_day(cell) or parse_whole(cell) is not None)),
    Sign("date datetime", lambda column: not are_years(column)),
    Sign("time date(added|logged) (created|updated|added|submitted)(on|at)?", _are_days),
)
_SEEN_ON_SIGNS = (
    Sign("(last)?(watched|seen|viewed|watch|viewing)(date|on|at) date(watched|seen|viewed)"),
    Sign("(last)?(watched|seen|viewed)", _are_days),
)
_EPISODE_SIGNS = (
    Sign(_EPISODES, _marks_episodes),
    Sign("(is)?a?(tv|(tv)?(series|show))", _are_flags),
)
_SEEN_SIGN = Sign("(have)?(i|you)?(seen|watched)(it|yet)? checked viewed done", _are_flags)
_STATUS_SIGN = Sign(r"\w*status state list shelf watchlist watched seen section", _are_statuses)
# Columns are assigned to roles in this order.
ROLES = (
    Role("title", _TITLE_SIGNS, "the titles"),
    Role("original_title", (Sign("originaltitle"),)),
    Role("year", _YEAR_SIGNS, "the films' years", lambda c: are_years(c) and _is_of_the_film(c)),
    Role("released", (Sign(roles.RELEASED, _have_years),), "the release dates"),
    _RATING,
    Role("imdb_id", (*roles.IMDB_SIGNS, _LINKS), "IMDb's ids", has_imdb_links),
    Role("tmdb_id", roles.TMDB_SIGNS),
    Role("movielens_id", (Sign("movielensid"),)),
    Role("movie", (Sign(roles.MOVIE_ID), Sign(roles.MOVIE)), "the films"),
    Role("date", _DATE_SIGNS, "the dates of the ratings", are_written_days),
    Role("seen_on", _SEEN_ON_SIGNS, "the dates of watching"),
    Role("time", (Sign("time", mostly(parse_clock)),)),
    Role(
        "type",
        (Sign(_TYPES, _are_types), Sign(_LOOSE_TYPES, _are_types)),
        "the types, such as film or series",
        _mixes_types,
    ),
    Role("episode", _EPISODE_SIGNS, "the episodes of series"),
    Role("status", (_STATUS_SIGN,), "the statuses, such as watched or planned", _are_statuses),
    Role("seen", (_SEEN_SIGN,), "the ticks for films that you have seen", _are_flags),
    Role("listed", (Sign("listed (on|in)?(watch|wish)list (want)?to(watch|see)", _are_flags),)),
    Role("liked", (Sign("liked? favou?rite", _are_flags),)),
    Role("user", (*_USER_SIGNS, Sign("name", has_words)), "the people who rated"),
    Role("genres", (Sign("genres genre", lambda column: not _mixes_types(column)),)),
    Role("director", (Sign(roles.DIRECTOR, has_words),), "the directors"),
    Role("note", (Sign("(my)?reviews?", has_words), Sign("(my)?notes? comments? memo", has_words))),
    Role("tags", (Sign("tags"),)),
    Role("rewatch", (Sign("rewatch", _are_flags),)),
)
# The roles of columns that a person may have added to a service's export.
ADDED_ROLES = (_RATING, Role("user", _USER_SIGNS))
NAMING = ("title", "original_title", "imdb_id", "tmdb_id", "movielens_id", "movie")


def is_header(names: list[str]) -> bool:
    """Whether a line is a header: it names a film column, and a rating, year or id column."""
    columns = [TableColumn(name) for name in names]
    plainly = {role.name: " ".join(sign.spellings for sign in role.signs[:2]) for role in ROLES}
    plainly |= {"title": f"{plainly['title']} name", "imdb_id": roles.IMDB, "year": roles.YEAR}
    plainly["rating"] = f"{_MINE} {roles.RATING}"
    found = {role for role, words in plainly.items() if any(c.is_called(words) for c in columns)}
    more = {"rating", "year", *NAMING[2:5]} if "title" in found else {"rating"}
    return bool(found.intersection(NAMING) and found & more)


def is_name(name: str) -> bool:
    return any(role.knows(TableColumn(name)) for role in ROLES)
