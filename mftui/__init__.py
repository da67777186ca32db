"""A movie recommender that lives in the terminal."""

import logging
from importlib import import_module
from typing import TYPE_CHECKING

from mftui.errors import MftuiError

if TYPE_CHECKING:
    from mftui.data.load import load
    from mftui.model.model import fit

__all__ = ["MftuiError", "fit", "load"]

logging.getLogger(__name__).addHandler(logging.NullHandler())

# The module of each name that is imported on first use. These modules load NumPy and polars, which
# `--help` and the first frame must not wait for.
_HOMES = {"fit": "mftui.model.model", "load": "mftui.data.load"}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'mftui' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
