"""Data for the Tune pages: a model's axes, loss and weights, and its "knobs", rank and λ."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest

import numpy as np

from mftui.engine.effort import plan_for
from mftui.errors import MftuiError
from mftui.evaluation.validation import FEWEST_RATINGS
from mftui.model.inspection import axes, position
from mftui.model.model import Model
from mftui.model.passes import Pass, replay
from mftui.model.taste import Taste
from mftui.progress import Progress
from mftui.session.preferences import Recipe
from mftui.session.session import Session

MOST_WEIGHTS = 40
RIDGES = 17  # how many values of λ the loss curve is plotted at
AXES, FILMS_AT_AN_END = 8, 6
STOPS: dict[str, Sequence[float]] = {  # the values that each knob steps through
    "factors": (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256),
    "regularization": (0, *(float(f"{lead}e{power}") for power in range(-3, 5) for lead in (1, 3))),
}
_LACKING = {
    "factors": "has no rank: it is given its features",
    "regularization": "learns its own λ",
}


@dataclass(frozen=True)
class End:
    rows: list[int]  # the films at this end of an axis, the most extreme first
    names: list[list[str]]  # the genres, and then the directors, typical of this end


@dataclass(frozen=True)
class NamedAxis:
    low: End
    high: End
    position: Callable[[Taste], float]  # from -1 at the low end to 1 at the high one


@dataclass(frozen=True)
class LossCurve:
    points: Sequence[tuple[float, Pass]]  # each is (the pass's number or λ, the fit at that point)
    ridge: float | None  # the λ in use, if the points are by λ
    fitted: Pass


def axes_of(model: Model) -> list[NamedAxis]:
    return [
        NamedAxis(
            End(axis.low.tolist(), axis.low_names),
            End(axis.high.tolist(), axis.high_names),
            partial(position, axis=axis),
        )
        for axis in axes(model, AXES, FILMS_AT_AN_END)
    ]


def is_tiny(session: Session) -> bool:
    """Whether the data set is too small to validate on, and so is cheap to fit many times."""
    return max(session.crowd.size, session.catalog.n_own) < FEWEST_RATINGS


def passes_of(session: Session, model: Model, progress: Progress) -> list[Pass]:
    """Replay the model's fit pass by pass. The list is empty unless the data set is tiny."""
    if not is_tiny(session):
        return []
    return replay(session.crowd.dataset(progress), model.name, model.settings, progress)


def loss_curve(session: Session, model: Model, progress: Progress) -> LossCurve:
    """A tiny data set's loss by pass, or by λ if the model is solved in one step."""
    passes, data = passes_of(session, model, progress)[1:], session.crowd.dataset(progress)
    if len(passes) > 1 or not model.factorization.dimensions:
        return LossCurve([(each.number, each) for each in passes], None, passes[-1])
    ridge, points = model.factorization.ridge, []
    for tried in np.geomspace(min(ridge, 0.01), max(ridge, 100), RIDGES).tolist():
        settings = {**model.settings, "regularization": tried}
        points.append((tried, replay(data, model.name, settings, progress)[-1]))
    return LossCurve(points, ridge, passes[-1])


def own_weights(taste: Taste) -> list[tuple[str, float]]:
    """The person's largest weights. Features alternate with film-makers, who would dominate."""
    factors, _, makers = taste.explanations.evidence.weights()
    features, (names, weights) = taste.catalog.own.features, taste.crowd.weights(factors)
    shown = {n for n, group in zip(features.names, features.groups, strict=True) if group != "tags"}
    kinds = {n: float(weight) for n, weight in zip(names, weights, strict=True) if n in shown}
    people = defaultdict[str, float](float)
    for maker in makers:  # Sum by name, since someone may both write and direct.
        people[taste.explanations.name_of(maker)] += maker.weight
    ranked = (sorted(each.items(), key=lambda item: -abs(item[1])) for each in (kinds, people))
    in_turn = (item for pair in zip_longest(*ranked) for item in pair)
    return [item for item in in_turn if item and round(item[1], 2)][:MOST_WEIGHTS]


def knobs(session: Session) -> dict[str, float]:
    """The chosen model's rank and λ, where it has them, with `auto` resolved to a number."""
    tuning, found = session.tuning, dict[str, float]()
    model = tuning.loaded(tuning.recipe().model)
    values = {setting.name: value for setting, value in tuning.settings().items()}
    for name, value in values.items():
        if name in STOPS and not isinstance(value, str):
            found[name] = value
        elif name == "factors":
            found[name] = plan_for(values, session.crowd.size).factors
        elif name in STOPS and model:
            found[name] = model.factorization.ridge
    if "factors" in found:
        found["factors"] = min(found["factors"], _highest_rank(session))
    return found


def _highest_rank(session: Session) -> float:
    """The cap on a tiny data set's factors: its number of users or of movies, whichever is less."""
    if not (session.model and is_tiny(session)):
        return np.inf
    return min(len(session.model.factorization.user_ids), session.catalog.n_own)


def turned(session: Session, knob: str, by: int) -> Recipe:
    """The chosen recipe with its rank or λ moved one value up (`by` = 1) or down (-1) in STOPS."""
    tuning, name = session.tuning, session.tuning.recipe().model
    if not (setting := next((s for s in tuning.settings() if s.name == knob), None)):
        raise MftuiError(f"{name} {_LACKING[knob]}")
    if (now := knobs(session).get(knob)) is None:
        raise MftuiError(f"{name} is still training")
    if knob == "factors" and by > 0 and now >= _highest_rank(session):
        raise MftuiError(f"A matrix of this size has a rank of {now:g} at most")
    stops = [stop for stop in STOPS[knob][::by] if setting.low <= stop <= setting.high]
    stop = next((stop for stop in stops if (stop - now) * by > now / 100), now)
    return tuning.with_setting(setting, str(stop))
