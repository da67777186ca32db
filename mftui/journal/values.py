"""Validating and parsing star ratings, years and notes."""

from dataclasses import replace

from mftui.errors import MftuiError
from mftui.film import Film
from mftui.journal.log import Viewing
from mftui.search.titles import LONGEST_TITLE
from mftui.tables.cells import YEARS, parse_score
from mftui.text import plain, showable

HALF_STARS = tuple(halves / 2 for halves in range(1, 11))


def check_stars(stars: float) -> float:
    if stars not in HALF_STARS:
        raise MftuiError(f"stars run from 0.5 to 5 in steps of a half, not {stars:g}")
    return float(stars)


def check_film(film: Film) -> Film:
    film = replace(film, title=plain(film.title))
    if not (film.title or film.imdb_id or film.tmdb_id or film.movielens_id):
        raise MftuiError("a film needs a title or an id")
    if len(film.title) > LONGEST_TITLE:
        raise MftuiError(f"a title can have at most {LONGEST_TITLE} characters")
    if film.year is not None and film.year not in YEARS:
        raise MftuiError(f"{film.year} is not the year of a film")
    return film


def check_note(text: str) -> str:
    """Remove control characters and outer spaces from a note, and keep its lines."""
    return "\n".join(showable(line.expandtabs(4)).rstrip() for line in text.splitlines()).strip()


def check_viewing(viewing: Viewing) -> Viewing:
    return viewing._replace(
        stars=None if viewing.stars is None else check_stars(viewing.stars),
        note=check_note(viewing.note),
        tags=tuple(dict.fromkeys(filter(None, map(plain, viewing.tags)))),
    )


def parse_stars(text: str) -> float:
    """Read the stars that were typed for one film. 0 means to clear the rating."""
    score = parse_score(text)
    if score is None or score[1] not in (None, 5):
        raise MftuiError(f"'{text}' is not a number of stars; give 0.5 to 5, or 0 to clear")
    return score[0] and check_stars(score[0])
