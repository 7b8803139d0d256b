"""CBOW, which predicts a word from the mean of its window, at a cost that ignores the width.

A word's vector is read once, into a running sum, as the word comes within reach, and a window's
sum is the difference of two running sums. Errors go back the same way: they are marked at the ends
of a window, and a word takes their running sum as it falls out of reach.
"""

from sumparts.arrays import Floats, Integers
from sumparts.compiled import inlined, kernel
from sumparts.embeddings.kernels.negative_sampling import (
    GROUP,
    Predictor,
    draw_all_negatives,
    train_group,
)
from sumparts.embeddings.kernels.simd import clear_row, columns, load, repeat, store
from sumparts.embeddings.kernels.subwords import Inputs, approach, move_word, read_word
from sumparts.embeddings.kernels.word2vec import Text, Windows, read_piece


@kernel
def train_cbow(
    text: Text, starts: Integers, inputs: Inputs, windows: Windows, predictor: Predictor
) -> None:
    """Train on the pieces of the text that begin at `starts`."""
    draw_all_negatives(predictor)
    for start in starts:
        size = read_piece(text, start, windows, predictor.state)
        _train_words(windows.words[:size], inputs, windows, predictor)


@inlined
def _train_words(words: Integers, inputs: Inputs, windows: Windows, predictor: Predictor) -> None:
    size, ring, sums, marks = len(words), windows.ring, windows.vectors, windows.errors
    entered = left = 0
    # Each piece starts afresh, before rounding errors can pile up.
    clear_row(sums, 0)
    for first in range(0, size, GROUP):
        end = min(first + GROUP, size)
        while entered < min(end + windows.width, size):
            approach(inputs, predictor, words, entered, 2 * GROUP)
            read_word(inputs, words[entered], sums, (entered + 1) & ring, entered & ring)
            entered += 1
        for position in range(first, end):
            _take_mean(windows, position, predictor.hidden, position - first)
        train_group(predictor, predictor.hidden, predictor.errors, predictor.rows, words[first:end])
        for position in range(first, end):
            _mark_error(windows, position, predictor.errors, position - first)
        while left < (end - windows.width if end < size else size):
            move_word(inputs, words[left], marks, left & ring)
            _carry(marks, left & ring, (left + 1) & ring)
            left += 1
    clear_row(marks, size & ring)


@inlined
def _corners(windows: Windows, position: int) -> tuple[int, int, int, int]:
    ring, start, end = windows.ring, windows.starts[position], windows.ends[position]
    return start & ring, position & ring, (position + 1) & ring, end & ring


@inlined
def _take_mean(windows: Windows, position: int, hidden: Floats, row: int) -> None:
    sums, (start, own, after, end) = windows.vectors, _corners(windows, position)
    share = repeat(hidden, 1 / (windows.ends[position] - windows.starts[position] - 1))
    for column in columns(hidden):
        left = load(sums, own, column) - load(sums, start, column)
        right = load(sums, end, column) - load(sums, after, column)
        store(hidden, row, column, share * (left + right))


@inlined
def _mark_error(windows: Windows, position: int, errors: Floats, row: int) -> None:
    """As in word2vec, each word of the window takes the whole error of the mean, not its share."""
    marks, (start, own, after, end) = windows.errors, _corners(windows, position)
    for column in columns(errors):
        error = load(errors, row, column)
        store(marks, start, column, load(marks, start, column) + error)
        store(marks, own, column, load(marks, own, column) - error)
        store(marks, after, column, load(marks, after, column) + error)
        store(marks, end, column, load(marks, end, column) - error)
        store(errors, row, column, repeat(errors, 0))


@inlined
def _carry(marks: Floats, row: int, after: int) -> None:
    for column in columns(marks):
        store(marks, after, column, load(marks, after, column) + load(marks, row, column))
        store(marks, row, column, repeat(marks, 0))
