"""The keys of a stream that get a vector."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from sumparts.arrays import Floats, Integers
from sumparts.embeddings.kernels.sampling import as_threshold
from sumparts.errors import DataError
from sumparts.phrases.joining import Stream


@dataclass(frozen=True)
class Vocabulary:
    keys: pl.Series
    """The most frequent first."""
    counts: Floats
    rows: Integers
    """For each key of the stream, its row here or -1."""

    @classmethod
    def of(cls, stream: Stream, min_count: int, min_phrase_count: int | None) -> Vocabulary:
        if not (stream.counts >= min_count).any():
            raise DataError(
                f"no word occurs {min_count} times; give more text or lower --min-count"
            )
        is_phrase = stream.keys.str.contains(" ", literal=True).to_numpy()
        floors = np.where(is_phrase, min_phrase_count or min_count, min_count)
        by_count = np.argsort(-stream.counts, kind="stable")
        chosen = by_count[(stream.counts >= floors)[by_count]]
        rows = np.full(len(stream.keys), -1, np.int32)
        rows[chosen] = np.arange(len(chosen))
        return cls(stream.keys.gather(chosen), stream.counts[chosen].astype(np.float64), rows)

    def keep_thresholds(self, sample: float) -> Integers:
        return as_threshold(keep_shares(self.counts, sample))


def keep_shares(counts: Floats, sample: float) -> Floats:
    """The share of each word's uses that subsampling keeps, by the formula of word2vec's code."""
    ratio = (sample or 1.0) * counts.sum() / counts
    shares: Floats = np.minimum(np.sqrt(ratio) + ratio, 1)
    return shares
