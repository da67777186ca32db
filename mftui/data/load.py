"""Loading a whole data set."""

import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from mftui.data.dataset import Dataset
from mftui.data.facts.installing import read_folder
from mftui.data.facts.joining import join_facts
from mftui.data.facts.store import Facts, open_installed
from mftui.data.reading import read_catalog, read_ratings
from mftui.data.sources import Source, find_source
from mftui.errors import Ambiguous, MftuiError
from mftui.tables.answers import check_answers
from mftui.tables.members import frame_table, from_pandas


def load(
    name_or_path: str | os.PathLike[str] | pl.DataFrame | None = None,
    facts: str | os.PathLike[str] | bool | None = None,
    *,
    columns: Mapping[str, str] | None = None,
    scale: float | Sequence[float] | None = None,
    shape: str | None = None,
    sheet: str | None = None,
    dates: str | None = None,
    encoding: str | None = None,
) -> Dataset:
    """Load the bundled data set, or another by its name, folder, zip, ratings file or DataFrame.

    `facts` adds IMDb's metadata, and the films that the data set lacks. It is a folder of IMDb's
    files, or True for the installed facts. The other options say how to read the ratings, as the
    options of `mftui data add` do.
    """
    source = _find(name_or_path)
    answers = check_answers(
        columns=columns, scale=scale, shape=shape, sheet=sheet, dates=dates, encoding=encoding
    )
    source = replace(source, answers=source.answers | answers)
    try:
        catalog = read_catalog(source)
        data = Dataset(catalog, read_ratings(source, catalog))
    except Ambiguous as doubt:
        keyword = "columns" if doubt.option == "column" else doubt.option
        doubt.add_note(f"`mftui.load` takes that option as `{keyword}=`.")
        raise
    for flaw in catalog.flaws:
        warnings.warn(flaw, stacklevel=2)
    if facts is None or facts is False:
        return data
    return Dataset(join_facts(data.catalog, _read_facts(facts)), data.ratings)


def _find(given: Any) -> Source:
    if type(given).__module__.startswith("pandas") and hasattr(given, "columns"):
        given = from_pandas(given)
    if isinstance(given, pl.DataFrame):
        return Source("frame", Path(), table=frame_table("The DataFrame", given))
    return find_source(given)


def _read_facts(given: object) -> Facts:
    if isinstance(given, str | os.PathLike) and given != "":
        return read_folder(given)
    if given is not True:
        raise MftuiError(f"facts is a folder of IMDb's files or True, not {given!r}")
    if not (installed := open_installed()):
        raise MftuiError("No facts are installed: run `mftui setup`")
    if installed.trouble:
        warnings.warn(installed.trouble, stacklevel=3)
    return installed.read()
