"""What a profile's log is made of: names of films, events, links and steps."""

import re
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime
from typing import Literal, NamedTuple

from mftui.film import Film

Mark = Literal["seen", "listed", "hidden", "liked"]
# "placed" puts a film on a named list, and "list" names the list itself.
Kind = Literal["rated", "viewed", "placed", "list", Mark]
MARKS: tuple[Mark, ...] = ("seen", "listed", "hidden", "liked")
Slot = tuple[Kind, str]  # (kind, item). Only one of a film's events per slot is in force.

# For a film without a title, `Name.data_set` ends with these two hashes. See datasets.py.
LABEL = re.compile(r"#([0-9a-f]{8})([0-9a-f]{8})$")


@dataclass(slots=True)  # Never changed, but a frozen class is slow to construct.
class Name:
    """A film as one source named it. Several names can turn out to be one film."""

    film: Film
    # This and `movie_id` identify the catalog entry that the person picked.
    data_set: str | None = None
    movie_id: str | None = None
    is_unreleased: bool = False  # The film has no year, in a file that gives years.
    copy: int = 0  # Tells this name from an equal, earlier one that was matched to another film.
    _hash: int = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        self._hash = hash((self.film, self.movie_id, self.copy))

    def __hash__(self) -> int:
        return self._hash  # Cached, since opening a profile is mostly looking names up.

    @property
    def shown(self) -> Film:
        """The film to display. One without a title is called by its id and its data set."""
        if self.movie_id is not None and not self.film.title:
            data_set = LABEL.sub("", self.data_set or "")
            return replace(self.film, title=f"Movie {self.movie_id} of {data_set}")
        return self.film

    def with_address(self, address: str | None) -> "Name":
        return replace(self, film=replace(self.film, address=address))


NO_FILM = Name(Film(""))  # The name on "list" events, which concern no film.


class Viewing(NamedTuple):
    """An entry in the diary."""

    day: date | None = None
    stars: float | None = None
    note: str = ""
    tags: tuple[str, ...] = ()
    rewatch: bool = False
    key: str = ""  # An id, unique among the film's viewings. It is the source's URL, if any.


class Event(NamedTuple):
    """One rating, mark, viewing or list entry, as a person entered it or a file gave it."""

    name: Name
    kind: Kind
    value: float | None  # The stars, a position on a list, or else 1. None empties the slot.
    day: date | None = None  # The event's date, as its source gave it.
    item: str = ""  # The key of the viewing or of the list.
    note: str = ""  # The note on a viewing, a list entry or a list.
    stars: float | None = None  # This field and the next two are for viewings.
    tags: tuple[str, ...] = ()
    rewatch: bool = False
    label: str = ""  # A list's name.
    # "key": done in mftui. "file": imported. "gone": its source's newer export lacks it.
    how: Literal["key", "file", "gone"] = "key"
    source: str = ""  # A service or a file's name. Empty for what was done in mftui.
    as_of: str | None = None  # When its export was made: ISO 8601, UTC.
    # These three are set once the event is read back from the journal.
    id: int = 0
    step: int = 0
    written: datetime | None = None

    @classmethod
    def of_viewing(cls, name: Name, viewing: Viewing) -> "Event":
        day, stars, note, tags, rewatch, key = viewing
        return cls(name, "viewed", 1.0, day, key, note, stars, tags, rewatch)

    @property
    def viewing(self) -> Viewing:
        return Viewing(self.day, self.stars, self.note, self.tags, self.rewatch, self.item)

    @property
    def slot(self) -> Slot:
        return self.kind, self.item

    @property
    def claim(self) -> tuple[object, ...]:
        """The event's content, without its name or its source. Equal claims say the same thing."""
        return self[1:10]

    @property
    def credible_day(self) -> date | None:
        """The day, or None if a file put it in the future: over one day ahead of UTC."""
        if self.day is None or self.how == "key":
            return self.day
        written = self.written or datetime.now(UTC)
        return self.day if (self.day - written.date()).days <= 1 else None


class Link(NamedTuple):
    """The person's statement that a name is, or is not, another film."""

    name: Name
    relation: Literal["is", "is_not"]
    other: Name
    id: int = 0
    step: int = 0


Change = Event | Link


class Step(NamedTuple):
    """The changes that one undo takes back."""

    id: int
    description: str
    undoes: int | None
    at: str
    changes: list[Change]
