"""Removing a data set, and switching to the large data set (the "crowd") that setup gets."""

from mftui.data import library
from mftui.data.editions import BEST_EDITION
from mftui.session.preferences import Preferences

_EXPECTED = "crowd expected"


def remove_dataset(preferences: Preferences, name: str) -> bool:
    """Remove a data set. If it was in use, switch to the bundled one and return True."""
    library.remove_dataset(name)
    if was_in_use := preferences.data not in (None, *_usable()):
        preferences.use_data(None)
    return was_in_use


def _usable() -> list[str]:
    return [entry.name for entry in library.list_datasets() if entry.status != "available"]


def has_best_crowd() -> bool:
    return BEST_EDITION.name in _usable()


def expect_crowd(preferences: Preferences) -> None:
    """Record that the downloaded crowd is to replace the bundled one, once it has been fitted."""
    if preferences.data in (None, "bundled"):
        preferences.use_data(None)
        preferences.set(_EXPECTED, True)


def expects_crowd(preferences: Preferences) -> bool:
    """Whether the app has yet to switch to the downloaded crowd. Choosing a data set cancels it."""
    return bool(preferences.get(_EXPECTED)) and preferences.data is None and has_best_crowd()


def settle_crowd(preferences: Preferences, name: str | None) -> None:
    """Use this data set from now on, and cancel any switch to the downloaded crowd."""
    preferences.set("data", name)
    preferences.set(_EXPECTED, None)
