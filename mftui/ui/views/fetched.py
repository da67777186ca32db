"""A value that a page computes in the background."""

from collections.abc import Callable
from typing import Generic, TypeVar

from mftui.progress import Progress
from mftui.session.session import Session
from mftui.ui.tasks import Task
from mftui.ui.workers import Workers

T = TypeVar("T")


class Fetched(Generic[T]):
    """The latest result of a background task, kept until the next is ready so nothing flickers.

    It is dropped when the session changes, since row numbers are valid only in their own catalog.
    """

    def __init__(self, background: Workers, kind: str, label: str = "") -> None:
        self._background, self._kind, self._label = background, kind, label
        self._asked_for: object = None
        self._found: tuple[Session, T] | None = None

    @property
    def value(self) -> T | None:
        session, value = self._found or (None, None)
        return value if session is self._background.session else None

    def ask(self, state: object, work: Callable[[Progress], T]) -> None:
        """Start `work`, unless the last call had the same session and `state`."""
        session = self._background.session

        async def fetch(task: Task) -> None:
            await task.run(task.progress.check)  # Waits until the page itself has been painted.
            self._found = session, await task.run(work, task.progress)

        if self._asked_for != (session, state):
            self._asked_for = session, state
            self._background.start(self._kind, self._label, fetch)
