"""The choice of model and settings for one data set, and loading or fitting that model."""

from itertools import product
from typing import Any, NamedTuple

from mftui.engine.settings import Setting, Value
from mftui.model.model import Model
from mftui.progress import SILENT, Progress
from mftui.session.crowd import Crowd
from mftui.session.models import cached_model, obtain_model, rough_model, settings_of
from mftui.session.preferences import Preferences, Recipe
from mftui.session.trials import Trials, recipe_for


class Served(NamedTuple):
    model: Model
    recipe: Recipe | None  # None for a temporary model, used while the chosen one trains


class Tuning:
    """One data set's chosen recipe, and its "proven" recipe: the last that trained successfully.

    A choice is saved at once, so that a long fit resumes after a quit. If that fit fails or is
    cancelled, `revert` goes back to the proven recipe.
    """

    def __init__(self, preferences: Preferences, crowd: Crowd, key: str) -> None:
        """`key` identifies the data set, and stays the same if the data set is moved or renamed."""
        self._preferences, self._crowd = preferences, crowd
        self._key = key
        self._untouched = {"model": next(iter(crowd.catalog.defaults), "hybrid"), "changes": {}}
        self._loaded: dict[str, tuple[Recipe, Model]] = {}
        self.trials = Trials(preferences, crowd, key)

    def recipe(self, model: str | None = None) -> Recipe:
        """Return the recipe of the chosen model or of `model`, with the settings chosen for it."""
        return self._recipe("chosen", model)

    def settings(self) -> dict[Setting, Value]:
        from mftui.evaluation.tuning import applicable

        recipe = self.recipe()
        values = settings_of(self._crowd, recipe)
        return {s: values[s.name] for s in applicable(recipe.model, self._crowd.catalog)}

    def with_setting(self, setting: Setting, text: str) -> Recipe:
        recipe = self.recipe()
        return recipe_for(
            self._crowd, recipe.model, {**recipe.changes, setting.name: setting.parse(text)}
        )

    def loaded(self, name: str) -> Model | None:
        """Return the named model with its chosen settings, if it is in memory."""
        made_by, model = self._loaded.get(name, (None, None))
        return model if made_by == self.recipe(name) else None

    def fit(self, recipe: Recipe, progress: Progress) -> Model:
        """Return the recipe's model from the cache, or else by an update or a fit."""
        model = obtain_model(self._crowd, recipe, self._crowd.folder, progress)
        self._loaded[recipe.model] = recipe, model
        return model

    def at_hand(self, progress: Progress = SILENT, *recipes: Recipe) -> Served | None:
        """Return the first cached model of these recipes: by default the chosen, then the proven.

        If none is cached, fall back on a model from before the facts were added or removed.
        """
        for interim, recipe in product((False, True), recipes or (self.recipe(), self.proven())):
            if model := cached_model(self._crowd, recipe, self._crowd.folder, progress, interim):
                if not interim:
                    self._loaded[recipe.model] = recipe, model
                return Served(model, None if interim else recipe)
        return None

    def stand_in(self, progress: Progress) -> Served:
        """Return a cached or rough model, for the app to show until the chosen one is fitted."""
        return self.at_hand(progress) or Served(rough_model(self._crowd, progress), None)

    def serve(self, name: str | None = None, progress: Progress = SILENT) -> Served:
        """Return the chosen or the named model, for a caller that will not swap in a better one.

        If it is not cached, this fits it. But a large crowd reuses the model from before the facts
        were added or removed, if there is one.
        """
        recipe = self.recipe(name)
        near_enough = self.at_hand(progress, recipe) if self._crowd.is_large else None
        return near_enough or Served(self.fit(recipe, progress), recipe)

    def proven(self) -> Recipe:
        return self._recipe("proven", None)

    def choose(self, recipe: Recipe) -> None:
        self._put("chosen", recipe)

    def confirm(self, recipe: Recipe) -> None:
        self._put("proven", recipe)

    def revert(self) -> None:
        self._write("chosen", self._read("proven"))

    def _read(self, which: str) -> Any:
        return self._preferences.get(f"{which} for {self._key}", self._untouched)

    def _write(self, which: str, choice: Any) -> None:
        self._preferences.set(f"{which} for {self._key}", choice)

    def _recipe(self, which: str, model: str | None) -> Recipe:
        stored = self._read(which)
        model = model or stored["model"]
        return Recipe(model, stored["changes"].get(model, {}))

    def _put(self, which: str, recipe: Recipe) -> None:
        if self._recipe(which, None) != recipe:
            changes = self._read(which)["changes"] | {recipe.model: dict(recipe.changes)}
            self._write(which, {"model": recipe.model, "changes": changes})
