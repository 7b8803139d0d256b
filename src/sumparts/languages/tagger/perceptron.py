"""A greedy averaged-perceptron tagger over hashed features.

Features are hashed once per word type, so tagging a token is a few table look-ups.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

from sumparts.arrays import Integers
from sumparts.languages.tagger.features import (
    FEATURES,
    ROW_BITS,
    TAGS,
    features,
    remember,
    weight_row,
)
from sumparts.languages.tagger.traits import describe_types
from sumparts.languages.tokens import Tokens

# Up to this many tokens in a process, NumPy is done before Numba has loaded, let alone compiled.
_FEW_TOKENS = 300_000
_FEW_IN_A_SENTENCE = 1000


@dataclass
class Tagger:
    weights: Integers
    _tagged: int = 0

    def tag(self, tokens: Tokens) -> Tokens:
        """Split each type by the tags that its tokens take. Tags already given are kept."""
        given = "tag" in tokens.types.columns
        if given and not tokens.types["tag"].null_count():
            return tokens
        longest = np.diff(tokens.sentence_bounds).max(initial=0)
        self._tagged += len(tokens.ids)
        in_step = self._tagged <= _FEW_TOKENS and longest <= _FEW_IN_A_SENTENCE
        tags = (predict_in_step if in_step else predict_compiled)(self.weights, tokens)
        if given:
            known = tokens.column(pl.col("tag").cast(pl.Int32).fill_null(-1))
            tags = np.where(known >= 0, known, tags)
        tagged_ids = tokens.ids * TAGS + tags
        used = np.zeros(len(tokens.types) * TAGS, bool)
        used[tagged_ids] = True
        rows, row_tags = np.divmod(np.flatnonzero(used), TAGS)
        types = tokens.types[rows].with_columns(tag=pl.Series(row_tags, dtype=pl.UInt8))
        return tokens.with_types(types, (np.cumsum(used, dtype=np.int32) - 1)[tagged_ids])

    def save(self, path: Path) -> None:
        np.savez_compressed(path, weights=np.ascontiguousarray(self.weights.T))


@cache
def load_tagger(path: Path) -> Tagger:
    with np.load(path) as archive:
        return Tagger(np.ascontiguousarray(archive["weights"].T))


def train_tagger(tokens: Tokens, epochs: int = 5, seed: int = 0, smallest: float = 0) -> Tagger:
    """Learn from tokens whose types have a `tag` column.

    Weights under `smallest` are dropped: they barely change a decision, and zeros compress.
    """
    from sumparts.languages.tagger.kernels import learn

    descriptions, bounds = describe_types(tokens.types), tokens.sentence_bounds
    gold = tokens.column(pl.col("tag").cast(pl.Int32))
    weights = np.zeros((1 << ROW_BITS, TAGS), np.int32)
    timed_changes = np.zeros(weights.shape, np.float64)
    random = np.random.default_rng(seed)
    order = np.concatenate([random.permutation(len(bounds) - 1) for _ in range(epochs)])
    learn(
        weights, timed_changes, descriptions, tokens.ids, bounds, order, gold,
        np.empty(FEATURES, np.int64), np.empty(TAGS, np.int32),
    )  # fmt: skip
    averaged = weights - timed_changes / len(order)
    averaged[np.abs(averaged) < smallest] = 0
    return Tagger(np.round(averaged * 127 / np.abs(averaged).max()).astype(np.int8))


def predict_compiled(weights: Integers, tokens: Tokens) -> Integers:
    from sumparts.languages.tagger.kernels import predict

    tags = np.empty(len(tokens.ids), np.int32)
    predict(
        weights, describe_types(tokens.types), tokens.ids, tokens.sentence_bounds, tags,
        np.empty(FEATURES, np.int64), np.empty(TAGS, np.int32),
    )  # fmt: skip
    return tags


def predict_in_step(weights: Integers, tokens: Tokens) -> Integers:
    """The same tags without Numba: all sentences advance together, a token at a time."""
    traits, tags = describe_types(tokens.types), np.empty(len(tokens.ids), np.int32)
    starts, ends = tokens.sentence_bounds[:-1], tokens.sentence_bounds[1:]
    positions, history = starts, np.zeros(len(starts), np.int64)
    numbers = np.arange(FEATURES, dtype=np.uint64)[:, None]
    while len(positions):
        window = positions + np.arange(-2, 3)[:, None]
        inside = (window >= starts) & (window < ends)
        seen = traits.take(np.where(inside, tokens.ids.take(window, mode="clip"), -1), axis=0)
        far_before, before, here, after, far_after = seen.transpose(0, 2, 1)
        values = np.stack(features(far_before, before, here, after, far_after, history))
        rows = weights.take(weight_row(values, numbers).view(np.int64), axis=0)
        tags[positions] = best = rows.sum(axis=0, dtype=np.int16).argmax(axis=1)
        goes_on = positions + 1 < ends
        positions, history = positions[goes_on] + 1, remember(history, best)[goes_on]
        starts, ends = starts[goes_on], ends[goes_on]
    return tags
