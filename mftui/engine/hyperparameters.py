"""The weights that are the same for every person.

A weight is a sum over conditions, of a coefficient times how far the condition holds, from 0 to 1.
So one table serves a small crowd and a large one, ten favourites and a ten-year diary.

    always
    facts        the catalog has IMDb's ratings, votes and credits
    size         of the crowd: 0 up to SMALL_CROWD ratings, and 1 from LARGE_CROWD
    short        the history: 1 with no ratings, and half that with ten
    dated        the history is a diary
    favourites   the share of the history that the person entered as favourites
    mainstream   how far film lovers avoid the history's films
    finds        the ranking is for little-known films, as on the Finds page
    no crowd, no content   the model may not use that kind of evidence

"finds, short" multiplies two conditions. tests/benchmarks/hyperparameters.py writes weights.json.
"""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from math import log, prod

SMALL_CROWD, LARGE_CROWD = 100_000, 18_000_000

Conditions = Mapping[str, float]
Coefficients = Mapping[str, Mapping[str, float]]  # by weight, and then by condition
Hyperparameters = Mapping[str, Coefficients]  # by what they weigh: likeness, stars, appeal, …


@cache
def fitted() -> Hyperparameters:
    tables: Hyperparameters = json.loads((files(__package__) / "weights.json").read_bytes())
    return tables


def crowd_size(n_ratings: float) -> float:
    within = min(max(n_ratings, SMALL_CROWD), LARGE_CROWD)
    return log(within / SMALL_CROWD) / log(LARGE_CROWD / SMALL_CROWD)


def degree(condition: str, conditions: Conditions) -> float:
    return prod(conditions.get(name, name == "always") for name in condition.split(", "))


def weights_under(conditions: Conditions, coefficients: Coefficients) -> dict[str, float]:
    degrees = {each: degree(each, conditions) for each in set().union(*coefficients.values())}
    return {
        name: sum([value * degrees[condition] for condition, value in row.items()])
        for name, row in coefficients.items()
    }
