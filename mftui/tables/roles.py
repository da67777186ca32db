"""Choosing a column for each role, such as the title or the rating.

A column is used only where its name and its values agree, and nothing competes with it.
Anything else is a question for the person.
"""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import islice

import polars as pl

from mftui.errors import Ambiguous, MftuiError, as_argument
from mftui.film import parse_imdb_id, parse_tmdb_id
from mftui.tables.cells import SCALE_IN_NAME, is_blank, parse_score, parse_whole, read_score
from mftui.tables.delimited import Table
from mftui.text import quoted

SAMPLE = 200  # The number of cells by which a column is judged.

# The column names for each role, as regular expressions that must match all of `TableColumn.key`.
# Spaces separate alternatives, the likeliest first.
USER = (
    "user uid customerid customer personid person memberid member username rater viewer "
    "(critic|reviewer|rater|viewer|profile|member|person)(id|name)? ratedby who "
    "respondent participant voter judge nick(name)? account (reviewed|submitted)by e?mail(address)?"
)
MOVIE_ID = "movieid itemid filmid"
MOVIE = "movie item film iid mid titleid productid product"
TITLE = "title movietitle filmtitle primarytitle moviename filmname"
YEAR = "year releaseyear filmyear movieyear startyear year(of)?released?"
RELEASED = "released releasedate release premiered? premieredate datereleased pubdate"
DIRECTOR = "directors? directedby directors?names?"
RATING = "rating userrating stars? score rate grade userscore starrating mark points"
SUMMARY = (
    "(club|group|overall|grand)?(average|avg|mean|median|total|sum)s?(rating|score)?"
    "(given|(per|by)(person|member|user|film|movie))? "
    "count st(an)?d(ard)?dev(iation)? stdev variance "
    "(films|movies)(seen|watched|rated) (number|no)?of(ratings|votes|films|movies) "
    "(durch)?schnitt mittelwert ø summe gesamt moyenne promedio média gemiddelde"
)
CROSSES = ["x", "X"]  # "Not seen" in a matrix, but an unreadable rating in other tables.
# Stripped from a column's name: bracketed text, RecBole's type suffix, or a JSON parent key.
_ASIDE = re.compile(
    r"[(\[].*[)\]]|:(token|float)(_seq)?$"
    r"|^(film|movie|content|item|media)\.(?=(title|year|release|type|[ti]mdb))"
)


