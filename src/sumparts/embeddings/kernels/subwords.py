"""What turns the word2vec kernel into fastText.

A word's input vector is the mean of about twenty rows. fastText reads and writes them all for
every window that the word is in. Here they are read once for a piece of text, the word's vector is
trained in their place, and its whole change is then added to each of them.
"""

from typing import NamedTuple

import numpy as np

from sumparts.arrays import Floats, Integers
from sumparts.compiled import kernel
from sumparts.embeddings.kernels.simd import add_row, aligned_rows, blend_rows, prefetch


class Subwords(NamedTuple):
    """For each word, the input rows that it is a weighted sum of."""

    first: Integers
    rows: Integers
    weights: Floats


class Composed(NamedTuple):
    """One thread's vectors for the distinct words of a piece."""

    words: Integers
    slot_of_word: Integers
    """Right only where `words` points back, so it never needs clearing."""
    slots: Integers
    """For each position of the piece."""
    vectors: Floats
    before: Floats


def new_composed(subwords: Subwords, size: int, dim: int) -> Composed:
    return Composed(
        words=np.zeros(size, np.int32),
        slot_of_word=np.zeros(len(subwords.first), np.int32),
        slots=np.zeros(size, np.int32),
        vectors=aligned_rows(size, dim, np.float32),
        before=aligned_rows(size, dim, np.float32),
    )


@kernel
def compose(words: Integers, inputs: Floats, subwords: Subwords, composed: Composed) -> int:
    """Fill `composed`, and count its words."""
    count = 0
    for position in range(len(words)):
        word = slot = words[position]
        if word >= 0:
            slot = composed.slot_of_word[word]
            if slot >= count or composed.words[slot] != word:
                slot, count = count, count + 1
                composed.words[slot], composed.slot_of_word[word] = word, slot
        composed.slots[position] = slot
    for slot in range(count):
        coming = composed.words[min(slot + 1, count - 1)]
        for row in subwords.rows[subwords.first[coming] : subwords.first[coming + 1]]:
            prefetch(inputs, row)
        word = composed.words[slot]
        own = slice(subwords.first[word], subwords.first[word + 1])
        blend_rows(composed.vectors, slot, 0, inputs, subwords.rows[own], subwords.weights[own])
        add_row(composed.before, slot, composed.vectors, slot, 1)
    return count


@kernel
def spread(count: int, inputs: Floats, subwords: Subwords, composed: Composed) -> None:
    """Add each word's change to its rows, and clear `before` for the next piece."""
    for slot in range(count):
        add_row(composed.vectors, slot, composed.before, slot, -1)
        add_row(composed.before, slot, composed.before, slot, -1)
        word = composed.words[slot]
        for row in subwords.rows[subwords.first[word] : subwords.first[word + 1]]:
            add_row(inputs, row, composed.vectors, slot, 1)
