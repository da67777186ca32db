"""The rows of an import, after they are read and before they are merged into a profile."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple

from mftui.journal.log import Event, Kind, Link, Name

NO_RATING = "no rating"


class Origin(NamedTuple):
    """The export that a file is part of."""

    source: str = ""  # The service, such as "letterboxd". If empty, the file's name is used.
    made: datetime | None = None  # When the export was made, if it says. UTC by default.
    whole: frozenset[Kind] = frozenset()  # The kinds of event that the export lists completely.

    @property
    def as_of(self) -> str | None:
        if self.made is None:
            return None
        return self.made.replace(tzinfo=self.made.tzinfo or UTC).astimezone(UTC).isoformat()


@dataclass(frozen=True, slots=True)
class Record:
    """One imported row: the film that it names, and its events or the reason to skip it."""

    where: str  # "ratings.csv, line 12"
    name: Name | None  # None only if the row is skipped.
    events: tuple[Event, ...] = ()
    skip: str = ""  # Why the row cannot be used.
    is_television: bool = False
    doubt: str = ""  # The reason to skip the row, unless the catalog has its title and year.
    # These two come only from mftui's own export: the user's manual matches, and the IMDb ids that
    # matching found for names.
    links: tuple[Link, ...] = ()
    learnt: tuple[tuple[Name, str], ...] = ()

    @property
    def viewings(self) -> list[Event]:
        return [event for event in self.events if event.kind == "viewed"]


@dataclass(frozen=True)
class ParsedFile:
    file: str
    how: str  # How it was read, such as "IMDb, 40 rows, ratings out of 10".
    records: list[Record]
    columns: list[str] = field(default_factory=list)  # Report lines on the columns used.
    notes: list[str] = field(default_factory=list)
    origin: Origin = Origin()  # noqa: RUF009
    lists: tuple[Event, ...] = ()  # The "list" event of a file that is one named list.
    is_own: bool = False  # True for mftui's own export, whose events are taken unchanged.
