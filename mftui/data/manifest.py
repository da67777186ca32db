"""dataset.toml, in which a data set states how it is read, and its default settings."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field

from mftui.errors import MftuiError
from mftui.tables.answers import Answers, check_answers
from mftui.tables.archive import Member
from mftui.tables.delimited import decode
from mftui.text import quoted

_ANSWERS = ("scale", "columns", "shape", "sheet", "dates", "encoding")
_KEYS = (*_ANSWERS, "skip_unknown_movies", "defaults")


@dataclass(frozen=True)
class Manifest:
    answers: Answers = field(default_factory=Answers)
    skip_unknown_movies: bool = False
    # Default training settings, keyed by the model's name.
    defaults: Mapping[str, Mapping[str, object]] = field(default_factory=dict)


def read_manifest(member: Member | None) -> Manifest:
    if member is None:
        return Manifest()
    try:
        stated = tomllib.loads(decode(member.read(megabytes=1), member.name)[0])
    except (ValueError, RecursionError) as error:
        raise MftuiError(f"{member.name} is not valid TOML: {error}") from error
    if unknown := sorted(stated.keys() - _KEYS):
        raise MftuiError(f"{member.name}: {quoted(unknown[0])} is not one of {', '.join(_KEYS)}")
    if not isinstance(stated.get("scale", []), list):
        raise MftuiError(f"{member.name}: scale must be like [1, 10]")
    try:
        answers = check_answers(**{key: stated.pop(key) for key in _ANSWERS if key in stated})
    except MftuiError as error:
        raise MftuiError(f"{member.name}: {error}") from None
    if not isinstance(stated.get("skip_unknown_movies", False), bool):
        raise MftuiError(f"{member.name}: skip_unknown_movies must be true or false")
    defaults = stated.get("defaults", {})
    if not isinstance(defaults, dict) or not all(map(_is_settings, defaults.values())):
        raise MftuiError(f"{member.name}: settings go under a model's name, as in [defaults.sgd]")
    return Manifest(answers, **stated)


def _is_settings(table: object) -> bool:
    return isinstance(table, dict) and all(isinstance(v, int | float | str) for v in table.values())
