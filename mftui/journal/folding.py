"""Reducing one film's events to its current state. Nothing here uses a catalog.

Each event sets one slot: the film's rating, one of its marks, its place on one list, or one of its
viewings. An event whose value is None empties its slot. For every kind but viewings, one event is
chosen as the slot's current value. A viewing can arrive from several sources under different keys,
so its events are first grouped, and then merged field by field.
"""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import date

from mftui.journal.log import Event, Slot

Held = dict[Slot, Event]  # A film's state: the event in force in each slot.
Versions = list[Event]  # The events of one viewing, oldest first.
RATED: Slot = "rated", ""
LISTED: Slot = "listed", ""
FEED = "feed-"  # The key prefix of viewings from a Letterboxd feed.
_MOST_IN_A_DAY = 20  # An imported viewing is compared with at most this many of the same day.


def fold(events: Sequence[Event]) -> Held:
    """The event in force in each slot, even if its value is None. `events` are oldest first."""
    if len(events) == 1:
        return {events[0].slot: events[0]}
    slots, viewed = defaultdict[Slot, list[Event]](list), list[Event]()
    for event in events:
        (viewed if event.kind == "viewed" else slots[event.slot]).append(event)
    winners = *map(_winner, slots.values()), *map(_merged, _group_viewings(viewed))
    return {event.slot: event for event in winners}


def present(events: Sequence[Event]) -> Held:
    """The event in force in each slot, leaving out the slots that have been emptied."""
    return {slot: event for slot, event in fold(events).items() if event.value is not None}


def outranks(new: Event, old: Event) -> bool:
    """Whether `new` replaces `old`. An event entered in mftui always does.

    An imported event does if its day is later. On the same day it replaces only another imported
    event, and not one from a newer export of the same source.
    """
    if new.how == "key":
        return True
    day, old_day = new.credible_day or date.min, old.credible_day or date.min
    return day > old_day or (day == old_day and old.how != "key" and not is_older(new, old))


def is_older(new: Event, old: Event) -> bool:
    """Whether `new` is from an earlier export of the same source than `old`."""
    return bool(new.source == old.source and new.as_of and old.as_of and new.as_of < old.as_of)


def issuer(key: str) -> str:
    """Who gave a viewing its key: the feed, a site such as boxd.it, or "" if that is unknown."""
    found = re.search(f"^{FEED}|//[^/]*", key)
    return found[0] if found else ""


def _winner(events: Sequence[Event]) -> Event:
    """Choose the event in force in one slot: the highest ranking of those not withdrawn."""
    candidates: list[Event] = []
    for event in events:
        if event.how == "gone":
            # A newer export lacks this row, so withdraw what its source gave. An imported event of
            # the same day goes too: it is probably the same row, from an unrecognised file.
            candidates = [
                e
                for e in candidates
                if e.how == "key" or (e.source != event.source and e.day != event.day)
            ]
        elif event.how == "key" and event.value is None:
            # When the person clears a value, that withdraws only the events under the same `Name`.
            # The film's other names may have been shown as separate films at the time, so their
            # values survive.
            others = [e for e in candidates if e.name != event.name and e.value is not None]
            candidates = others or [event]
        else:
            candidates.append(event)
    best = candidates[0] if candidates else events[-1]
    for event in candidates[1:]:
        if outranks(event, best) and not (best.how == "key" and _is_repeat(event, best, events)):
            best = event
    return best


def _is_repeat(imported: Event, entered: Event, events: Sequence[Event]) -> bool:
    """Whether the same row had been imported before, and the person overrode it with `entered`."""
    earlier = (event for event in events if 0 < event.id < entered.id)
    return imported.how == "file" and any(event.claim == imported.claim for event in earlier)


