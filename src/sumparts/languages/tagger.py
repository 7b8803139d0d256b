"""A greedy averaged-perceptron tagger over hashed features.

Features are hashed once per word type, so tagging a token is a few table look-ups.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

from sumparts.arrays import Floats, Integers
from sumparts.compiled import kernel
from sumparts.languages.tokens import Tag, Tokens

_ROW_BITS = 18
_TAGS = len(Tag)
_WORD, _SUFFIX1, _SUFFIX2, _SUFFIX3, _SUFFIX4, _PREFIX, _SHAPE = range(7)
_FEATURES = 22


@dataclass(frozen=True)
class Tagger:
    weights: Integers

    def tag(self, tokens: Tokens) -> Tokens:
        """Split each type by the tags that its tokens take. Tags already given are kept."""
        given = "tag" in tokens.types.columns
        if given and not tokens.types["tag"].null_count():
            return tokens
        tags = np.empty(len(tokens.ids), np.int32)
        _predict(
            self.weights, _describe(tokens.types), tokens.ids, tokens.sentence_bounds, tags,
            np.empty(_FEATURES, np.int64), np.empty(_TAGS, np.int32),
        )  # fmt: skip
        if given:
            known = tokens.column(pl.col("tag").cast(pl.Int32).fill_null(-1))
            tags = np.where(known >= 0, known, tags)
        tagged_ids = tokens.ids * _TAGS + tags
        used = np.zeros(len(tokens.types) * _TAGS, bool)
        used[tagged_ids] = True
        rows, row_tags = np.divmod(np.flatnonzero(used), _TAGS)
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
    descriptions, bounds = _describe(tokens.types), tokens.sentence_bounds
    gold = tokens.column(pl.col("tag").cast(pl.Int32))
    weights = np.zeros((1 << _ROW_BITS, _TAGS), np.int32)
    timed_changes = np.zeros(weights.shape, np.float64)
    random = np.random.default_rng(seed)
    order = np.concatenate([random.permutation(len(bounds) - 1) for _ in range(epochs)])
    _learn(
        weights, timed_changes, descriptions, tokens.ids, bounds, order, gold,
        np.empty(_FEATURES, np.int64), np.empty(_TAGS, np.int32),
    )  # fmt: skip
    averaged = weights - timed_changes / len(order)
    averaged[np.abs(averaged) < smallest] = 0
    return Tagger(np.round(averaged * 127 / np.abs(averaged).max()).astype(np.int8))


def _describe(types: pl.DataFrame) -> Integers:
    """Hashes of each type's word, affixes and shape. The last row stands for a sentence edge."""
    form = pl.col("form").str.replace_all("’", "'", literal=True)
    word = form.str.to_lowercase()
    shape = (
        form.str.replace_all(r"\p{Ll}+", "x")
        .str.replace_all(r"\p{Lu}", "X")
        .str.replace_all("XXX+", "XX")
        .str.replace_all(r"\p{N}+", "d")
    ) + (pl.col("space") == "").cast(pl.String)
    traits = [word, *(word.str.tail(n) for n in (1, 2, 3, 4)), word.str.head(3), shape]
    text = types.select(pl.concat_str(*traits, pl.lit(""), separator="\n").str.join("")).item()
    hashes = np.zeros((len(types) + 1, len(traits)), np.uint64)
    _hash_lines(np.frombuffer(text.encode(), np.uint8), hashes.reshape(-1))
    return hashes


@kernel
def _hash_lines(text: Integers, hashes: Integers) -> None:
    """FNV-1a. Library hashes may change between versions, and stored weights would not follow."""
    line, state = 0, np.uint64(0xCBF29CE484222325)
    for byte in text:
        if byte == 10:
            hashes[line] = state
            line, state = line + 1, np.uint64(0xCBF29CE484222325)
        else:
            state = (state ^ np.uint64(byte)) * np.uint64(0x100000001B3)


@kernel
def _best_tag(
    weights: Integers, traits: Integers, ids: Integers, position: int, start: int, end: int,
    history: int, rows: Integers, scores: Integers,
) -> int:  # fmt: skip
    """The tag at `position` after the two tags in `history`; `rows` gets the features used."""
    edge = len(traits) - 1
    here = traits[ids[position]]
    before = traits[ids[position - 1] if position - 1 >= start else edge]
    after = traits[ids[position + 1] if position + 1 < end else edge]
    far_before = traits[ids[position - 2] if position - 2 >= start else edge]
    far_after = traits[ids[position + 2] if position + 2 < end else edge]
    last_tag, three, five = np.uint64(history & 31), np.uint64(3), np.uint64(5)
    features = (
        here[_WORD], here[_SUFFIX1], here[_SUFFIX2], here[_SUFFIX3], here[_SUFFIX4], here[_PREFIX],
        before[_WORD], before[_SUFFIX3], far_before[_WORD],
        after[_WORD], after[_SUFFIX3], after[_SUFFIX1] + last_tag, far_after[_WORD],
        last_tag, np.uint64(history), here[_WORD] + last_tag, here[_SUFFIX2] + last_tag,
        here[_SHAPE] + last_tag, before[_SHAPE] + three * here[_SHAPE] + five * after[_SHAPE],
        here[_WORD] + three * after[_WORD], here[_WORD] + three * before[_WORD],
        here[_WORD] + three * after[_SHAPE],
    )  # fmt: skip
    scores[:] = 0
    for feature in range(_FEATURES):
        salted = features[feature] + np.uint64(feature) * np.uint64(0xD1B54A32D192ED03)
        row = (salted * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(64 - _ROW_BITS)
        rows[feature] = row
        for tag in range(_TAGS):
            scores[tag] += weights[row, tag]
    best = 0
    for tag in range(1, _TAGS):
        if scores[tag] > scores[best]:
            best = tag
    return best


@kernel
def _remember(history: int, tag: int) -> int:
    return (history & 31) << 5 | (tag + 1)


@kernel
def _predict(
    weights: Integers, traits: Integers, ids: Integers, bounds: Integers, tags: Integers,
    rows: Integers, scores: Integers,
) -> None:  # fmt: skip
    for sentence in range(len(bounds) - 1):
        start, end, history = bounds[sentence], bounds[sentence + 1], 0
        for position in range(start, end):
            tag = _best_tag(weights, traits, ids, position, start, end, history, rows, scores)
            tags[position] = tag
            history = _remember(history, tag)


@kernel
def _learn(
    weights: Integers, timed_changes: Floats, traits: Integers, ids: Integers, bounds: Integers,
    order: Integers, gold: Integers, rows: Integers, scores: Integers,
) -> None:  # fmt: skip
    for step, sentence in enumerate(order):
        start, end, history = bounds[sentence], bounds[sentence + 1], 0
        for position in range(start, end):
            tag = _best_tag(weights, traits, ids, position, start, end, history, rows, scores)
            if tag != gold[position]:
                for row in rows:
                    weights[row, gold[position]] += 1
                    weights[row, tag] -= 1
                    timed_changes[row, gold[position]] += step
                    timed_changes[row, tag] -= step
            history = _remember(history, tag)
