"""Telling from their ratings whether two data sets are the same. File names play no part.

A data set is identified by a sample of its ratings: the (user, movie) pairs with the smallest
hashes (a bottom-k sketch). A rating that two data sets share tends to be in both samples or in
neither, so the samples show how much the data sets overlap.
"""

import zlib
from collections.abc import Iterable

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mftui.tables.columns import map_distinct, parse_numbers

# Sorted hashes. In each, the lowest byte encodes the rating, and the others the (user, movie) pair.
Sample = NDArray[np.uint64]

SAMPLE_SIZE = 256
GLANCE = 50_000  # If any film has a year, the sample is drawn from at most this many first ratings.
# A file at the same path is the same data set if at least this share of the pairs are in common.
EDITED = 1 / 3
# A file at another path is the same data set if at least this share of the ratings are in common.
COPIED = 0.8
_BYTE = np.uint64(8)
_CONVINCING = 8  # Fewer ratings than this could agree by chance.


def sample_ratings(blocks: Iterable[pl.DataFrame], movies: pl.DataFrame) -> Sample:
    """Sample the ratings. Journals store samples, so avoid polars's hash, which may change."""
    sample = np.empty(0, np.uint64)
    # Without years the films may lack titles too, and need a full sample to identify the data set.
    whole = not movies["year"].count()
    for block in blocks:
        block = block if whole else block.head(GLANCE)
        pairs = _mix(_mix(_checksums(block["user_id"])) + _checksums(block["movie_id"]))
        ratings = (parse_numbers(block["rating"]) * 100).round().cast(pl.Int64, strict=False)
        hashes = pairs >> _BYTE << _BYTE | (ratings.fill_null(0).to_numpy() % 251).astype(np.uint64)
        if len(sample) == SAMPLE_SIZE:
            hashes = hashes[hashes < sample[-1]]
        sample = np.union1d(sample, hashes)[:SAMPLE_SIZE]
        if not whole:
            break
    return sample


def is_edit(old: Sample, new: Sample) -> bool:
    """Whether one version of a file is an edit of the other, rather than a replacement."""
    shared, compared = _overlap(old >> _BYTE, new >> _BYTE)
    return shared >= EDITED * compared


def is_copy(one: Sample, other: Sample) -> bool:
    """Whether nearly all the ratings of the smaller of two data sets are in the larger."""
    shared, compared = _overlap(one, other)
    return shared >= COPIED * max(compared, min(_CONVINCING, max(len(one), len(other))))


def _overlap(one: Sample, other: Sample) -> tuple[int, int]:
    """Count the shared hashes, and the most that could be shared, in the range that both cover."""
    if ends := [sample[-1] for sample in (one, other) if len(sample) == SAMPLE_SIZE]:
        one, other = one[one <= min(ends)], other[other <= min(ends)]
    return len(np.intersect1d(one, other)), min(len(one), len(other))


def _checksums(ids: pl.Series) -> Sample:
    texts = ids.cast(pl.String).fill_null("")
    return map_distinct(texts, lambda id_: zlib.crc32(id_.encode()), pl.UInt64).to_numpy()


def _mix(x: Sample) -> Sample:
    """The finaliser of SplitMix64."""
    x = (x ^ x >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ x >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return x ^ x >> np.uint64(31)
