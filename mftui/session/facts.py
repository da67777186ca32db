"""Describing, adding and removing the facts: film metadata from IMDb and Wikidata."""

import shutil
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from mftui.data.facts import store
from mftui.errors import MftuiError
from mftui.paths import find_paths
from mftui.progress import SILENT, Progress
from mftui.session.crowd import forget_cached_facts

CREDIT = "Information courtesy of IMDb (https://www.imdb.com). Used with permission."
TERMS = "IMDb's files are for personal, non-commercial use, and may not be republished."
KEPT = "about 30 MB is kept, with 200 MB of cache"
OLD_DAYS = 61
LOCK = "the facts"  # the name of the lock that lets one process at a time change the facts


@dataclass(frozen=True)
class FactsStatus:
    films: int
    people: int
    files: tuple[str, ...]  # the names of IMDb's files that are installed
    asked: int  # the number of films that were looked up on Wikidata
    day: date  # the date of IMDb's files
    trouble: str  # why wikidata.zip is unreadable, if it is

    @property
    def has_cast(self) -> bool:
        from mftui.data.facts import imdb

        return imdb.PRINCIPALS.name in self.files

    @property
    def age_days(self) -> int:
        return max((date.today() - self.day).days, 0)

    @property
    def is_old(self) -> bool:
        return self.age_days > OLD_DAYS


def facts_status(verify: bool = False) -> FactsStatus | None:
    """Describe the installed facts, if any. Without `verify`, some damage can go unnoticed."""
    if not (installed := store.open_installed()):
        return None
    if verify:
        installed.verify()
    summary, day = installed.summary, date.fromtimestamp(installed.summary.written)
    return FactsStatus(
        summary.films, summary.people, summary.files, installed.n_asked, day, installed.trouble
    )


# The functions below import `net` only when they run, since importing takes a tenth of a second.


def add_facts(folder: Path, progress: Progress = SILENT) -> None:
    from mftui import net
    from mftui.data.facts import installing

    facts = installing.read_folder(folder, progress)
    with net.alone(LOCK):
        installing.install(facts)


def remove_facts() -> None:
    """Delete the facts, Wikipedia's texts, partial downloads, and all that was cached from them."""
    from mftui import net
    from mftui.data.facts.fetching import discard_unfinished

    paths = find_paths()
    try:
        with net.alone(LOCK):
            if not discard_unfinished() and not paths.facts.exists():
                raise MftuiError("No facts are installed")
            if paths.facts.exists():
                shutil.rmtree(paths.facts)
    except OSError as error:
        raise MftuiError(f"The facts were not removed: {error.strerror}") from error
    forget_cached_facts(paths.cache)
