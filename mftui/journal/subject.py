"""The film that the person acts on, and the events that change its rating or marks."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from mftui.journal.folding import Held, present
from mftui.journal.grouping import NameLog, events_of
from mftui.journal.log import Event, Kind, Link, Mark, Name

# Setting the kind on the left also clears the mark on the right: rating a film unlists it.
_TAKES_OFF: dict[Kind, Mark] = {
    "rated": "listed",
    "seen": "listed",
    "viewed": "listed",
    "hidden": "listed",
    "listed": "hidden",
}


@dataclass
class ChangedFilm:
    name: Name  # The name to record events under.
    logs: Sequence[NameLog]  # The names that are shown as this film.
    links: Sequence[Link] = ()  # "is_not" links that keep a new film from matching a similar one.

    @cached_property
    def held(self) -> Held:
        return present(events_of(self.logs))

    def setting(self, kind: Kind, value: float | None) -> list[Event]:
        """The events that set a rating or a mark to this value, unless it already has the value."""
        if value is None:
            return self.clearing(kind)
        old, new = self.held.get((kind, "")), Event(self.name, kind, value, date.today())
        # Save an unchanged rating again on a later day, to outrank older imports.
        is_so = old and (kind != "rated" or old[:4] == new[:4])
        return [new] * (not is_so) + self.taking_off(kind)

    def clearing(self, kind: Kind, item: str = "") -> list[Event]:
        """The events that clear a rating, mark or list entry: one for each name that has it."""
        slot, day = (kind, item), None if item else date.today()
        logs = self.logs if slot in self.held else ()
        return [
            Event(log.name, kind, None, day, item) for log in logs if slot in present(log.events)
        ]

    def taking_off(self, kind: Kind) -> list[Event]:
        return self.clearing(_TAKES_OFF[kind]) if kind in _TAKES_OFF else []
