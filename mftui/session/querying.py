"""The data that a query tests: the person's stars, marks, lists and diary, and guessed tags."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import compress
from typing import Protocol, TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mftui.data.dataset import Catalog
from mftui.journal.lists import Lists
from mftui.journal.log import Viewing
from mftui.journal.profile import Profile
from mftui.journal.state import Entry
from mftui.model.model import Model
from mftui.model.taste import Taste
from mftui.search.records import MARKS, RECORDS, Context, Records
from mftui.search.titles import fold_all

T = TypeVar("T")


class Asker(Protocol):
    """The part of a session that a query needs."""

    profile: Profile
    model: Model | None
    catalog: Catalog

    def taste(self) -> Taste: ...

    def latest(self, kind: Hashable, state: object, work: Callable[[], T]) -> T: ...


def query_context(session: Asker) -> Context:
    profile = session.profile

    def records() -> Records:
        names = tuple(each.name for each in Lists(profile).all())
        return Records(records_of(profile, profile.entries()), names)

    return Context(
        stars=lambda: _stars(session),
        records=lambda: session.latest("records", (profile, profile.version), records),
        guesses=session.model.guesses if session.model else None,
    )


def records_of(profile: Profile, entries: Sequence[Entry]) -> pl.DataFrame:
    """Tabulate each entry's marks, lists and viewings for queries, in the schema RECORDS."""
    lists = defaultdict(list)
    for each in Lists(profile).all():
        for entry in each.entries:
            lists[entry.row, entry.film].append(each.name)
    return viewing_records([entry.viewings for entry in entries]).with_columns(
        row=pl.Series([entry.row for entry in entries], dtype=RECORDS["row"]),
        marks=_lists_of_words(map(_marks, entries)),
        lists=_lists_of_words(lists.get((entry.row, entry.film), ()) for entry in entries),
    )


def viewing_records(groups: Sequence[Sequence[Viewing]]) -> pl.DataFrame:
    """Tabulate, for queries, the years and the notes and tags of each group of viewings."""
    years = _lists_of_words([str(v.day.year) for v in group if v.day] for group in groups)
    notes = [" ".join(text for v in group for text in (v.note, *v.tags)) for group in groups]
    notes_column = fold_all(pl.Series(notes, dtype=pl.String))
    return pl.DataFrame({"years": years.cast(RECORDS["years"]), "notes": notes_column})


def _lists_of_words(lists: Iterable[Iterable[str]]) -> pl.Series:
    """Build a list column by splitting text, which polars does far faster than converting lists."""
    return pl.Series(map("\n".join, lists), dtype=pl.String).str.extract_all(r"[^\n]+")


def _marks(entry: Entry) -> list[str]:
    is_rated = entry.stars is not None
    holds = (entry.listed, entry.seen or is_rated, is_rated, entry.liked, entry.hidden)
    return list(compress(MARKS, holds))


def _stars(session: Asker) -> NDArray[np.float64]:
    """Return each film's stars: the person's own if they rated it, and otherwise the prediction."""
    unknown = np.full(len(session.catalog), np.nan)
    stars = session.taste().stars.astype(float) if session.model else unknown
    rows, given = session.profile.rated()
    stars[rows] = given
    return stars
