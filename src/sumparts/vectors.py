"""Named vectors, and the little arithmetic on them that every stage shares."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from sumparts.arrays import Floats, Integers
from sumparts.indexing import find_keys

_ROWS_AT_ONCE = 4096


@dataclass(frozen=True)
class Vectors:
    keys: pl.Series
    matrix: Floats

    def lookup(self, keys: pl.Series) -> Floats:
        """The vector of each key; NaN for a key that has none."""
        return take(self.matrix, find_keys(keys, self.keys))


def take(matrix: Floats, rows: Integers) -> Floats:
    """The rows of a matrix, with NaN for row -1."""
    taken = np.full((len(rows), *matrix.shape[1:]), np.nan, matrix.dtype)
    taken[rows >= 0] = matrix[rows[rows >= 0]]
    return taken


def blocks(size: int) -> list[slice]:
    """Slices that cover `size` rows, small enough for their vectors to stay in cache."""
    return [slice(start, start + _ROWS_AT_ONCE) for start in range(0, max(size, 1), _ROWS_AT_ONCE)]


def row_dots(left: Floats, left_rows: Integers, right: Floats, right_rows: Integers) -> Floats:
    return np.concatenate(
        [
            np.vecdot(left[left_rows[part]], right[right_rows[part]])
            for part in blocks(len(left_rows))
        ]
    )


def ridge(inputs: Floats, targets: Floats, penalty: float) -> Floats:
    """The matrix that maps rows of `inputs` closest to rows of `targets`."""
    from sklearn.linear_model import ridge_regression

    if not len(inputs):
        return np.zeros((inputs.shape[1], *targets.shape[1:]), np.float32)
    weights: Floats = ridge_regression(inputs, targets, penalty, solver="cholesky").T
    return weights


def unit(rows: Floats) -> Floats:
    """Rows scaled to length one. A row of zeros has no direction, and becomes NaN."""
    norms = np.sqrt(np.vecdot(rows, rows))[..., None]
    units: Floats = rows / np.where(norms > 0, norms, np.nan)
    return units


def cosine(first: Floats, second: Floats) -> Floats:
    cosines: Floats = np.vecdot(unit(first), unit(second))
    return cosines
