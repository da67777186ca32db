"""Keys are delivered one at a time, each after the last has had its whole effect.

Textual passes a key through several queues, so in a burst such as `/2001⏎4` a later key can
overtake the change of focus that an earlier one causes, and rate the wrong film.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from textual.app import App
from textual.events import Event

# How long to wait for a widget's queue: a widget that closes meanwhile never answers.
PATIENCE_SECONDS = 0.25
GIVE_WAY_SECONDS = 0.07


class Typeahead:
    def __init__(self, app: App[Any], deliver: Callable[[Event], Awaitable[None]]) -> None:
        self._app, self._deliver = app, deliver
        self.waiting: asyncio.Queue[Event] = asyncio.Queue()
        # Keys wait for this event, which is set once the first list has been drawn.
        self.ready = asyncio.Event()
        self.is_idle = True
        self._give_way_until = 0.0  # `give_way` pauses until this time, on the monotonic clock

    def add(self, event: Event) -> None:
        self.is_idle, self._give_way_until = False, time.monotonic() + GIVE_WAY_SECONDS
        self.waiting.put_nowait(event)

    def give_way(self) -> None:
        """Pause a background thread until the latest key's effect is drawn, or a short timeout."""
        while time.monotonic() < self._give_way_until:
            time.sleep(0.01)  # Wait on no lock, since the thread may be paused while it holds one.

    async def run(self) -> None:
        while True:
            self.is_idle = self.waiting.empty()
            event = await self.waiting.get()
            await self.ready.wait()
            self._app.call_later(self._deliver, event)
            await self._reach(self._app)
            await self._settle()
            self.waiting.task_done()
            self._app.call_after_refresh(self._note_drawn)

    def _note_drawn(self) -> None:
        if self.is_idle:
            self._give_way_until = 0.0

    async def _settle(self) -> None:
        """Drain the queues of the focused widget and its ancestors, until the focus settles."""
        before, calm = None, 0
        while calm < 2 and self._app.screen_stack:
            target = self._app.focused or self._app.screen
            calm = calm + 1 if target is before else 0
            before = target
            for node in target.ancestors_with_self:
                await self._reach(node)

    async def _reach(self, node: Any) -> None:
        """Wait until a node has handled what is in its queue now."""
        reached = asyncio.Event()
        if node.call_later(reached.set):
            with suppress(TimeoutError):
                await asyncio.wait_for(reached.wait(), PATIENCE_SECONDS)
