"""Loading a whole data set."""

import os

from mftui.data.dataset import Dataset
from mftui.data.sources import find_source, read_catalog, read_ratings


def load(name_or_path: str | os.PathLike[str] | None = None) -> Dataset:
    """The bundled data set, or another by its name, folder, zip or ratings file."""
    source = find_source(name_or_path)
    catalog = read_catalog(source)
    return Dataset(catalog, read_ratings(source, catalog))
