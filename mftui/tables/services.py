"""Recognising a service's export by its header. The services are listed in services.toml."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from mftui.tables.cells import RatingScale, parse_scale
from mftui.tables.roles import letters


@dataclass(frozen=True)
class Service:
    """How to read one kind of file that a service exports."""

    name: str
    # The header's columns, without case or punctuation, each as `name` or `name=role`. `a|b` means
    # either name, and `name?` is optional. A file may have other columns too, unless `is_exact`.
    header: str = ""
    scale: RatingScale | None = None
    # What a row without a rating or a status means, such as "watched" or "watchlist".
    holds: str | None = None
    files: str = ""  # A pattern for the paths to read in the service's zip or folder.
    episodes: str = ""  # A pattern for the titles of episodes.
    is_exact: bool = False
    is_source: bool = True  # False for a format that many different tools write.
    has_html: bool = False  # True if the notes are HTML.
    has_series_ids: bool = False  # True if each series and episode has its own IMDb id.
    has_any_scale: bool = False  # True if members choose their own top within the scale.

    def columns(self, names: Sequence[str]) -> dict[str, str] | None:
        """Map each column to its role, or "". None if the header is not this service's."""
        written = {letters(name): name for name in reversed(names)}
        found: dict[str, str] = {}
        for word in self.header.split():
            spellings, _, role = word.partition("=")
            if named := [written[s] for s in spellings.rstrip("?").split("|") if s in written]:
                found[named[0]] = found.get(named[0]) or role
            elif not spellings.endswith("?"):
                return None
        others = (name for name in names if name not in found and not name.startswith("unnamed "))
        return None if self.is_exact and any(others) else found


def _read_services() -> Iterator[Service]:
    text = Path(__file__).with_name("services.toml").read_text("utf-8")
    for service in tomllib.loads(text)["service"]:
        for kind in service.pop("kinds", [{}]):
            header = f"{service.get('header', '')} {kind.get('header', '')}"
            fields = service | kind | {"header": header}
            scale = fields.pop("scale", None)
            yield Service(**fields, scale=scale and parse_scale(scale))


PLAIN = Service("a plain table")
SERVICES = tuple(_read_services())
NETFLIX_HISTORY = next(each for each in SERVICES if each.name == "Netflix" and each.is_exact)
EXPORTED_FILES = re.compile("|".join(service.files for service in SERVICES if service.files))

_HOLDS_BY_NAME = {
    "list": r"^lists/.*\.csv|^lists[-/]list-.*\.json",
    "watchlist": r"(watch|wish).?list|to.?(watch|see)|(un|not.?)(watched|seen)",
    "watched": r"watched|(?<![a-z])seen(?![a-z])",
    "liked": r"^likes/films|favorites.*\.json",
}


def recognise(names: Sequence[str]) -> tuple[Service, dict[str, str]]:
    for service in SERVICES:
        if (columns := service.columns(names)) is not None:
            return service, columns
    return PLAIN, {}


def holds_by_name(file: str) -> str | None:
    """What a file's name says that it holds: "list", "watchlist", "watched", "liked" or None."""
    name = re.sub(r"^.*/(?=lists/list-)|^(?!likes/|lists/).*/", "", file.lower())
    return next((holds for holds, words in _HOLDS_BY_NAME.items() if re.search(words, name)), None)
