"""Reading a data set's ratings, dropping some users if there is too little memory for a fit."""

from collections.abc import Iterator

import polars as pl

from mftui.data.dataset import Catalog
from mftui.data.reading import read_ratings
from mftui.data.sources import Source
from mftui.engine.effort import LARGE
from mftui.memory import available_bytes
from mftui.progress import Progress

# A fit's peak memory, with a margin. The fixed part covers the catalog, and the facts that setup
# installs meanwhile.
FIXED_BYTES, BYTES_A_RATING = 1000 * 10**6, 85
# Users are hashed into this many groups, which are dropped whole, so that a resumed fit is likely
# to get the same users.
GROUPS = 20


def read_within_memory(
    source: Source, catalog: Catalog, progress: Progress
) -> tuple[pl.DataFrame, int]:
    """Read the ratings of as many people as fit in memory. Also count the ratings left out."""
    left_out = 0

    def gather(blocks: Iterator[pl.DataFrame]) -> list[pl.DataFrame]:
        nonlocal left_out
        most = max((available_bytes() - FIXED_BYTES) // BYTES_A_RATING, LARGE)
        groups, n_read, kept = GROUPS, 0, list[pl.DataFrame]()
        # Hash the id as text, since one block's ids may be numbers where another's are not.
        group = pl.col("user_id").cast(pl.String).hash() % GROUPS
        for block in blocks:
            n_read += len(block)
            kept.append(block if groups == GROUPS else block.filter(group < groups))
            while sum(map(len, kept)) > most and groups > 1:
                groups -= 1
                for at, earlier in enumerate(kept):
                    kept[at] = earlier.filter(group < groups)
        left_out = n_read - sum(map(len, kept))
        return kept

    return read_ratings(source, catalog, progress, gather), left_out
