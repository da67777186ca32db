"""What the workers tell the app."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from textual.message import Message

if TYPE_CHECKING:
    from mftui.session.session import Session


@dataclass
class SessionOpened(Message):
    """A new session is ready. Its catalog's rows may differ, so the handler repaints at once."""

    session: "Session"


class SessionChanged(Message):
    """The screen needs redrawing, as when a model has trained or another task has ended."""


@dataclass
class Notice(Message):
    text: str
    is_error: bool = False
