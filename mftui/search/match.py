"""Finding the catalog's movie for a title, a year and ids. A wrong match is worse than none."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mftui.film import Film, parse_imdb_id
from mftui.search.catalog import DOMINANT, Counts, Titled, popularity
from mftui.search.keys import Found, Known, TitleKeys, key_of
from mftui.search.suggestions import likely, suggest
from mftui.search.title_forms import ALIKE, Wanted, sole, whole_titles
from mftui.search.titles import fold, split_bare_year, split_title, split_year, without_article
from mftui.text import plain

_OBSCURE = 2_000  # A title without a year does not match a film with fewer votes.
# A film over this many times less popular than the best match is not offered as another choice.
_UNHEARD_OF = 100


class Certainty(IntEnum):
    NONE = 0
    LOOSE = 1  # the title or the year differs a little, or there is no year
    EXACT = 2  # by title and year
    ID = 3


@dataclass(frozen=True)
class Match:
    row: int | None
    others: tuple[int, ...] = ()  # rows that fit equally well
    certainty: Certainty = field(default=Certainty.NONE, compare=False)


class Matcher:
    """Matches films to one catalog. `cache` is the path prefix of that catalog's cached indexes."""

    def __init__(self, catalog: Titled, counts: Counts, cache: Path | None = None) -> None:
        self.catalog, self._counts, self.cache = catalog, counts, cache
        self._keys = TitleKeys(catalog, cache)

    @cached_property
    def _popularity(self) -> NDArray[np.float64]:
        return np.maximum(popularity(self.catalog.movies, self._counts), 1)

    def warm(self) -> None:
        """Build or read the index now. A profile whose films all have ids needs none."""
        _ = self._keys.table

    def match(self, films: Sequence[Film]) -> list[Match]:
        """Match by IMDb or TMDb id, or else by title and year. It is far faster in bulk."""
        films = self._with_years(films)
        by_imdb = self._movies_by("imdb_id", [film.imdb_id for film in films])
        by_tmdb = self._movies_by("tmdb_id", [film.tmdb_id for film in films])
        matches, doubtful = {}, {}
        for film in films:
            movies = by_imdb.get(film.imdb_id) or by_tmdb.get(film.tmdb_id) or {}
            if (other := by_tmdb.get(film.tmdb_id)) and not other.keys() & movies.keys():
                matches[film] = Match(None)  # Its two ids belong to different films.
            elif any(_is_plainly(film, movie) for movie in movies.values()):
                matches[film] = self._best(dict.fromkeys(movies, 1), Certainty.ID)
            else:
                doubtful[Wanted(film)] = movies
        found = self._keys.look_up(k for each in doubtful if each.name for k in each.all_keys())
        self._keys.compare(
            (wanted.key, wanted.year)
            for wanted, movies in doubtful.items()
            if wanted.year and not movies
            if not any(known.year == wanted.year for known in found[wanted.key])
        )
        for wanted, movies in doubtful.items():
            if not movies:
                matches[wanted.film] = self._by_name(wanted, found)
            elif self._contradicts(wanted, movies, found):
                matches[wanted.film] = Match(None)
            else:
                matches[wanted.film] = self._best(dict.fromkeys(movies, 1), Certainty.ID)
        return [matches[film] for film in films]

    def likely(self, films: Sequence[Film]) -> list[int | None]:
        """For films that `match` left unmatched, the movie that each probably is, if any."""
        # If the catalog has the film's id, the title contradicted it. Try the title, then the id.
        by_id = self._movies_by("imdb_id", [film.imdb_id for film in films])
        named = [replace(film, imdb_id=None) if by_id[film.imdb_id] else film for film in films]
        named = self._with_years(named)
        rows = likely(self._keys, self._popularity, named)
        bare = {at: f.title for at, f in enumerate(named) if not (f.year or f.imdb_id or f.tmdb_id)}
        for at, row in zip(bare, self.best_known(list(bare.values())), strict=True):
            rows[at] = rows[at] if row is None else row
        return [
            min(by_id[film.imdb_id], default=None) if row is None else row
            for film, row in zip(films, rows, strict=True)
        ]

    def best_known(self, titles: Sequence[str]) -> list[int | None]:
        """For each title with no year, the best-known movie with that title or subtitle."""
        wanted = [Wanted(film) for film in self._with_years(list(map(Film, titles)))]
        found = self._keys.look_up(key for each in wanted for key in each.all_keys())

        def best(each: Wanted) -> int | None:
            whole = each.named(found) + each.first_parts(found)
            parts = found[each.key] if " " in without_article(each.name) else []
            weights = {k.row: 1 / _UNHEARD_OF for k in parts} | {k.row: 1.0 for k in whole}
            return next(iter(self._ranked(weights)), None) if each.name and not each.year else None

        return list(map(best, wanted))

    def suggest(self, film: Film, limit: int) -> list[int]:
        """The movies nearest to `film` in name and year, for a person to choose from."""
        rows = [*self.likely([film]), *suggest(self._keys, self._popularity, film, limit)]
        return [row for row in dict.fromkeys(rows) if row is not None][:limit]

    def parse(self, text: str) -> Film:
        """Parse an IMDb id, or a title that may end with its year, in brackets or not."""
        if imdb_id := parse_imdb_id(plain(text), bare=False):
            return Film("", imdb_id=imdb_id)
        title, year, aliases = split_title(text)
        title = split_year(text)[0] if aliases else title
        return self._with_years([Film(title, year)])[0]

    def _with_years(self, films: Sequence[Film]) -> list[Film]:
        """Read "Heat 1995" as Heat (1995), unless the catalog has a title such as "Heat 1995"."""
        dated = {f: d for f in films if (d := split_bare_year(f.title)) and f.year in (None, d[1])}
        found = self._keys.look_up(key_of(film.title) for film in dated)
        read = {
            film: replace(film, title=title, year=year)
            for film, (title, year) in dated.items()
            if not found[key_of(film.title)]
        }
        return [read.get(film, film) for film in films]

    def lookup(self, text: str, every: bool = False) -> list[int]:
        """The rows of the movies that a typed name could mean, the best known first.

        If one is at least DOMINANT times as popular as the next, only it is returned, unless
        `every` is set.
        """
        film = self.parse(text)
        if film.imdb_id:
            movies = self._movies_by("imdb_id", [film.imdb_id])[film.imdb_id]
            return self._ranked(dict.fromkeys(movies, 1))
        wanted = Wanted(film)
        found = self._keys.look_up(wanted.all_keys())
        if film.year:
            weights = next((fits for fits, _ in self._candidates(wanted, found) if fits), {})
        else:
            named = wanted.named(found)
            has_article = without_article(wanted.name) != wanted.name
            worded = [known for known in named if has_article and wanted.has_article_of(known)]
            weights = wanted.weights(worded or named)
        weights = self._with_longer_titles(wanted, weights)
        rows = self._ranked(weights)
        return rows[:1] if not every and self._has_dominant(weights) else rows

    def _with_longer_titles(self, wanted: Wanted, weights: dict[int, float]) -> dict[int, float]:
        """Add well-known movies whose titles start with the typed words, such as "Shawshank"."""
        bare = without_article(wanted.name)
        names = self._keys.table.filter(pl.col("name").str.contains(f"{bare} ", literal=True))
        longer = {
            row: 1.0
            for row, name, _, year, _, is_part in names.iter_rows()
            if not is_part and wanted.year in (None, year)
            if without_article(name).startswith(f"{bare} ")
        }
        if weights:
            best = self._known(weights)
            least = best * (DOMINANT if self._has_dominant(weights) else 1)
            famous = (row for row in longer if self._popularity[row] > least)
            # Weigh them to tie with the film that has exactly this title, so both are listed.
            return {row: best / self._popularity[row] for row in famous} | weights
        # Do not pick an obscure film as the sole match: "Barbie" is not just any Barbie film.
        is_known = (self._popularity[list(longer)] > np.quantile(self._popularity, 0.95)).any()
        return longer if is_known or not self._has_dominant(longer) else {}

    def _contradicts(self, wanted: Wanted, movies: dict[int, Film], found: Found) -> bool:
        """Whether the wanted film's title, year or other id rules out `movies`, found by id."""
        from rapidfuzz import fuzz

        film, movie = wanted.film, next(iter(movies.values()))
        named = [known for key in wanted.all_keys() for known in found[key]]
        is_named = any(known.row in movies for known in named) or (
            bool(wanted.name) and fuzz.partial_ratio(wanted.key, key_of(movie.title)) >= ALIKE
        )
        has_years = wanted.year is not None and movie.year is not None
        is_near = not has_years or wanted.is_within(movie.year, 1)
        # Ignore a second id that the catalog lacks if the title and year agree. MovieLens keeps
        # ids that IMDb and TMDb have since merged.
        if _ids_differ(film, movie):
            return not (is_named and is_near)
        others = [
            known
            for known in whole_titles(found[wanted.key])
            if known.row not in movies and known.name == wanted.name
            if wanted.year in (None, known.year)
            # Ignore an obscure film of that title, since a translation can match one by chance.
            if not is_near or DOMINANT * self._popularity[known.row] > self._known(movies)
        ]
        if is_named:  # The years may differ by up to ten, unless a remake fits the wanted year.
            return not is_near and (bool(others) or not wanted.is_within(movie.year, 10))
        # Accept a different title that names no other film, since IMDb's exports translate titles.
        return bool(wanted.name) and (bool(others) or not is_near)

    def _by_name(self, wanted: Wanted, found: Found) -> Match:
        film = wanted.film
        if not film.title:
            return self._best(dict.fromkeys(self._by_movielens_id(film), 1), Certainty.ID)
        for weights, certainty in self._candidates(wanted, found):
            if weights:
                ids = self.catalog.movies["movie_id"] if film.movielens_id else None
                by_id = {r: 1.0 for r in weights if ids is not None and ids[r] == film.movielens_id}
                return self._best(by_id or weights, certainty)
        return Match(None)

    def _candidates(
        self, wanted: Wanted, found: Found
    ) -> Iterator[tuple[dict[int, float], Certainty]]:
        """Yield the rows that each rule finds, with their weights, the surest rule first."""

        def fitting(names: Iterable[Known]) -> dict[int, float]:
            return wanted.weights([name for name in names if not _ids_differ(wanted.film, name)])

        year = wanted.year
        named = wanted.named(found)
        if year is None:
            weights = fitting(named) | dict.fromkeys(fitting(wanted.first_parts(found)), 1.0)
            short = fitting(known for known in found[wanted.key] if self._is_short_title(known))
            if short and self._known(short) > _UNHEARD_OF * (
                self._known(weights) if weights else 0
            ):
                weights = short
            if named and all(known.year is None for known in named):
                yield weights if self._has_dominant(weights) else {}, Certainty.EXACT
            elif weights and self._has_dominant(weights) and not self._is_obscure(weights):
                yield weights, Certainty.LOOSE
            return
        exact = [
            known
            for known in (*named, *whole_titles(found[wanted.key]))
            if known.year == year and wanted.has_article_of(known)
        ]
        wholly = [known for known in exact if known.key == wanted.whole] or exact
        # Allow a year's difference, since festival and release dates often lie in different years.
        near = [k for k in named if wanted.has_article_of(k) and wanted.is_within(k.year, 1)]
        titled = fitting([known for known in wholly if known.name == wanted.name] or wholly)
        weights = titled or fitting(near)
        # Prefer a famous subtitled film to an obscure exact title: Dune (2021) is "Dune: Part One".
        parts = fitting(sole([k for k in found[wanted.key] if k.is_part and k.year == year]))
        if weights and parts and self._known(parts) > _UNHEARD_OF * self._known(weights):
            yield parts, Certainty.LOOSE
        # A different article makes the match loose: "A Love Story" need not be "Love Story".
        is_exact = titled and _article(wanted.name) in [_article(known.name) for known in wholly]
        yield weights, Certainty.EXACT if is_exact else Certainty.LOOSE
        for names in wanted.loosely(year, found, self._keys):
            yield fitting(names), Certainty.LOOSE

    def _is_short_title(self, known: Known) -> bool:
        """Whether a part of a title identifies its film alone, as "Dr. Strangelove" does."""
        title = fold(self.catalog.movies["title"][known.row]) if known.is_part else ""
        is_subtitle = title.endswith(known.name) and known.name.count(" ") > 1
        return is_subtitle or title.startswith(f"{known.name} or ")

    def _is_obscure(self, rows: Iterable[int]) -> bool:
        """Whether every row is so obscure that a translated title may match by chance."""
        row = max(rows, key=self._popularity.__getitem__)
        has_votes = "votes" in self.catalog.movies and self.catalog.movies["votes"][row] is not None
        return has_votes and self._popularity[row] < _OBSCURE

    def _by_movielens_id(self, film: Film) -> list[int]:
        """Look up a MovieLens id. A catalog counts as MovieLens if all its movies have IMDb ids."""
        if film.movielens_id is None or film.imdb_id or not self._is_movielens:
            return []
        return self.catalog.movies["movie_id"].eq(film.movielens_id).arg_true().to_list()

    @cached_property
    def _is_movielens(self) -> bool:
        movies = self.catalog.movies
        is_linked = not movies["imdb_id"].has_nulls() and movies["tmdb_id"].count() > 0
        return is_linked and movies["movie_id"].dtype.is_integer()

    def _known(self, rows: Iterable[int]) -> float:
        """The popularity of the best-known row."""
        return float(max(self._popularity[row] for row in rows))

    def _has_dominant(self, weights: dict[int, float]) -> bool:
        known = sorted((self._popularity[row] * w for row, w in weights.items()), reverse=True)
        return len(known) < 2 or known[0] >= DOMINANT * known[1]

    def _best(self, weights: dict[int, float], certainty: Certainty) -> Match:
        if len(weights) < 2:
            return Match(min(weights), (), certainty) if weights else Match(None)
        best, *others = self._ranked(weights)
        least = self._popularity[best] / _UNHEARD_OF
        return Match(best, tuple(r for r in others if self._popularity[r] >= least), certainty)

    def _ranked(self, weights: dict[int, float]) -> list[int]:
        return sorted(weights, key=lambda row: (-self._popularity[row] * weights[row], row))

    def _movies_by(self, column: str, ids: Sequence[object]) -> dict[object, dict[int, Film]]:
        movies: dict[object, dict[int, Film]] = defaultdict(dict)
        if wanted := [each for each in ids if each]:
            known = self.catalog.movies[["title", "year", "imdb_id", "tmdb_id"]].with_row_index()
            for row, *about in known.filter(pl.col(column).is_in(wanted)).iter_rows():
                movie = Film(*about)
                movies[getattr(movie, column)][row] = movie
        return movies


def _article(name: str) -> str:
    return name.removesuffix(without_article(name))


def _is_plainly(film: Film, movie: Film) -> bool:
    """Whether the title and year agree, so that a match by id needs no further check."""
    is_dated_alike = not (film.year and movie.year) or abs(film.year - movie.year) <= 1
    return film.title == movie.title and is_dated_alike


def _ids_differ(one: Film, other: Film | Known) -> bool:
    if one.imdb_id and other.imdb_id and one.imdb_id != other.imdb_id:
        return True
    return bool(one.tmdb_id and other.tmdb_id and one.tmdb_id != other.tmdb_id)
