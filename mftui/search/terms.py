"""What each term of a query means in one catalog, and which films pass it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mftui.arrays import Mask
from mftui.errors import MftuiError
from mftui.search.catalog import Searchable
from mftui.search.fields import FIELDS
from mftui.search.people import People
from mftui.search.query import Term
from mftui.search.records import MARKS, Context, Records
from mftui.search.tags import FITS
from mftui.search.titles import LONGEST_TITLE, fold
from mftui.search.vocabulary import Meaning, Vocabulary, count_values

ROLE_OF = {name: field.column for name, field in FIELDS.items() if field.kind == "person"}
MOST_TERMS, MOST_VALUES = 30, 50
_LONGEST_NAME = 6  # words
_NAMED = ("name", "tag", "series")  # the kinds of field that have a vocabulary


@dataclass(frozen=True, eq=False)
class Condition:
    term: Term  # The term as it was understood, with its names completed and corrected.
    # A boolean test, evaluated on the table that `QueryField.source` names, plus a `row` column.
    expression: pl.Expr
    mask: Mask  # The catalog's films that pass the test.
    is_lacking: bool  # Whether the catalog has no data for this field.
    # For a tag term, each row's relevance. A tag that is only predicted scores under FITS.
    strengths: NDArray[np.float32] | None


class Terms:
    def __init__(self, catalog: Searchable, people: People) -> None:
        self._catalog, self._people = catalog, people
        self.known_tags = set(catalog.tags.synonyms.values())  # The tags that mftui bundles.
        self._of_catalog = cache(self._catalog_vocabulary)
        self._of_records = lru_cache(2)(_records_vocabulary)
        self._movies = catalog.movies.with_columns(row=pl.int_range(pl.len(), dtype=pl.UInt32))
        # Cache the conditions on the catalog, since a keystroke changes only one term.
        self._compile_cached = lru_cache(2 * MOST_TERMS)(self._compile)

    def warm(self) -> None:
        for name, field in FIELDS.items():
            if field.kind in _NAMED and field.source == "movies":
                self._of_catalog(name)

    def vocabulary(self, name: str, context: Context | None = None) -> Vocabulary:
        if context and FIELDS[name].source == "records":
            return self._of_records(name, context.records())
        return self._of_catalog(name)

    def _catalog_vocabulary(self, name: str) -> Vocabulary:
        catalog = self._catalog
        if name == "tag":
            tags = catalog.tags
            counts = dict(zip(tags.names, tags.counts.tolist(), strict=True))
            return Vocabulary(name, counts, tags.synonyms)
        if name == "series":
            names, sizes = catalog.series.names, catalog.series.sizes.tolist()
            bare = {each.removeprefix("The "): each for each in names if each.startswith("The ")}
            return Vocabulary(name, dict(zip(names, sizes, strict=True)), bare)
        counts = count_values(catalog.movies.select(_column(name)).to_series())
        return Vocabulary(name, counts, catalog.country_codes if name == "country" else {})

    def compile(self, term: Term, unfinished: bool, context: Context) -> Condition | None:
        """Turn a term into a condition. Return None if it is half typed, and raise if invalid."""
        if FIELDS[term.field].source != "movies":
            return self._compile(term, unfinished, context)
        guesses = context.guesses if term.field == "tag" else None
        return self._compile_cached(term, unfinished, Context(guesses=guesses))

    def _compile(self, term: Term, unfinished: bool, context: Context) -> Condition | None:
        name, field, strengths = term.field, FIELDS[term.field], None
        if len(term.values) > MOST_VALUES:
            raise MftuiError(f"{name}: takes at most {MOST_VALUES} values")
        values, column = term.values, _column(name)
        if unfinished and values and field.quantity and field.quantity.is_half_typed(values[-1]):
            values = values[:-1]
        if not values:
            if unfinished:
                return None
            raise MftuiError(f"{name}: needs a value")
        if field.quantity and field.source == "records":
            within = pl.any_horizontal(field.quantity.within(v, pl.element()) for v in values)
            holds = column.list.eval(within).list.any().fill_null(False)
        elif field.quantity:
            holds = pl.any_horizontal(field.quantity.within(value, column) for value in values)
        elif field.kind == "text":
            starts = [f" {fold(value)}" for value in values]
            holds = (" " + column).str.contains_any(starts).fill_null(False)
        elif self.lacks(name) and name != "type":
            holds = pl.repeat(None, pl.len(), dtype=pl.Boolean)
        elif field.kind == "person":
            values, holds = self._by_person(term, unfinished)
        else:
            values, meant = self._look_up(term, unfinished, context)
            if field.kind == "tag":
                strengths = self._strengths(meant, context)
                holds = _in_rows(np.flatnonzero(strengths))
            else:
                holds = self._has_any(name, meant)
        holds = (~holds if term.negated else holds).fill_null(False)
        understood = Term(name, tuple(dict.fromkeys(values)), term.negated)
        mask, strengths = self._mask(name, holds, context), None if term.negated else strengths
        return Condition(understood, holds, mask, self.lacks(name), strengths)

    def _mask(self, name: str, holds: pl.Expr, context: Context) -> Mask:
        """Evaluate a field's test for every film of the catalog."""
        if FIELDS[name].source == "movies":
            return passing(self._movies, [holds])
        if FIELDS[name].source == "stars":
            return passing(pl.DataFrame({"stars": context.stars()}, nan_to_null=True), [holds])
        records = context.records().films.drop_nulls("row")
        mask = np.repeat(passing(records.clear(1), [holds]), len(self._movies))
        mask[records["row"].to_numpy()] = passing(records, [holds])
        return mask

    def extended(self, term: Term, context: Context) -> tuple[Term, tuple[str, ...]]:
        """Add the following words to the term's last value if they complete a name.

        Returns the term and the words that it took.
        """
        field = FIELDS[term.field]
        if not term.values or field.kind not in (*_NAMED, "person"):
            return term, ()
        *others, start = term.values
        for size in range(min(len(term.trailing), _LONGEST_NAME - 1), 0, -1):
            taken = term.trailing[:size]
            name = " ".join((start, *taken))
            is_open = term.unfinished and taken == term.trailing
            if field.kind == "person":
                found = self._catalog.people.gather(self._people.meant(name, field.column, is_open))
                goes_on = (f"{fold(start)} " in fold(person) for person in found)
                # If the catalog has no people, take the words, so that the result suggests setup.
                is_name = any(goes_on) or self.lacks(term.field)
            else:
                is_name = self._meant(term.field, name, is_open, context) is not None
            if is_name:
                return replace(term, values=(*others, name)), taken
        return term, ()

    def starting(self, name: str, text: str, limit: int, context: Context) -> dict[str, int | None]:
        """List the values that could complete this text, the likeliest first, with any counts."""
        field = FIELDS[name]
        if field.kind == "person":
            people = self._people.ranked(text, field.column)[:limit]
            return dict.fromkeys(self._catalog.people.gather(people))
        if field.kind not in _NAMED:
            examples = field.quantity.examples if field.quantity else ()
            return dict.fromkeys(example for example in examples if example.startswith(text))
        known = self.vocabulary(name, context)
        counts = known.counts if field.kind != "name" or field.source == "records" else {}
        return {value: counts.get(value) for value in known.starting(text)[:limit]}

    def is_in_a_title(self, before: str, after: str) -> bool:
        """Whether a title has a colon between these words, as "Mission: Impossible" does."""
        pattern = rf"(?i)\b{before}: ?{pl.escape_regex(after[:LONGEST_TITLE])}"
        return bool(self._with_colons.str.contains(pattern).any())

    @cached_property
    def _with_colons(self) -> pl.Series:
        aliases = self._movies["aliases"].explode(empty_as_null=False)
        names = pl.concat([self._movies["title"], aliases])
        return names.filter(names.str.contains(":", literal=True))

    def lacks(self, name: str) -> bool:
        field = FIELDS[name]
        if not field.fact:
            return False
        if field.kind == "person":
            return not self._people.popularity[field.column].any()
        if (column := self._catalog.movies[field.column]).dtype != pl.List:
            return column.null_count() == len(column)
        return not self.vocabulary(name).counts

    def _meant(self, field: str, name: str, unfinished: bool, context: Context) -> Meaning | None:
        known = self.vocabulary(field, context)
        meant = known.meant(name)
        if field in ("series", "list"):
            meant = (meant if meant[1] else None) if meant else known.holding(name)
        if unfinished and not (meant and meant[1]):
            meant = next(map(known.meant, known.starting(name)), meant)
        return meant

    def _look_up(
        self, term: Term, unfinished: bool, context: Context
    ) -> tuple[tuple[str, ...], list[str]]:
        """Return the names to show, and the values they mean. A code like "us" shows as typed."""
        shown, values = [], []
        for name in term.values:
            meant = self._meant(term.field, name, unfinished and name == term.values[-1], context)
            if meant is None:
                raise MftuiError(self._unknown(term.field, name, context))
            may_be_code = len(name) <= 3 and FIELDS[term.field].fact
            is_code = may_be_code and meant is self.vocabulary(term.field).meant(name)
            shown.append(name if is_code else meant[0])
            values += meant[1]
        return tuple(shown), values

    def _strengths(self, tags: list[str], context: Context) -> NDArray[np.float32]:
        strengths = np.zeros(len(self._catalog.movies), np.float32)
        if context.guesses:
            rows, chances = context.guesses.films(tags)
            np.maximum.at(strengths, rows, chances * np.float32(FITS / 2))
        np.maximum.at(strengths, *self._catalog.tags.films(tags))
        return strengths

    def _has_any(self, name: str, values: list[str]) -> pl.Expr:
        column, series = _column(name), self._catalog.series
        if name == "series":
            return _in_rows(np.flatnonzero(np.isin(series.ids, [*map(series.names.index, values)])))
        if name == "type":
            return column.is_in(values)
        holds = column.list.eval(pl.element().is_in(values)).list.any()
        # Give null for a missing value, so that -country:us excludes films of unknown country.
        unknown = None if FIELDS[name].fact else False
        return pl.when(column.list.len() > 0).then(holds).otherwise(unknown)

    def _by_person(self, term: Term, unfinished: bool) -> tuple[tuple[str, ...], pl.Expr]:
        role, shown, everyone = FIELDS[term.field].column, [], []
        for name in term.values:
            people = self._people.meant(name, role, unfinished and name == term.values[-1])
            if not len(people):
                raise MftuiError(self._unknown(term.field, name, Context()))
            names = self._catalog.people.gather(people).unique()
            shown.append(names[0] if len(names) == 1 else name)
            everyone.append(people)
        credits = self._people.credits(np.concatenate(everyone), role)
        return tuple(shown), _in_rows(credits["row"].to_numpy())

    def _unknown(self, field: str, name: str, context: Context) -> str:
        """Build the error for an unknown name, suggesting another field or a near value."""
        if FIELDS[field].source == "records":
            there_are = ", ".join(self.vocabulary(field, context).counts)
            noun = "mark" if field == "is" else field
            return f"there is no {noun} '{name}'" + f"; try {there_are}" * bool(there_are)
        if field in ROLE_OF:
            others = [f for f, r in ROLE_OF.items() if len(self._people.meant(name, r, False))]
            hints = []
        else:
            fields = ("genre", "language", "country", "tag", "series")
            others = [other for other in fields if self._has(other, name)]
            hints = self.vocabulary(field).near(name)
        hints = [str(Term(other, (name,))) for other in others] or hints
        noun = "actor" if field == "with" else field
        hint = f"; try {', '.join(hints)}" if hints else ""
        return f"no movie in this catalog has the {noun} '{name}'{hint}"

    def _has(self, field: str, name: str) -> bool:
        meant = self.vocabulary(field).meant(name)
        return meant is not None and (bool(meant[1]) or self.lacks(field))


def passing(films: pl.DataFrame, tests: Iterable[pl.Expr]) -> Mask:
    """True for each film that passes all of the tests."""
    return films.select(pl.all_horizontal(pl.repeat(True, pl.len()), *tests)).to_series().to_numpy()


def _records_vocabulary(name: str, records: Records) -> Vocabulary:
    values = MARKS if name == "is" else records.lists
    counts = count_values(records.films[FIELDS[name].column])
    return Vocabulary(name, {value: counts.get(value, 0) for value in values})


def _column(name: str) -> pl.Expr:
    column = pl.col(FIELDS[name].column)
    return column.fill_null("feature") if name == "type" else column


def _in_rows(rows: NDArray[np.integer]) -> pl.Expr:
    return pl.col("row").is_in(pl.Series(rows, dtype=pl.UInt32).implode()).fill_null(False)
