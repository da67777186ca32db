"""Appeal: a softmax regression that picks each hidden loved film from the unrated ones, and from
there LambdaRank (Burges, Ragno and Le, 2006) for the top of the list."""

from dataclasses import dataclass, replace

import numpy as np

from mftui.engine import ranking
from mftui.engine.hyperparameters import degree, weights_under
from mftui.engine.signals import SIGNALS
from mftui.engine.viewer import Pairing
from tests.benchmarks.fitting.coefficients import shares, tastes, values_of, with_values
from tests.benchmarks.people import TOP

# In a backtest, some films of the day's year were not out yet. Only the fit may know of that, lest
# it learn to pass over new films.
UNRELEASED = "unreleased"
NAMES = (*(signal.name for signal in SIGNALS), UNRELEASED)
# The cost of a star under the person's mean, where one above it gains 1: on Picks, on Picks with
# the facts, and on Finds.
DUD, DUD_WITH_FACTS, DUD_ON_FINDS = 1.3, 1.8, 0.7
# For someone who has only named favourites, a film's gain falls with this power of its votes.
# Otherwise the fit gives everyone the same famous films, which they would have found without help.
OBVIOUS = 0.5
KEPT, REORDERED = 500, 150
START, PENALTY, DAMPING = -1.5, 3e-4, 7e-4  # of the weights' logs
CONDITIONS = (
    *("always", "finds", "short", "dated", "favourites", "mainstream", "size", "no facts"),
    *("size, short", "no facts, short", "no facts, favourites"),
    *("finds, short", "size, dated", "no facts, size", "no facts, mainstream"),
)
MOST, MOST_WITHOUT = 165, 16  # coefficients, and more for a model that lacks some evidence
# No export records hidden films. And the panel's people try everything, which newcomers may not.
BY_HAND = {"not hidden": {"always": 0.0}, "no outsider": {"always": 0.0, "finds": 0.3}}


@dataclass(frozen=True)
class Choice:
    """One page of one case: candidates × signals, and each candidate's hidden stars or 0."""

    case: object
    share: float
    conditions: dict
    table: np.ndarray
    stars: np.ndarray
    gains: np.ndarray
    ideal: float  # the best list's discounted gain
    shunned: np.ndarray
    new: np.ndarray

    def only(self, kept):
        arrays = ("table", "stars", "gains", "shunned", "new")
        return replace(self, **{name: vars(self)[name][kept] for name in arrays})


def discounts(n):
    return 1 / np.log2(np.arange(n) + 2)


def gains_of(stars, case, conditions):
    """A hidden film's stars above the person's mean. Four stars or more are worth something in
    themselves: little on Picks, and more where a person's mean is not known or finds are few."""
    liked = 1.7 if case.split.startswith("crowd") else 0.15 + 0.8 * conditions["favourites"]
    above = np.where(stars > 0, stars - case.mean, 0)
    dud = DUD_ON_FINDS if conditions["finds"] else DUD_WITH_FACTS if conditions["facts"] else DUD
    return np.minimum(above, dud * above) + (liked + 0.5 * conditions["finds"]) * (stars >= 4)


def choices(cases, tables):
    for case, share, taste in zip(cases, shares(cases), tastes(cases, tables), strict=True):
        person, placement, now = taste.person, taste.placement, taste.person.history.now
        stars, guesses = np.zeros(len(placement)), ranking.candidate_scores([person])
        stars[case.hidden["row"]] = case.hidden["stars"]
        unseen = taste.unrated & taste.listable
        for page in ("picks", "finds"):
            allowed = np.flatnonzero(unseen & ranking.on_page(placement, page, now))
            rows = ranking.top(guesses, allowed, ranking.SHORTLIST)
            if (stars[rows] >= 4).sum() < 2:
                continue
            match = Pairing(person, films := placement.films(rows, now))
            year, passed = divmod(now, 1)
            in_doubt = (films.stats.year == year) * (year < placement.last_year) * (1 - passed / 2)
            usable = [s.compute(match) if s.needs <= person.evidence else 0 * rows for s in SIGNALS]
            table = np.column_stack([*usable, -in_doubt])
            conditions = person.conditions(page == "finds")
            gains = gains_of(stars, case, conditions)
            best = -np.sort(-gains[allowed][gains[allowed] > 0])[:TOP]
            fame = np.maximum(films.stats.log_votes - films.stats.log_votes.mean(), 0)
            is_discounted = page == "picks" and case.today is not None
            worth = np.exp(-OBVIOUS * is_discounted * conditions["favourites"] * (fame - 0.7))
            yield Choice(
                case,
                share,
                conditions,
                (table - table.mean(axis=0)).astype(np.float16),
                stars[rows].astype(np.float32),
                (gains[rows] * worth).astype(np.float32),
                max(best @ discounts(len(best)), 2),
                ranking.is_shunned(match, ranking.FINDS_SLACK * (page == "finds")),
                ranking.is_new(placement, films.stats.year, now),
            )


def softmax_terms(choice, weights):
    """The gradient and the Hessian."""
    table, loved = choice.table.astype(np.float32), np.maximum(choice.gains, 0)
    scores = table @ weights
    chances = np.exp(scores - scores.max())
    chances /= chances.sum()
    mean = chances @ table
    hessian = (table.T * chances) @ table - np.outer(mean, mean)
    return mean - loved @ table / (loved.sum() + 1e-9), hessian


