"""Counting neighbours one word at a time, so that the sums stay in cache and need no merging."""

import numpy as np
from numpy.typing import NDArray

from sumparts.arrays import Floats, Integers
from sumparts.compiled import kernel
from sumparts.embeddings.kernels.simd import prefetch_cell

# At distance d in a window of w, a neighbour adds 1 / d to `harmonic` and (w - d + 1) / w to
# `linear`.
CELL = np.dtype([("row", "i4"), ("column", "i4"), ("harmonic", "f4"), ("linear", "f4")])
_LOOK_AHEAD = 6


@kernel
def index_words(words: Integers, first: Integers, positions: Integers) -> None:
    """A counting sort, after which word w stands at positions[first[w] : first[w + 1]]."""
    for word in words:
        if word >= 0:
            first[word + 2] += 1
    for word in range(2, len(first)):
        first[word] += first[word - 1]
    for position in range(len(words)):
        if words[position] >= 0:
            positions[first[words[position] + 1]] = position
            first[words[position] + 1] += 1


@kernel
def count_rows(
    words: Integers, first: Integers, positions: Integers, rows: Integers, window: int,
    sums: Floats, touched: Integers, cells: NDArray[np.void],
) -> int:  # fmt: skip
    """Write the cells of these rows, and count them. A negative word ends a sentence."""
    found, decay = 0, 1 / window
    for row in rows:
        size = 0
        for use in range(first[row], first[row + 1]):
            coming = positions[min(use + _LOOK_AHEAD, first[row + 1] - 1)]
            prefetch_cell(words, max(coming - window, 0))
            prefetch_cell(words, coming + window)
            for side in (-1, 1):
                for distance in range(1, window + 1):
                    position = positions[use] + side * distance
                    if position < 0 or position >= len(words) or words[position] < 0:
                        break
                    column = touched[size] = words[position]
                    size += sums[column, 0] == 0
                    sums[column, 0] += 1 / distance
                    sums[column, 1] += (window - distance + 1) * decay
        for column in touched[:size]:
            cell = cells[found]
            cell["row"], cell["column"] = row, column
            cell["harmonic"], cell["linear"] = sums[column, 0], sums[column, 1]
            sums[column, 0] = sums[column, 1] = 0
            found += 1
    return found
