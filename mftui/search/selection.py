"""The films that pass a query's terms, and the explanation when none does."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mftui.arrays import Mask, Rows
from mftui.errors import MftuiError
from mftui.film import Film
from mftui.search.catalog import Searchable
from mftui.search.fields import FIELDS, SPELLINGS
from mftui.search.phrases import described
from mftui.search.query import Query, Term
from mftui.search.ranges import YEARS
from mftui.search.records import OF_A_VIEWING, RECORDS, Context
from mftui.search.tags import FITS
from mftui.search.terms import MOST_TERMS, ROLE_OF, Condition, Terms, passing

Ranking = dict[int, float]  # Maps each row to its match score, the best first.


@dataclass(frozen=True)
class Emptied:
    message: str
    needs_facts: bool = False  # downloading IMDb or Wikidata data would help


@dataclass(frozen=True, eq=False)
class Selection:
    _catalog: Searchable
    _words: str
    _conditions: Sequence[Condition]
    problems: tuple[str, ...] = ()  # Why each term that was left out could not be used.
    # Set if the words describe a film, as "cosy" does: the same query with terms in their place.
    described: "Selection | None" = None

    @cached_property
    def query(self) -> Query:
        """The query as it was understood, without the terms that were left out."""
        return Query(self._words, tuple(condition.term for condition in self._conditions))

    def check(self) -> "Selection":
        if self.problems:
            raise MftuiError(self.problems[0])
        return self

    @cached_property
    def mask(self) -> Mask:
        mask = np.ones(len(self._catalog.movies), bool)
        for condition in self._conditions:
            mask &= condition.mask
        return mask

    @cached_property
    def listable(self) -> Mask:
        """True for each film that passes the terms and may be recommended."""
        return self.mask & self.eligible

    @property
    def eligible(self) -> Mask:
        """True for each film of a type that this query may recommend, whatever its other terms."""
        return ~self._catalog.adult if self.asks_for_types else self._catalog.listable

    @cached_property
    def strengths(self) -> NDArray[np.float32] | None:
        """Each film's lowest relevance to a queried tag. None if the query names no tag."""
        each = [c.strengths for c in self._conditions if c.strengths is not None]
        return np.min(each, axis=0) if each else None

    @property
    def sure(self) -> Mask:
        """True for each film that is known, not just predicted, to have every queried tag."""
        strengths = (self.described or self).strengths
        return np.ones(len(self.mask), bool) if strengths is None else strengths >= FITS

    def best(self, allowed: Mask, n: int, rank: Callable[[Mask, int], Ranking]) -> Ranking:
        """Pick n allowed films with `rank`: a series in order, or else the `sure` films first."""
        if self.asks_for_series:
            ranked = rank(allowed, max(n, int(allowed.sum())))
            return {row: ranked[row] for row in self.arranged(list(ranked))[:n]}
        ranked, guessed = rank(allowed & self.sure, n), allowed & ~self.sure
        return (
            ranked | rank(guessed, n - len(ranked)) if len(ranked) < n and guessed.any() else ranked
        )

    @property
    def asks_for_series(self) -> bool:
        return bool(self.query.values("series"))

    @property
    def has_order(self) -> bool:
        """Whether the query orders its own results, as words, tags and a series do."""
        return bool(self.query.words or self.asks_for_series or self.strengths is not None)

    def arranged(self, rows: Sequence[int] | Rows) -> list[int]:
        """Sort rows in a queried series' order, or else put films with only predicted tags last."""
        rows, series = np.asarray(rows, np.intp), self._catalog.series
        keys = (series.places, series.ids) if self.asks_for_series else (~self.sure,)
        return list(rows[np.lexsort([key[rows] for key in keys])].tolist())

    @property
    def asks_for_own(self) -> bool:
        """Whether the query asks for films that the person has marked, listed or logged."""
        return any(FIELDS[t.field].source == "records" and not t.negated for t in self.query.terms)

    @property
    def asks_for_people(self) -> bool:
        return any(term.field in ROLE_OF and not term.negated for term in self.query.terms)

    @property
    def asks_for_types(self) -> bool:
        """Whether the query asks for types that are hidden by default, such as shorts."""
        wanted, unwanted = (self.query.values("type", negated) for negated in (False, True))
        return bool(set(wanted) - {"feature"}) or "feature" in unwanted

    def passes(
        self,
        films: Sequence[Film],
        stars: Sequence[float | None] | None = None,
        records: pl.DataFrame | None = None,
    ) -> Mask:
        """True for each film outside the catalog that passes, by year, stars and RECORDS alone."""
        records = RECORDS.to_frame().clear(len(films)) if records is None else records
        unknown = self._catalog.movies.clear(len(films)).with_columns(
            *records,
            year=pl.Series([film.year for film in films], dtype=pl.Int32),
            stars=pl.Series(stars or [None] * len(films), dtype=pl.Float64),
        )
        return passing(unknown, [condition.expression for condition in self._conditions])

    def passes_viewings(self, records: pl.DataFrame) -> Mask:
        """Test `watched:` and `note:` on a frame of RECORDS with one row for each viewing."""
        tests = [c.expression for c in self._conditions if c.term.field in OF_A_VIEWING]
        return passing(records, tests)

    def why_empty(self, among: Sequence[int] | NDArray[Any] | None = None) -> Emptied | None:
        """Name the term, if any, that filters out every film of `among` (rows or a mask)."""
        if self.described:
            return self.described.why_empty(among if among is None or len(among) else None)
        left = np.zeros(len(self.mask), bool)
        left[slice(None) if among is None else among] = True
        if (left & self.mask).any():
            return None
        for condition in self._conditions:
            if condition.is_lacking and not condition.mask.any():
                lacking = FIELDS[condition.term.field].fact
                return Emptied(f"{condition.term} needs facts: the catalog has no {lacking}", True)
        if not left.any():
            return None
        # Blame a term that no film passes before a term that only clashes with the others.
        for condition in self._conditions:
            if not (left & condition.mask).any():
                return self._blame(condition.term, f"no film here fits {condition.term}")
        for condition in self._conditions:
            if not (left := left & condition.mask).any():
                return self._blame(condition.term, f"no film that is left fits {condition.term}")
        return None

    def _blame(self, term: Term, message: str) -> Emptied:
        if term.field == "year" and not (term.negated or self._catalog.has_facts):
            last = self._catalog.movies.select(pl.max("year")).item()
            if last and all(YEARS.bounds(text)[0] > last for text in term.values):
                return Emptied(f"{term} needs facts: the catalog ends in {last}", True)
        return Emptied(message)


