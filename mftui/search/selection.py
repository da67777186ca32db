"""The films that pass a query's terms, and the explanation when none does."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mftui.arrays import Mask, Rows
from mftui.errors import MftuiError
from mftui.film import Film
from mftui.search.catalog import Searchable
from mftui.search.fields import FIELDS
from mftui.search.phrases import described
from mftui.search.query import Query, Term
from mftui.search.ranges import YEARS
from mftui.search.records import OF_A_VIEWING, RECORDS, Context
from mftui.search.tags import FITS, Tags
from mftui.search.terms import ROLE_OF, Condition, Terms
from mftui.search.titles import LONGEST_TITLE

Ranking = dict[int, float]  # Maps each row to its match score, the best first.
MOST_TERMS = 30


@dataclass(frozen=True)
class Emptied:
    message: str
    needs_facts: bool = False  # downloading IMDb or Wikidata data would help


@dataclass(frozen=True, eq=False)
class Selection:
    query: Query  # The query as it was understood, without the terms that were left out.
    problems: tuple[str, ...]  # Why each term that was left out could not be used.
    _catalog: Searchable
    _conditions: Sequence[tuple[Condition, Mask]]
    # Set if the words describe a film, as "cosy" does: the same query with terms in their place.
    described: "Selection | None" = None

    def check(self) -> "Selection":
        if self.problems:
            raise MftuiError(self.problems[0])
        return self

    @cached_property
    def mask(self) -> Mask:
        mask = np.ones(len(self._catalog.movies), bool)
        for _, holds in self._conditions:
            mask &= holds
        return mask

    @cached_property
    def listable(self) -> Mask:
        """The films in `mask` that may be recommended."""
        return self.mask & self.eligible

    @property
    def eligible(self) -> Mask:
        """The films that may be recommended under this query, before its terms narrow them."""
        return ~self._catalog.adult if self.asks_for_types else self._catalog.listable

    @cached_property
    def strengths(self) -> NDArray[np.float32] | None:
        """Each film's lowest relevance to a queried tag. None if the query names no tag."""
        each = [c.strengths for c, _ in self._conditions if c.strengths is not None]
        return np.min(each, axis=0) if each else None

    @property
    def sure(self) -> Mask:
        """Mask the films known, not just predicted, to have all the queried tags, if any."""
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
        """Test films that the catalog lacks, by their years, ratings and RECORDS columns alone."""
        records = RECORDS.to_frame().clear(len(films)) if records is None else records
        unknown = self._catalog.movies.clear(len(films)).with_columns(
            *records,
            year=pl.Series([film.year for film in films], dtype=pl.Int32),
            stars=pl.Series(stars or [None] * len(films), dtype=pl.Float64),
        )
        return _all_hold(unknown, [condition for condition, _ in self._conditions])

    def passes_viewings(self, records: pl.DataFrame) -> Mask:
        """Test `watched:` and `note:` on a frame of RECORDS with one row for each viewing."""
        conditions = [c for c, _ in self._conditions if c.term.field in OF_A_VIEWING]
        return _all_hold(records, conditions)

    def why_empty(self, among: Sequence[int] | NDArray[Any] | None = None) -> Emptied | None:
        """Name the term, if any, that filters out every film of `among` (rows or a mask)."""
        if self.described:
            return self.described.why_empty(among if among is None or len(among) else None)
        left = np.zeros(len(self.mask), bool)
        left[slice(None) if among is None else among] = True
        if (left & self.mask).any():
            return None
        for condition, holds in self._conditions:
            if condition.is_lacking and not holds.any():
                lacking = FIELDS[condition.term.field].fact
                return Emptied(f"{condition.term} needs facts: the catalog has no {lacking}", True)
        if not left.any():
            return None
        # Blame a term that no film passes before a term that only clashes with the others.
        for condition, holds in self._conditions:
            if not (left & holds).any():
                return self._blame(condition.term, f"no film here fits {condition.term}")
        for condition, holds in self._conditions:
            if not (left := left & holds).any():
                return self._blame(condition.term, f"no film that is left fits {condition.term}")
        return None

    def _blame(self, term: Term, message: str) -> Emptied:
        if term.field == "year" and not (term.negated or self._catalog.has_facts):
            last = self._catalog.movies.select(pl.max("year")).item()
            if last and all(YEARS.bounds(text)[0] > last for text in term.values):
                return Emptied(f"{term} needs facts: the catalog ends in {last}", True)
        return Emptied(message)


