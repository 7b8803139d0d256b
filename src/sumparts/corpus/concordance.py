"""The sentences of a corpus in which a phrase occurs."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from sumparts.corpus.shards import Corpus
from sumparts.corpus.words import Words

_WORDS_EACH_SIDE = 30


def sentences_with(corpus: Corpus, key: str) -> Iterator[str]:
    """In corpus order, and lazily. A very long sentence is cut to the words around the phrase."""
    wanted = pl.Series(key.split(" "))
    distinct = wanted.unique(maintain_order=True)
    pattern = [distinct.index_of(word) for word in wanted]
    for number in range(len(corpus.index)):
        tokens = corpus.shard(number)
        if not distinct.is_in(tokens.types["key"].implode()).all():
            continue
        words = Words.of(tokens)
        ids = np.append(words.lookup(distinct), -1)
        starts = np.flatnonzero(ids == pattern[0])
        for offset, word in enumerate(pattern[1:], 1):
            starts = starts[(ids[starts + offset] == word) & ~words.opens_sentence[starts + offset]]
        starts = starts[words.stand_alone(starts, starts + len(pattern))]
        bounds = tokens.sentence_bounds
        for position, sentence in zip(
            words.positions[starts], words.sentence_of(starts), strict=True
        ):
            first = max(bounds[sentence], position - _WORDS_EACH_SIDE)
            yield tokens.text(first, min(bounds[sentence + 1], position + _WORDS_EACH_SIDE))