def letters(name: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", name.lower())


@dataclass(frozen=True, eq=False)
class TableColumn:
    name: str
    cells: pl.Series | None = None

    @cached_property
    def key(self) -> str:
        """The normalised name: "My Score (out of 10)" gives "myscore"."""
        return letters(SCALE_IN_NAME.sub("", _ASIDE.sub("", self.name[:200]).strip()))

    @cached_property
    def sample(self) -> list[str]:
        """The column's first cells that are not blank."""
        if self.cells is None:
            return []
        texts = self.cells.drop_nulls().head(50 * SAMPLE).cast(pl.String)
        return list(islice((text[:200] for text in texts if text and not is_blank(text)), SAMPLE))

    @cached_property
    def scores(self) -> list[float]:
        """The sample's values that could be ratings."""
        parsed = map(parse_score, self.sample)
        return [score[0] for score in parsed if score and abs(score[0]) <= 100]

    def is_called(self, spellings: str) -> bool:
        return bool(_pattern(spellings).fullmatch(self.key))

    def mostly(self, fits: Callable[[str], object]) -> bool:
        """Whether at least half of the sample passes `fits`. It is True for an empty column."""
        return 2 * sum(bool(fits(cell)) for cell in self.sample) >= len(self.sample)


@cache
def _pattern(spellings: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{spelling})" for spelling in spellings.split()))


Test = Callable[[TableColumn], bool]


def mostly(fits: Callable[[str], object], or_empty: bool = False) -> Test:
    return lambda column: column.mostly(fits) if column.sample else or_empty


has_words = mostly(re.compile(r"[^\W\d_]{2}").search)
has_imdb_links = mostly(lambda cell: parse_imdb_id(cell, bare=False))
# In a column named just "IMDb" or "TMDB", a small number is the site's score, not an id.
has_imdb_ids = mostly(lambda cell: parse_imdb_id(cell) and (parse_whole(cell) or 101) > 100, True)
has_tmdb_ids = mostly(lambda cell: (parse_tmdb_id(cell) or 0) > 100, or_empty=True)


@dataclass(frozen=True)
class Sign:
    """Evidence for a role: a column has one of these names, and its values pass the test."""

    spellings: str
    agrees: Test = lambda _: True

    def rank(self, column: TableColumn) -> int:
        return next(n for n, each in enumerate(self.spellings.split()) if column.is_called(each))


@dataclass(frozen=True)
class Role:
    name: str
    signs: Sequence[Sign] = ()  # The evidence for the role. The earliest sign that fits wins.
    holds: str = ""  # the role in words, such as "the titles" in "which column has the titles?"
    suggests: Test = lambda _: False  # Whether a column's values alone suggest the role.

    def knows(self, column: TableColumn) -> bool:
        return any(column.is_called(sign.spellings) for sign in self.signs)


def has_scores(column: TableColumn) -> bool:
    scores = [read_score(cell) for cell in column.sample if cell not in CROSSES]
    return 2 * sum(score != score for score in scores) <= len(scores) - scores.count(None)


def is_counter(column: TableColumn) -> bool:
    """Whether the column numbers the rows."""
    counts = [[str(n + first) for n in range(len(column.sample))] for first in (0, 1)]
    return len(column.sample) > 2 and column.sample in counts


IMDB = r"imdb(id|url|link|number|code)? t?const"
IMDB_SIGNS = (
    Sign("imdbid tconst const"),
    Sign(r"(\w*ids?)?imdb imdb(url|link|number|code)", has_imdb_ids),
)
TMDB_SIGNS = (Sign("tmdbid themoviedbid"), Sign(r"(\w*ids?)?tmdb tmdb(url|link)", has_tmdb_ids))


class UnclearColumns(Ambiguous):
    """A question on columns. `candidates` has each doubtful role's columns, likeliest first."""

    def __init__(self, table: Table, question: str, choice: "ColumnChoice") -> None:
        super().__init__(table.name, question, "column", {})
        self.table, self.candidates, self.guess = table, choice.doubts, choice.columns

    def advice(self) -> str:
        def way(role: str, name: str) -> str:
            return f"--column {role}={as_argument(name) if name else 'none'}"

        if len(self.candidates) == 1:
            ((role, names),) = self.candidates.items()
            ways = (way(role, name) for name in [*names[:3], *[""] * ("" in names[3:])])
            return f"Say which with {' or '.join(ways)}"
        ways = (way(role, self.guess.get(role, "")) for role in self.candidates)
        return f"It has {listing(self.table.frame.columns)}. Say which, as in {' '.join(ways)}"


@dataclass
class ColumnChoice:
    """The choice of a column for each role. A role in doubt gets its likeliest column."""

    table: Table
    roles: Sequence[Role]
    given: Mapping[str, str]  # The columns that the person or a service fixed. "" means none.
    columns: dict[str, str] = field(default_factory=dict)
    # The candidate columns for each role in doubt, the likeliest first. "" stands for no column.
    doubts: dict[str, list[str]] = field(default_factory=dict)

    @cached_property
    def all(self) -> dict[str, TableColumn]:
        return {cells.name: TableColumn(cells.name, cells) for cells in self.table.frame}

    def free(self) -> list[TableColumn]:
        taken = set(self.columns.values())
        return [column for name, column in self.all.items() if name not in taken]

    def by_name(self, without: Collection[str] = ()) -> "ColumnChoice":
        self.columns |= {role: name for role, name in self.given.items() if name}
        for role in self.roles:
            if role.name not in self.given:
                self._fill(role, [c for c in self.free() if c.name not in without])
        return self

    def _fill(self, role: Role, free: list[TableColumn]) -> None:
        tiers = [
            sorted(
                (c for c in free if c.is_called(sign.spellings) and sign.agrees(c)), key=sign.rank
            )
            for sign in role.signs
        ]
        # Take the best-named column that has values. If another column fits the same sign and has
        # different values, record a doubt.
        for columns in tiers:
            if filled := [column for column in columns if column.sample]:
                first = self.table.frame[filled[0].name]
                rivals = [c.name for c in filled[1:] if not self.table.frame[c.name].equals(first)]
                self.columns[role.name] = first.name
                if rivals:
                    self.doubts[role.name] = [first.name, *rivals]
                return
        if empty := [column for columns in tiers for column in columns]:
            self.columns[role.name] = empty[0].name

    def filled(self, *roles: str) -> list[TableColumn]:
        """The columns of these roles, leaving out any that are missing or empty."""
        columns = (self.all[self.columns[role]] for role in roles if role in self.columns)
        return [column for column in columns if column.sample]

    def doubt(self, role: str, names: Sequence[str]) -> None:
        """Record `names` as the role's candidates and take the first, unless the role is given."""
        if role not in self.given and names:
            self.doubts[role] = list(dict.fromkeys(names))
            self.columns.pop(role, None)
            for other in [other for other, name in self.columns.items() if name == names[0]]:
                del self.columns[other]
            if names[0]:
                self.columns[role] = names[0]

    def by_values(self, *wanted: str) -> None:
        """Guess each unassigned role in `wanted` from the cell values, and record a doubt."""
        for role in self.roles:
            if role.name in wanted and not (self.filled(role.name) or role.name in self.doubts):
                names = [c.name for c in self.free() if c.sample and role.suggests(c)]
                self.doubt(role.name, names and [*names, ""])

    def question(self) -> list[Ambiguous]:
        """Build one question for all the roles in doubt, or none."""
        if not self.doubts:
            return []
        places = {name: at for at, name in enumerate(self.all)}
        self.doubts = dict(
            sorted(self.doubts.items(), key=lambda d: places.get(d[1][0], len(places)))
        )
        if len(self.doubts) > 1:
            question = "which column is which?"
        else:
            (role,) = self.doubts
            any_ = ", if any," if "" in self.doubts[role] else ""
            holds = next(each.holds for each in self.roles if each.name == role)
            question = f"which column{any_} has {holds or role}?"
        return [UnclearColumns(self.table, f"{self.table.name}: {question}", self)]


def find_given(table: Table, roles: Sequence[Role], said: Mapping[str, str]) -> dict[str, str]:
    """Resolve the person's `--column` answers to exact names of roles and of columns."""
    names, given = table.frame.columns, dict[str, str]()
    for word, wanted in said.items():
        role = next((r for r in roles if letters(r.name) == letters(word)), None)
        role = role or next((r for r in roles if r.knows(TableColumn(word))), None)
        if role is None:
            known = ", ".join(role.name for role in roles if role.signs)
            raise MftuiError(f"a column cannot be the {quoted(word)}; it can be: {known}")
        found = [name for name in names if name == wanted]
        found += [name for name in names if letters(name) == (letters(wanted) or None)]
        found += [name for n, name in enumerate(names, 1) if str(n) == wanted]
        if not found and wanted.lower() not in ("", "none"):
            raise MftuiError(f"{table.name} has no column {quoted(wanted)}, only {listing(names)}")
        if found and found[0] in given.values():
            raise MftuiError(f"the column {quoted(found[0])} cannot hold two things")
        given[role.name] = found[0] if found else ""
    return given


def listing(names: Sequence[str], most: int = 8) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(name if len(name) < 30 else f"{name[:29]}…" for name in names[:most]) + more
