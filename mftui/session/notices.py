"""The one line, if any, that the app shows when a session opens."""

from contextlib import suppress
from datetime import date

from mftui.data.dataset import Catalog
from mftui.errors import MftuiError
from mftui.session.datasets import has_best_crowd
from mftui.session.facts import facts_status
from mftui.session.models import memory_warning
from mftui.session.session import Session
from mftui.text import count

SMALLEST_CATALOG = 100  # a catalog with fewer films is a teaching example, never out of date
# Maps a catalog column to the name of the download that fills it.
_PARTS = {
    "directors": "directors and writers",
    "wikidata_genres": "countries and subjects",
    "cast": "cast",
}


def opening_notice(session: Session, before: Session | None, key: str) -> str:
    """Return the notice, or "". `before` is the replaced session; `key` is setup's keyboard key."""
    crowd = session.crowd
    if crowd.facts_trouble:
        return crowd.facts_trouble
    if before is None:
        return _at_launch(session, key)
    if before.crowd.source != crowd.source:
        return _short_of_memory(session) or f"Using {crowd.source.name}: {_size(session)}"
    if before.crowd.digest not in ("", crowd.digest):
        return f"{crowd.source.name} changed: it now has {_size(session)}"
    return _change_of_facts(session, before)


def _size(session: Session) -> str:
    return count(session.crowd.size, "rating")


def _short_of_memory(session: Session) -> str:
    # Do not warn about a temporary, rough model, which always uses only part of a large crowd.
    model = session.model if session.serving else None
    return memory_warning(session.crowd, model.factorization) if model else ""


def _at_launch(session: Session, key: str) -> str:
    catalog, preferences = session.catalog, session.preferences
    if preferences.get("setup unfinished"):
        preferences.set("setup unfinished", None)
        return f"The downloads stopped part of the way: {key} carries on."
    if notice := _change_of_facts(session, None) or _short_of_memory(session):
        return notice
    with suppress(MftuiError):  # Damage is reported by whatever reads the facts.
        if catalog.has_facts and (status := facts_status()) and status.is_old:
            return f"The facts are {status.age_days // 30} months old: {key} refreshes them"
    if preferences.get("setup offered") or not (offer := _offer(session, key)):
        return ""
    preferences.set("setup offered", True)
    return offer


def _offer(session: Session, key: str) -> str:
    catalog, last = session.catalog, session.catalog.last_year
    if catalog.has_facts:
        lacks_crowd = catalog.name == "bundled" and not has_best_crowd()
        return f"Any time, {key} gets a real crowd, for better lists." * lacks_crowd
    if last and last < date.today().year - 1 and len(catalog) >= SMALLEST_CATALOG:
        return f"This catalog ends in {last}. Any time, {key} gets today's films and a real crowd."
    return ""


def _change_of_facts(session: Session, before: Session | None) -> str:
    """Describe how the facts have changed since the app last showed them, in any run."""
    catalog, preferences = session.catalog, session.preferences
    seen = preferences.get("facts seen")
    if not catalog.has_facts and seen and not facts_status():
        preferences.set("facts seen", None)
        return "The facts were removed. Your ratings are all kept." * bool(before)
    if not catalog.has_facts or seen == session.crowd.facts_digest:
        return ""
    preferences.set("facts seen", session.crowd.facts_digest)
    if before:
        gained, whose = session.profile.n_counted - before.profile.n_counted, "more of your ratings"
        if len(before.catalog) == len(catalog) and gained <= 0:
            return _parts_gained(before.catalog, catalog)
    # At launch there is no earlier count, so count the rated films that only the facts supply.
    else:
        gained = 0 if seen else int((session.profile.rated()[0] >= catalog.n_own).sum())
        whose = "of your ratings"
    counts = ("counts" if gained == 1 else "count") + " thanks to the facts" * (not before)
    more = f"; {gained:,} {whose} {counts}" * (gained > 0)
    return f"The catalog has {count(len(catalog), 'film')}, up to {catalog.last_year}{more}"


def _parts_gained(before: Catalog, after: Catalog) -> str:
    def has(catalog: Catalog, column: str) -> bool:
        return bool(catalog.movies[column].list.len().sum())

    parts = [name for column, name in _PARTS.items() if has(after, column) > has(before, column)]
    return f"The films now have their {', and '.join(parts)}" * bool(parts)
