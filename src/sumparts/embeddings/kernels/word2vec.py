"""CBOW and skip-gram with negative sampling.

Both predict a target word from the mean of some input rows: all the context words for CBOW, one
of them for skip-gram. A small batch of such examples shares its negatives, whose rows then stay
in the first-level cache (Ji et al. 2016).
"""

from typing import NamedTuple

import numpy as np

from sumparts.arrays import Floats, Integers
from sumparts.compiled import kernel
from sumparts.embeddings.kernels.sampling import draw, random_below, random_word
from sumparts.embeddings.kernels.simd import add_row, aligned_rows, blend_rows, dot, prefetch
from sumparts.embeddings.kernels.subwords import Composed, Subwords, compose, spread

BATCH = 8
# CBOW has one example for each word where skip-gram has several, so it needs fresher negatives.
_CBOW_BATCH = 4


class Batch(NamedTuple):
    """One thread's working memory."""

    contexts: Integers
    context_sizes: Integers
    targets: Integers
    negatives: Integers
    hidden: Floats
    error: Floats
    steps: Floats
    """For each example, rate * (label - prediction) of each negative, then of its target."""
    shares: Floats
    examples: Integers


def new_batch(dim: int, window: int, negative: int) -> Batch:
    return Batch(
        contexts=np.zeros((BATCH, 2 * window), np.int32),
        context_sizes=np.zeros(BATCH, np.int32),
        targets=np.zeros(BATCH, np.int32),
        negatives=np.zeros(negative + 1, np.int32),
        hidden=aligned_rows(BATCH, dim, np.float32),
        error=aligned_rows(1, dim, np.float32),
        steps=np.zeros((BATCH, negative + 1), np.float32),
        shares=np.zeros(2 * window, np.float32),
        examples=np.arange(BATCH, dtype=np.int32),
    )


@kernel
def train_pieces(
    ids: Integers, starts: Integers, rows: Integers, keep: Integers, kept: Integers,
    inputs: Floats, outputs: Floats, noise: Integers, window: int, skipgram: bool, rate: float,
    state: Integers, batch: Batch, subwords: Subwords, composed: Composed,
) -> None:  # fmt: skip
    """Train on the pieces of `ids` that begin at `starts`, each as long as `kept`."""
    for start in starts:
        words = kept[: subsample(ids[start : start + len(kept)], rows, keep, state, kept)]
        sources, vectors, count = words, inputs, 0
        if len(subwords.rows):
            count = compose(words, inputs, subwords, composed)
            sources, vectors = composed.slots[: len(words)], composed.vectors
        train_words(words, sources, vectors, outputs, noise, window, skipgram, rate, state, batch)
        spread(count, inputs, subwords, composed)


@kernel
def subsample(
    ids: Integers, rows: Integers, keep: Integers, state: Integers, kept: Integers
) -> int:
    """Copy to `kept` the breaks, and the matrix row of each word that survives; count them."""
    size = 0
    for token in ids:
        row = rows[token] if token >= 0 else -1
        kept[size] = row
        size += token < 0 or (row >= 0 and random_word(state) <= keep[row])
    return size


@kernel
def train_words(
    words: Integers, sources: Integers, inputs: Floats, outputs: Floats, noise: Integers,
    window: int, skipgram: bool, rate: float, state: Integers, batch: Batch,
) -> None:  # fmt: skip
    """One pass over `words`, in which a negative number ends a sentence. `sources` has the input
    row of each."""
    size = start = end = 0
    for position in range(len(words)):
        if words[position] < 0:
            continue
        if position >= end:
            start = end = position
            while end < len(words) and words[end] >= 0:
                end += 1
        if position + 2 * window < len(words) and words[position + 2 * window] >= 0:
            prefetch(inputs, sources[position + 2 * window])
        prefetch(outputs, words[position])
        reach = 1 + random_below(state, window)
        first, last = max(start, position - reach), min(end - 1, position + reach)
        gathered = 0
        for neighbour in range(first, last + 1):
            if neighbour == position:
                continue
            batch.contexts[size, gathered] = sources[neighbour]
            gathered += 1
            if skipgram or gathered == last - first:
                batch.context_sizes[size], batch.targets[size] = gathered, words[position]
                size, gathered = size + 1, 0
                if size == 1:
                    _draw_negatives(outputs, noise, state, batch)
                if size == (BATCH if skipgram else _CBOW_BATCH):
                    train_batch(inputs, outputs, rate, batch, size)
                    size = 0
    train_batch(inputs, outputs, rate, batch, size)


@kernel
def _draw_negatives(outputs: Floats, noise: Integers, state: Integers, batch: Batch) -> None:
    for slot in range(len(batch.negatives) - 1):
        batch.negatives[slot] = draw(noise, state)
        prefetch(outputs, batch.negatives[slot])


@kernel
def train_batch(inputs: Floats, outputs: Floats, rate: float, batch: Batch, size: int) -> None:
    """One gradient step on the first `size` examples.

    As in word2vec, each context word takes the whole error of the mean, not its share of it.
    """
    words, steps, hidden = batch.negatives, batch.steps, batch.hidden
    target = len(words) - 1
    for example in range(size):
        count = batch.context_sizes[example]
        batch.shares[:count] = 1 / count
        blend_rows(hidden, example, 0, inputs, batch.contexts[example, :count], batch.shares)
    for example in range(size):
        words[target] = batch.targets[example]
        for slot in range(len(words)):
            steps[example, slot] = dot(hidden, example, outputs, words[slot])
    scores = steps.reshape(-1)
    for cell in range(size * len(words)):
        scores[cell] = -np.float32(rate) * sigmoid(scores[cell])
    for example in range(size):
        words[target] = batch.targets[example]
        steps[example, target] += rate
        for slot in range(target):
            if words[slot] == words[target]:
                steps[example, slot] = 0
        blend_rows(batch.error, 0, 0, outputs, words, steps[example])
        for word in batch.contexts[example, : batch.context_sizes[example]]:
            add_row(inputs, word, batch.error, 0, 1)
    for slot in range(target):
        blend_rows(outputs, words[slot], 1, hidden, batch.examples[:size], steps[:, slot])
    for example in range(size):
        add_row(outputs, batch.targets[example], hidden, example, steps[example, target])


@kernel
def sigmoid(score: np.float32) -> np.float32:
    """Lambert's continued fraction for tanh: within 1e-4, and it vectorises where exp does not."""
    x = min(max(score * np.float32(0.5), np.float32(-4.97)), np.float32(4.97))
    square = x * x
    above = np.float32(135135) + square * (np.float32(17325) + square * (np.float32(378) + square))
    below = np.float32(135135) + square * (
        np.float32(62370) + square * (np.float32(3150) + square * np.float32(28))
    )
    return np.float32(0.5) + np.float32(0.5) * x * above / below
