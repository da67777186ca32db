"""Folding one film's events into its present state. Nothing here knows of a catalog."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import date

from mftui.journal.log import Event, Slot

Held = dict[Slot, Event]  # A film's state: the winning event of each slot.
RATED: Slot = "rated", ""
LISTED: Slot = "listed", ""
FEED = "feed-"  # The key prefix of viewings from a Letterboxd feed.
_MOST_IN_A_DAY = 20  # A limit on comparisons between one film's viewings of a day.


def fold(events: Sequence[Event]) -> Held:
    """The winning event of each slot, which may be a clearing. `events` are oldest first."""
    if len(events) == 1:
        return {events[0].slot: events[0]}
    slots, viewed = defaultdict[Slot, list[Event]](list), list[Event]()
    for event in events:
        (viewed if event.kind == "viewed" else slots[event.slot]).append(event)
    held = {slot: _winner(rivals) for slot, rivals in slots.items()}
    return held | {event.slot: event for event in _viewings(viewed)} if viewed else held


def present(events: Sequence[Event]) -> Held:
    """The winning event of each slot that has not been cleared."""
    return {slot: event for slot, event in fold(events).items() if event.value is not None}


def outranks(new: Event, old: Event) -> bool:
    """Whether `new` replaces `old`. An event entered in mftui always does.

    An imported event needs a later day, or the same day as another imported event.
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
    live: list[Event] = []
    for event in events:
        if event.how == "gone":
            # Withdraw the source's events. Also withdraw imported events of the same day, which are
            # probably the same row from a file whose source was not recognised.
            live = [
                e
                for e in live
                if e.how == "key" or (e.source != event.source and e.day != event.day)
            ]
        elif event.how == "key" and event.value is None:
            # Clear only this name: the others may have been shown as other films at the time.
            live = [e for e in live if e.name != event.name and e.value is not None] or [event]
        else:
            live.append(event)
    held = live[0] if live else events[-1]
    for event in live[1:]:
        if outranks(event, held) and not (held.how == "key" and _is_repeat(event, held, events)):
            held = event
    return held


def _is_repeat(row: Event, key: Event, events: Sequence[Event]) -> bool:
    """Whether `row` repeats an imported event that the manual event `key` has overridden."""
    return row.how == "file" and any(e.claim == row.claim and e.id < key.id for e in events if e.id)


def _viewings(events: Sequence[Event]) -> list[Event]:
    """Group the events into viewings, and return the latest version of each.

    An imported event joins the viewing with its key, or else the most similar of the same day. A
    viewing without a URL has its day as its key.
    """
    versions: list[list[Event]] = []
    by_key: dict[str, list[Event]] = {}
    by_day: defaultdict[date | None, list[list[Event]]] = defaultdict(list)
    for event in events:
        same = by_key.get(event.item, [])
        is_moved = not same or same[-1].day != event.day
        if is_moved and event.how == "file":
            rivals = (old for old in by_day[event.day][:_MOST_IN_A_DAY] if old and old is not same)
            fitting = (
                old for old in rivals if _may_be(event, old) and not _share_an_issuer(same, old)
            )
            if other := max(fitting, key=lambda old: _agreement(event, old), default=None):
                other[:] = sorted([*other, *same], key=lambda each: each.id or math.inf)
                by_key |= dict.fromkeys((each.item for each in same), other)
                same.clear()
                same, is_moved = other, False
        if not same:
            versions.append(same := [])
        if is_moved:
            by_day[event.day].append(same)
        same.append(event)
        by_key[event.item] = same
    return [_latest_version(each) for each in versions if each]


def _may_be(new: Event, versions: Sequence[Event]) -> bool:
    """Whether `new` can be a version of this viewing. Wholly different reviews cannot."""
    if _share_an_issuer([new], versions):
        return False
    reviews = [old for old in versions if old.note and new.note]
    return not reviews or versions[0].how == "key" or _agreement(new, reviews) > (new.day is None)


def _share_an_issuer(*viewings: Sequence[Event]) -> bool:
    """Whether one export or feed keyed each of the viewings, which proves them distinct."""
    one, other = (
        {(e.source, issuer(e.item)) for e in each if e.item != str(e.day)} for each in viewings
    )
    return bool(one & other)


def _agreement(new: Event, versions: Sequence[Event]) -> int:
    """Score `new` against the closest version: 2 for a shared note, plus 1 for equal stars."""
    return max(
        2 * (_contains(new.note, old.note) or _contains(old.note, new.note))
        + (old.stars == new.stars)
        for old in versions
    )


def _contains(note: str, part: str) -> bool:
    """Whether a note has this text in it, ignoring the spacing that a service may change."""
    return bool(part) and "".join(part.split()) in "".join(note.split())


def _latest_version(versions: Sequence[Event]) -> Event:
    """Merge a viewing's versions. An import corrects an earlier import, but empties no field.

    If the person or a newer export wrote the earlier version, an import only fills its gaps.
    Notes from different sources go one under the other, and each source corrects only its own.
    """
    first = held = versions[0]
    notes = {} if first.how == "key" else {first.source: first.note}
    for at, new in enumerate(versions[1:], 1):
        if new.how == "key":
            held = new._replace(source=held.source)
            continue
        fields = [field for field in ("stars", "tags", "rewatch") if getattr(new, field)]
        if may_correct := held.how != "key" and not is_older(new, held):
            fields += ["as_of", *["day"] * bool(new.day)]
        else:
            fields = [f for f in fields if not any(getattr(old, f) for old in versions[:at])]
        note, own = held.note, notes.get(new.source)
        if new.note and not own:
            notes[new.source] = new.note
            if not any(_contains(old.note, new.note) for old in versions[:at]):
                note = new.note if _contains(new.note, note) else f"{note}\n\n{new.note}".lstrip()
        # Do not cut joined notes down to their last part. mftui's own export credits them all to
        # the source of that part.
        elif new.note and own and may_correct and not own.endswith(f"\n\n{new.note}"):
            note, notes[new.source] = note.replace(own, new.note), new.note
        held = held._replace(note=note, **{f: getattr(new, f) for f in ("source", *fields)})
    return held._replace(name=first.name, item=first.item, id=first.id)
