"""Resolving each name (a film as a source gave it) to a catalog row."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import polars as pl

from mftui.data.dataset import ADDED_IDS, Catalog
from mftui.film import Film
from mftui.journal.datasets import KnownDataset, data_set_label
from mftui.journal.log import NO_FILM, Event, Name
from mftui.search.catalog import cached
from mftui.search.match import Certainty, Matcher
from mftui.storage import cache_key

_CODE = re.compile(r"\S|[\w.:-]*\d[\w.:-]*")  # "a", "m17", "B00004RYTK"
_WORTH_CACHING = 100  # A search for at least this many films is cached. Each takes about 0.1 ms.


class RowFit(NamedTuple):
    row: int | None = None
    others: tuple[int, ...] = ()  # Rows that fit equally well.
    certainty: Certainty = Certainty.NONE
    imdb_id: str | None = None  # The name's own id, or one that was learnt from a catalog.

    @property
    def rows(self) -> tuple[int, ...]:
        return () if self.row is None else (self.row, *self.others)

    @property
    def is_sure(self) -> bool:
        """Whether it fits by an id, or as the only film of its title and year."""
        return self.certainty > (Certainty.EXACT if self.others else Certainty.LOOSE)


def refuses(refusals: Iterable[Film], film: Film) -> bool:
    return any(
        wrong.imdb_id == film.imdb_id
        if wrong.imdb_id and film.imdb_id
        else str(wrong).casefold() == str(film).casefold()
        for wrong in refusals
    )


def catalog_name(catalog: Catalog, row: int) -> Name:
    return catalog_names(catalog, [row])[0]


def catalog_names(catalog: Catalog, rows: Sequence[int]) -> list[Name]:
    """Make a `Name` for each row, by which it can be found again in this catalog or another."""
    names, label = [], data_set_label(catalog)
    for movie_id, *about in _cells(
        catalog, rows, "movie_id", "title", "year", "imdb_id", "tmdb_id"
    ):
        film, movie_id = Film(*about), str(movie_id)
        # Drop a title that only repeats the id, or it would match films of other data sets.
        if (film.title == f"Movie {movie_id}" and not (film.year and film.imdb_id)) or (
            film.title == movie_id and not (film.year or film.imdb_id) and _has_codes(catalog)
        ):
            film = replace(film, title="")
        names.append(Name(film, catalog.name if film.title else label, movie_id))
    return names


@lru_cache(maxsize=1)
def _has_codes(catalog: Catalog) -> bool:
    """Whether most movie ids are codes like "m17". If not, all count as titles, even "1917"."""
    ids = catalog.movies["movie_id"].head(100).cast(pl.String)
    return sum(bool(_CODE.fullmatch(each)) for each in ids) > len(ids) / 2


def _cells(catalog: Catalog, rows: Sequence[int], *columns: str) -> list[Any]:
    if len(rows) < 50:  # Indexing cell by cell is quicker than a gather for so few.
        chosen = [catalog.movies[column] for column in columns]
        return [tuple(column[int(row)] for column in chosen) for row in rows]
    at = pl.Series(rows, dtype=pl.UInt32)
    return list(zip(*(catalog.movies[c].gather(at).to_list() for c in columns), strict=True))


class Resolver:
    def __init__(self, catalog: Catalog, matcher: Matcher, data_set: KnownDataset) -> None:
        self.catalog, self.matcher, self.data_set = catalog, matcher, data_set
        self.learnt: dict[Name, str] = {}  # The IMDb id of the row that each name surely matched.
        self.unsaved: set[Name] = set()  # The learnt ids that are not yet in the journal.
        self._fits: dict[Name, RowFit] = {NO_FILM: RowFit()}
        self._likely: dict[Name, int | None] = {}

    def pick(self, row: int) -> Name:
        name = catalog_name(self.catalog, row)
        self._fits[name] = RowFit(row, (), Certainty.ID, name.film.imdb_id)
        return name

    def learn(self, name: Name, imdb_id: str) -> None:
        if not name.film.imdb_id and self.learnt.get(name) != imdb_id:
            self.learnt[name] = imdb_id
            self.unsaved.add(name)

    def look_up(self, names: Sequence[Name]) -> list[RowFit]:
        """Each name's fit, cached. Many names at once are far quicker than one by one."""
        new = [name for name in names if name not in self._fits]
        for find in (self._picked, self._by_known_id, self._by_matcher):
            if new and (found := find(new)):
                self._fits |= found
                new = [name for name in new if name not in found]
        return [self._fits[name] for name in names]

    def fit_given(self, name: Name, refusals: Sequence[Film], events: Sequence[Event]) -> RowFit:
        """A name's fit, given its refused matches and the days on which the film was watched.

        Once the person has refused a match, only a sure match to another film counts.
        """
        fit = self._fits[name]
        if fit.certainty == Certainty.LOOSE:
            made = self.catalog.movies["year"][fit.row or 0] or 0
            days = (e.day for e in events if e.kind in ("rated", "seen", "viewed") and e.value)
            if any(day and day.year < made for day in days):
                return RowFit(imdb_id=fit.imdb_id)  # Watched before the matched film was made.
        if not refusals:
            return fit
        if fit.imdb_id and fit.imdb_id in (wrong.imdb_id for wrong in refusals):
            match = self.matcher.match([name.film])[0]
            fit = RowFit(match.row, match.others, match.certainty)
        rows = [row for row in fit.rows if not refuses(refusals, self.catalog.film(row))]
        if len(rows) == 1 and fit.certainty >= Certainty.EXACT:
            return fit._replace(row=rows[0], others=())
        return RowFit(imdb_id=fit.imdb_id)

    def likely(self, names: Sequence[Name]) -> list[int | None]:
        """A probable row for each name that fits none, or None."""
        if new := [name for name in names if name not in self._likely]:
            rows = self._cached(self.matcher.likely, list(map(self._as_sought, new)))
            self._likely.update(zip(new, rows, strict=True))
        return [None if name.is_unreleased else self._likely[name] for name in names]

    def _cached(self, search: Callable[[list[Film]], list[Any]], films: list[Film]) -> list[Any]:
        """Cache a large search on disk, since each launch seeks the same unmatched films."""
        if len(films) < _WORTH_CACHING:
            return search(films) if films else []
        name = f"matches-{cache_key(search.__name__, repr(films))}-"
        return cached(self.catalog, self.matcher.cache, name, list, lambda: search(films))

    def _matches(self, films: list[Film]) -> list[Any]:
        return [(each.row, each.others, each.certainty) for each in self.matcher.match(films)]

    def _as_sought(self, name: Name) -> Film:
        """The film to search for. If IMDb's data added it, drop its id, which may be stale."""
        imdb_id = name.film.imdb_id
        was_added = imdb_id and name.movie_id in (imdb_id, str(ADDED_IDS + int(imdb_id[2:])))
        return (
            replace(name.film, imdb_id=None) if self.catalog.has_facts and was_added else name.film
        )

    def _picked(self, names: list[Name]) -> dict[Name, RowFit]:
        """Find the rows of names picked from a catalog, if their movie id is still that film's."""
        if not (picks := [name for name in names if name.movie_id is not None]):
            return {}
        rows, found = self.catalog.rows([str(name.movie_id) for name in picks]), {}
        cells = _cells(self.catalog, rows.clip(0).tolist(), "title", "year", "imdb_id")
        for name, row, (title, year, imdb_id) in zip(picks, rows.tolist(), cells, strict=True):
            if name.film.imdb_id and imdb_id:
                is_same = name.film.imdb_id == imdb_id
            elif name.film.title:
                is_same = (name.film.title, name.film.year) == (title, year)
            else:
                # If the row has a title now, trust the id only in the data set's old location.
                is_titled = title not in (name.movie_id, f"Movie {name.movie_id}")
                is_same = self.data_set.has_label(name.data_set or "", here=is_titled)
            if is_same and row >= 0:
                found[name] = self._fit(name, RowFit(row, (), Certainty.ID), imdb_id)
        return found

    def _by_known_id(self, names: list[Name]) -> dict[Name, RowFit]:
        """Find rows by IMDb ids that came from a catalog. An imported id goes to the matcher."""
        ids = [self.learnt.get(name) or (name.movie_id and name.film.imdb_id) for name in names]
        if not any(ids):
            return {}
        is_wanted = self.catalog.movies["imdb_id"].is_in(pl.Series(ids, dtype=pl.String).implode())
        rows = is_wanted.arg_true().reverse().to_list()  # Reversed, so that an id's first row wins.
        cells = _cells(self.catalog, rows, "imdb_id", "title")
        by_id = {id_: (row, title) for row, (id_, title) in zip(rows, cells, strict=True)}
        found, retitled = {}, []
        for name, id_ in zip(names, ids, strict=True):
            if id_ in by_id:
                row, title = by_id[id_]
                certainty = Certainty.ID if name.film.imdb_id else Certainty.EXACT
                found[name] = RowFit(row, (), certainty, id_)
                if title != name.film.title and name in self.learnt:
                    retitled.append(name)
        # An id remembered from an earlier match may lead to a row with a different title. Match
        # those names again by title, and use that match if it is sure.
        return found | {n: fit for n, fit in self._matched(retitled, {}).items() if fit.is_sure}

    def _by_matcher(self, names: list[Name]) -> dict[Name, RowFit]:
        return self._matched(names, self.learnt)

    def _matched(self, names: list[Name], learnt: dict[Name, str]) -> dict[Name, RowFit]:
        found: dict[Name, RowFit] = {}
        films = [replace(n.film, imdb_id=learnt[n]) if n in learnt else n.film for n in names]
        matches = self._cached(self._matches, films)
        fits = [RowFit(row, tuple(others), Certainty(level)) for row, others, level in matches]
        cells = _cells(self.catalog, [fit.row or 0 for fit in fits], "year", "imdb_id")
        for name, film, fit, (year, imdb_id) in zip(names, films, fits, cells, strict=True):
            is_out = (film.imdb_id and fit.certainty < Certainty.EXACT) or (
                name.is_unreleased and year
            )
            found[name] = self._fit(name, RowFit() if is_out else fit, imdb_id)
        return found

    def _fit(self, name: Name, fit: RowFit, imdb_id: str | None) -> RowFit:
        """Add the IMDb id to a fit, and learn the row's `imdb_id` if the fit is sure."""
        if imdb_id and fit.is_sure:
            self.learn(name, imdb_id)
        return RowFit(*fit[:3], name.film.imdb_id or self.learnt.get(name))