def _group_viewings(events: Sequence[Event]) -> list[Versions]:
    """Group a film's "viewed" events into viewings.

    Events with the same key (`item`) are one viewing. When an import brings a new key, or moves a
    viewing to another day, that viewing is joined to the day's most similar viewing that
    `_can_join` allows. So an export's entry merges with the same viewing from a Letterboxd feed, or
    from the person's own diary.
    """
    viewings: list[Versions] = []
    by_key: dict[str, Versions] = {}
    by_day: defaultdict[date | None, list[Versions]] = defaultdict(list)
    for event in events:
        own = by_key.get(event.item, [])
        is_new_to_day = not own or own[-1].day != event.day
        if is_new_to_day and event.how == "file":
            # An empty list is a viewing that has been joined to another.
            others = (old for old in by_day[event.day][:_MOST_IN_A_DAY] if old and old is not own)
            fitting = (old for old in others if _can_join(event, own, old))
            if other := max(fitting, key=lambda old: _similarity(event, old), default=None):
                other[:] = sorted([*other, *own], key=lambda each: each.id or math.inf)
                by_key |= dict.fromkeys((each.item for each in own), other)
                own.clear()
                own, is_new_to_day = other, False
        if not own:
            viewings.append(own := [])
        if is_new_to_day:
            by_day[event.day].append(own)
        own.append(event)
        by_key[event.item] = own
    return [versions for versions in viewings if versions]


def _can_join(new: Event, own: Versions, other: Versions) -> bool:
    """Whether `new`, with its own earlier versions, can be the same viewing as `other`."""
    # One export or feed gives a viewing only one key, so two such keys are two viewings.
    if _issuers([new, *own]) & _issuers(other):
        return False
    reviews = [old for old in other if old.note and new.note]
    if not reviews or other[0].how == "key":  # The person's note need not resemble their review.
        return True
    # Two imported reviews must share their text or, if they have a day, at least their stars.
    return _similarity(new, reviews) >= (1 if new.day else 2)


def _issuers(versions: Versions) -> set[tuple[str, str]]:
    """The (source, issuer) of each of a viewing's keys, except keys that are only a date."""
    return {(e.source, issuer(e.item)) for e in versions if e.item != str(e.day)}


def _similarity(new: Event, versions: Versions) -> int:
    """Score `new` against the closest version: 2 for a shared note, plus 1 for equal stars."""
    return max(
        2 * (_contains(new.note, old.note) or _contains(old.note, new.note))
        + (old.stars == new.stars)
        for old in versions
    )


def _contains(note: str, part: str) -> bool:
    """Whether a note has this text in it, ignoring the spacing that a service may change."""
    return bool(part) and "".join(part.split()) in "".join(note.split())


def _merged(versions: Versions) -> Event:
    """Merge a viewing's versions into one event, which keeps the first version's key.

    An edit in mftui replaces every field. An import corrects an earlier import, but a blank erases
    nothing. After an edit in mftui, or a newer export, an import only fills fields that were always
    blank. Notes from different sources go one under the other, and a source corrects only its own.
    """
    first = merged = versions[0]
    notes = {} if first.how == "key" else {first.source: first.note}  # By source.
    for at, new in enumerate(versions[1:], 1):
        if new.how == "key":
            merged = new._replace(source=merged.source)
            continue
        earlier, may_correct = versions[:at], merged.how != "key" and not is_older(new, merged)
        fields = [field for field in ("stars", "tags", "rewatch") if getattr(new, field)]
        if may_correct:
            fields += ["as_of", "day"] if new.day else ["as_of"]
        else:
            fields = [field for field in fields if not any(getattr(e, field) for e in earlier)]
        note, last_note = merged.note, notes.get(new.source)
        if new.note and not last_note:
            notes[new.source] = new.note
            if not any(_contains(old.note, new.note) for old in earlier):
                note = new.note if _contains(new.note, note) else f"{note}\n\n{new.note}".lstrip()
        # mftui's own export credits joined notes to the source of the last part. That source's
        # next export has only the last part, which must not replace them all.
        elif new.note and last_note and may_correct and not last_note.endswith(f"\n\n{new.note}"):
            note, notes[new.source] = note.replace(last_note, new.note), new.note
        merged = merged._replace(note=note, **{f: getattr(new, f) for f in ("source", *fields)})
    return merged._replace(name=first.name, item=first.item, id=first.id)
