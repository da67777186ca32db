"""Long work in a thread, awaited by a coroutine on the UI thread."""

import asyncio
import logging
import sys
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from textual.app import App

from mftui.errors import MftuiError
from mftui.progress import Cancelled, Progress
from mftui.ui.messages import Notice, SessionChanged

T = TypeVar("T")
_log = logging.getLogger(__name__)

# If progress jumps by more than this fraction, as on resuming from a checkpoint, the estimate of
# time left starts again.
LEAP = 0.2


class Task:
    def __init__(self, label: str, give_way: Callable[[], None]) -> None:
        self.label, self._give_way = label, give_way
        self.done: float | None = None  # the fraction of the work that is done, or None if unknown
        self.running = True
        self.progress = Progress(self._listen)
        # The time, and the value of `done`, from which `seconds_left` measures the rate of work.
        self._first: tuple[float, float] | None = None

    async def run(self, work: Callable[..., T], *arguments: object) -> T:
        """Run `work` in a thread and return its result. If cancelled, raise Cancelled instead."""
        result: Future[T] = Future()
        result.set_running_or_notify_cancel()

        def target() -> None:
            try:
                result.set_result(work(*arguments))
            except (OSError, MemoryError) as error:
                result.set_exception(MftuiError(str(error) or f"Out of memory: {self.label}"))
            except Exception as error:
                result.set_exception(error)

        # Use a daemon thread, since quitting would wait for a threaded Textual worker.
        threading.Thread(target=target, daemon=True).start()
        future = asyncio.wrap_future(result)
        # Mark the exception as read, or asyncio would log it for a cancelled task.
        future.add_done_callback(asyncio.Future.exception)
        await asyncio.wait([future])
        if not self.running:
            raise Cancelled
        return future.result()

    async def run_gently(self, work: Callable[..., T], *arguments: object) -> T:
        """Like `run`, but pause for a keypress at any function call, not only at progress reports.

        It slows plain Python, but hardly slows NumPy. A pause may come while a lock is held, so it
        does not suit work that shares locks with a key's handler.
        """

        def hooked() -> T:
            sys.setprofile(lambda *_: self._give_way())
            try:
                return work(*arguments)
            finally:
                sys.setprofile(None)

        return await self.run(hooked)

    def _listen(self, done: float | None, label: str) -> None:
        """Record progress. Stop the work if cancelled, and pause it while a key is handled."""
        if not self.running:
            raise Cancelled
        self._give_way()
        if done is None:
            return
        # Measure the rate of work afresh at the start, and after a jump that would distort it.
        if self._first is None or not done or abs(done - (self.done or 0)) > LEAP:
            self._first = time.monotonic(), done
        self.done, self.label = done, label or self.label

    @property
    def seconds_left(self) -> float | None:
        if self._first is None or self.done is None or self.done - self._first[1] < 0.01:
            return None
        started, done_then = self._first
        return (time.monotonic() - started) * (1 - self.done) / (self.done - done_then)


class Tasks:
    """The running tasks, at most one of each kind. Their coroutines run on the screen's thread."""

    def __init__(self, app: App[Any], give_way: Callable[[], None]) -> None:
        self.app, self.give_way = app, give_way
        self.tasks: dict[str, Task] = {}
        self._post = app.post_message

    def running(self, *kinds: str) -> Task | None:
        """Return the first running task of these kinds."""
        return next((task for k in kinds if (task := self.tasks.get(k)) and task.running), None)

    def cancel(self, *kinds: str) -> None:
        while task := self.running(*kinds):
            task.running = False

    def start(self, kind: str, label: str, work: Callable[[Task], Awaitable[object]]) -> None:
        self.cancel(kind)
        task = self.tasks[kind] = Task(label, self.give_way)

        async def run() -> None:
            try:
                await work(task)
            except MftuiError as error:
                _log.warning("The %s task failed: %s (%r)", kind, error, error.__cause__)
                self._post(Notice(str(error), is_error=True))
            except Cancelled:
                return
            finally:
                task.running = False
            self._post(SessionChanged())

        self.app.run_worker(run(), group=kind)