def select(catalog: Searchable, terms: Terms, query: Query, context: Context) -> Selection:
    words, conditions, problems = query.words, [], []
    if len(query.terms) > MOST_TERMS:
        problems.append(f"a query takes at most {MOST_TERMS} terms")
    for typed in query.terms[:MOST_TERMS]:
        term, taken = terms.extended(typed, context)
        words, unfinished = _without(words, taken), term.unfinished and taken == term.trailing
        try:
            if condition := terms.compile(term, unfinished, context):
                conditions.append(condition)
        except MftuiError as error:
            problems.append(str(error))
    for word in query.doubtful[:MOST_TERMS]:
        name, _, value = word.removeprefix("-").partition(":")
        if not terms.is_in_a_title(name, value):
            problems.append(_no_such_field(name))
            words = _without(words, word.replace('"', " ").split())
    if query.terms and (minus := re.search(r"(?:^| )(-[^\W\d]\S*)", words)):
        problems.append(f"only a term can be negated, as in -genre:horror, and not {minus[1]}")
        words = _without(words, [minus[1]])
    meant = [c for term in described(terms, words) if (c := terms.compile(term, False, context))]
    as_terms = Selection(catalog, "", [*meant, *conditions]) if meant else None
    return Selection(catalog, words, conditions, tuple(problems), as_terms)


def _no_such_field(name: str) -> str:
    from difflib import get_close_matches  # A launch does not need it.

    near = get_close_matches(name.lower(), SPELLINGS, n=1, cutoff=0.75)
    hint = f"try {SPELLINGS[near[0]]}:" if near else f"there are: {', '.join(FIELDS)}"
    return f"there is no field '{name}'; {hint}"


def _without(words: str, part: Sequence[str]) -> str:
    """Remove the last occurrence of a run of words."""
    return " ".join(f" {words} ".rsplit(f" {' '.join(part)} ", 1)).strip() if part else words
