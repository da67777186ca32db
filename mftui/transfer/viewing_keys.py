"""Keys for imported viewings, so that importing a viewing again does not duplicate it."""

import re
import zlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from mftui.journal.folding import FEED, issuer
from mftui.journal.log import Event
from mftui.transfer.records import Record

_GUID = re.compile(r"letterboxd-(?:watch|review)-(\d{1,18})")


def with_keys(records: Sequence[Record]) -> list[Record]:
    """Sort one file's records into the order of logging, and give each viewing its key.

    The key is a feed entry's number, an export's URL for the entry, or else the day.
    """
    notes = defaultdict(set)
    for event in (event for record in records for event in record.viewings if event.note):
        notes[event.name, event.day].add(event.note)

    def keyed(event: Event) -> Event:
        if guid := _GUID.fullmatch(event.item):  # The number stays when a review is added.
            return event._replace(item=f"{FEED}{guid[1]}")
        if event.item or event.kind != "viewed":
            return event
        key = str(event.day)
        if len(notes[event.name, event.day]) > 1:  # Two notes of one day need two keys.
            key += f" {zlib.crc32(event.note.encode(errors='replace'))}"
        return event._replace(item=key)

    return [
        replace(record, events=tuple(map(keyed, record.events))) if record.viewings else record
        for record in sorted(records, key=_feed_number)
    ]


def _feed_number(record: Record) -> int:
    """A feed entry's number, which gives the order of logging. 0 for any other row."""
    guid = record.viewings and _GUID.fullmatch(record.viewings[0].item)
    return int(guid[1]) if guid else 0


def with_old_keys(new: Sequence[Event], old: Sequence[Event]) -> list[Event]:
    """Give a film's diary entry its old key if it was deleted and logged again at its source.

    That is assumed if a feed or a whole export has lost an entry, and gained one of the same day. A
    lone file may be an excerpt, so an entry that it lacks is not taken to be deleted. An entry of
    another day may be a rewatch, and taking it for the lost entry would erase a viewing.
    """
    new_keys, old_keys = {event.item for event in new}, {event.item for event in old}
    lost = defaultdict[tuple[str, date | None], list[str]](list)
    for key, day in {e.item: e.day for e in old if e.kind == "viewed" and e.day}.items():
        if issuer(key) and key not in new_keys:
            lost[issuer(key), day].append(key)
    renamed = {}
    for event in new:
        is_complete = event.as_of or issuer(event.item) == FEED
        is_gained = event.item not in old_keys and event.item not in renamed
        if is_complete and is_gained and (keys := lost.get((issuer(event.item), event.day))):
            renamed[event.item] = keys.pop()
    return [e._replace(item=renamed[e.item]) if e.item in renamed else e for e in new]


def outranking_the_feed(new: Sequence[Event], old: Sequence[Event]) -> list[Event]:
    """Make an export's rating of a film override a rating taken from a feed's diary entry.

    To do so, the export's rating takes that entry's day, if it is later than its own.
    """
    viewed = {(event.day, event.stars) for event in new if event.kind == "viewed"}
    ratings = [e for e in old if e.kind == "rated" and e.how == "file" and not e.as_of]
    days = {e.source: e.day for e in ratings if e.day and (e.day, e.value) in viewed}
    return [
        e._replace(day=max(e.day, days.get(e.source, e.day)))
        if e.kind == "rated" and e.as_of and e.day
        else e
        for e in new
    ]
