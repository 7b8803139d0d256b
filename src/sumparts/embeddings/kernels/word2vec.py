"""What CBOW and skip-gram share: from a piece of the stream to its words and their windows."""

from typing import NamedTuple

import numpy as np

from sumparts.arrays import Floats, Integers
from sumparts.compiled import inlined, kernel
from sumparts.embeddings.kernels.negative_sampling import GROUP
from sumparts.embeddings.kernels.sampling import random_below, random_word
from sumparts.embeddings.kernels.simd import aligned_rows


class Text(NamedTuple):
    ids: Integers
    rows: Integers
    """For each id, its word or -1."""
    keep: Integers
    """For each word, the threshold of subsampling."""


class Windows(NamedTuple):
    """One thread's working memory."""

    width: int
    words: Integers
    starts: Integers
    ends: Integers
    ring: int
    """`position & ring` is the row of `vectors` and of `errors` for a word within reach."""
    vectors: Floats
    """After the ring comes a row of zeros."""
    errors: Floats


def new_windows(piece_size: int, width: int, dim: int) -> Windows:
    rows = 1 << (2 * width + GROUP).bit_length()
    words, starts, ends = np.zeros((3, piece_size), np.int32)
    vectors, errors = (aligned_rows(rows + 1, dim, np.float32) for _ in range(2))
    return Windows(width, words, starts, ends, rows - 1, vectors, errors)


@inlined
def read_piece(text: Text, start: int, windows: Windows, state: Integers) -> int:
    """Find the words to train on, each with a window of random reach, and count them."""
    words = windows.words
    kept = subsample(text.ids[start : start + len(words)], text.rows, text.keep, state, words)
    size = opening = 0
    for position in range(kept + 1):
        if position < kept and words[position] >= 0:
            words[size] = words[position]
            size += 1
            continue
        size -= size - opening == 1  # A word alone has no window.
        for word in range(opening, size):
            reach = 1 + random_below(state, windows.width)
            windows.starts[word] = max(opening, word - reach)
            windows.ends[word] = min(size, word + reach + 1)
        opening = size
    return size


@kernel
def subsample(
    ids: Integers, rows: Integers, keep: Integers, state: Integers, kept: Integers
) -> int:
    """Copy to `kept` the breaks, and the matrix row of each word that survives; count them."""
    size = 0
    for token in ids:
        row = rows[max(token, 0)]
        kept[size] = row if token >= 0 else -1
        # Arithmetic in place of branches that could not be predicted.
        size += (token < 0) | ((row >= 0) & (random_word(state) <= keep[max(row, 0)]))
    return size
