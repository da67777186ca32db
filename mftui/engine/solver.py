"""Sparse matrices as padded blocks, and the batched work that is done on them.

Rows of about the same length are packed into one dense block, so that thousands of small
problems cost one NumPy call. Blocks go to a thread pool, and no result depends on the thread count.
"""

import os
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate
from math import prod
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from mftui.progress import SILENT, Progress

Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.integer[Any]]
T = TypeVar("T")
U = TypeVar("U")

BLOCK_CELLS = 24_000  # Larger blocks leave the CPU cache; smaller ones contend for the GIL.
BLOCK_ROWS = 2_000
PIECE_CELLS = 512
STRIP = 32  # how many columns of a table are multiplied at once
# `times` treats rows over DENSE_SHARE full as dense, and multiplies about DENSE_ROWS at once.
DENSE_SHARE, DENSE_ROWS = 0.05, 64
MOST_PADDING = 4_000  # padding cells per block; more would cost more than starting a new block
MOST_THREADS = 8
LINE_BYTES = 64
COUNTED_AT_ONCE = 1_000_000  # bincount runs in batches, as it holds the GIL and stalls the screen


@dataclass(frozen=True, eq=False)
class Block:
    rows: Indices  # rows
    columns: Indices  # rows × length; a padding cell holds the number of columns
    values: Floats  # rows × length; a padding cell holds 0

    def gather(self, table: Floats) -> Floats:
        """For each cell, take `table[column]` from a `padded` table: rows × length (× width)."""
        return table.take(self.columns, axis=0, mode="clip")

    def in_pieces(self, cells: Floats) -> Floats:
        """Reshape rows × length (× width) to rows × pieces × piece length (× width).

        NumPy holds the GIL during a product with a small output, however long it takes, and BLAS is
        slow on long thin matrices. Cutting long rows into pieces avoids both.
        """
        return cells.reshape(len(cells), _pieces(cells.shape[1]), -1, *cells.shape[2:])


