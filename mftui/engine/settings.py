"""The one table of models, with their settings. It imports no NumPy, to keep `--help` quick."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from mftui.errors import MftuiError

Value = bool | int | float | str
EvidenceKind = Literal["crowd", "content"]  # a film's ratings, and its metadata

AUTO = "auto"
SWITCH = ("on", "off")


@dataclass(frozen=True)
class Setting:
    name: str
    label: str
    help: str
    default: Value
    choices: tuple[str, ...] = ()  # empty for a number
    low: float = 0
    high: float = 0
    whole: bool = False
    start: float = 1  # where auto-tune begins when the value is "auto"

    def parse(self, given: object) -> Value:
        """Validate typed text or a Python value, and convert it to this setting's type."""
        text = str(given).strip().lower()
        if self.choices == SWITCH:
            if text in ("on", "true", "off", "false"):
                return text in ("on", "true")
        elif text in self.choices or text == self.default == AUTO:
            return text
        elif not self.choices:
            with suppress(ValueError):
                number = float(text)
                if self.low <= number <= self.high and (number.is_integer() or not self.whole):
                    return int(number) if self.whole else number
        raise MftuiError(f"{self.name} must be {self.allowed}, not {str(given)[:40]!r}")

    def show(self, value: Value) -> str:
        if isinstance(value, bool):
            return "on" if value else "off"
        return f"{value:.10g}" if isinstance(value, float) else str(value)

    @property
    def allowed(self) -> str:
        if self.choices:
            return f"{', '.join(self.choices[:-1])} or {self.choices[-1]}"
        kind = "a whole number" if self.whole else "a number"
        auto = ", or auto" if self.default == AUTO else ""
        return f"{kind} from {self.low:.10g} to {self.high:.10g}{auto}"


@dataclass(frozen=True)
class ModelKind:
    """A model's entry in `MODELS`, which is all that the rest of mftui knows about it."""

    summary: str
    evidence: frozenset[EvidenceKind]  # what its predictions and recommendations may use
    trainer: str  # "module:class" of a `fitted.Trainer`, which is imported at the first fit
    settings: tuple[Setting, ...]


def _switch(name: str, label: str, help: str) -> Setting:
    return Setting(name, label, help, True, SWITCH)


def _count(name: str, label: str, help: str, default: Value, high: int, start: int = 1) -> Setting:
    return Setting(name, label, help, default, low=1, high=high, whole=True, start=start)


_SEED = Setting(
    "seed", "Seed", "The same seed and data give the same model.", 0, high=2**32 - 1, whole=True
)
_EFFORT = Setting(
    "effort",
    "Effort",
    "More effort takes longer and predicts a little better.",
    "normal",
    ("quick", "normal", "thorough"),
)
_GROUPS = (
    _switch("genres", "Genres", "Use each film's genres."),
    _switch("year", "Year", "Use when each film was made, about a decade at a time."),
    _switch("tags", "Tags", "Use the commonest tags, and niches, to predict stars."),
    _switch("genome", "Tag genome", "Use the tag genome, if the data set has one."),
    _switch("extra", "Extra columns", "Use any other numeric columns of the movies table."),
    _switch("facts", "Facts", "Use IMDb's rating and votes, and the runtime, where known."),
    _switch("origin", "Origin", "Use each film's countries and languages, where known."),
    _switch("people", "People", "Use each film's directors, writers, cast and series."),
)
FEATURE_GROUPS = tuple(setting.name for setting in _GROUPS)
_BAYESIAN = (
    _EFFORT,
    _count("factors", "Factors", "Hidden traits per film; auto follows effort.", AUTO, 128, 24),
    _count("passes", "Passes", "Sweeps of the sampler; auto follows effort.", AUTO, 5000, 100),
)
_SGD = (
    _count("factors", "Factors", "Hidden traits per film; more fit finer tastes.", 32, 256),
    Setting(
        "regularization", "λ", "Pulls the factors toward zero; too little overfits.", 0.05, high=10
    ),
    Setting(
        "learning_rate",
        "Learning rate",
        "The size of each step; too large and the run diverges.",
        0.01,
        low=0.00001,
        high=10,
    ),
    _count("passes", "Passes", "The most passes; it stops once the error settles.", 30, 5000),
    _switch("biases", "Biases", "Learn the mean, and how far each user and film is from it."),
)
_REGRESSION = (
    Setting(
        "regularization",
        "λ",
        "Pulls the weights toward zero; auto picks it on validation data.",
        AUTO,
        low=0.0001,
        high=100_000,
        start=16,
    ),
    _switch("biases", "Film biases", "Fit only what is left after the crowd's view of a film."),
    _switch("damping", "Damped bias", "Keep a few low ratings from sinking every film."),
)

MODELS = {
    "hybrid": ModelKind(
        "Learns from ratings and from what films are like. The most accurate.",
        frozenset({"crowd", "content"}),
        "mftui.engine.gibbs:Gibbs",
        (*_BAYESIAN, *_GROUPS, _SEED),
    ),
    "latent": ModelKind(
        "Learns hidden traits from the ratings alone, and its own λ.",
        frozenset({"crowd"}),
        "mftui.engine.gibbs:Gibbs",
        (*_BAYESIAN, _SEED),
    ),
    "sgd": ModelKind(
        "Textbook matrix factorization by stochastic gradient descent.",
        frozenset({"crowd"}),
        "mftui.engine.sgd:Sgd",
        (*_SGD, _SEED),
    ),
    "features": ModelKind(
        "One linear regression per person on genres, year, tags and people.",
        frozenset({"content"}),
        "mftui.engine.regression:Regression",
        (*_REGRESSION, *_GROUPS, _SEED),
    ),
}


def resolve(model: str, *layers: Mapping[str, object]) -> dict[str, Value]:
    """Every setting of a model: its defaults, overridden by each layer in turn."""
    if not isinstance(model, str) or model not in MODELS:
        raise MftuiError(f"There is no model {model!r}; choose from {', '.join(MODELS)}")
    settings = {setting.name: setting for setting in MODELS[model].settings}
    values = {name: setting.default for name, setting in settings.items()}
    for layer in layers:
        for name, given in layer.items():
            if name not in settings:
                raise MftuiError(f"{model} has no setting {name!r}; it has {', '.join(settings)}")
            values[name] = settings[name].parse(given)
    return values
