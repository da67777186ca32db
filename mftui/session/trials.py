"""The Tune tab's validation runs, saved until the data set changes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass

from mftui.engine.settings import Value
from mftui.model.factorization import ENGINE_VERSION
from mftui.progress import Progress
from mftui.session.crowd import Crowd
from mftui.session.models import settings_of
from mftui.session.preferences import Preferences, Recipe

KEPT = 60  # how many runs are remembered
CURVE_POINTS = 80

Curve = Sequence[tuple[int, float, float]]  # pass, training error, validation error


@dataclass(frozen=True)
class Trial:
    recipe: Recipe
    rmse: float
    ndcg: float | None
    seconds: float
    curve: Curve
    ridge: float | None = None  # the λ that the run used, for the `features` model only
    ridge_path: Sequence[tuple[float, float, float]] = ()  # λ, training and validation RMSE


class Trials:
    def __init__(self, preferences: Preferences, crowd: Crowd, key: str) -> None:
        self._preferences, self._crowd = preferences, crowd
        self._key = f"runs:{key}"
        self._basis = [crowd.digest, crowd.catalog.has_facts, ENGINE_VERSION]
        self.live: Curve = ()  # the curve so far of the run that is under way
        self.possible = True  # turns False when a run finds too few ratings to validate on
        stored = preferences.get(self._key, {})
        runs = stored["runs"] if stored.get("basis") == self._basis else []
        self.done = [Trial(**run | {"recipe": Recipe(**run["recipe"])}) for run in runs]

    def of(self, recipe: Recipe) -> Trial | None:
        return next((trial for trial in self.done if trial.recipe == recipe), None)

    def best(self, model: str) -> Trial:
        """The model's run with the lowest RMSE, of all saved runs and not only the latest."""
        runs = (trial for trial in self.done if trial.recipe.model == model)
        return min(runs, key=lambda trial: trial.rmse)

    def add(self, trial: Trial) -> None:
        """Put a run first, replacing any earlier run of the same settings, and save the list."""
        self.done = [trial, *(old for old in self.done if old.recipe != trial.recipe)][:KEPT]
        runs = [asdict(trial) for trial in self.done]
        self._preferences.set(self._key, {"basis": self._basis, "runs": runs})

    def run(
        self, recipe: Recipe, progress: Progress, seconds: float | None = None
    ) -> Iterator[Trial]:
        """Validate one recipe or, if `seconds` is given, auto-tune from it for that long.

        Yields nothing where the data set is too small to validate on.
        """
        from mftui.evaluation.tuning import auto_tune
        from mftui.evaluation.validation import Run, can_validate, run, split

        data = self._crowd.dataset(progress)
        curve: list[tuple[int, float, float]] = []
        self.possible = can_validate(data)
        if not self.possible:
            return

        def on_pass(training: float, validation: float) -> None:
            curve.append((len(curve) + 1, round(training, 4), round(validation, 4)))
            self.live = tuple(curve)

        def trial_of(run: Run) -> Trial:
            # Thin the curve from its end, so that the last pass is always kept.
            thinned = curve[:: -(1 + len(curve) // CURVE_POINTS)][::-1]
            curve.clear()
            tested = recipe_for(self._crowd, run.model, run.settings)
            return Trial(
                tested, run.rmse or 0, run.ndcg, run.seconds, thinned, run.ridge, run.ridge_path
            )

        if seconds is None:
            yield trial_of(run(split(data), recipe.model, recipe.changes, progress, on_pass))
        else:
            runs = auto_tune(data, recipe.model, recipe.changes, seconds, progress, on_pass)
            yield from map(trial_of, runs)


def recipe_for(crowd: Crowd, model: str, settings: Mapping[str, Value]) -> Recipe:
    """A recipe with only the non-default settings, so that equal settings give equal recipes."""
    defaults = settings_of(crowd, Recipe(model))
    return Recipe(model, dict(item for item in settings.items() if item not in defaults.items()))