@dataclass(frozen=True, eq=False)
class Sparse:
    """A matrix's known cells, row by row. An empty row is in no block."""

    blocks: tuple[Block, ...]
    counts: Indices  # known cells in each row
    progress: Progress

    def each(self, work: Callable[[Block], None]) -> None:
        """Run `work` on every block. It may write to that block's rows of a shared array."""
        in_parallel(work, self.blocks, self.progress)

    def sums(self) -> Floats:
        sums = np.zeros(len(self.counts))
        for block in self.blocks:
            sums[block.rows] = block.values.sum(axis=1)
        return sums

    def times(self, table: Floats) -> Floats:
        """M @ table (columns × width). Well-filled rows are quicker to multiply as dense ones."""
        product = np.zeros((len(self.counts), table.shape[1]), np.float32)
        least = DENSE_SHARE * len(table) if table.shape[1] >= STRIP else np.inf
        full = [block for block in self.blocks if block.columns.shape[1] > least]
        whole = padded(table) if full else table
        # Multiply a strip of columns at a time, so that the operands stay in the CPU cache.
        starts = range(0, table.shape[1], STRIP)
        strips = [padded(table[:, start : start + STRIP]) for start in starts]

        def multiply_dense(blocks: list[Block]) -> None:
            rows = np.sort(np.concatenate([block.rows for block in blocks]))
            dense = np.zeros((len(rows), len(whole)), np.float32)
            for block in blocks:
                dense[rows.searchsorted(block.rows)[:, None], block.columns] = block.values
            product[rows] = dense @ whole

        def multiply(block: Block) -> None:
            cells = block.in_pieces(block.values)
            for start, strip in zip(starts, strips, strict=True):
                design = block.in_pieces(block.gather(strip))
                product[block.rows, start : start + STRIP] = times_design(cells, design)

        batches: dict[int, list[Block]] = {}  # BLAS needs more rows than one block may hold.
        for block, end in zip(full, accumulate(len(b.rows) for b in full), strict=True):
            batches.setdefault(end // DENSE_ROWS, []).append(block)
        in_parallel(multiply_dense, list(batches.values()), self.progress)
        in_parallel(multiply, self.blocks[len(full) :], self.progress)
        return product

    def mapped(self, change: Callable[[Floats], Floats]) -> "Sparse":
        """Apply `change` to every cell. The padding changes too, so only `times` is safe after."""
        blocks = in_parallel(
            lambda block: replace(block, values=change(block.values)), self.blocks, self.progress
        )
        return replace(self, blocks=tuple(blocks))


def in_parallel(work: Callable[[T], U], items: Sequence[T], progress: Progress) -> list[U]:
    """Run `work` on each item, in threads. The calling thread works too: if it only waited, the
    operating system would often put two new threads on one core."""
    waiting, results = enumerate(items), dict[int, U]()

    def take_turns() -> None:
        try:
            for number, item in waiting:
                progress.check()
                results[number] = work(item)
        finally:
            deque(waiting, maxlen=0)  # Drain the queue, so that an error stops the other threads.

    threads = min(os.cpu_count() or 1, MOST_THREADS, len(items))
    with one_blas_thread(), ThreadPoolExecutor(MOST_THREADS) as pool:
        others = [pool.submit(take_turns) for _ in range(threads - 1)]
        take_turns()
    for other in others:
        other.result()
    return [results[number] for number in range(len(items))]


def _pieces(length: int) -> int:
    return -(-length // PIECE_CELLS)


_controller = cache(ThreadpoolController)  # Cached: finding the BLAS libraries takes milliseconds.


def one_blas_thread() -> Any:
    """Limit BLAS to one thread. More would compete with the pool, and vary the rounding."""
    return _controller().limit(limits=1, user_api="blas")


def padded(table: Floats) -> Floats:
    """The table in float32, with a last row of zeros for the padding cells to gather.

    It starts on a cache line, so that gathering a row reads as few lines as it can.
    """
    shape = len(table) + 1, *table.shape[1:]
    spare = np.zeros(prod(shape) + LINE_BYTES, np.float32)
    longer = np.ndarray(shape, np.float32, spare, offset=-spare.ctypes.data % LINE_BYTES)
    longer[:-1] = table
    return longer


def grouped(labels: Indices) -> Indices:
    """A stable argsort of non-negative labels. Sorting packed keys is far faster than argsort."""
    keys = labels.astype(np.int64)
    keys <<= 32
    keys |= np.arange(len(labels), dtype=np.uint32)
    keys.sort()
    return keys.astype(np.int32)  # the low 32 bits hold the position


def pack(
    rows: Indices,
    columns: Indices,
    values: Floats,
    shape: tuple[int, int],
    progress: Progress = SILENT,
) -> Sparse:
    """Pack the cells `M[rows, columns] = values` into blocks, longest rows first."""
    counts = np.zeros(shape[0], np.intp)
    for start in range(0, len(rows), COUNTED_AT_ONCE):
        counts += np.bincount(rows[start : start + COUNTED_AT_ONCE], minlength=shape[0])
        progress.check()
    cells = grouped(rows)
    starts = np.cumsum(counts) - counts
    longest_first = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    groups = []
    while len(longest_first):
        length = counts[longest_first[0]]
        members = longest_first[: np.clip(BLOCK_CELLS // length, 1, BLOCK_ROWS)]
        groups.append(members[np.cumsum(length - counts[members]) <= MOST_PADDING])
        longest_first = longest_first[len(groups[-1]) :]

    def block(members: Indices) -> Block:
        length = counts[members[0]]
        places = np.arange(length + -length % _pieces(length))
        source = cells.take(starts[members, None] + places, mode="clip")
        made = Block(
            members, columns.take(source).astype(np.int32), values.take(source).astype(np.float32)
        )
        padding = places >= counts[members, None]
        made.columns[padding], made.values[padding] = shape[1], 0
        return made

    return Sparse(tuple(in_parallel(block, groups, progress)), counts, progress)


def ridge(design: Floats, targets: Floats) -> Floats:
    """Solve exactly, for each row, for the x that minimises ‖targets − design x‖² + ‖x‖².

    design: rows × length × width, targets: rows × length. For another penalty or noise level,
    scale the design. Short rows take the dual form, x = Dᵀ (D Dᵀ + I)⁻¹ targets.
    """
    _, length, width = design.shape
    design = design.astype(np.float64)  # float32 is too coarse when the penalty is weak
    if length < width:
        weights = np.linalg.solve(design @ design.mT + np.eye(length), targets[..., None])
        return np.asarray(design.mT @ weights)[..., 0]
    gram = design.mT @ design + np.eye(width)
    return np.asarray(np.linalg.solve(gram, design.mT @ targets[..., None]))[..., 0]


def design_times(design: Floats, vectors: Floats) -> Floats:
    """D x for each row. design: rows × pieces × length × width, vectors: rows × width."""
    return (design @ vectors[:, None, :, None])[..., 0]


def times_design(cells: Floats, design: Floats) -> Floats:
    """Dᵀ e for each row. cells: rows × pieces × length."""
    products = (cells[:, :, None] @ design)[:, :, 0]
    return products[:, 0] if products.shape[1] == 1 else products.sum(axis=1)


def conjugate_gradient(
    design: Floats, penalty: float, residual: Floats, diagonal: Floats, steps: int
) -> Floats:
    """Approximately solve (DᵀD + penalty I) x = residual for each row, without forming DᵀD.

    Conjugate gradients (Hestenes and Stiefel, 1952), with `diagonal` as the preconditioner.
    design: rows × pieces × length × width; residual and x: rows × width.
    """
    tiny = np.float32(1e-20)  # avoids 0 / 0 in a system that is already solved
    solution = np.zeros_like(residual)
    direction = residual / diagonal
    size = np.vecdot(residual, direction)[:, None]
    for remaining in reversed(range(steps)):
        image, penalised = design_times(design, direction), penalty * direction
        curvature = np.vecdot(image, image).sum(axis=1) + np.vecdot(direction, penalised)
        step = size / (curvature[:, None] + tiny)
        solution += step * direction
        if remaining:
            residual = residual - step * (times_design(image, design) + penalised)
            scaled = residual / diagonal
            size, last_size = np.vecdot(residual, scaled)[:, None], size
            direction = scaled + size / (last_size + tiny) * direction
    return solution


def whitening(gram: Floats, floor: float) -> Floats:
    """W for which Wᵀ gram W = I. Eigenvalues under `floor` × the largest are dropped."""
    strengths, directions = np.linalg.eigh(gram.astype(np.float64))
    kept = strengths > floor * strengths.max(initial=0)
    return np.asarray(directions[:, kept] / np.sqrt(strengths[kept]), np.float32)


def svd(
    times: Callable[[Floats], Floats],
    transposed_times: Callable[[Floats], Floats],
    n_rows: int,
    rank: int,
    rng: "np.random.Generator",
    iterations: int,
) -> tuple[Floats, Floats]:
    """The top singular values and right vectors (columns × rank) of M, given M @ X and Mᵀ @ X.

    Subspace iteration (Halko, Martinsson and Tropp, "Finding Structure with Randomness", 2011).
    It takes 2 × iterations + 1 products. If M's rank is below `rank`, fewer vectors are returned.
    """
    basis = unit_noise(rng, (n_rows, min(rank, n_rows)))
    # With few rows one iteration is enough: the random basis already spans most of their space.
    for _ in range(iterations if n_rows > 2 * rank else 1):
        basis = times(transposed_times(basis))
        # Use float64: the two products square the condition number, and so does the Gram matrix.
        precise = basis.astype(np.float64)
        basis = basis @ whitening(precise.T @ precise, 1e-11)
    image = transposed_times(basis)
    rotation = whitening(image.T @ image, 1e-6)[:, ::-1]
    return 1 / np.linalg.norm(rotation, axis=0), image @ rotation


# The generator's type is quoted in this module, so that a launch does not import numpy.random.
def unit_noise(rng: "np.random.Generator", shape: tuple[int, ...]) -> Floats:
    """Noise of mean 0 and variance 1. Every use sums many of these, so uniform numbers serve as
    well as normal ones, at a fifth of the cost."""
    noise = rng.random(shape, np.float32)
    noise -= 0.5
    noise *= 12**0.5
    return noise
