import asyncio
import time
from contextlib import asynccontextmanager

import pytest
from textual import events
from textual.keys import _character_to_key

from mftui.journal.journal import Journal
from mftui.paths import find_paths
from mftui.session.preferences import Preferences
from mftui.session.session import open_session
from mftui.ui.app import Mftui
from mftui.ui.keys import read_keymap


class Person:
    """Drives the app, and sees only what is on its screen."""

    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def cursor_line(self):
        return next(line for line in self.lines if "▸" in line)

    @property
    def titles(self):
        """Of the list in view, from its top."""
        main = self.app.main
        return [main.view.card(item).title for item in main.view.list.items[:200]]

    async def press(self, *keys):
        """Named keys, all in one burst."""
        for key in keys:
            character = key if len(key) == 1 else " " if key == "space" else None
            name = _character_to_key(key) if len(key) == 1 else key
            await self.app.on_event(events.Key(name, character))
        answered = asyncio.ensure_future(self.app.typeahead.waiting.join())
        while not answered.done():
            await asyncio.wait([answered], timeout=0.5)
            if self.app._exception:  # A crashed app answers no more keys.
                raise self.app._exception
        await self.painted()

    async def painted(self):
        """A new view is laid out in one frame, and drawn in the next; then its detail pane."""
        for _ in range(3):
            self.app.screen._on_timer_update()
            await self.pilot.pause(0)

    async def type(self, text):
        await self.press(*({"\n": "enter", " ": "space"}.get(key, key) for key in text))

    async def see(self, wanted, seconds=15):
        deadline = time.monotonic() + seconds
        while not (wanted() if callable(wanted) else wanted in self.text):
            if self.app._exception:
                raise self.app._exception
            assert time.monotonic() < deadline, f"no {wanted!r} in:\n{self.text}"
            await asyncio.sleep(0.02)

    async def idle(self):
        """Until nothing is training."""
        for _ in range(2):  # The end of one task can start another.
            await self.see(lambda: not self.app.background.running(*self.app.background.tasks))
            await self.painted()

    async def click(self, text, **options):
        await self.see(text)
        y, line = next((y, line) for y, line in enumerate(self.lines) if text in line)
        await self.pilot.click(offset=(line.index(text), y), **options)
        await self.painted()


@pytest.fixture(scope="session")
def shared_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def launch(small_set, shared_cache):
    @asynccontextmanager
    async def launch(data=small_set, size=(80, 24), profile=None, cache=shared_cache, wait=True):
        paths = find_paths()
        with Journal(paths) as journal:
            keymap = read_keymap(paths.config)
            app = Mftui(Preferences(journal), cache, keymap, profile, data and str(data))
            async with app.run_test(size=size) as pilot:
                person = Person(app, pilot)
                await person.see(app.typeahead.ready.is_set)
                if wait:
                    await person.idle()
                yield person

    return launch


@pytest.fixture
def saved(small_set):
    """A profile's ratings, read afresh from the journal."""

    def saved(profile=None, data=small_set):
        with open_session(profile, str(data)) as session:
            entries = session.profile.entries()
        return {entry.film.title: entry.stars for entry in entries if entry.stars}

    return saved
