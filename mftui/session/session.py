"""One profile on one model: the state that the screens and the commands share."""

import sys
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from threading import RLock
from typing import Any, TypeVar

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from mftui.arrays import Mask
from mftui.errors import MftuiError
from mftui.film import Film
from mftui.journal.profile import Profile
from mftui.journal.state import Entry
from mftui.model.model import Model
from mftui.model.taste import Taste
from mftui.progress import SILENT, Progress
from mftui.search.completion import Completion
from mftui.search.people import Person
from mftui.search.query import Query
from mftui.search.selection import Selection
from mftui.session.cards import Item
from mftui.session.crowd import Crowd
from mftui.session.facts import facts_status
from mftui.session.models import memory_warning
from mftui.session.opening import open_data
from mftui.session.overviews import Overviews
from mftui.session.preferences import Preferences, Recipe
from mftui.session.querying import query_context
from mftui.session.steering import Steering
from mftui.session.tuning import Tuning

T = TypeVar("T")

RARE = 0.003  # `genres` omits any on at most this share of the films, such as Talk-Show.


class Session:
    """A profile, a data set and its model. `model` is None until the first one is ready."""

    def __init__(self, preferences: Preferences, crowd: Crowd, profile: str) -> None:
        self.preferences, self.journal = preferences, preferences.journal
        self.crowd, self.catalog = crowd, crowd.catalog
        self.profile = self.open_profile(profile)
        self.tuning = Tuning(preferences, crowd, self.profile.data_set.key)
        self.guests: list[Profile] = []
        self.model: Model | None = None
        # The model's name and settings; None while it is missing or temporary.
        self.serving: Recipe | None = None
        self.steering = Steering()
        self.overviews = Overviews(self.catalog)
        self._latest: dict[Hashable, tuple[object, Any]] = {}
        self._working = RLock()  # Lets one thread at a time compute in `latest`.

    def open_profile(self, name: str) -> Profile:
        return Profile(self.journal, name, self.catalog, self.crowd.matcher)

    def switch_profile(self, profile: str) -> None:
        self.profile, self.guests, self._latest = self.open_profile(profile), [], {}
        self.preferences.set("profile", self.profile.name)

    def carry_on_from(self, other: "Session") -> None:
        """Copy another session's profile and guests and, on the same data set, its steering."""
        if self.profile.name != other.profile.name:
            self.switch_profile(other.profile.name)
        self.refresh()
        self.invite([guest.name for guest in other.guests])
        if self.crowd.source.path == other.crowd.source.path:
            self.steering = replace(other.steering, query=self.select(other.steering.query).query)

    def invite(self, profiles: Sequence[str]) -> None:
        """Movie night: rank for these profiles too."""
        known = {name.casefold(): name for name in self.journal.profiles()}
        if missing := [name for name in profiles if name.casefold() not in known]:
            raise MftuiError(f"no profile '{missing[0]}'; there are: {', '.join(known.values())}")
        names = dict.fromkeys(known[name.casefold()] for name in profiles)
        self.guests = [self.open_profile(name) for name in names if name != self.profile.name]

    def steer(self, steering: Steering) -> None:
        """Set the steering. A query that cannot be understood raises, and changes nothing."""
        self.steering = replace(steering, query=self.select(steering.query).check().query)

    def refresh(self) -> bool:
        """Load other processes' changes to the profiles. Return whether there were any."""
        if self.guests:
            profiles = self.journal.profiles()
            self.guests = [guest for guest in self.guests if guest.name in profiles]
        changes = [profile.refresh() for profile in self.party]
        return any(changes)

    def train(self, name: str | None = None, progress: Progress = SILENT) -> None:
        """Start using the chosen model, or the named one, fitting it if it is not cached."""
        self.model, self.serving = self.tuning.serve(name, progress)
        if warning := memory_warning(self.crowd, self.model.factorization):
            print(warning, file=sys.stderr)

    def same_rows(self, later: "Session") -> bool:
        """Whether this catalog's film and person indices are still valid in a later session."""
        pairs = [
            (self.catalog.movies["movie_id"], later.catalog.movies["movie_id"]),
            (self.catalog.people, later.catalog.people),
        ]
        is_same = all(ours.equals(theirs[: len(ours)]) for ours, theirs in pairs)
        return is_same and self.crowd.source.path == later.crowd.source.path

    def counterpart(self, earlier: "Session", item: int | Film) -> int | Film:
        """Map an earlier session's film to its row in this catalog, or to a Film if it has none."""
        if isinstance(item, Film):
            entry = earlier.entry(item)
            now = entry and self.profile.current(entry)
            return item if now is None or now.row is None else now.row
        row = int(self.catalog.rows([earlier.catalog.movies["movie_id"][item]])[0])
        return row if row >= 0 else earlier.film(item)

    @property
    def party(self) -> list[Profile]:
        return [self.profile, *self.guests]

    @cached_property
    def awaits_facts(self) -> bool:
        """Whether to offer the facts: they are not installed, or are damaged."""
        with suppress(MftuiError):
            return not (self.catalog.has_facts or facts_status())
        return True

    @cached_property
    def has_runtimes(self) -> bool:
        return self.catalog.movies["runtime"].count() > 0

    @cached_property
    def has_overviews(self) -> bool:
        return self.catalog.movies["overview"].count() > 0

    def genres(self, most: int) -> list[str]:
        """The commonest genres of the films that can be recommended, in alphabetical order."""
        films = self.catalog.movies["genres"].filter(self.catalog.listable)
        counted = films.explode(empty_as_null=False).drop_nulls().value_counts(sort=True)
        return sorted(counted.filter(pl.col("count") > len(films) * RARE)["genres"][:most])

    @cached_property
    def mean_stars(self) -> NDArray[np.float64]:
        """Each film's mean rating in stars: IMDb's if it is installed, or else the crowd's."""
        if self.catalog.has_facts:
            return (self.catalog.movies["imdb_rating"] / 2).to_numpy()
        return self.crowd.means

    def taste(self, profile: Profile | None = None, model: Model | None = None) -> Taste:
        """A profile's taste, cached until the profile or the model changes."""
        profile, model = profile or self.profile, model or self.model
        if model is None:
            raise MftuiError("The first model is not ready yet")
        return self.latest(
            (profile, model.name),
            (profile.version, model),
            lambda: model.taste_of(
                *profile.rated(),
                profile.rated_days(),
                hidden=profile.marked("hidden"),
                listed=profile.marked("listed"),
                seen=profile.marked("seen"),
            ),
        )

    def latest(self, kind: Hashable, state: object, work: Callable[[], T]) -> T:
        """Cache one result of `work` for each `kind`, until `state` changes."""
        with self._working:
            if (found := self._latest.get(kind)) is None or found[0] != state:
                found = self._latest[kind] = state, work()
        result: T = found[1]
        return result

    @property
    def state(self) -> object:
        """A value that changes whenever a prediction or a list could."""
        return self.model, [(each, each.version) for each in self.party]

    def select(self, query: Query) -> Selection:
        return self.crowd.search.select(query, query_context(self))

    def complete(self, text: str, cursor: int) -> list[Completion]:
        return self.crowd.search.complete(text, cursor, query_context(self))

    def allowed(self, selection: Selection, listable: bool = True) -> Mask:
        """True for each film that fits a query and, with `listable`, can also be recommended."""
        return self.crowd.search.allowed(selection, listable)

    def mask_of(self, rows: ArrayLike) -> Mask:
        mask = np.zeros(len(self.catalog), bool)
        mask[np.asarray(rows, np.intp)] = True
        return mask

    def entry(self, item: Item) -> Entry | None:
        if isinstance(item, Person):
            return None
        return self.profile.at(item) if isinstance(item, int) else self.profile.entry_of(item)

    def film(self, item: int | Film) -> Film:
        return self.catalog.film(item) if isinstance(item, int) else item


@contextmanager
def open_session(profile: str | None = None, data: str | None = None) -> Iterator[Session]:
    """Open a command's session on the named profile and data set, or those last in use."""
    with open_data(data) as (preferences, crowd):
        yield Session(preferences, crowd, profile or preferences.profile)
