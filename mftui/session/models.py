"""Getting a model in the cheapest way: from the cache, by an update, or by a fit.

A model's file is named by its recipe, the data set's content, and whether there were facts.
Refreshing the facts changes the features too little to be worth a new fit.
"""

import logging
from contextlib import suppress
from pathlib import Path

from mftui.data.dataset import Dataset
from mftui.engine.settings import MODELS, Value, resolve
from mftui.errors import MftuiError
from mftui.model.factorization import ENGINE_VERSION, Factorization, fetch_factorization
from mftui.model.model import Model, place
from mftui.progress import SILENT, Progress
from mftui.session.crowd import Crowd, cached_catalog
from mftui.session.placement import placed_model
from mftui.session.preferences import Recipe
from mftui.storage import cache_key


def settings_of(crowd: Crowd, recipe: Recipe) -> dict[str, Value]:
    return resolve(recipe.model, crowd.catalog.defaults.get(recipe.model, {}), recipe.changes)


def cached_model(
    crowd: Crowd, recipe: Recipe, folder: Path, progress: Progress, interim: bool = False
) -> Model | None:
    """Load a cached model. `interim` loads the one from before the facts were added or removed."""
    path = _path(crowd, recipe, folder, has_facts=crowd.catalog.has_facts != interim)
    found = fetch_factorization(path, crowd.catalog.own)
    return placed_model(crowd, found, progress.stage(0, 1, "Placing the films")) if found else None


def rough_model(crowd: Crowd, progress: Progress = SILENT) -> Model:
    """Fit a quick, rough model, to serve while the real one trains."""
    from mftui.model.training import preview

    return place(preview(crowd.dataset(progress, hold=True)), crowd.catalog, progress)


def obtain_model(crowd: Crowd, recipe: Recipe, folder: Path, progress: Progress = SILENT) -> Model:
    # The share of the progress bar for placing: estimating the factors of every film.
    placing = 0.3 if crowd.catalog.has_facts and not crowd.is_large else 0.1
    fitted = obtain_factorization(crowd, recipe, folder, progress.stage(0, 1 - placing))
    return placed_model(crowd, fitted, progress.stage(1 - placing, 1))


def obtain_factorization(
    crowd: Crowd, recipe: Recipe, folder: Path, progress: Progress = SILENT
) -> Factorization:
    from mftui.model.training import train

    path = _path(crowd, recipe, folder, crowd.catalog.has_facts)
    if cached := fetch_factorization(path, crowd.catalog.own):
        return cached
    family = path.stem.partition("-")[0]
    earlier = [other for other in folder.glob(f"{family}-*.model") if other != path]
    data, made, checkpoint = crowd.dataset(progress), None, path.with_suffix(".checkpoint")
    # For a large crowd, update an earlier model. A smaller one is refitted in a second or two.
    if earlier and crowd.is_large:
        made = _caught_up(earlier[0], crowd, data, progress)
    made = made or train(data, recipe.model, recipe.changes, progress, checkpoint=checkpoint)
    made.keep(path)
    with suppress(OSError):
        for outdated in (checkpoint, *earlier):
            outdated.unlink(missing_ok=True)
    return made


def warm_model(model: Model, progress: Progress) -> None:
    """Fill a new model's caches with a made-up taste, so that no keypress waits for them."""
    rows = model.placement.order[:2].tolist()
    taste = model.taste_of(rows[:1], [model.catalog.scale.high])
    progress.check()
    taste.recommend(1)
    progress.check()
    taste.why_of(rows[1:])
    model.similar_rows(rows[0], 1)


def memory_warning(crowd: Crowd, factorization: Factorization) -> str:
    """Return a warning if the model was fitted on only a part of the crowd, and otherwise ""."""
    if (share := factorization.counts.sum() / max(crowd.size, 1)) > 0.99:
        return ""
    return (
        f"Memory was short, so the model is fitted on {share:.0%} of {crowd.source.name}'s people"
    )


def _path(crowd: Crowd, recipe: Recipe, folder: Path, has_facts: bool) -> Path:
    """Name a model's file FAMILY-DIGEST. Editing the data set's files changes only the digest."""
    how = (
        recipe.model,
        settings_of(crowd, recipe),
        has_facts and "content" in MODELS[recipe.model].evidence,
    )
    family = cache_key(ENGINE_VERSION, str(crowd.source.path), *how)
    return folder / f"{family}-{crowd.digest}.model"


def _caught_up(path: Path, crowd: Crowd, data: Dataset, progress: Progress) -> Factorization | None:
    from mftui.model.updating import catch_up, only_gained_movies

    digests = path.stem.partition("-")[2], crowd.digest
    before, after = (cached_catalog(path.parent, digest) for digest in digests)
    if before and after and only_gained_movies(before, after):
        try:
            model = fetch_factorization(path, before)
            return model and catch_up(model, data, progress)
        # The old model's ratings are read only now, and may prove damaged.
        except MftuiError as error:
            logging.getLogger(__name__).warning("Fitting in place of an update: %s", error)
    return None
