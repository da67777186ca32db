"""A film's title, year and public ids, which do not depend on any catalog."""

import re
from dataclasses import dataclass

# These are pattern strings, so that Python and polars can both use them. IMDB_ID matches
# "tt0133093", "tt133093" or a URL that contains either. BARE_ID matches "133093", or "133093.0" as
# a spreadsheet may write it.
IMDB_ID = r"(?i)(?:^|/)tt0*([1-9][0-9]{0,9})(?:[/?]|$)"
BARE_ID = r"^0*([1-9][0-9]{0,9})(?:[.,]0{1,2})?$"
TMDB_ID = r"(?i)themoviedb\.org/movie/([1-9][0-9]{0,9})"
GROUPING = r"[,.' ]([0-9]{3})"


@dataclass(frozen=True, slots=True)
class Film:
    title: str
    year: int | None = None
    imdb_id: str | None = None  # "tt0133093"
    tmdb_id: int | None = None
    movielens_id: int | None = None
    address: str | None = None  # Letterboxd's URL for the film, which survives a renaming.

    def __str__(self) -> str:
        name = self.title or self.imdb_id or f"film {self.tmdb_id or self.movielens_id}"
        return f"{name} ({self.year})" if self.year else name


def parse_imdb_id(text: str, bare: bool = True) -> str | None:
    """Return the id as "tt0133093", or None. A plain number is accepted only if `bare`."""
    number = _number(text, IMDB_ID, bare)
    return f"tt{number:07}" if number else None


def parse_tmdb_id(text: str) -> int | None:
    return _number(text, TMDB_ID, bare=True)


def _number(text: str, pattern: str, bare: bool) -> int | None:
    if not text:  # Skip the patterns, since most rows have no id.
        return None
    found = re.search(pattern, text) or (bare and re.search(BARE_ID, re.sub(GROUPING, r"\1", text)))
    return int(found[1]) if found else None
