"""Merging an import into a profile: it appends each event that the journal lacks.

Where events conflict, journal/folding.py then decides which one takes effect.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from mftui.journal.folding import LISTED, RATED, Held, fold, outranks
from mftui.journal.grouping import FilmKey, events_of
from mftui.journal.log import NO_FILM, Change, Event, Kind, Link, Name, Slot
from mftui.journal.profile import Profile
from mftui.journal.values import check_viewing
from mftui.search.match import Certainty
from mftui.tables.rows import NOT_A_FILM
from mftui.transfer.addresses import inherited_links, settle_addresses
from mftui.transfer.mirroring import MIRRORED, mirror, superseded_sources
from mftui.transfer.records import ParsedFile, Record
from mftui.transfer.report import (
    ALREADY_THERE,
    ALSO_RATED,
    OUT_OF_DATE,
    REPEATED,
    ImportReport,
    Outcome,
)
from mftui.transfer.viewing_keys import outranking_the_feed, with_keys, with_old_keys


def import_parsed(
    profile: Profile,
    files: Sequence[ParsedFile],
    description: str,
    dry_run: bool = False,
    ignored: Sequence[str] = (),
) -> ImportReport:
    """Import parsed files as one undoable step, or as none if nothing is new."""
    records = [record for file in files for record in file.records]
    resolver = profile.state.resolver
    for name, imdb_id in (each for record in records for each in record.learnt):
        if name not in resolver.learnt:
            resolver.learn(name, imdb_id)
    # Matching is the slow part, and is done before the journal is locked.
    resolver.look_up([record.name for record in records if record.name])
    if dry_run:
        profile.refresh()
    with profile.lock if dry_run else profile.changing("the import"):
        merge = _Merge(profile, files)
        changed = not dry_run and profile.record(description, merge.changes) is not None
    found = merge.outcomes, merge.taken, merge.gone, merge.notes
    return ImportReport(profile.catalog, files, ignored, *found, dry_run, changed)


def check_type(profile: Profile, record: Record) -> Record:
    """Skip a row that may be a series, unless it surely matches one of the catalog's titles."""
    if not (name := record.name) or not (record.is_television or record.doubt):
        return record
    fit = profile.matches([name])[0]
    imdb_id = None if fit.row is None else profile.catalog.movies["imdb_id"][fit.row]
    if record.is_television and (imdb_id is None or imdb_id != name.film.imdb_id):
        return replace(record, skip=NOT_A_FILM)
    least = Certainty.EXACT if name.film.year else Certainty.ID
    if record.doubt and not record.skip and fit.certainty < least:
        return replace(record, skip=record.doubt)
    return record


@dataclass(eq=False, slots=True)
class _Said:
    """One event from an import, and how the merge treats that event."""

    event: Event
    is_ours: bool = False  # True for mftui's own export, which is taken as it stands.
    is_weak: bool = False  # True for a rating taken from a viewing. A direct rating overrides it.
    is_new: bool = False  # True if the event is to be appended.


@dataclass(eq=False, slots=True)
class _Film:
    """One film's events from the journal (`old`) and from the import (`told`).

    `before` and `after` have the event in effect in each slot, without and with the import.
    """

    place: FilmKey
    old: list[Event]
    before: Held
    after: Held
    told: list[_Said] = field(default_factory=list)
    claims: Collection[object] = ()  # The `Event.claim` of each event in `told`.
    # The events of `old`, grouped by slot.
    by_slot: dict[Slot, list[Event]] = field(default_factory=dict)

    @property
    def new(self) -> list[Event]:
        return [said.event for said in self.told if said.is_new]


