"""A matrix that several threads train, each with its own copy of the most used rows.

Without copies, half of all rows must first be taken from another core's cache, which costs as much
as the arithmetic. A thread trades its changes to a row with the others once in a few uses of it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sumparts.arrays import Floats
from sumparts.compiled import inlined
from sumparts.embeddings.kernels.simd import aligned_rows, columns, load, store

# With more steps on a row unseen, threads all correct the same error, and overshoot.
_MOST_UNSEEN_USES = 8
# A rarer row would miss too large a share of its steps.
_FEWEST_USES = 2000
_MOST_COPY_BYTES = 32 << 20


class Shared(NamedTuple):
    """One thread's view."""

    matrix: Floats
    """The common rows, then for each thread its copies, and the same as they were last traded."""
    copied: int
    first_copy: int


def trade_period(threads: int) -> int:
    """A power of two. With many threads it is one, and then nothing is copied."""
    return 1 if threads == 1 else max(_MOST_UNSEEN_USES >> (threads - 2).bit_length(), 1)


def share(uses: Floats, dim: int, threads: int) -> list[Shared]:
    """Each thread's view of a matrix of zeros, whose rows have these `uses`, the greatest first."""
    most = _MOST_COPY_BYTES // (4 * dim) if trade_period(threads) > 1 else 0
    copied = min(int(np.count_nonzero(uses >= _FEWEST_USES)), most)
    matrix = aligned_rows(len(uses) + 2 * threads * copied, dim, np.float32)
    return [Shared(matrix, copied, len(uses) + 2 * thread * copied) for thread in range(threads)]


def trade_all(views: Sequence[Shared]) -> Floats:
    """Bring every copy up to date, and return the common rows."""
    matrix, copied, size = views[0]
    copies = matrix[size:].reshape(len(views), 2, copied, matrix.shape[1])
    for own, traded in copies:
        matrix[:copied] += own - traded
    copies[:] = matrix[:copied]
    return matrix[:size]


@inlined
def own_row(shared: Shared, row: int) -> int:
    return row + shared.first_copy * (row < shared.copied)


@inlined
def trade(shared: Shared, row: int) -> None:
    if row >= shared.copied:
        return
    matrix, own = shared.matrix, own_row(shared, row)
    traded = own + shared.copied
    for column in columns(matrix):
        change = load(matrix, own, column) - load(matrix, traded, column)
        line = load(matrix, row, column) + change
        store(matrix, row, column, line)
        store(matrix, own, column, line)
        store(matrix, traded, column, line)
