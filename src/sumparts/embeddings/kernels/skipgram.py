"""Skip-gram, which predicts a word from each word of its window in turn."""

from sumparts.arrays import Integers
from sumparts.compiled import inlined, kernel
from sumparts.embeddings.kernels.negative_sampling import (
    GROUP,
    Predictor,
    draw_all_negatives,
    train_group,
)
from sumparts.embeddings.kernels.simd import add_row, clear_row
from sumparts.embeddings.kernels.subwords import Inputs, approach, move_word, read_word
from sumparts.embeddings.kernels.word2vec import Text, Windows, read_piece

_LOOK_AHEAD = 3


@kernel
def train_skipgram(
    text: Text, starts: Integers, inputs: Inputs, windows: Windows, predictor: Predictor
) -> None:
    """Train on the pieces of the text that begin at `starts`."""
    draw_all_negatives(predictor)
    for start in starts:
        size = read_piece(text, start, windows, predictor.state)
        _train_words(windows.words[:size], inputs, windows, predictor)


@inlined
def _train_words(words: Integers, inputs: Inputs, windows: Windows, predictor: Predictor) -> None:
    size, ring, vectors, errors = len(words), windows.ring, windows.vectors, windows.errors
    rows, targets = predictor.rows, predictor.targets
    entered = left = waiting = 0
    for position in range(size):
        while entered < min(position + windows.width + 1, size):
            approach(inputs, predictor, words, entered, _LOOK_AHEAD)
            read_word(inputs, words[entered], vectors, entered & ring, ring + 1)
            add_row(errors, entered & ring, vectors, entered & ring, -1)
            entered += 1
        is_last, end = position == size - 1, windows.ends[position] - 1
        for other in range(windows.starts[position], end):
            rows[waiting], targets[waiting] = (other + (other >= position)) & ring, words[position]
            waiting += 1
            if waiting == GROUP or (is_last and other == end - 1):
                train_group(predictor, vectors, vectors, rows, targets[:waiting])
                waiting = 0
        # Each example that still waits may belong to a position of its own.
        while left < (size if is_last else position + 1 - windows.width - (GROUP - 1)):
            add_row(errors, left & ring, vectors, left & ring, 1)
            move_word(inputs, words[left], errors, left & ring)
            clear_row(errors, left & ring)
            left += 1