class _Merge:
    """Works out an import's changes, and what became of each row. It writes nothing."""

    def __init__(self, profile: Profile, files: Sequence[ParsedFile]) -> None:
        self.state = state = profile.state
        self.whole = {(file.origin.source, kind) for file in files for kind in file.origin.whole}
        rows = [
            (file, check_type(profile, record))
            for file in files
            for record in (file.records if file.is_own else with_keys(file.records))
        ]
        usable = [r.name for file, r in rows if r.name and not (r.skip or file.is_own)]
        names = settle_addresses(state, usable)
        # A list that the person has deleted stays deleted.
        lists = fold(state.list_events).values()
        deleted = {e.item for e in lists if e.how == "key" and not e.value}
        older = superseded_sources(state, files)

        def is_current(said: _Said) -> bool:
            event = said.event
            is_outdated = event.source in older and event.as_of and event.kind in MIRRORED
            return not (is_outdated or event.item in deleted)

        by_row = [list(filter(is_current, _said(file, record, names))) for file, record in rows]
        headings = (_Said(_from(file, heading)) for file in files for heading in file.lists)
        told = [*filter(is_current, headings), *chain(*by_row)]
        own = (link for _, record in rows for link in record.links)
        links = self._new_links([*inherited_links(state, list(names.values())), *own])
        self.films = self._gather(told, links)
        films = list(dict.fromkeys(self.films.values()))
        self.taken = Counter(kind for film in films for kind in self._choose(film))
        self.outcomes = [self._outcome(r, own) for (_, r), own in zip(rows, by_row, strict=True)]
        slots = ((name, s.event.slot) for name, film in self.films.items() for s in film.told)
        gone, self.gone, self.notes = mirror(profile, files, [s.event for s in told], slots, older)
        new = (said.event for said in told if said.is_new)
        self.changes: list[Change] = [*new, *chain(*map(_delisting, films)), *gone, *links]

    def _new_links(self, links: Sequence[Link]) -> list[Link]:
        """Drop the imported "is" and "is not" links of names that have links in the profile."""
        logs = self.state.logs([link.name for link in links])
        return list(dict.fromkeys(k for k, log in zip(links, logs, strict=True) if not log.links))

    def _gather(self, told: Sequence[_Said], links: Sequence[Link]) -> dict[Name, _Film]:
        """Map each name to its film, as grouped after the import."""
        films: dict[Name, _Film] = {}
        for place, logs in self.state.foresee([*(said.event for said in told), *links]).items():
            held = fold(old := events_of(logs))
            films |= dict.fromkeys((log.name for log in logs), _Film(place, old, held, held))
        for said in told:
            films[said.event.name].told.append(said)
        return films

    def _choose(self, film: _Film) -> list[Kind]:
        """Set `is_new` on the events to append. Returns the kind of each visible change."""
        told = film.told
        if film.old and any(said.event.kind == "viewed" for said in told):
            events = with_old_keys([said.event for said in told], film.old)
            for said, event in zip(told, outranking_the_feed(events, film.old), strict=True):
                said.event = event
        film.claims = {said.event.claim for said in told}
        there = {event.claim for event in (*film.old, *film.before.values())}
        for event in film.old:
            film.by_slot.setdefault(event.slot, []).append(event)
        met = set()  # The (name, content) of each event visited so far.
        # Go backwards, so that the last of several equal rows is kept.
        for said in reversed(_worth_keeping(film) if len(told) > 1 or film.old else told):
            event, claim = said.event, said.event.claim
            said.is_new = (event.name, claim) not in met and (
                claim not in there or (not said.is_ours and self._is_needed_again(event, film))
            )
            met.add((event.name, claim))
        if not (new := film.new):
            return []
        film.after = fold([*film.old, *new])
        return [event.kind for event in film.after.values() if _is_news(event, film.before)]

    def _is_needed_again(self, event: Event, film: _Film) -> bool:
        """Whether an event must be appended although the journal has one with the same content.

        That is so if its name for the film is new, if a complete export gives it for the first time
        from that source, or if its source has gone back to an earlier value.
        """
        own = [old for old in film.by_slot.get(event.slot, ()) if old.source == event.source]
        if event.name is not NO_FILM:
            is_mirrored = (event.source, event.kind) in self.whole
            if not self.state.log(event.name).events or (
                is_mirrored and all(old.claim != event.claim for old in own)
            ):
                return True
        if not own or (last := own[-1]).how == "key" or last.claim in film.claims:
            return False
        is_newer = not (event.as_of and last.as_of) or event.as_of > last.as_of
        return is_newer and (event.day == last.day or event.kind == "viewed")

    def _outcome(self, record: Record, told: list[_Said]) -> Outcome:
        if record.skip or not told:
            return Outcome(record, skipped=record.skip or OUT_OF_DATE)
        # Report on the row's own name: mftui's export also has events for lists and other names.
        name = next((s for s in reversed(told) if s.event.name is not NO_FILM), told[0]).event.name
        film, told = self.films[name], [said for said in told if said.event.name == name]
        events, reasons = [said.event for said in told], [_why_not(said, film) for said in told]
        taken = tuple(e.kind for e, reason in zip(events, reasons, strict=True) if not reason)
        row = film.place if isinstance(film.place, int) else None
        log = self.state.log(name)
        others = () if row is None else (log.target or log).fit.others
        had = film.before[RATED].value if RATED in film.before else None
        return Outcome(record, events, row, others, taken, had, "" if taken else reasons[0])