def lambda_terms(choice, weights):
    """The same of a logistic loss on pairs, each weighted by what a swap would do to the list."""
    table = choice.table.astype(np.float32)
    scores = table @ weights
    best = np.argsort(-scores)[:REORDERED]
    table, scores, gains = table[best], scores[best], choice.gains[best]
    worth = (discounts(len(best)) * np.exp(-np.arange(len(best)) / (2 * TOP))).astype(np.float32)
    swaps = (
        np.maximum(gains[:, None] - gains, 0)
        * np.abs(worth[:, None] - worth)
        / np.float32(choice.ideal)
    )
    wrong = 0.5 - 0.5 * np.tanh((scores[:, None] - scores) / 2)
    pulls, bends = swaps * wrong, swaps * wrong * (1 - wrong)
    bends = bends + bends.T
    hessian = table.T @ (bends.sum(axis=1)[:, None] * table - bends @ table)
    return (pulls.sum(axis=0) - pulls.sum(axis=1)) @ table, hessian


def newton(found, terms, table, free, sizes):
    """The table with new values for the free coefficients, and the last Gauss-Newton Hessian."""
    every = list(dict.fromkeys([*free, *((n, c) for n, row in table.items() for c in row)]))
    conditions = sorted({condition for _, condition in every})
    rows = np.array([NAMES.index(name) for name, _ in every])
    columns = np.array([conditions.index(condition) for _, condition in every])
    degrees = np.array([[degree(c, each.conditions) for c in conditions] for each in found])
    weighted = degrees * np.array([each.share for each in found])[:, None]
    weighted /= sum(each.share for each in found)
    values, n = values_of(table, every), len(free)
    is_common = np.array([condition == "always" for _, condition in free])
    penalties, centres = np.where(is_common, 0.1, 1) * PENALTY, is_common * START
    for size in sizes:
        matrix = np.zeros((len(conditions), len(NAMES)))
        matrix[columns, rows] = values
        weights = np.exp(degrees @ matrix, dtype=np.float32) * np.isin(NAMES, list(table))
        gradients, hessians = map(np.array, zip(*map(terms, found, weights), strict=True))
        gradient = (weighted.T @ (gradients * weights))[columns[:n], rows[:n]]
        pairs = (weighted[:, :, None] * degrees[:, None]).reshape(len(found), -1)
        hessian = pairs.T @ (hessians * weights[:, None] * weights[:, :, None]).reshape(
            len(found), -1
        )
        hessian = hessian.reshape(len(conditions), len(conditions), len(NAMES), len(NAMES))
        hessian = hessian[columns[:n, None], columns[:n], rows[:n, None], rows[:n]] + np.diag(
            penalties
        )
        step = np.linalg.solve(
            hessian + DAMPING * np.eye(n), gradient + penalties * (values[:n] - centres)
        )
        values[:n] -= size * step.clip(-1, 1)
    return with_values({}, every, values), hessian


def pruned(table, free, hessian, most):
    """Only the conditions that matter most, by optimal brain surgeon (Hassibi and Stork, 1993)."""
    values, inverse, left = values_of(table, free), np.linalg.inv(hessian), np.ones(len(free), bool)
    optional = np.array([condition != "always" for _, condition in free])
    while left.sum() > most:
        least = np.where(left & optional, values**2 / (inverse.diagonal() + ~left), np.inf).argmin()
        column = inverse[least] / inverse[least, least]
        values, inverse = (
            values - values[least] * column,
            inverse - np.outer(inverse[least], column),
        )
        left[least] = False
    kept = [pair for pair, is_left in zip(free, left, strict=True) if is_left]
    fixed = {n: {c: v for c, v in row.items() if (n, c) not in free} for n, row in table.items()}
    return with_values(fixed, kept, values[left]), kept


def refined(found, table, free, most):
    table, hessian = newton(found, lambda_terms, table, free, (1, 1, 1, 1))
    for fewer in ((len(free) + 2 * most) // 3, most):
        table, free = pruned(table, free, hessian, fewer)
        table, hessian = newton(found, lambda_terms, table, free, (1, 0.7))
    return table


def fit_appeal(found):
    names = [name for name in NAMES if name not in BY_HAND]
    table = {name: {"always": START} for name in names} | BY_HAND
    table, _ = newton(found[::5], softmax_terms, table, [(n, "always") for n in names], [1] * 5)
    free = [
        (name, each)
        for name in names
        for each in CONDITIONS
        if name != UNRELEASED or each == "always"
    ]
    table, _ = newton(found[::3], softmax_terms, table, free, (0.7, 0.7, 0.7))
    # A weight near 0 has next to no slope in its log, and would never come back.
    table = {name: row | {"always": max(row["always"], -3)} for name, row in table.items()}
    return refined([likeliest(choice, table) for choice in found], table, free, MOST)


def fit_without(found, table, lacking):
    """The same table, with coefficients for a model that lacks one kind of evidence."""
    names = [signal.name for signal in SIGNALS if signal.name not in BY_HAND]
    free = [(name, each) for name in names for each in (lacking, f"{lacking}, no facts")]
    return refined([likeliest(choice, table) for choice in found], table, free, MOST_WITHOUT)


def likeliest(choice, table):
    log_weights = weights_under(choice.conditions, table)
    scores = choice.table @ np.exp([log_weights.get(name, -9) for name in NAMES], dtype=np.float32)
    return choice.only(np.argsort(-scores)[:KEPT])
