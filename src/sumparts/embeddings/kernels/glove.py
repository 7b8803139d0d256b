"""AdaGrad on GloVe's loss, f(x) * (w . c + b_w + b_c - ln x)^2 / 2 for each count x.

Each vector has one sum of squared gradients, not one for each dimension, which halves the memory
that a step reads. A step is shortened so that it cannot overshoot its own count, as in implicit
SGD, which allows a rate high enough for rare words to learn.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sumparts.arrays import Floats, Integers
from sumparts.compiled import inlined, kernel
from sumparts.embeddings.kernels.sampling import random_below, random_word
from sumparts.embeddings.kernels.simd import add_row, dot, prefetch, prefetch_cell

# Most counts are a word seen once, far away, and weigh next to nothing. One below this is visited
# in only some epochs, at the weight of this one, which keeps the expected gradient.
SURE_COUNT = 2.0
_BIAS, _BIAS_SQUARES, _VECTOR_SQUARES = range(3)
_BIAS_RATE_SHARE = 0.5
_LOOK_AHEAD = 8


class Side(NamedTuple):
    """The parameters of the words, or of the contexts."""

    vectors: Floats
    scalars: Floats


def new_scalars(size: int) -> Floats:
    return np.tile(np.array([0, 1, 10, 0], np.float32), (size, 1))


@inlined
def _weight(share: float) -> float:
    """min(share, 1) ** 0.75, without the cost of a power."""
    root = math.sqrt(min(np.float32(share), np.float32(1)))
    return root * math.sqrt(root)


@kernel
def choose_cells(cells: NDArray[np.void], state: Integers, chosen: NDArray[np.void]) -> int:
    """Copy to `chosen`, in random order, the cells to visit in one epoch; count them."""
    size = 0
    for index in range(len(cells)):
        chosen[size] = cells[index]
        size += random_word(state) < _weight(cells[index]["harmonic"] / SURE_COUNT) * 2.0**32
    for index in range(size - 1, 0, -1):
        other = random_below(state, index + 1)
        chosen[size] = chosen[index]
        chosen[index] = chosen[other]
        chosen[other] = chosen[size]
    return size


@kernel
def train_cells(
    cells: NDArray[np.void], words: Side, contexts: Side, x_max: float, rate: float
) -> None:
    for index in range(len(cells)):
        coming = cells[min(index + _LOOK_AHEAD, len(cells) - 1)]
        prefetch(words.vectors, coming["row"])
        prefetch(contexts.vectors, coming["column"])
        prefetch_cell(contexts.scalars, coming["column"])
        row, column, count = cells[index]["row"], cells[index]["column"], cells[index]["harmonic"]
        error = dot(words.vectors, row, contexts.vectors, column) - math.log(count)
        error += words.scalars[row, _BIAS] + contexts.scalars[column, _BIAS]
        weight = _weight(max(count, SURE_COUNT) / x_max)
        slope = weight * error
        word_square = dot(words.vectors, row, words.vectors, row)
        context_square = dot(contexts.vectors, column, contexts.vectors, column)
        word_rate = _adapt(words.scalars, row, slope, context_square, rate)
        context_rate = _adapt(contexts.scalars, column, slope, word_square, rate)
        slope /= 1 + weight * (word_rate * context_square + context_rate * word_square)
        add_row(words.vectors, row, contexts.vectors, column, -word_rate * slope)
        add_row(contexts.vectors, column, words.vectors, row, -context_rate * slope)


@inlined
def _adapt(scalars: Floats, row: int, slope: float, other_square: float, rate: float) -> float:
    """Step the row's bias, and return the rate for its vector."""
    scalars[row, _BIAS_SQUARES] += slope * slope
    scalars[row, _VECTOR_SQUARES] += slope * slope * other_square
    scalars[row, _BIAS] -= _BIAS_RATE_SHARE * rate * slope / math.sqrt(scalars[row, _BIAS_SQUARES])
    return float(rate / math.sqrt(scalars[row, _VECTOR_SQUARES]))
