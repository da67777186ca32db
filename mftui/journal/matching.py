"""Manual matching: suggesting a catalog row for an unmatched film, and recording the answer."""

from collections.abc import Sequence

from mftui.journal.folding import fold
from mftui.journal.grouping import NameLog, are_listed_apart, events_of
from mftui.journal.log import Change, Link, Name
from mftui.journal.resolver import refuses
from mftui.journal.state import Entry, ProfileState
from mftui.search.match import Certainty


def offers(state: ProfileState, unmatched: Sequence[Entry]) -> list[int | None]:
    """The row to suggest for each unmatched film, leaving out rows known to be other films.

    Among rows that fit, prefer one that already has an entry in the profile. If no row fits, use
    the most similar title.
    """
    heads = [log.target or log for log in state.logs([entry.name for entry in unmatched])]
    alike, found = state.resolver.likely([head.name for head in heads]), []
    for head, like in zip(heads, alike, strict=True):
        taken_first = sorted(head.fit.rows, key=lambda row: row not in state.films)
        rows = (
            row
            for row in taken_first or (() if like is None else (like,))
            if not (head.links and refuses(head.refusals, state.resolver.catalog.film(row)))
            if not are_listed_apart(state.films.get(row, ()), head)
        )
        found.append(next(rows, None))
    return found


def matching(state: ProfileState, entry: Entry, row: int) -> list[Change]:
    """The changes that match an entry to a row."""
    target = state.log(state.unlinked(state.resolver.pick(row)))
    moved = [log for log in _moving(state, entry) if target not in (log, log.target)]
    # If a rating or mark was once cleared at the target row, record the entry's value again.
    # Otherwise the event that cleared it would hide the entry's value.
    there = fold(events_of(state.films.get(row, [])))
    hidden = [
        e for slot, e in entry.held.items() if moved and slot in there and not there[slot].value
    ]
    links = (Link(log.name, "is", target.name) for log in moved)
    return [*links, *(event._replace(how="key") for event in hidden)]


def refusing(state: ProfileState, entry: Entry, row: int) -> list[Change]:
    """The links that say that an entry is not this row, and keep its names as one film."""
    names = [log.name for log in _moving(state, entry) if log.name != entry.name]
    wrong = Name(state.resolver.catalog.film(row))
    return [*(Link(name, "is", entry.name) for name in names), Link(entry.name, "is_not", wrong)]


def _moving(state: ProfileState, entry: Entry) -> list[NameLog]:
    """The names that move when an entry is rematched.

    Names that fit the old row by id stay there, unless the entry's own name fits by id too.
    """
    logs = state.place(entry.name)[1]
    if entry.row is None or state.log(entry.name).fit.certainty == Certainty.ID:
        return logs
    return [log for log in logs if log.target or log.fit.certainty < Certainty.ID]
