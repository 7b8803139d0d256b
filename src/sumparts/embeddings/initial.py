"""The random numbers that a trainer's matrices start from."""

import numpy as np

from sumparts.arrays import Floats
from sumparts.embeddings.kernels.simd import aligned_rows
from sumparts.execution import ordered_map

_CELLS_AT_ONCE = 1 << 19


def random_rows(rows: int, dim: int, reach: float, random: np.random.Generator) -> Floats:
    """Aligned float32 rows, uniform within `reach` of zero."""
    matrix = aligned_rows(rows, dim, np.float32)
    randomise(matrix[:, :dim], reach, random)
    return matrix


def randomise(matrix: Floats, reach: float, random: np.random.Generator, threads: int = 1) -> None:
    """Each block has a generator of its own, so the numbers do not depend on `threads`."""
    blocks = np.array_split(matrix, matrix.size // _CELLS_AT_ONCE + 1)
    generators = [random, *random.spawn(len(blocks) - 1)]

    def fill(number: int) -> None:
        shares = generators[number].random(blocks[number].shape, np.float32)
        shares -= 0.5
        np.multiply(shares, 2 * reach, out=blocks[number])

    list(ordered_map(fill, range(len(blocks)), threads))
