"""Search as you type, for titles and people, and the entry point for evaluating a query."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mftui.arrays import Mask, Rows
from mftui.film import Film, parse_imdb_id
from mftui.search.catalog import Counts, Searchable, cached, folded_names, popularity
from mftui.search.completion import Completion, complete
from mftui.search.index import WordIndex
from mftui.search.people import People, Person
from mftui.search.query import Query
from mftui.search.records import Context
from mftui.search.selection import Selection, select
from mftui.search.terms import Terms
from mftui.search.titles import LONGEST_TITLE, OPTIONAL_WORDS, fold, fold_all

Findable = TypeVar("Findable", bound=int | Film)
Scores = NDArray[np.float32]

# A result's score is its name's points (see index.py) plus a boost for its popularity.
_MOST_BOOST = 100
_ALIAS = -5  # Added when an alias matches rather than the title.
_WELL_KNOWN = 40  # If no result's boost reaches this, the search is repeated with typos allowed.
_PERSON_MARGIN = 25  # A person who scores more than this below the best result is dropped.
_MOST_PEOPLE = 5
_SHORTEST_NAME = 3  # A text of fewer letters is not searched for among people.
_NO_SCORES = np.empty(0, np.float32)


@dataclass(frozen=True, eq=False)
class _Titles:
    index: WordIndex
    rows: NDArray[np.uint32]  # the movie of each of the index's names
    is_alias: Mask
    years: NDArray[np.int32]  # 0 if unknown

    @classmethod
    def of(cls, movies: pl.DataFrame) -> "_Titles":
        names = folded_names(movies)
        index = WordIndex.of(names["name"])
        rows, is_alias = (names[column].to_numpy()[index.order] for column in ("row", "is_alias"))
        return cls(index, rows, is_alias, movies["year"].fill_null(0).to_numpy()[rows])

    def points(self, folded: str, typos: bool, size: int) -> Scores:
        """Return, for each movie, the points of its best-matching name."""
        names, points = self.index.find(folded, typos, inside=not typos, years=self.years)
        by_row = np.zeros(size, np.float32)
        np.maximum.at(by_row, self.rows[names], points + np.float32(_ALIAS) * self.is_alias[names])
        return by_row


@dataclass(frozen=True, eq=False)
class _Alphabet:
    titles: pl.Series  # folded and sorted
    ranks: NDArray[np.uint32]  # for each movie, how many titles sort before its own


class Search:
    """Searches one catalog. `cache` is the path prefix of that catalog's cached indexes."""

    def __init__(self, catalog: Searchable, counts: Counts, cache: Path | None = None) -> None:
        self._catalog, self._cache = catalog, cache
        self._popularity = popularity(catalog.movies, counts)
        self._people = People(catalog, self._popularity, cache)
        self._terms = Terms(catalog, self._people)
        # Cache the last scores, since `find` and `people` score the same text.
        self._everywhere = lru_cache(1)(self._score)
        self._index_films = lru_cache(2)(_index_films)

    def warm(self) -> None:
        _ = self.title_ranks, self.find("warm"), self._best_known
        self._terms.warm()

    def find(self, text: str, limit: int = 200, within: Mask | None = None) -> Rows:
        """Find the films whose title or people match the text, the likeliest first."""
        scores, _ = self._everywhere(text) if within is None else self._score(text, within)
        rows = np.flatnonzero(scores > 0)
        if len(rows) > limit:
            rows = np.sort(rows[np.argpartition(-scores[rows], limit)[:limit]])
        return rows[np.argsort(-scores[rows], kind="stable")]

    def people(self, text: str, limit: int = 3) -> list[Person]:
        """Find the people whom the text is as likely to mean as any film."""
        return [self._people.describe(person) for person in self._everywhere(text)[1][:limit]]

    def among(self, text: str, items: Sequence[Findable]) -> list[Findable]:
        """Search only these items (rows, and films that the catalog lacks), the likeliest first."""
        if not (folded := _folded(text)):
            return list(items)
        rows = [item for item in items if isinstance(item, int)]
        films = tuple(item for item in items if isinstance(item, Film))
        within = np.zeros(len(self._popularity), bool)
        within[rows] = True
        for typos in (False, True):
            scores = self._score_with(folded, typos, within)[0][rows] if rows else _NO_SCORES
            if films:
                points = self._index_films(films).points(folded, typos, len(films))
                scores = np.concatenate([scores, (points + _WELL_KNOWN) * (points > 0)])
            if scores.any():
                break
        ordered = [*rows, *films]
        best = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)]
        return [ordered[at] for at in best.tolist()]

    def select(self, query: Query, context: Context | None = None) -> Selection:
        selection = select(self._catalog, self._terms, query, context or Context())
        described, words = selection.described, _folded(selection.query.words)
        # Read the words as a title if they spell a well-known one: "dark knight" is not two tags.
        if described and len(described.query.terms) > len(selection.query.terms) + 1:
            for row in filter(self.is_well_known, self.find(selection.query.words, 1).tolist()):
                if f" {words} " in f" {fold(self._catalog.movies['title'][row])} ":
                    return replace(selection, described=None)
        return selection

    def allowed(self, selection: Selection, listable: bool = True) -> Mask:
        """True for each film that fits a query. Words like "cosy" are read as terms, not titles."""
        selection = selection.described or selection
        mask = selection.listable if listable else selection.mask
        if words := selection.query.words:
            found = np.zeros(len(mask), bool)
            found[self.find(words, len(mask), within=mask)] = True
            found[self.series_named(words)] = True
            return found & mask
        return mask

    def series_named(self, text: str) -> Rows:
        """List, in order, the films of the series that has exactly this name."""
        series, meant = self._catalog.series, self._terms.vocabulary("series").meant(text)
        return series.films(series.names.index(meant[1][0]) if meant and meant[1] else -2)

    def by_popularity(self, mask: Mask) -> Rows:
        return self._best_known[mask[self._best_known]]

    @cached_property
    def _best_known(self) -> Rows:
        return np.argsort(-self._popularity, kind="stable")

    def is_well_known(self, row: int) -> bool:
        return bool(self._boosts[row] >= _WELL_KNOWN)

    def complete(
        self, text: str, cursor: int, context: Context | None = None, limit: int = 8
    ) -> list[Completion]:
        """List completions. If the words describe a film, their terms are offered first."""
        offers = complete(self._terms, text, cursor, limit, context or Context())
        query = Query.parse(text)
        if not query.words or not (described := self.select(query, context).described):
            return offers
        terms, films = str(described.query), int((described.mask & described.sure).sum())
        first = Completion(terms, f"{terms} ", len(terms) + 1, films=films)
        return [first, *(offer for offer in offers if offer.text != first.text)][:limit]

    @cached_property
    def title_ranks(self) -> NDArray[np.float64]:
        """Each film's position when sorted by title."""
        return self._alphabet.ranks.astype(float)

    def title_rank(self, title: str) -> float:
        """Where a title from outside the catalog would sort among `title_ranks`."""
        return bisect_left(self._alphabet.titles, fold(title)) - 0.5

    def _score(self, text: str, within: Mask | None = None) -> tuple[Scores, list[int]]:
        if not (folded := _folded(text)):
            return np.zeros(len(self._boosts), np.float32), []
        if imdb_id := parse_imdb_id(text, bare=False):
            is_it = self._catalog.movies["imdb_id"].eq_missing(imdb_id).to_numpy()
            return (is_it if within is None else is_it & within).astype(np.float32), []
        scores, people = self._score_with(folded, False, within)
        # Retry with typos if only obscure films match, since a typo can match an obscure title.
        if self._boosts[scores > 0].max(initial=0) < _WELL_KNOWN:
            with_typos, people = self._score_with(folded, True, within)
            scores = np.maximum(scores, with_typos)
        return scores, people

    def _score_with(
        self, folded: str, typos: bool, within: Mask | None
    ) -> tuple[Scores, list[int]]:
        """Return each film's score (0 if it does not match), and the people who match best."""
        points = self._titles.points(folded, typos, len(self._boosts))
        fits = points > 0 if within is None else (points > 0) & within
        scores = (points + self._boosts) * fits
        if (
            len(folded) < _SHORTEST_NAME
            or folded in OPTIONAL_WORDS
            or not len(self._catalog.people)
        ):
            return scores, []
        people, name_points = self._people.find(folded, typos)
        totals = name_points + self._boost(self._people.popularity[None][people])
        # With `within`, keep every person for now: the best known may have no film in that mask.
        best = np.argsort(-totals, kind="stable")[: _MOST_PEOPLE if within is None else None]
        if not len(best := best[totals[best] >= scores.max() - _PERSON_MARGIN]):
            return scores, []
        people, totals = people[best], totals[best]
        credits = self._people.credits(people)
        rows, credited, shares = (credits[name].to_numpy() for name in ("row", "person", "share"))
        if within is not None:
            is_within = within[rows]
            rows, credited, shares = rows[is_within], credited[is_within], shares[is_within]
        best = np.flatnonzero(np.isin(people, credited))[:_MOST_PEOPLE]
        best = best[totals[best] >= totals[best].max(initial=0) - _PERSON_MARGIN]
        for at in best:
            # Score a person's films just below an equally good title, and lower for a minor role.
            theirs = credited == people[at]
            score = (
                totals[at] - _MOST_BOOST + self._boosts[rows[theirs]] - 20 * (1.5 - shares[theirs])
            )
            np.maximum.at(scores, rows[theirs], score.clip(1))
        return scores, people[best].tolist()

    def _boost(self, known: NDArray[np.float64]) -> Scores:
        """Map popularity to a logarithmic scale from 0 to _MOST_BOOST."""
        low, high = self._boost_scale
        boost: Scores = ((np.log1p(known) - low) / (high - low)).clip(0, 1).astype(np.float32)
        return _MOST_BOOST * boost

    @cached_property
    def _boost_scale(self) -> tuple[float, float]:
        high = np.log1p(self._popularity.max(initial=1))
        return max(high - np.log(30_000), 0), high

    @cached_property
    def _boosts(self) -> Scores:
        return self._boost(self._popularity)

    @cached_property
    def _titles(self) -> _Titles:
        catalog = self._catalog
        return cached(
            catalog, self._cache, "title-words", _Titles, lambda: _Titles.of(catalog.movies)
        )

    @cached_property
    def _alphabet(self) -> _Alphabet:
        def build() -> _Alphabet:
            titles = fold_all(self._catalog.movies["title"])
            return _Alphabet(titles.sort(), (titles.rank("min") - 1).to_numpy())

        return cached(self._catalog, self._cache, "alphabet", _Alphabet, build)


def _folded(text: str) -> str:
    return fold(text[:LONGEST_TITLE])


def _index_films(films: tuple[Film, ...]) -> _Titles:
    schema = pl.Schema({"title": pl.String(), "year": pl.Int32(), "aliases": pl.List(pl.String)})
    rows = [(film.title or str(film), film.year, None) for film in films]
    return _Titles.of(pl.DataFrame(rows, schema, orient="row"))
