"""Embeddings of who rated what, which the Gibbs sampler uses as covariates."""

import numpy as np

from mftui.arrays import Mask
from mftui.engine.fitted import with_ones
from mftui.engine.solver import Floats, Indices, Sparse
from mftui.engine.taste import history

DEVIATION = 0.3  # each column of an embedding is scaled to this root mean square
RIDGE = 0.01


def embed(matrix: Sparse, counts: Indices, directions: Floats) -> tuple[Floats, Floats]:
    """Each row's embedding, and each column's implicit factors y, as in SVD++ (Koren, 2008).

    embedding_u = Σ y_i / √count_u, summed over u's known cells, so it works for a new user too.
    The y are not learnt: they are `directions` (columns × rank) from the SVD of who rated what.
    Their mean, weighted by `counts`, is subtracted so that a typical row lies at zero.
    """
    centre = np.average(directions, axis=0, weights=counts)
    implicit = (directions - centre) * (counts > 0)[:, None]
    embedding = history(matrix.counts)[0][:, None] * matrix.mapped(np.ones_like).times(implicit)
    sizes = np.sqrt(np.mean(embedding[matrix.counts > 0] ** 2, axis=0))
    # Floor the divisor, or a direction with no variance would have its rounding errors blown up.
    scale = DEVIATION / np.maximum(sizes, 0.1 * np.abs(directions).mean(axis=0) + 1e-9)
    return (embedding * scale).astype(np.float32), (implicit * scale).astype(np.float32)


def imputed(table: Floats, features: Floats, known: Mask) -> Floats:
    """Fill the rows that are not `known` by a ridge regression of the known rows on `features`."""
    covariates = with_ones(features)
    given = covariates[known].astype(np.float64)
    weights = np.linalg.solve(
        given.T @ given + RIDGE * np.eye(given.shape[1]), given.T @ table[known]
    )
    filled = table.copy()
    filled[~known] = covariates[~known] @ weights
    return filled
