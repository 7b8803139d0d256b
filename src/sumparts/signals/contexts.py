"""The words around a phrase against its own words. Needs no training, and few sentences."""

import numpy as np
import polars as pl

from sumparts.arrays import Flags, Floats, Integers
from sumparts.compiled import kernel
from sumparts.corpus.words import Words
from sumparts.embeddings.kernels.simd import add_row, dot
from sumparts.phrases.matching import Matches
from sumparts.phrases.parts import Parts
from sumparts.signals.space import WordSpace
from sumparts.vectors import row_dots

_WINDOW = 15


def context_vectors(words: Words, ids: Integers, found: Matches, space: WordSpace) -> Floats:
    """For each match, the direction of the other words of its sentence; zero if there are none.

    Near and rare words count most. Further uses of the phrase's own words do not count.
    """
    contexts = np.zeros((len(found.starts), space.codes.shape[1]), np.float32)
    _sum_contexts(
        ids, words.opens_sentence, found.starts, found.ends, space.vectors, space.weights, contexts
    )
    return contexts


@kernel
def _sum_contexts(
    ids: Integers, opens: Flags, starts: Integers, ends: Integers, vectors: Floats,
    weights: Floats, contexts: Floats,
) -> None:  # fmt: skip
    for match in range(len(starts)):
        start, end = starts[match], ends[match]
        for step, position in ((-1, start - 1), (1, end)):
            distance = 1
            while distance <= _WINDOW and not opens[position + (step < 0)]:
                word = ids[position]
                counts = word >= 0
                for own in ids[start:end]:
                    counts &= own != word
                if counts:
                    add_row(contexts, match, vectors, word, weights[word] / np.sqrt(distance))
                distance += word >= 0
                position += step
        length = np.sqrt(dot(contexts, match, contexts, match))
        if length > 0:
            add_row(contexts, match, contexts, match, 1 / length - 1)


@kernel
def accumulate(totals: Floats, phrases: Integers, values: Floats) -> None:
    for match, phrase in enumerate(phrases):
        for column in range(values.shape[1]):
            totals[phrase, column] += values[match, column]


def context_signals(means: Floats, parts: Parts, space: WordSpace) -> pl.DataFrame:
    """`means` is each phrase's mean context, NaN for a phrase that has none.

    The cosines grow with the number of uses, as noise averages out. `context_overlap` is the mean
    over single uses, and so does not.
    """
    lengths = np.sqrt(np.vecdot(means, means))[parts.rows]
    lengths[lengths == 0] = np.nan
    modifier, head = (
        row_dots(means, parts.rows, space.vectors, ids) for ids in parts.roles.values()
    )
    overlap = (modifier + head) / space.sum_lengths(parts.modifiers, parts.heads)
    return parts.by_phrase(
        {
            "context": overlap / lengths,
            "context_overlap": overlap,
            "context_modifier": modifier / lengths,
            "context_head": head / lengths,
        }
    )
