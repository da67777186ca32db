"""Stars, years and ids: what the journal accepts, and how files spell them."""

from dataclasses import replace

from mftui.errors import MftuiError
from mftui.film import Film
from mftui.text import plain

LONGEST_TITLE = 500
YEARS = range(1800, 2200)
HALF_STARS = tuple(halves / 2 for halves in range(1, 11))


def check_stars(stars: float) -> float:
    if stars not in HALF_STARS:
        raise MftuiError(f"stars run from 0.5 to 5 in steps of a half, so {stars:g} won't do")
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
