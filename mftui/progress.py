"""How long work reports its progress, and how it is cancelled."""

from collections.abc import Callable
from dataclasses import dataclass

# A listener gets the fraction done, from 0 to 1, and the stage's label. The fraction is None if the
# call only checks for cancellation. A listener is called often and from any thread. It may pause
# the work, or stop it by raising Cancelled.
Listener = Callable[[float | None, str], object]


class Cancelled(Exception):
    """Raised by a listener to stop the work that called it."""


@dataclass(frozen=True)
class Progress:
    listener: Listener
    start: float = 0
    end: float = 1
    label: str = ""

    def report(self, done: float) -> None:
        self.listener(self.start + done * (self.end - self.start), self.label)

    def check(self) -> None:
        self.listener(None, self.label)

    def stage(self, start: float, end: float, label: str = "") -> "Progress":
        """Return a Progress for a part of the work, whose 0 to 1 maps onto `start` to `end`."""
        span, base = self.end - self.start, self.start
        return Progress(self.listener, base + start * span, base + end * span, label or self.label)


SILENT = Progress(lambda done, label: None)