def _worth_keeping(film: _Film) -> list[_Said]:
    """The film's imported events, without redundant ones.

    "Seen" is dropped for a rated film, except from mftui's own export. A rating taken from a
    viewing is dropped if the import also rates the film directly, or if the profile has that
    viewing.
    """
    ratings = [said for said in film.told if said.event.kind == "rated"]
    has_strong = any(not said.is_weak for said in ratings)
    is_rated = ratings or (RATED in film.before and film.before[RATED].value)
    logged = {(e.day, e.stars) for e in film.before.values() if e.kind == "viewed"}
    return [
        said
        for said in film.told
        if not (said.event.kind == "seen" and is_rated and not said.is_ours)
        if not (said.is_weak and (has_strong or (said.event.day, said.event.value) in logged))
    ]


def _why_not(said: _Said, film: _Film) -> str:
    """The reason why an event changed nothing, or "" if it changed something."""
    event, holds = said.event, film.after.get(said.event.slot)
    if event.kind == "viewed":
        same = (e for e in film.after.values() if e.kind == "viewed" and e.day == event.day)
        is_news = said.is_new and any(
            _is_news(e, film.before) for e in ([holds] if holds else same)
        )
        return "" if is_news else ALREADY_THERE
    if holds is event:
        return "" if _is_news(event, film.before) else ALREADY_THERE
    if holds is None:
        return ALSO_RATED if event.kind == "seen" else ALREADY_THERE
    if holds.value == event.value and holds.id:  # Only what is in the log has an id.
        return ALREADY_THERE
    if holds.claim in film.claims:
        is_same = holds.value == event.value or said.is_weak or event.kind != "rated"
        return REPEATED if is_same else "a later row rates the same film"
    if holds.value is None:
        return "you have cleared it since" if holds.how == "key" else "a newer import took it off"
    if not said.is_new:
        return "you have changed it since" if holds.how == "key" else "a newer import changed it"
    if event.credible_day:
        return "yours is newer, or of the same day"
    return f"{'its date is still to come' if event.day else 'no date'}, so yours was kept"


def _is_news(event: Event, before: Held) -> bool:
    """Whether an event that takes effect changes anything that the user can see."""
    if event.value is None or (old := before.get(event.slot)) is None:
        return event.value is not None
    if event.kind in ("rated", "viewed", "list"):
        return old.claim != event.claim
    return old.value is None  # Moving a film within its list is not a visible change.


def _delisting(film: _Film) -> Iterator[Event]:
    """Take a film off the watchlist if the import says that it was watched after it was listed."""
    listing = film.before.get(LISTED)
    if listing and listing.value and not any(s.event.kind == "listed" for s in film.told):
        days = [e for e in film.new if e.kind in ("rated", "seen", "viewed") and e.credible_day]
        if done := next((e for e in days if e.day != listing.day and outranks(e, listing)), None):
            yield Event(done.name, "listed", None, done.day, how="file", source=done.source)


def _said(file: ParsedFile, record: Record, names: dict[Name, Name]) -> Iterator[_Said]:
    """Yield a row's events under the name to record. A viewing's stars also yield a rating."""
    if record.skip:
        return
    if file.is_own:
        yield from (_Said(event, is_ours=True) for event in record.events)
        return
    for event in (event._replace(name=names[event.name]) for event in record.events):
        if event.kind == "viewed":
            event = Event.of_viewing(event.name, check_viewing(event.viewing))
        yield _Said(_from(file, event, is_dated=not (event.kind == "rated" and record.viewings)))
        if event.stars:
            rating = Event(event.name, "rated", event.stars, event.day)
            yield _Said(_from(file, rating, is_dated=False), is_weak=True)


def _from(file: ParsedFile, event: Event, is_dated: bool = True) -> Event:
    """Mark the event as imported, with its source and, if `is_dated`, the time of the export.

    A rating that comes with a viewing gets no time. Otherwise each new export would make that
    rating outrank the others of its day.
    """
    as_of = file.origin.as_of if is_dated else None
    return Event(*event[:10], "file", file.origin.source or file.file, as_of)
