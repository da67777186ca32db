"""What the workers tell the app."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from textual.message import Message

if TYPE_CHECKING:
    from mftui.session.session import Session


@dataclass
class SessionOpened(Message):
    """A new session is ready. Row numbers may differ, so the handler repaints at once."""

    session: "Session"


class SessionChanged(Message):
    """A model or a validation run has arrived."""


@dataclass
class Notice(Message):
    text: str
    is_error: bool = False
