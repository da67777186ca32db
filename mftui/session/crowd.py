"""An opened data set: its catalog and each movie's histogram of ratings.

The modules that read files are imported on use, since a launch from the cache needs none of them.
"""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mftui.data import labels
from mftui.data.dataset import Catalog, Dataset
from mftui.data.facts import store
from mftui.data.histogram import histogram
from mftui.data.sources import Source
from mftui.engine.effort import LARGE
from mftui.errors import MftuiError
from mftui.progress import SILENT, Progress
from mftui.search.match import Matcher
from mftui.search.search import Search
from mftui.storage import cache_key, fetch, keep

# Raise this number when the same files would give a different catalog.
PARSER_VERSION = 11
HALF_STARS = np.arange(1, 11) / 2
_log = logging.getLogger(__name__)


@dataclass(eq=False)
class Crowd:
    source: Source
    folder: Path  # the cache folder
    stamp: str  # a hash of the sizes and times of the data set's and the facts' files
    digest: str  # a hash of the files' content; empty until they are read
    catalog: Catalog
    histogram: NDArray[np.int32]  # the number of ratings, by movie and by half star
    # The number of ratings that were left out of the histogram for lack of memory.
    left_out: int = 0
    facts_digest: str = ""
    facts_trouble: str = ""  # why the installed facts, or a part of them, could not be used
    _ratings: pl.DataFrame | None = None

    @cached_property
    def counts(self) -> NDArray[np.int64]:
        """Each movie's number of ratings."""
        return np.pad(self.histogram[: self.catalog.n_own].sum(axis=1), (0, self.catalog.n_added))

    @cached_property
    def size(self) -> int:
        return int(self.counts.sum()) + self.left_out

    @cached_property
    def means(self) -> NDArray[np.float64]:
        """Each movie's mean stars, or NaN if it has no ratings."""
        sums = np.pad(self.histogram[: self.catalog.n_own] @ HALF_STARS, (0, self.catalog.n_added))
        with np.errstate(invalid="ignore"):
            return np.asarray(sums / self.counts)

    @cached_property
    def search(self) -> Search:
        return Search(self.catalog, self.counts, self.cache_stem)

    @cached_property
    def matcher(self) -> Matcher:
        return Matcher(self.catalog, self.counts, self.cache_stem)

    @property
    def cache_stem(self) -> Path | None:
        """The base path of this catalog's cache files, or None until the data set is hashed."""
        name = "+".join(filter(None, (self.digest, self.facts_digest)))
        return self.folder / name if self.digest else None

    def current_stamp(self) -> str:
        """Compute `stamp` afresh. It differs from `stamp` if a file's size or time has changed."""
        return _stamp(self.source)

    @property
    def is_large(self) -> bool:
        """Whether there are more than LARGE ratings, so that a fit is slow enough to avoid."""
        return self.size > LARGE

    def dataset(self, progress: Progress = SILENT, hold: bool = False) -> Dataset:
        """Return the data set. If memory is short, it has only some of the users' ratings.

        A large crowd's ratings are freed after use and read again next time, unless `hold` is set.
        """
        ratings = self._ratings
        if ratings is None:
            from mftui.session.thinning import read_within_memory

            ratings, _ = read_within_memory(self.source, self.catalog.own, progress)
            # Refuse changed files, or their model would be cached under the old digest.
            if self.current_stamp() != self.stamp and self.digest not in ("", _digest(self.source)):
                raise MftuiError(f"{self.source.name} changed while it was in use")
        self._ratings = ratings if hold or not self.is_large else None
        return Dataset(self.catalog, ratings)


def _stamp(source: Source) -> str:
    return cache_key(source.stamp(), store.stamp())


def _digest(source: Source) -> str:
    return cache_key(PARSER_VERSION, labels.digest(), source.digest())


