"""A catalog in one file, so that a later launch need not parse it again."""

import io
import json
import zipfile
from pathlib import Path

import numpy as np
import polars as pl

from mftui.data.dataset import Catalog, Features, Scale
from mftui.errors import MftuiError
from mftui.files import replacing


def save_catalog(catalog: Catalog, path: Path) -> None:
    """A zip, for the checksum that it keeps of each part."""
    about = {
        "name": catalog.name,
        "features": catalog.features.names,
        "groups": catalog.features.groups,
        "scale": [catalog.scale.low, catalog.scale.high],
        "defaults": catalog.defaults,
    }
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        archive.writestr("about.json", json.dumps(about))
        archive.writestr("movies.arrow", catalog.movies.write_ipc(None).getvalue())
        archive.writestr("features", catalog.features.values.astype("<f4").tobytes())
        archive.writestr("twins", catalog.twins.astype("<i4").tobytes())


def open_catalog(path: Path) -> Catalog:
    try:
        with zipfile.ZipFile(path) as archive:
            about = json.loads(archive.read("about.json"))
            movies = pl.read_ipc(io.BytesIO(archive.read("movies.arrow")))
            values = np.frombuffer(archive.read("features"), "<f4")
            twins = np.frombuffer(archive.read("twins"), "<i4")
        names, groups = tuple(about["features"]), tuple(about["groups"])
        features = Features(values.reshape(len(movies), len(names)), names, groups)
        scale = Scale(*about["scale"])
        return Catalog(about["name"], movies, features, twins, scale, about["defaults"])
    except Exception as error:  # damage can surface as nearly any error of zipfile's
        raise MftuiError(f"The saved catalog {path.name} cannot be used: {error}") from error
