"""Planning and running setup's downloads: film metadata ("facts") and a large crowd."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from mftui import net
from mftui.data.download import download
from mftui.data.editions import BEST_EDITION
from mftui.data.facts import imdb, store
from mftui.data.facts.fetching import fetch_imdb, has_names
from mftui.data.facts.wikidata import fetch_claims
from mftui.data.sources import find_source
from mftui.errors import MftuiError
from mftui.progress import SILENT, Progress
from mftui.session import facts
from mftui.session.crowd import open_crowd
from mftui.session.datasets import expect_crowd, has_best_crowd
from mftui.session.models import memory_warning, obtain_factorization
from mftui.session.preferences import Preferences
from mftui.session.session import Session

# While other parts remain to download, facts under this many days old are not refreshed.
FRESH_DAYS = 7
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class SetupPart:
    name: str
    megabytes: int = field(default=0, compare=False)
    files: tuple[imdb.ImdbFile, ...] = ()  # the IMDb files that the part is made of, if any


def _of_imdb(name: str, *files: imdb.ImdbFile) -> SetupPart:
    return SetupPart(name, sum(file.megabytes for file in files), files)


TITLES = _of_imdb("titles and votes", imdb.RATINGS, imdb.BASICS)
CROWD = SetupPart(BEST_EDITION.name, BEST_EDITION.megabytes)
CREW = _of_imdb("directors and writers", imdb.CREW, imdb.NAMES)
WIKIDATA = SetupPart("countries and subjects")
CAST = SetupPart("the cast", imdb.PRINCIPALS.megabytes, (imdb.PRINCIPALS, imdb.NAMES))
PARTS = (TITLES, CROWD, CREW, WIKIDATA, CAST)  # the most useful first

Failures = dict[SetupPart, MftuiError]


def plan(preferences: Preferences | None, without: Sequence[SetupPart] = ()) -> list[SetupPart]:
    """List the parts to download: a refresh of the installed files if due, then the missing parts.

    Without `preferences`, as for `mftui facts get`, the crowd is left out and a refresh is always
    due.
    """
    try:
        status = facts.facts_status(verify=True)
    except MftuiError:
        status = None  # Damaged facts are fetched anew.
    installed = [file for file in imdb.FILES if status and file.name in status.files]
    parts = [p for p in PARTS if p not in without and not (p.files and p.files[0] in installed)]
    if CROWD in parts and (preferences is None or has_best_crowd()):
        # Keep a downloaded crowd in the plan, at 0 MB, only if no data set has been chosen.
        is_unused = preferences is not None and preferences.data is None
        parts[(at := parts.index(CROWD)) : at + 1] = [replace(CROWD, megabytes=0)] * is_unused
    if CAST in parts and CREW not in parts and not has_names():
        parts[-1] = _of_imdb(CAST.name, *CAST.files)
    is_carrying_on = preferences is not None and megabytes(parts) > 0
    if status and not (is_carrying_on and status.age_days < FRESH_DAYS):
        files = [file for file in installed if not (file is imdb.PRINCIPALS and CAST in without)]
        parts.insert(0, _of_imdb("IMDb's newest files", *files))
    return parts


def megabytes(parts: Sequence[SetupPart]) -> int:
    return sum(part.megabytes for part in parts)


def get_parts(
    parts: Sequence[SetupPart],
    preferences: Preferences | None = None,
    progress: Progress = SILENT,
    arrived: Callable[[SetupPart], object] = lambda part: None,
) -> Failures:
    """Get each part in turn, and return those that failed. A failure does not stop the rest."""
    failures: Failures = {}

    def get(part: SetupPart, stage: Progress) -> None:
        try:
            if part == CROWD:
                if not has_best_crowd():
                    download(BEST_EDITION, stage)
                if preferences:
                    expect_crowd(preferences)
            # The other parts add to the titles, so they fail if the titles did.
            elif TITLES in failures:
                raise failures[TITLES]
            elif part.files:
                fetch_imdb(part.files, stage, cast_follows=CAST in parts and part != CAST)
            else:
                fetch_claims(store.Installed().read(), stage)
            failures.pop(part, None)
            arrived(part)
        except (MftuiError, MemoryError) as error:
            _log.warning("Getting %s failed: %r", part.name, error)
            failures[part] = error if isinstance(error, MftuiError) else MftuiError("out of memory")

    with net.alone(facts.LOCK):
        for number, part in enumerate(parts, 1):
            step = f" ({number} of {len(parts)})" * (len(parts) > 1)
            get(part, progress.stage(0, 1, f"Downloading {part.name}{step}"))
        # If Wikidata asked for a wait, try it again: the wait may have passed during later parts.
        if pause_asked(failures) and parts[-1] != WIKIDATA:
            get(WIKIDATA, progress)
    return failures


def pause_asked(failures: Failures) -> float:
    """Return the seconds of pause that Wikidata asked for, or 0 if it asked for none."""
    error = failures.get(WIKIDATA)
    return error.pause if isinstance(error, net.Transient) and TITLES not in failures else 0


def what_is_missing(failures: Failures, command: str) -> str:
    """Say in one line which parts failed and why. `command` is the command or key that resumes."""
    by_cause: dict[str, list[str]] = {}
    for part, error in failures.items():
        cause = error.__cause__ if isinstance(error.__cause__, net.NetError) else error
        by_cause.setdefault(str(cause), []).append(part.name)
    missing = "; ".join(f"{', '.join(names)} ({cause})" for cause, names in by_cause.items())
    if list(failures) == [WIKIDATA]:
        return f"The app will fetch the rest from Wikidata later: {next(iter(by_cause))}."
    return f"Missing: {missing}. {command} carries on."


def fit_crowd(preferences: Preferences, cache: Path, progress: Progress) -> str:
    """Fit the downloaded crowd and cache its model. Return a warning if memory was short."""
    reading = progress.stage(0, 0.1, f"Reading {CROWD.name}")
    reading.report(0)
    crowd = open_crowd(find_source(CROWD.name), cache, reading)
    recipe = Session(preferences, crowd, preferences.profile).tuning.recipe()
    fitting = progress.stage(0.1, 1, f"Fitting {CROWD.name}")
    return memory_warning(crowd, obtain_factorization(crowd, recipe, cache, fitting))
