"""Settings saved between launches. Light enough to load before the first frame."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from mftui.engine.settings import Value
from mftui.errors import MftuiError
from mftui.journal.journal import Journal
from mftui.journal.schema import DEFAULT_PROFILE


@dataclass(frozen=True)
class Recipe:
    """A model, and those of its settings that the person has changed."""

    model: str
    changes: Mapping[str, Value] = field(default_factory=dict)


class Preferences:
    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        self._unsaved: dict[str, Any] = {}

    def get(self, key: str, default: Any = None) -> Any:
        return self._unsaved[key] if key in self._unsaved else self.journal.preference(key, default)

    def set(self, key: str, value: Any) -> None:
        """Save a value. If the journal cannot be written, keep it in memory so browsing goes on."""
        self._unsaved[key] = value
        with suppress(MftuiError):
            self.journal.set_preference(key, value)
            del self._unsaved[key]

    @property
    def profile(self) -> str:
        """The profile that was last in use, if it is still there."""
        names, last = self.journal.profiles(), self.get("profile", DEFAULT_PROFILE)
        return str(last if last in names or not names else names[0])

    @property
    def data(self) -> str | None:
        """The name of the data set in use; None for the bundled one."""
        name: str | None = self.get("data")
        return name

    def use_data(self, name: str | None) -> None:
        self.journal.set_preference("data", name)
