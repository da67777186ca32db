"""A profile's named, ordered lists of films."""

from collections import defaultdict
from secrets import token_hex
from typing import NamedTuple

from mftui.errors import MftuiError
from mftui.film import Film
from mftui.journal.folding import fold
from mftui.journal.log import NO_FILM, Event
from mftui.journal.profile import Profile
from mftui.journal.state import Entry
from mftui.text import plain

LONGEST_NAME = 200


class FilmList(NamedTuple):
    name: str
    description: str
    entries: tuple[Entry, ...]  # The films, in the list's order.
    key: str  # The list's id, which stays the same when the list is renamed.

    def place(self, entry: Entry) -> Event:
        return entry.held["placed", self.key]


class Lists:
    def __init__(self, profile: Profile) -> None:
        self.profile = profile

    def all(self) -> list[FilmList]:
        """All lists, sorted by name."""
        members = defaultdict(list)
        with self.profile.lock:
            headings = self.headings()
            for entry in self.profile.entries() if headings else ():
                for (kind, key), event in entry.held.items():
                    if kind == "placed":
                        members[key].append((event.value, event.id, entry))
        lists = (
            FilmList(h.label, h.note, tuple(each[2] for each in sorted(members[key])), key)
            for key, h in headings.items()
        )
        return sorted(lists, key=lambda each: each.name.casefold())

    def headings(self) -> dict[str, Event]:
        """Map each list's key to the event that names it. A repeated name gets a number."""
        found: dict[str, Event] = {}
        taken = set()
        for (_, key), event in fold(self.profile.state.list_events).items():
            if event.value:
                label, number = event.label, 1
                while label.casefold() in taken:
                    label = f"{event.label} {(number := number + 1)}"
                taken.add(label.casefold())
                found[key] = event._replace(label=label)
        return found

    def get(self, name: str) -> FilmList:
        from mftui.tables.roles import listing

        lists, key = self.all(), self._key(name)
        if found := next((each for each in lists if each.key == key), None):
            return found
        known = (
            f"there are: {listing([each.name for each in lists], 8)}"
            if lists
            else "there are none yet"
        )
        raise MftuiError(f"there is no list named '{plain(name)}'; {known}")

    def holding(self, entry: Entry) -> list[str]:
        """The names of the lists that a film is on."""
        keys = [key for kind, key in entry.held if kind == "placed"]
        headings = self.headings() if keys else {}
        return sorted((headings[key].label for key in keys if key in headings), key=str.casefold)

    def create(self, name: str) -> str | None:
        with self.profile.changing("the list"):
            heading = self._heading(name)
            return self.profile.record(f"made the list '{heading.label}'", [heading])

    def rename(self, old: str, new: str) -> str | None:
        with self.profile.changing("the name"):
            found = self.get(old)
            heading = self._heading(new, found.key)._replace(note=found.description)
            words = f"renamed the list '{found.name}' to '{heading.label}'"
            return self.profile.record(words, [heading] * (heading.label != found.name))

    def delete(self, name: str) -> str | None:
        with self.profile.changing("the change"):
            found = self.get(name)
            subjects = map(self.profile.subject_of, found.entries)
            events = [e for subject in subjects for e in subject.clearing("placed", found.key)]
            heading = Event(NO_FILM, "list", None, None, found.key)
            return self.profile.record(f"deleted the list '{found.name}'", [heading, *events])

    def add(self, name: str, film: Film, row: int | None, new: bool = False) -> str | None:
        """Put a film at the end of a list, making the list if there is none of that name."""
        with self.profile.changing("the change"):
            subject = self.profile.subject(film, row, new)
            made = [] if self._key(name) else [self._heading(name)]
            found = FilmList(made[0].label, "", (), made[0].item) if made else self.get(name)
            if ("placed", found.key) in subject.held:
                return None
            last = found.place(found.entries[-1]).value if found.entries else 0
            event = Event(subject.name, "placed", (last or 0) + 1, None, found.key)
            words = f"put {subject.name.shown} on '{found.name}'"
            return self.profile.record(words, [event, *subject.links, *made])

    def remove(self, name: str, entry: Entry) -> str | None:
        with self.profile.changing("the change"):
            found = self.get(name)
            events = self.profile.subject_of(entry).clearing("placed", found.key)
            return self.profile.record(f"took {entry.film} off '{found.name}'", events)

    def move(self, name: str, entry: Entry, to_index: int) -> str | None:
        with self.profile.changing("the change"):
            found, now = self.get(name), self.profile.current(entry)
            order = [each for each in found.entries if each is not now]
            if now is None or len(order) == len(found.entries):
                return None
            order.insert(at := min(max(to_index, 0), len(order)), now)
            positions = [found.place(each).value or 0 for each in found.entries]
            if len(set(positions)) < len(positions):  # An import gave two films one position.
                positions = list(range(1, len(positions) + 1))
            # The moved film's event goes first, since an undo shows the film of the first event.
            places = sorted(zip(order, positions, strict=True), key=lambda each: each[0] is not now)
            events = [
                Event(old.name, "placed", position, None, found.key, old.note)
                for member, position in places
                if (old := found.place(member)).value != position
            ]
            words = f"moved {entry.film} to number {at + 1} of '{found.name}'"
            return self.profile.record(words, events)

    def _key(self, name: str) -> str | None:
        wanted = plain(name).casefold()
        return next((k for k, h in self.headings().items() if h.label.casefold() == wanted), None)

    def _heading(self, text: str, key: str | None = None) -> Event:
        if not 0 < len(name := plain(text)) <= LONGEST_NAME:
            raise MftuiError(f"a list needs a name, of at most {LONGEST_NAME} characters")
        if self._key(name) not in (None, key):
            raise MftuiError(f"there is already a list named '{name}'")
        return Event(NO_FILM, "list", 1.0, None, key or token_hex(6), label=name)
