"""The commands' modules, imported on first use: `--help` must not wait for NumPy and polars."""

# mypy: implicit-reexport
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mftui.cli import (  # noqa: F401
        backups,
        datasets,
        diary,
        evaluate,
        facts,
        lists,
        profiles,
        rating,
        recommending,
        showing,
        taste,
        transfer,
    )
else:

    def __getattr__(name):
        if name.startswith("_"):
            raise AttributeError(name)
        return import_module(f"mftui.cli.{name}")