def open_crowd(
    source: Source,
    folder: Path,
    progress: Progress = SILENT,
    early: Callable[[Crowd], None] | None = None,
) -> Crowd:
    """Open a data set from the cache or its files.

    If the files are new or changed, `early` is first called with a Crowd that has no ratings.
    """
    stamp, files = _stamp(source), source.stamp()
    # An index file maps the stamp to the digest, so that unchanged files need not be hashed.
    index = folder / f"{cache_key(PARSER_VERSION, labels.digest(), str(source.path), files)}.index"
    catalog, indexed = None, fetch(index, "digest", str)
    facts, trouble = _open_facts()
    if early and not indexed:
        from mftui.data.reading import read_catalog

        catalog = read_catalog(source)
        unrated = np.zeros((len(catalog), 10), np.int32)
        early(_with_facts(Crowd(source, folder, stamp, "", catalog, unrated), facts, trouble))
    digest = indexed or _digest(source)
    path = folder / f"{digest}.catalog"
    counted, ratings = fetch(path, "histogram", np.ndarray), None
    # If the catalog is cached with the facts joined to it, the one without them need not be read.
    joined = facts and counted is not None and cached_catalog(folder, f"{digest}+{facts.digest}")
    if counted is not None and (found := joined or cached_catalog(folder, digest)):
        catalog, left_out = _opened_as(found, source), fetch(path, "left_out", int) or 0
    else:
        from mftui.data.reading import read_catalog
        from mftui.session.thinning import read_within_memory

        catalog = catalog or read_catalog(source)
        ratings, left_out = read_within_memory(source, catalog, progress)
        counted = histogram(Dataset(catalog, ratings))
    if source.stamp() != files:
        # The files changed while being read, so use a digest that no later launch will find.
        digest = cache_key(digest, time.time())
    elif ratings is not None or not indexed:
        if ratings is not None:
            keep(path, catalog=catalog, histogram=counted, left_out=left_out)
        keep(index, digest=digest)
    crowd = Crowd(source, folder, stamp, digest, catalog, counted, left_out, _ratings=ratings)
    return _with_facts(crowd, facts, trouble, is_joined=bool(joined))


def _opened_as(catalog: Catalog, source: Source) -> Catalog:
    """Give a cached catalog this source's name and location: copies of a data set share a cache."""
    return replace(catalog, name=source.name, location=source.location())


def _open_facts() -> tuple[store.Installed | None, str]:
    """Return the installed facts or None, and a message if any of them are unreadable."""
    try:
        facts = store.open_installed()
        return facts, facts.trouble if facts else ""
    except MftuiError as error:
        return None, _doing_without(error)


def _doing_without(error: MftuiError) -> str:
    _log.warning("Doing without the facts: %r", error.__cause__ or error)
    return f"{error}. Doing without the facts"


def _with_facts(
    crowd: Crowd, facts: store.Installed | None, trouble: str, is_joined: bool = False
) -> Crowd:
    """Add the facts (IMDb's and Wikidata's) to the catalog, unless it `is_joined` already."""
    if not facts:
        return replace(crowd, facts_trouble=trouble)
    joined = replace(crowd, facts_digest=facts.digest, facts_trouble=trouble)
    catalog = crowd.catalog
    if not is_joined:
        from mftui.data.facts.joining import join_facts

        try:
            catalog = join_facts(catalog, facts.read())
        except MftuiError as error:
            return replace(crowd, facts_trouble=_doing_without(error))
        if joined.cache_stem:
            forget_cached_facts(crowd.folder, but=facts.digest)
            keep(joined.cache_stem.with_suffix(".catalog"), catalog=catalog)
    if not catalog.has_facts:
        return crowd
    counted = np.zeros((len(catalog), 10), np.int32)
    counted[: catalog.n_own] = crowd.histogram
    return replace(joined, catalog=catalog, histogram=counted)


def forget_cached_facts(folder: Path, but: str | None = None) -> None:
    """Delete the cache files built from facts, except the files for the facts digest `but`."""
    for path in folder.glob("*+*"):
        if but is None or f"+{but}" not in path.name:
            with suppress(OSError):
                path.unlink()


def cached_catalog(folder: Path, digest: str) -> Catalog | None:
    """Return the catalog cached under this digest, or None. "DATA+FACTS" names one with facts."""
    return fetch(folder / f"{digest}.catalog", "catalog", Catalog)
