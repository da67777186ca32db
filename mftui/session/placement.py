"""Caching the placement: the factors and statistics of every film in the catalog."""

import hashlib
from contextlib import suppress

from mftui.engine.films import Placement
from mftui.model.factorization import Factorization
from mftui.model.model import Model, place
from mftui.progress import SILENT, Progress
from mftui.search.tags import Tags
from mftui.session.crowd import Crowd
from mftui.storage import cache_key, fetch, keep

PLACEMENT_VERSION = 6  # raise it when a stored placement would no longer be right
# With fewer films, computing a placement is as quick as reading it, so it is not cached.
CACHED_FROM = 5000
# Keep only this many placements: each is large, and every change of a setting makes one.
MOST_KEPT = 6


def placed_model(crowd: Crowd, factorization: Factorization, progress: Progress = SILENT) -> Model:
    catalog, stem = crowd.catalog, crowd.cache_stem
    if not stem or len(catalog) < CACHED_FROM:
        return place(factorization, catalog, progress)
    content = hashlib.sha256(factorization.prior.offset.tobytes()).hexdigest()
    key = cache_key(PLACEMENT_VERSION, factorization.name, dict(factorization.settings), content)
    path = stem.with_name(f"{stem.name}.{key}.placement")
    if placement := fetch(path, "placement", Placement):
        return Model(factorization, catalog, placement, guessed=fetch(path, "guesses", Tags))
    model = place(factorization, catalog, progress)
    keep(path, placement=model.placement, guesses=model.guesses)
    with suppress(OSError):
        kept = sorted(path.parent.glob("*.placement"), key=lambda each: each.stat().st_mtime)
        for old in kept[:-MOST_KEPT]:
            old.unlink()
    return model
