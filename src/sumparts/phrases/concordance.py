"""The sentences of a corpus in which a phrase occurs."""

from collections.abc import Iterator

import polars as pl

from sumparts.corpus.shards import Corpus
from sumparts.corpus.words import Words
from sumparts.phrases.matching import PhraseMatcher

_TOKENS_EACH_SIDE = 30


def sentences_with(corpus: Corpus, key: str) -> Iterator[str]:
    """In corpus order, and lazily. A very long sentence is cut to the words around the phrase."""
    matcher = PhraseMatcher(pl.Series([key]))
    for number in range(len(corpus.index)):
        tokens = corpus.shard(number)
        words, bounds = Words.of(tokens), tokens.sentence_bounds
        starts = matcher.find(words).starts
        for position, sentence in zip(
            words.positions[starts], words.sentence_of(starts), strict=True
        ):
            first = max(bounds[sentence], position - _TOKENS_EACH_SIDE)
            yield tokens.text(first, min(bounds[sentence + 1], position + _TOKENS_EACH_SIDE))
