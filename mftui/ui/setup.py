"""Setup in the background: downloading, fitting the downloaded data set, resuming Wikidata."""

import logging
import time
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from mftui.data.editions import BEST_EDITION
from mftui.data.facts import store
from mftui.errors import MftuiError
from mftui.session.datasets import expects_crowd
from mftui.session.preferences import Preferences
from mftui.ui.keys import keymap_of
from mftui.ui.messages import Notice
from mftui.ui.tasks import Task, Tasks

if TYPE_CHECKING:
    from mftui.session.setup import SetupPart

RETRY_SECONDS = 900  # the wait before retrying Wikidata, unless it named a wait itself
_log = logging.getLogger(__name__)


class Setup:
    """Runs setup's tasks. They only install files: `Workers.poll` then opens the new files."""

    def __init__(
        self, tasks: Tasks, preferences: Preferences, cache: Path, use_crowd: Callable[[str], None]
    ) -> None:
        self._tasks, self._preferences, self._cache = tasks, preferences, cache
        self._use_crowd, self._post = use_crowd, tasks.app.post_message
        self._wikidata_after = 0.0  # when Wikidata may be tried again, on the monotonic clock
        self._crowd_tried = False  # A fit that fails is tried again only by setup or a new launch.

    def start(self, parts: Sequence["SetupPart"]) -> None:
        async def work(task: Task) -> None:
            stamp = store.stamp()
            self._preferences.set("setup unfinished", True)
            line = await task.run(self._get, parts, task)
            self._preferences.set("setup unfinished", None)
            if line or store.stamp() == stamp:
                self._post(Notice(line or "The facts are up to date"))

        self._crowd_tried = bool(self._tasks.running("crowd"))
        self._tasks.start("facts", "Starting the download", work)

    def stop(self) -> None:
        """Cancel the downloads. Nothing more is fetched until the person asks again."""
        self._tasks.cancel("facts", "wikidata")
        self._preferences.set("setup unfinished", None)
        self._wikidata_after = float("inf")
        store.unfinished_path().unlink(missing_ok=True)

    def poll(self) -> None:
        """Resume setup: fit the downloaded data set, and finish an interrupted Wikidata fetch."""
        running = self._tasks.running
        if not (self._crowd_tried or running("data")) and expects_crowd(self._preferences):
            self._crowd_tried = True
            self._tasks.start("crowd", f"Reading {BEST_EDITION.name}", self._bring_in_crowd)
        is_due = time.monotonic() >= self._wikidata_after and store.unfinished_path().exists()
        if is_due and not running("facts", "wikidata"):
            self._tasks.start("wikidata", "Asking Wikidata", self._finish_wikidata)

    def _get(self, parts: Sequence["SetupPart"], task: Task) -> str:
        """Download the parts, in the task's thread. Return a message about any failures, or ""."""
        from mftui.session import setup  # Imported here, since `requests` is slow to import.

        self._wikidata_after = time.monotonic() + RETRY_SECONDS
        failures = setup.get_parts(parts, self._preferences, task.progress)
        self._wikidata_after = time.monotonic() + (setup.pause_asked(failures) or RETRY_SECONDS)
        key = keymap_of(self._tasks.app).label("facts")
        return setup.what_is_missing(failures, key) if failures else ""

    async def _finish_wikidata(self, task: Task) -> None:
        setup = await task.run(import_module, "mftui.session.setup")
        try:
            await task.run(self._get, [setup.WIKIDATA], task)
        except MftuiError as error:  # Another process holds the lock on the facts.
            _log.info("Wikidata was not asked: %s", error)

    async def _bring_in_crowd(self, task: Task) -> None:
        """Fit a model to the downloaded data set, and only then switch to that data set."""
        setup = await task.run(import_module, "mftui.session.setup")
        await task.run_gently(setup.fit_crowd, self._preferences, self._cache, task.progress)
        if expects_crowd(self._preferences):
            self._use_crowd(BEST_EDITION.name)
