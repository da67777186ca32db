"""The weights that are the same for every person.

Each weight is Σ coefficient × condition, where each condition below has a value from 0 to 1. So one
table serves both small and large crowds, and both ten ratings and a ten-year diary.

    always
    facts        the catalog has IMDb's ratings, votes and credits
    size         the crowd's size: 0 up to SMALL_CROWD ratings, and 1 from LARGE_CROWD
    short        the person has few films: 1 with none, and 0.5 with ten
    dated        the person's ratings are spread over many days
    favourites   the share of the person's ratings that were picked as favourites
    mainstream   the person's films are ones that film lovers watch relatively seldom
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
Coefficients = Mapping[str, Mapping[str, float]]  # weight's name → condition → coefficient
Hyperparameters = Mapping[str, Coefficients]  # keyed by use: "likeness", "stars", "log appeal", …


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
