"""The options that say how to read a table, which a user gives where a guess is in doubt."""

import codecs
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from mftui.errors import MftuiError

SHAPES = {
    "list": "one rating in each row",
    "user-rows": "a matrix, people in rows",
    "movie-rows": "a matrix, films in rows",
}
HOLDS = {"watched": "watched films", "watchlist": "the watchlist"}
IDS = {"tmdb": "TMDb's", "imdb": "IMDb's", "movielens": "MovieLens's", "own": "this data set's"}


@dataclass(frozen=True)
class Answers:
    """Each option is text, as on the command line. An option that is None is guessed."""

    # Maps a role, such as "rating", to a column's name or its number from 1, or to "" for no
    # column.
    columns: Mapping[str, str] = field(default_factory=dict, hash=False)
    scale: str | None = None
    dates: str | None = None  # one of dates.ORDERS
    holds: str | None = None  # one of HOLDS
    ids: str | None = None  # one of IDS
    person: str | None = None
    shape: str | None = None  # one of SHAPES
    sheet: str | None = None
    encoding: str | None = None  # used only for text that is not Unicode
    never_ask: bool = False  # If True, take the likeliest answer instead of raising Ambiguous.

    def given(self) -> dict[str, Any]:
        return {option: value for option, value in asdict(self).items() if value}

    def __or__(self, later: "Answers") -> "Answers":
        changes: dict[str, Any] = later.given() | {"columns": {**self.columns, **later.columns}}
        return replace(self, **changes)

    def setting(self, option: str, value: str | None) -> "Answers":
        changes: dict[str, Any] = {option: value}
        return replace(self, **changes)


def check_answers(**options: Any) -> Answers:
    """Validate options from the API, a file or a command. `scale` may be a number or a pair."""
    # Imported here, since a launch needs `Answers` but seldom has any to check.
    from mftui.tables.cells import parse_scale
    from mftui.tables.dates import ORDERS

    scale, columns = options.get("scale"), options.pop("columns", None) or {}
    if scale is not None:
        ends = scale if isinstance(scale, list | tuple) else [scale]
        options["scale"] = str(parse_scale("..".join(map(str, ends))))
    if not isinstance(columns, Mapping):
        raise MftuiError('columns must be like {rating = "My Score"}')
    for option, values in {"shape": SHAPES, "dates": ORDERS, "holds": HOLDS, "ids": IDS}.items():
        if options.get(option) not in (None, *values):
            raise MftuiError(f"{option} must be one of {', '.join(values)}")
    if not isinstance(options.get("sheet") or "", str):
        raise MftuiError("sheet must be a sheet's name")
    if encoding := options.get("encoding"):
        try:
            options["encoding"] = codecs.lookup(encoding).name
        except (LookupError, TypeError, ValueError):
            raise MftuiError(f"{encoding!r} is no encoding: give one such as cp1250") from None
    named = {str(role): "" if name is None else str(name) for role, name in columns.items()}
    return Answers(named, **options)