def _all_hold(films: pl.DataFrame, conditions: Sequence[Condition]) -> Mask:
    tests = (condition.expression for condition in conditions)
    return films.select(pl.all_horizontal(pl.repeat(True, pl.len()), *tests)).to_series().to_numpy()


class Selector:
    def __init__(self, catalog: Searchable, terms: Terms) -> None:
        self._catalog, self._terms = catalog, terms
        self._movies = catalog.movies.with_columns(row=pl.int_range(pl.len(), dtype=pl.UInt32))
        # Cache evaluated terms, since a keystroke changes only one of them.
        self._evaluated = lru_cache(2 * MOST_TERMS)(self._evaluate_in_catalog)

    def select(self, query: Query, context: Context) -> Selection:
        words, conditions, problems = query.words, [], []
        if len(query.terms) > MOST_TERMS:
            problems.append(f"a query takes at most {MOST_TERMS} terms")
        for typed in query.terms[:MOST_TERMS]:
            term, taken = self._terms.extended(typed, context)
            words = _without(words, " ".join(taken))
            try:
                conditions += self._evaluate(
                    term, term.unfinished and taken == term.trailing, context
                )
            except MftuiError as error:
                problems.append(str(error))
        for word in query.doubtful[:MOST_TERMS]:
            name, _, value = word.removeprefix("-").partition(":")
            if not self._is_in_a_title(name, value):
                problems.append(f"there is no field '{name}'; there are: {', '.join(FIELDS)}")
                words = _without(words, " ".join(word.replace('"', " ").split()))
        if query.terms and (minus := re.search(r"(?:^| )(-[^\W\d]\S*)", words)):
            problems.append(f"only a term can be negated, as in -genre:horror, and not {minus[1]}")
            words = words.replace(minus[0], "", 1).strip()
        meant = [
            c for t in described(self._terms, words) for c in self._evaluate(t, False, context)
        ]
        as_terms = self._selection("", [*meant, *conditions]) if meant else None
        selection = self._selection(words, conditions)
        return replace(selection, problems=tuple(problems), described=as_terms)

    def _selection(self, words: str, conditions: list[tuple[Condition, Mask]]) -> Selection:
        query = Query(words, tuple(condition.term for condition, _ in conditions))
        return Selection(query, (), self._catalog, conditions)

    def _is_in_a_title(self, before: str, after: str) -> bool:
        """Whether a title has a colon between these words, as "Mission: Impossible" does."""
        pattern = rf"(?i)\b{before}: ?{pl.escape_regex(after[:LONGEST_TITLE])}"
        return bool(self._with_colons.str.contains(pattern).any())

    @cached_property
    def _with_colons(self) -> pl.Series:
        aliases = self._movies["aliases"].explode(empty_as_null=False)
        names = pl.concat([self._movies["title"], aliases])
        return names.filter(names.str.contains(":", literal=True))

    def _evaluate(
        self, term: Term, unfinished: bool, context: Context
    ) -> list[tuple[Condition, Mask]]:
        """Return the term's condition and mask, or an empty list if the term is only half typed."""
        if term.field not in FIELDS or (source := FIELDS[term.field].source) == "movies":
            return self._evaluated(
                term, unfinished, context.guesses if term.field == "tag" else None
            )
        if not (condition := self._terms.compile(term, unfinished, context)):
            return []
        if source == "stars":
            if context.stars is None:
                raise MftuiError("there are no stars to go by yet")
            stars = pl.DataFrame({"stars": context.stars()}, nan_to_null=True)
            return [(condition, _all_hold(stars, [condition]))]
        records = context.records().films.drop_nulls("row")
        holds = np.repeat(_all_hold(records.clear(1), [condition]), len(self._movies))
        holds[records["row"].to_numpy()] = _all_hold(records, [condition])
        return [(condition, holds)]

    def _evaluate_in_catalog(
        self, term: Term, unfinished: bool, guesses: Tags | None
    ) -> list[tuple[Condition, Mask]]:
        condition = self._terms.compile(term, unfinished, Context(guesses=guesses))
        return [(condition, _all_hold(self._movies, [condition]))] if condition else []


def _without(words: str, part: str) -> str:
    """Remove the last occurrence of `part` from the words."""
    return " ".join(f" {words} ".rsplit(f" {part} ", 1)).strip() if part else words
