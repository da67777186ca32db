"""Who made each film, as a sparse matrix, and ridge regression on it.

A "maker" is a director, writer or actor; a series counts as one more maker of its films. Each film
has a fixed number of slots for each role (see SLOTS), and each slot holds one maker or a blank.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from mftui.engine.solver import Floats, Indices
from mftui.progress import SILENT, Progress

MakerRole = Literal["director", "writer", "cast", "series"]
SLOTS: dict[MakerRole, slice] = {
    "director": slice(0, 3),
    "writer": slice(3, 6),
    "cast": slice(6, 11),
    "series": slice(11, 12),
}
ROLES = [role for role, slots in SLOTS.items() for _ in range(slots.start, slots.stop)]
DIRECTOR, LEAD, SERIES = SLOTS["director"].start, SLOTS["cast"].start, SLOTS["series"].start
MOST_STEPS = 30
TRAINING_ROWS = 12_000  # `regress` learns from this many films at most.
TOLERANCE = 0.05
ROWS_AT_ONCE = 16_000


@dataclass(frozen=True, eq=False)
class Credits:
    """Z, films × makers. One person in two roles is two makers, and maker 0 is a blank."""

    makers: Indices  # slots × films: the maker in each slot, which is a column of Z
    shares: Floats  # slots × films: Z's values, 0 for a blank
    n_makers: int

    def weighted(self, **by_role: float) -> "Credits":
        """Multiply each role's values by the weight given for it, and drop the other roles."""
        weights = np.array([by_role.get(role, 0) for role in ROLES], np.float32)
        used = weights > 0
        return Credits(self.makers[used], self.shares[used] * weights[used, None], self.n_makers)

    def take(self, films: Indices | slice) -> "Credits":
        return Credits(self.makers[:, films], self.shares[:, films], self.n_makers)

    def scaled(self, by_film: Floats) -> "Credits":
        return replace(self, shares=self.shares * by_film.astype(np.float32))

    def squared(self) -> "Credits":
        return replace(self, shares=self.shares**2)

    def compact(self) -> tuple["Credits", Indices]:
        """Drop makers with no film here, and renumber. Also return the kept makers' old numbers."""
        present, makers = np.unique(self.makers, return_inverse=True)
        return Credits(makers.reshape(self.makers.shape), self.shares, len(present)), present

    def times(self, table: Floats) -> Floats:
        """Z @ table, where `table` has a row for each maker."""
        if table.ndim == 1:
            return np.asarray((table.take(self.makers) * self.shares).sum(axis=0))
        product = np.zeros((self.makers.shape[1], table.shape[1]), np.float32)
        for makers, shares in zip(self.makers, self.shares, strict=True):
            films = np.flatnonzero(shares)
            product[films] += table[makers[films]] * shares[films, None]
        return product

    def totals(self, table: Floats) -> Floats:
        """Zᵀ @ table, where `table` has a row for each film."""
        if table.ndim == 1:
            cells = (self.shares * table).ravel()
            return np.asarray(np.bincount(self.makers.ravel(), cells, self.n_makers), np.float64)
        films, makers, shares = self._cells
        sums = [np.bincount(makers, column[films] * shares, self.n_makers) for column in table.T]
        return np.array(sums, np.float32).reshape(table.shape[1], self.n_makers).T.copy()

    def counts(self, weights: Floats) -> Floats:
        """Sum, for each maker, the weights of their films."""
        return replace(self, shares=np.sign(self.shares)).totals(weights)

    @cached_property
    def _cells(self) -> tuple[Indices, Indices, Floats]:
        films, slots = np.nonzero(self.shares.T)
        return films, self.makers[slots, films].astype(np.intp), self.shares[slots, films]


def credits_of(makers: Indices, n_makers: int) -> Credits:
    """Build Z. People who share a role share its weight, so each role's part has length 1."""
    shares = (makers > 0).astype(np.float32)
    for slots in SLOTS.values():
        shares[slots] /= np.sqrt(np.maximum(shares[slots].sum(axis=0), 1))
    return Credits(makers, shares, n_makers)


