"""Tags inferred from films' factors and metadata, as in the Tag Genome (Vig, Sen and Riedl, 2012).

Each tag is a ridge regression, W = (XᵀX + λI)⁻¹ XᵀY, on the well-tagged films. Its
leave-one-out scores, which have a closed form, decide whether its guesses are trusted.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mftui.engine.solver import Floats

PENALTY = 30.0  # λ. Each group of columns is scaled to a variance near 1.
# A tag is guessed only if at least LEAST_PRECISION + MARGIN of its TOP best held-out guesses are
# right.
TOP, LEAST_PRECISION = 20, 0.5
# The margin allows for luck, and for held-out films' factors having been fitted with their tags.
MARGIN = 0.1
# The weight of each group of columns. Any other group has 0.5.
_WEIGHTS = {"design": 1.0, "audience": 1.0, "genres": 1.5}


@dataclass(frozen=True, eq=False)
class Tagger:
    weights: Floats  # columns × tags
    offsets: Floats  # tags
    thresholds: Floats  # tags: the lowest score at which a tag is guessed
    precisions: Floats  # tags: the share of the top held-out guesses that were right

    @property
    def trusted(self) -> NDArray[np.bool_]:
        return self.precisions >= LEAST_PRECISION + MARGIN - 1e-6

    def scores(self, table: Floats) -> Floats:
        """Score films × tags. A score is roughly the chance that the film has the tag."""
        return table @ self.weights + self.offsets


def fit_tagger(
    table: Floats, groups: tuple[str, ...], has: NDArray[np.bool_], is_test: NDArray[np.bool_]
) -> Tagger:
    """Fit the regressions on all the films, and judge them on the films of `is_test`.

    `table` is films × columns, `groups` names each column's group, and `has` is films × tags.
    """
    names, group = np.unique(groups, return_inverse=True)
    spreads = np.sqrt(np.bincount(group, table.var(axis=0)) + 1e-9)
    scales = (np.array([_WEIGHTS.get(name, 0.5) for name in names]) / spreads)[group]
    centre, shares = table.mean(axis=0), has.mean(axis=0)
    x, y = (table - centre) * scales, has - shares
    solver = np.linalg.solve(x.T @ x + PENALTY * np.eye(x.shape[1]), x.T)  # columns × films
    weights = solver @ y
    leverage = np.einsum("fc,cf->f", x, solver)[:, None] + 1 / len(x)
    held_out, has = (has - (y - x @ weights) / (1 - leverage))[is_test], has[is_test]
    order = np.argsort(-held_out, axis=0)
    right = np.take_along_axis(has, order, axis=0).cumsum(axis=0)
    precision = right / np.arange(1, len(has) + 1)[:, None]  # cut-offs of the ranking × tags
    # Put the threshold at the last cut-off where at least half of the guesses are right.
    last = len(has) - 1 - np.argmax(precision[::-1] >= LEAST_PRECISION, axis=0)
    tags = np.arange(has.shape[1])
    weights *= scales[:, None]
    parts = (
        weights,
        shares - centre @ weights,
        held_out[order[last, tags], tags],
        precision[TOP - 1],
    )
    return Tagger(*(part.astype(np.float32) for part in parts))
