"""The training stream: a corpus as row numbers of a vocabulary, with phrases as single tokens."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from sumparts.arrays import Integers
from sumparts.compiled import kernel
from sumparts.corpus.shards import Corpus
from sumparts.corpus.words import Words
from sumparts.indexing import find_keys
from sumparts.languages.tokens import Tokens
from sumparts.phrases.matching import PhraseMatcher

SENTENCE_BREAK = -1
_DROPPED = -2


@dataclass(frozen=True)
class Stream:
    keys: pl.Series
    counts: Integers
    file: Path

    @property
    def ids(self) -> Integers:
        """Rows of `keys`, with SENTENCE_BREAK between sentences; mapped from the file."""
        return np.asarray(np.memmap(self.file, np.int32, "r"))


def join_phrases(
    corpus: Corpus, words: pl.Series, phrases: pl.Series, file: Path, *, leftmost: bool = False
) -> Stream:
    """Write the stream to `file`, leaving out words that are not in `words`.

    Of two overlapping phrases the one earlier in `phrases` is joined, so that "old couch" need
    not take the "couch" of "couch potato". With `leftmost`, the leftmost and longest is.
    """
    keys = pl.concat([words.alias("key"), phrases.alias("key")]).unique(maintain_order=True)
    matcher, phrase_ids = PhraseMatcher(phrases), find_keys(phrases, keys)

    def encode(tokens: Tokens) -> Integers:
        view = Words.of(tokens)
        ids: Integers = view.lookup(words)
        ids[ids < 0] = _DROPPED
        found = matcher.find(view)
        order = np.lexsort(
            (-found.ends, found.starts) if leftmost else (found.starts, found.phrases)
        )
        taken = np.zeros(len(ids), np.uint8)
        _join(ids, found.starts[order], found.ends[order], phrase_ids[found.phrases[order]], taken)
        ids = np.insert(ids, np.flatnonzero(view.opens_sentence)[1:], SENTENCE_BREAK)
        return np.compress(ids != _DROPPED, ids)

    counts = np.zeros(len(keys), np.int64)
    with file.open("wb") as stream:
        for ids in corpus.map(encode, "Joining phrases"):
            np.add.at(counts, ids[ids >= 0], 1)
            stream.write(ids.tobytes())
    return Stream(keys, counts, file)


@kernel
def _join(
    ids: Integers, starts: Integers, ends: Integers, phrases: Integers, taken: Integers
) -> None:
    for match in range(len(starts)):
        start, end = starts[match], ends[match]
        free = True
        for word in range(start, end):
            free &= taken[word] == 0
        if free:
            taken[start:end] = 1
            ids[start:end] = _DROPPED
            ids[start] = phrases[match]
