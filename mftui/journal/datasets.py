"""Recognising a data set again after it has been moved, extended or edited.

A film without a title is known only by its id in one data set, so the journal stores a label with
it, such as "club#1f0c9a2e5b7d3c41": the data set's name, a hash of its location, and a hash of its
content.
"""

import hashlib
import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mftui.data.dataset import Catalog
from mftui.data.identity import is_copy, is_edit
from mftui.errors import MftuiError
from mftui.journal.journal import Journal
from mftui.journal.log import LABEL


class _Version(NamedTuple):
    """A row of the table `data_sets`."""

    key: str
    place: str
    content: str
    sample: bytes | None


@dataclass(frozen=True)
class KnownDataset:
    # The name under which it was first seen, plus a number if that was taken. Never changes.
    key: str
    place: str
    folder: str
    versions: Sequence[_Version]  # Every version of every data set in the journal.

    def has_label(self, label: str, here: bool) -> bool:
        """Whether a label refers to this data set and, with `here`, to its present location."""
        if not (found := LABEL.search(label)):
            return label in (self.key, self.folder)
        place, content = found.groups()
        if here and place != self.place:
            return False
        # Fall back on the location, since another journal's label may be of an unknown version.
        keys = {each.key for each in self.versions if each.content == content}
        return self.key in (keys or {each.key for each in self.versions if each.place == place})


def data_set_label(catalog: Catalog) -> str:
    return "{}#{}{}".format(catalog.name, *_hashes(catalog))


def recognise(journal: Journal, catalog: Catalog) -> KnownDataset:
    with journal.reading() as db:
        versions, now = _identify(db, catalog)
    if now not in versions:
        # Ignore a failure, so that a read-only journal can still be read.
        with suppress(MftuiError), journal.writing(is_revision=False) as db:
            versions, now = _identify(db, catalog)  # Another process may have added one.
            db.execute("UPDATE data_sets SET sample = NULL WHERE key = ? AND place = ?", now[:2])
            db.execute("REPLACE INTO data_sets VALUES (?, ?, ?, ?)", now)
    return KnownDataset(now.key, now.place, Path(catalog.location).parent.name, [*versions, now])


def _identify(db: sqlite3.Connection, catalog: Catalog) -> tuple[list[_Version], _Version]:
    """Return the data set versions in the journal, and the version that this catalog is."""
    known = list(map(_Version._make, db.execute("SELECT * FROM data_sets ORDER BY rowid")))
    (place, content), sample = _hashes(catalog), catalog.sample
    samples = [
        (each, np.frombuffer(each.sample, ">u8").astype(np.uint64)) for each in known if each.sample
    ]
    same = (each.key for each, _ in samples if (each.place, each.content) == (place, content))
    edited = (each.key for each, old in samples if each.place == place and is_edit(old, sample))
    moved = (each.key for each in known if each.content == content)
    copied = (each.key for each, old in samples if is_copy(old, sample))
    numbered = (catalog.name if n == 1 else f"{catalog.name} {n}" for n in count(1))
    free = (name for name in numbered if all(name != each.key for each in known))
    key = next(chain(same, edited, moved, copied, free))
    return known, _Version(key, place, content, sample.astype(">u8").tobytes())


def _hashes(catalog: Catalog) -> tuple[str, str]:
    place, content = (
        hashlib.sha256(raw).hexdigest()[:8]
        for raw in (ascii(catalog.location).encode(), catalog.sample.astype(">u8").tobytes())
    )
    return place, content
