"""The background work: opening data sets, training and testing models, and noticing changes."""

import asyncio
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from textual.app import App

from mftui.data.sources import find_source
from mftui.errors import MftuiError
from mftui.session.crowd import Crowd, open_crowd
from mftui.session.datasets import settle_crowd
from mftui.session.listing import Listing
from mftui.session.models import memory_warning, warm_model
from mftui.session.notices import opening_notice
from mftui.session.preferences import Preferences, Recipe
from mftui.session.recommender import Recommender
from mftui.session.session import Session
from mftui.storage import drop_read_ahead
from mftui.ui.keys import keymap_of
from mftui.ui.messages import Notice, SessionChanged, SessionOpened
from mftui.ui.pages import PAGES
from mftui.ui.setup import Setup
from mftui.ui.tasks import Task, Tasks

# If the ratings file is larger than this, a launch shows the catalog before the ratings are read.
SLOW_BYTES = 40 * 10**6
OVERVIEW_PAUSE = 60  # the seconds to wait after Wikipedia has failed
FIRST_PAINT = 0.2  # the seconds that `_warm` waits, so that a new list is drawn first
MODEL_TASKS = ("training", "testing", "comparing")


class Workers(Tasks):
    """Holds the open session, and runs the tasks that replace it or train its models."""

    session: Session

    def __init__(
        self, app: App[Any], preferences: Preferences, cache: Path, give_way: Callable[[], None]
    ) -> None:
        super().__init__(app, give_way)
        self.preferences, self.cache = preferences, cache
        self.setup = Setup(self, preferences, cache, self._use_new_crowd)
        self._stamp_tried = ""
        self._tested: object = None
        self._prepared: object = None
        # Whether the person allows fetching from Wikipedia; None until they have said.
        self.wikipedia: bool | None = preferences.get("wikipedia")
        self.overview_trouble, self._overviews_after = "", 0.0

    def busy(self) -> Task | None:
        """Return the task whose progress the status line shows."""
        return self.running("data", *MODEL_TASKS, "matrix", "facts", "crowd", "wikidata")

    def open(
        self, data: str | None, profile: str, remember: bool = False, fall_back: bool = False
    ) -> None:
        """Open a data set. The current session stays until the new one is ready."""

        def early(crowd: Crowd) -> None:
            self._post(SessionOpened(Session(self.preferences, crowd, profile)))

        def read(task: Task, data: str | None) -> Session:
            source, progress = find_source(data), task.progress
            slow = source.files()["ratings"].size > SLOW_BYTES
            is_awaited = slow and not hasattr(self, "session")
            crowd = open_crowd(source, self.cache, progress, early if is_awaited else None)
            # polars finds the films that may be listed while this thread opens the profile.
            pool = ThreadPoolExecutor(1)
            pool.submit(lambda: crowd.catalog.listable)
            session = Session(self.preferences, crowd, profile)
            # At launch, a large data set uses only a cached model: even a rough fit is slow.
            tuning, is_launch = session.tuning, not hasattr(self, "session")
            if served := (tuning.at_hand if slow and is_launch else tuning.stand_in)(progress):
                session.model, session.serving = served
            # Rank now, so that the UI thread finds the list ready. At launch, do not wait for the
            # ranking, so that the UI thread can build the main screen meanwhile.
            ranked = pool.submit(Recommender(session).page, "picks")
            if not is_launch:
                ranked.result()
            return session

        async def work(task: Task) -> None:
            try:
                self._post(SessionOpened(await task.run(read, task, data)))
            except MftuiError as error:
                if not fall_back:
                    raise
                self._post(SessionOpened(await task.run(read, task, None)))
                raise MftuiError(f"{error}. Showing the bundled data set instead.") from error
            if remember:
                settle_crowd(self.preferences, data)

        self.start("data", "Reading the ratings", work)

    def switch_data(self, name: str | None) -> None:
        self.open(name, self.session.profile.name, remember=True)

    def _use_new_crowd(self, name: str) -> None:
        if self.session.crowd.source.name == "bundled":
            self.switch_data(name)
        else:  # Another data set is in use, so keep it, and use the new one from the next launch.
            settle_crowd(self.preferences, name)

    def adopt(self, session: Session) -> None:
        """Make a newly opened session current. Start training its model and indexing its titles."""
        self.cancel(*MODEL_TASKS)
        before = getattr(self, "session", None)
        if before:
            # Take over any change of profile or steering made while the session was being built.
            with suppress(MftuiError):
                session.carry_on_from(self.session)
        self.session = session
        drop_read_ahead()
        self._train()
        if notice := opening_notice(session, before, keymap_of(self.app).label("facts")):
            self._post(Notice(notice))
        self.start("warming", "", partial(_warm, session))

    def poll(self) -> None:
        """Check whether the data set or the facts have changed, and if so open a new session."""
        self.setup.poll()
        crowd, name = self.session.crowd, self.session.profile.name
        try:
            stamp = crowd.current_stamp()
        except (MftuiError, OSError):
            return  # The files are being replaced, or are gone. Keep the loaded session.
        if stamp in (crowd.stamp, self._stamp_tried) or self.running("data", "training"):
            return
        self._stamp_tried = stamp

        async def work(task: Task) -> None:
            grown = await task.run(open_crowd, crowd.source, self.cache, task.progress)
            if (grown.digest, grown.facts_digest) == (crowd.digest, crowd.facts_digest):
                return
            task.label = "Taking in the changes"
            session = await task.run(Session, self.preferences, grown, name)
            tuning = session.tuning
            served = await task.run(tuning.at_hand, task.progress)
            session.model, session.serving = served or await task.run_gently(
                tuning.serve, None, task.progress
            )
            await task.run(Recommender(session).page, "picks")
            self._post(SessionOpened(session))

        self.start("data", "Looking at what changed", work)

    @property
    def shows_overviews(self) -> bool:
        return bool(self.wikipedia) or self.session.has_overviews

    def fetch_overviews(self, rows: Sequence[int]) -> None:
        """Fetch Wikipedia's summaries of the films in view, if the person has allowed it."""
        if (
            not self.wikipedia
            or self.running("overviews")
            or time.monotonic() < self._overviews_after
        ):
            return
        overviews = self.session.overviews

        async def work(task: Task) -> None:
            try:
                await task.run(overviews.fetch, rows, task.progress)
                self.overview_trouble = ""
            except MftuiError as error:
                self.overview_trouble = str(error)
                self._overviews_after = time.monotonic() + OVERVIEW_PAUSE

        if overviews.lacking(rows[:1]):
            self.start("overviews", "", work)

    def use(self, recipe: Recipe) -> None:
        self.session.tuning.choose(recipe)
        self.cancel(*MODEL_TASKS)
        self._prepared = None
        self._train()
        self._post(SessionChanged())

    def _train(self) -> None:
        session, tuning, recipe = self.session, self.session.tuning, self.session.tuning.recipe()

        async def work(task: Task) -> None:
            if session.model is None:
                session.model, _ = await task.run(tuning.stand_in, task.progress)
                self._post(SessionChanged())
            try:
                model = await task.run_gently(tuning.fit, recipe, task.progress)
                await task.run(warm_model, model, task.progress)
            except MftuiError:
                tuning.revert()
                if tuning.recipe() != recipe:
                    self._train()
                raise
            session.model, session.serving = model, recipe
            tuning.confirm(recipe)
            if warning := memory_warning(session.crowd, session.model.factorization):
                self._post(Notice(warning))

        if recipe == session.serving:
            tuning.confirm(recipe)
        elif not self.running("data"):
            self.start("training", f"Training {recipe.model}", work)

    def prepare(self, names: Iterable[str]) -> None:
        """Load or train other models, to compare with the one in use."""
        tuning = self.session.tuning
        recipes = [tuning.recipe(name) for name in names if not tuning.loaded(name)]

        async def work(task: Task) -> None:
            for recipe in recipes:
                task.label = f"Training {recipe.model}"
                await task.run_gently(tuning.fit, recipe, task.progress)
                self._post(SessionChanged())

        # Do not start the same models and settings twice, or a failure would be retried forever.
        is_new = self._prepared != (tuning, recipes)
        if recipes and is_new and not self.running("data", "training", "comparing"):
            self._prepared = tuning, recipes
            self.start("comparing", "Training", work)

    def test(self) -> None:
        """Validate the model in use. Try once, so that a cancelled test does not restart."""
        recipe, trials = self.session.serving, self.session.tuning.trials
        if recipe is None or trials.of(recipe) or self._tested == (trials, recipe):
            return
        if trials.possible and not self.running("data", "training", "testing"):
            self._tested = trials, recipe
            self.start("testing", f"Testing {recipe.model}", lambda task: self._try(task, recipe))

    def auto_tune(self, seconds: float) -> None:
        recipe, trials = self.session.tuning.recipe(), self.session.tuning.trials

        async def work(task: Task) -> None:
            tried = await self._try(task, recipe, seconds)
            if not trials.possible:
                raise MftuiError("This data set is too small to validate on")
            if not tried:
                raise MftuiError(f"No run ended within {seconds:g} s: allow more time")
            if (best := trials.best(recipe.model)).recipe == recipe:
                self._post(Notice(f"Tried {tried} settings, and none beat those in use"))
            else:
                self.use(best.recipe)
                self._post(Notice(f"Tried {tried} settings; using the best, RMSE {best.rmse:.4f}"))

        self.start("testing", f"Auto-tuning {recipe.model}", work)

    async def _try(self, task: Task, recipe: Recipe, seconds: float | None = None) -> int:
        """Record each validation run as it ends, and return how many there were."""
        trials, tried = self.session.tuning.trials, 0
        runs, trials.live = trials.run(recipe, task.progress, seconds), ()
        while trial := await task.run(next, runs, None):
            trials.add(trial)
            tried += 1
        return tried


async def _warm(session: Session, task: Task) -> None:
    """Build the search index and import the commands and pages, so that no key waits for them."""
    await asyncio.sleep(FIRST_PAINT)
    await task.run(import_module, "mftui.ui.actions")
    await task.run_gently(session.crowd.search.warm)
    await task.run(Listing(session).genre_places)
    views = (f"views.{page.view.partition(':')[0]}" for page in PAGES.values())
    for module in ("flows.table", *dict.fromkeys(views)):
        await task.run_gently(import_module, f"mftui.ui.{module}")
