"""Between a table of coefficients and the vector that a solver works on."""

from collections import Counter
from dataclasses import replace

import numpy as np

from mftui.engine.hyperparameters import degree

# How much each split counts, whatever the number of its cases.
SHARES = {
    **dict.fromkeys(("next", "fifth", "after_20"), 1.5),
    **dict.fromkeys(("anyone", "cinephile", "fan"), 1),
    **dict.fromkeys(("panel_20", "panel_most"), 0.6),
    "few": 0.4,
    **dict.fromkeys(("crowd_10", "crowd_most", "crowd_named"), 2.2),
}
# Without the facts, film lovers count for less, since many of their films are not in the catalog,
# and a crowd's own users count for more.
LOVERS_WITHOUT_FACTS, CROWD_WITHOUT_FACTS = 0.3, 1.8


def shares(cases):
    """Each case's weight. They sum to 1."""
    sizes = Counter((id(case.model), case.split) for case in cases)
    found = np.array([SHARES[case.split] / sizes[id(case.model), case.split] for case in cases])
    without = [LOVERS_WITHOUT_FACTS if case.today else CROWD_WITHOUT_FACTS for case in cases]
    found *= np.where([case.model.catalog.has_facts for case in cases], 1, without)
    return found / found.sum()


def tastes(cases, tables):
    models = {case.model for case in cases}
    trials = {
        model: replace(model, placed=model.placement, hyperparameters=tables) for model in models
    }
    return (case.taste(trials[case.model]) for case in cases)


def values_of(table, free):
    """`free` is the pairs of a weight and a condition that are being fitted."""
    return np.array([table.get(name, {}).get(condition, 0.0) for name, condition in free])


def with_values(table, free, values):
    table = {name: dict(row) for name, row in table.items()}
    for (name, condition), value in zip(free, values, strict=True):
        table.setdefault(name, {})[condition] = float(value)
    return table


def expansion(free, names, conditions):
    """names × free: the matrix that takes the free coefficients to the weights of these names."""
    degrees = {each: degree(each, conditions) for each in {condition for _, condition in free}}
    matrix, places = np.zeros((len(names), len(free))), {n: at for at, n in enumerate(names)}
    for column, (name, condition) in enumerate(free):
        if name in places:
            matrix[places[name], column] = degrees[condition]
    return matrix
