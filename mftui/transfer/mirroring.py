"""Removing the marks and list entries that came from a service, and that its new export lacks."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import date, timedelta
from itertools import chain

from mftui.journal.folding import fold
from mftui.journal.grouping import events_of
from mftui.journal.lists import Lists
from mftui.journal.log import Event, Name, Slot
from mftui.journal.profile import Profile
from mftui.journal.state import ProfileState
from mftui.text import plain
from mftui.transfer.records import Origin, ParsedFile

MIRRORED = {"listed", "liked", "placed", "list"}  # Ratings and viewings are never removed.


def mirror(
    profile: Profile,
    files: Sequence[ParsedFile],
    events: Sequence[Event],
    slots: Iterable[tuple[Name, Slot]],
    superseded: Collection[str],
) -> tuple[list[Event], list[str], list[str]]:
    """Return the events to append, a line on each removal, and notes for the report.

    `events` are all the import's events. `slots` pairs each event's slot with every name of its
    film. `superseded` has the sources from which a later export was already imported.
    """
    appended, lines, notes = [], [], []
    told = set(slots) if (origins := _whole_exports(files)) else set()
    for origin in origins:
        state, headings = profile.state, Lists(profile).headings()
        films = [events_of(logs) for logs in state.films.values()]
        if origin.source in superseded or _lacks_the_latest(origin, events, chain(*films)):
            notes.append("This export is older than one that was imported, so it takes nothing off")
            continue
        for old in (*films, state.list_events):
            gone = [
                event for event in _withdrawals(origin, old) if (event.name, event.slot) not in told
            ]
            # A list stays while it holds a film that the person has put on it.
            gone = [e for e in gone if not (e.kind == "list" and _has_own_places(profile, e.item))]
            before, after = (fold(old), fold([*old, *gone])) if gone else ({}, {})
            off = (before[e.slot] for e in gone if not after[e.slot].value)
            lines += [_describe(event, headings) for event in off if event.value]
            appended += gone
    return appended, lines, notes


def _whole_exports(files: Sequence[ParsedFile]) -> list[Origin]:
    """The newest whole export of each source, with all the kinds that its files cover fully."""
    found: dict[str, Origin] = {}
    for origin in sorted((file.origin for file in files), key=lambda each: each.as_of or ""):
        if origin.source and origin.whole:
            kinds = origin.whole | found.get(origin.source, origin).whole
            kinds |= {"list"} if "placed" in kinds else set()
            found[origin.source] = origin._replace(whole=kinds & MIRRORED)
    return list(found.values())


def superseded_sources(state: ProfileState, files: Sequence[ParsedFile]) -> set[str]:
    """The sources from which an export later than these files has been imported."""
    made = {origin.source: origin.as_of or "9" for origin in _whole_exports(files)}
    old = chain(state.list_events, *(log.events for log in state.recorded())) if made else ()
    # Ignore viewings and likes: they also come from feeds, whose times are not those of exports.
    exported = (e for e in old if e.kind not in ("viewed", "liked"))
    return {e.source for e in exported if e.as_of and e.as_of > made.get(e.source, "9")}


def _lacks_the_latest(origin: Origin, events: Sequence[Event], old: Iterable[Event]) -> bool:
    """Whether the export ends before the last rating imported from its source, so is stale."""
    latest = max((e.credible_day or date.min for e in events), default=date.min)
    return any(
        (e.credible_day or date.min) > latest
        for e in old
        if e.source == origin.source and e.as_of and e.kind in ("rated", "seen")
    )


def _withdrawals(origin: Origin, old: Sequence[Event]) -> Iterator[Event]:
    """Yield a removal for each mark or list entry that the source gave before this export.

    The caller discards the removals of whatever the export still has.
    """
    own = (
        e for e in old if e.source == origin.source and e.how != "key" and e.kind in origin.whole
    )
    made = origin.made.date() + timedelta(1) if origin.made else date.max
    for last in {event.slot: event for event in own}.values():
        is_later = (last.day or date.min) > made or (last.as_of or "") > (origin.as_of or "9")
        if last.value is not None and not is_later:
            gone = Event(last.name, last.kind, None, last.day, last.item)
            yield gone._replace(how="gone", source=origin.source, as_of=origin.as_of)


def _has_own_places(profile: Profile, key: str) -> bool:
    places = (entry.held.get(("placed", key)) for entry in profile.entries())
    return any(place and place.how == "key" for place in places)


def _describe(event: Event, headings: dict[str, Event]) -> str:
    label = headings[event.item].label if event.item in headings else ""
    remark = f", with its remark: {plain(event.note)}" if event.note else ""
    return {
        "listed": f"{event.name.shown} leaves the watchlist",
        "liked": f"{event.name.shown} is no longer liked",
        "placed": f"{event.name.shown} leaves the list '{label}'{remark}",
        "list": f"the list '{label}' is removed",
    }[event.kind]