def no_credits(n_films: int) -> Credits:
    return Credits(np.zeros((0, n_films), np.intp), np.zeros((0, n_films), np.float32), 1)


def ridge(
    dense: Floats, credits: Credits, targets: Floats, tolerance: float, progress: Progress = SILENT
) -> tuple[Floats, Floats, Floats]:
    """The w and u that minimise ‖targets − X w − Z u‖² + ‖w‖² + ‖u‖², and (XᵀX + I)⁻¹.

    w is eliminated exactly, and conjugate gradients (Hestenes and Stiefel, 1952) solve the Schur
    complement for u, so the time is linear in the films. `targets` is films or films × any.
    """
    n, width = dense.shape
    if n < width:  # Woodbury's identity leaves a smaller matrix to invert.
        duals = np.linalg.solve(dense @ dense.T + np.eye(n), dense)
        inverse: Floats = np.eye(width) - dense.T @ duals
    else:
        inverse = np.linalg.inv(dense.T @ dense + np.eye(width))
    inverse = inverse.astype(dense.dtype)

    def dense_weights(values: Floats) -> Floats:
        return np.asarray(inverse @ (dense.T @ values.astype(dense.dtype, copy=False)))

    def unexplained(values: Floats) -> Floats:
        progress.check()
        return credits.totals(values - dense @ dense_weights(values))

    if not len(credits.makers):
        return dense_weights(targets), np.zeros((credits.n_makers, *targets.shape[1:])), inverse
    diagonal = 1 + credits.squared().totals(np.ones(len(dense))).astype(dense.dtype)
    diagonal = diagonal.reshape(-1, *[1] * (targets.ndim - 1))
    residual = unexplained(targets)
    sparse, direction = np.zeros_like(residual), residual / diagonal
    size = first_size = (residual * direction).sum(axis=0)
    for _ in range(MOST_STEPS):
        if size.sum() <= tolerance**2 * first_size.sum():
            break
        image = unexplained(credits.times(direction)) + direction
        progress.check()
        step = size / ((direction * image).sum(axis=0) + 1e-30)
        sparse += step * direction
        residual -= step * image
        scaled = residual / diagonal
        size, last_size = (residual * scaled).sum(axis=0), size
        direction = scaled + size / (last_size + 1e-30) * direction
    return dense_weights(targets - credits.times(sparse)), sparse, inverse


def regress(
    inputs: Floats, makers: Credits, targets: Floats, belief: Floats, progress: Progress
) -> tuple[Floats, Floats]:
    """Predict every film's `targets` from its `inputs` and makers, by ridge regression.

    Also return, for each target, the variance that `inputs` alone leave unexplained.

    `belief` is each film's weight in the fit. `targets` needs no rows after the last film that has
    a positive weight.
    """
    rows = np.argsort(-belief, kind="stable")[: min(TRAINING_ROWS, np.count_nonzero(belief))]
    trust = np.sqrt(belief[rows])
    dense, wanted = inputs[rows] * trust[:, None], targets[rows] * trust[:, None]
    sparse, present = makers.take(rows).scaled(trust).compact()
    weights, found, inverse = ridge(dense, sparse, wanted, TOLERANCE, progress)
    by_maker = np.zeros((makers.n_makers, targets.shape[1]), np.float32)
    by_maker[present] = found
    placed = np.empty((len(inputs), targets.shape[1]), np.float32)
    for start in range(0, len(placed), ROWS_AT_ONCE):
        piece = slice(start, start + ROWS_AT_ONCE)
        progress.check()
        placed[piece] = inputs[piece] @ weights + makers.take(piece).times(by_maker)
    errors = wanted - dense @ (inverse @ (dense.T @ wanted))
    return placed, (errors**2).sum(axis=0) / (trust @ trust)
