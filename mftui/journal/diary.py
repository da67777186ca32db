"""A profile's viewings: logging, changing and removing them."""

import math
from collections.abc import Sequence
from datetime import date, timedelta
from secrets import token_hex

from mftui.errors import MftuiError
from mftui.film import Film
from mftui.journal.folding import RATED, Held
from mftui.journal.log import Event, Viewing
from mftui.journal.profile import Profile
from mftui.journal.state import Entry
from mftui.journal.subject import ChangedFilm
from mftui.journal.values import check_viewing

# A rating made at most this long after a viewing belongs to that viewing.
_SOON = timedelta(days=7)


class Diary:
    def __init__(self, profile: Profile) -> None:
        self.profile = profile

    def viewings(self) -> list[tuple[Entry, Viewing]]:
        """All viewings with their films, the newest first and those without a day last."""
        logged = [(entry, each) for entry in self.profile.entries() for each in entry.viewings]
        logged.sort(key=lambda each: each[0].held["viewed", each[1].key].id, reverse=True)
        logged.sort(key=lambda each: each[1].day or date.min, reverse=True)
        return logged

    def log(
        self,
        film: Film,
        row: int | None,
        day: date | None,
        stars: float | None = None,
        note: str = "",
        tags: Sequence[str] = (),
        liked: bool | None = None,
        rewatch: bool | None = None,
        new: bool = False,
    ) -> str | None:
        """Add a viewing. By default it is a rewatch if the film was logged or rated earlier."""
        viewing = _checked(Viewing(day, stars, note, tuple(tags), key=token_hex(6)))
        with self.profile.changing("the viewing"):
            subject = self.profile.subject(film, row, new, is_rating=bool(stars))
            was_seen = any(
                day and e.day and e.day <= day - _SOON * (e.kind != "viewed")
                for e in subject.held.values()
                if e.kind in ("viewed", "rated", "seen")
            )
            logged = viewing._replace(rewatch=was_seen if rewatch is None else rewatch)
            event = Event.of_viewing(subject.name, logged)
            rest = [*_following(subject, event, liked), *subject.taking_off("viewed")]
            words = f"logged {subject.name.shown}{_on(day)}"
            return self.profile.record(words, [*subject.links, event, *rest])

    def change(self, entry: Entry, viewing: Viewing, liked: bool | None = None) -> str | None:
        """Replace the stored viewing that has the same key as `viewing`."""
        with self.profile.changing("the viewing"):
            subject, old = self._find(entry, viewing)
            event = Event.of_viewing(old.name, _checked(viewing, old.day))._replace(id=old.id)
            events = [event] * (event.claim != old.claim) + _following(subject, event, liked)
            words = f"changed the viewing of {entry.film}{_on(viewing.day)}"
            return self.profile.record(words, events)

    def remove(self, entry: Entry, viewing: Viewing) -> str | None:
        with self.profile.changing("the change"):
            subject, old = self._find(entry, viewing)
            event = Event(old.name, "viewed", None, old.day, old.item)
            events = [event, *_following(subject, event, None)]
            return self.profile.record(f"removed the viewing of {entry.film}{_on(old.day)}", events)

    def _find(self, entry: Entry, viewing: Viewing) -> tuple[ChangedFilm, Event]:
        subject = self.profile.subject_of(entry)
        if not (old := subject.held.get(("viewed", viewing.key))):
            raise MftuiError(f"that viewing of {entry.film} is no longer in the diary")
        return subject, old


def _following(subject: ChangedFilm, event: Event, liked: bool | None) -> list[Event]:
    """The events that go with a viewing's `event`: any change to the like, and any new rating.

    If the latest starred viewing changes, its stars become the film's rating. A rating made well
    after that viewing stays, unless it came from the previous latest viewing.
    """
    held = subject.held
    events = [] if liked is None else subject.setting("liked", 1.0 if liked else None)
    old, new = _latest_stars(held), _latest_stars(held | {event.slot: event})
    if new and not (old and (old.item, old.stars) == (new.item, new.stars)):
        rating = held.get(RATED)
        is_corrected = rating and old and (old.item, old.stars) == (new.item, rating.value)
        is_of_old = rating and old and old.stars == rating.value and not _is_well_after(rating, old)
        if not rating or is_corrected or is_of_old or not _is_well_after(rating, new):
            events.append(Event(subject.name, "rated", new.stars, new.day or date.today()))
    return events


def _is_well_after(rating: Event, viewing: Event) -> bool:
    """Whether the rating was made too long after the viewing to be about it."""
    return bool(rating.day and viewing.day and rating.day > viewing.day + _SOON)


def _latest_stars(held: Held) -> Event | None:
    """The latest viewing that has stars. A viewing being logged counts as the last of its day."""
    starred = (event for event in held.values() if event.kind == "viewed" and event.stars)
    return max(starred, key=lambda e: (e.day or date.min, e.id or math.inf), default=None)


def _checked(viewing: Viewing, old_day: date | None = None) -> Viewing:
    if viewing.day and viewing.day > date.today() and viewing.day != old_day:
        raise MftuiError(f"{viewing.day} is still to come")
    return check_viewing(viewing)


def _on(day: date | None) -> str:
    return f" on {day}" if day else ""
