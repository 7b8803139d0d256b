"""The word space in which contexts and definitions are compared with the words of a phrase."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from sumparts.arrays import Floats, Integers
from sumparts.vectors import Vectors, blocks, row_dots, unit

DIM = 128
_AXES = 16
# A word this common counts half (Arora et al. 2017).
_HALF_WEIGHT_SHARE = 1e-4


@dataclass(frozen=True)
class WordSpace:
    table: pl.DataFrame
    """A row for each word: its `key`, its counts, and its own signals."""
    codes: Integers
    """Directions in int8. Dot products of these are exact in float32, whatever the batch."""
    axes: Integers
    """The directions in which words differ most, as columns of length 127."""

    def along_axes(self, vectors: Floats) -> Floats:
        return vectors @ self.axes.astype(np.float32) / np.float32(127)

    def sum_lengths(self, first: Integers, second: Integers) -> Floats:
        """For each pair of words, the length of the sum of their `vectors`."""
        cosines = row_dots(self.vectors, first, self.vectors, second)
        lengths: Floats = np.sqrt(np.maximum(2 + 2 * cosines, 1e-6))
        return lengths

    @cached_property
    def vectors(self) -> Floats:
        vectors = np.empty(self.codes.shape, np.float32)
        for part in blocks(len(vectors)):
            vectors[part] = np.nan_to_num(unit(self.codes[part].astype(np.float32)))
        return vectors

    @cached_property
    def weights(self) -> Floats:
        """Rare words tell more about a text than common ones."""
        return _rarity(self.table["count"].to_numpy())


def _rarity(counts: Integers) -> Floats:
    weights: Floats = _HALF_WEIGHT_SHARE / (_HALF_WEIGHT_SHARE + counts / max(int(counts.sum()), 1))
    return weights.astype(np.float32)


def encode(vectors: Floats) -> Integers:
    """Each direction in int8, scaled so that its largest coordinate is 127."""
    vectors = np.nan_to_num(vectors)
    largest = np.maximum(np.abs(vectors).max(axis=-1, keepdims=True), 1e-30)
    codes: Integers = np.round(vectors / largest * 127).astype(np.int8)
    return codes


def make_space(words: pl.DataFrame, sources: Sequence[Vectors], seed: int) -> WordSpace:
    """Centre the vectors of each source, set them side by side, and keep the main directions."""
    counts = words["count"].to_numpy()
    in_text = (counts * _rarity(counts)).astype(np.float32)
    centred = []
    for source in sources:
        rows = unit(source.lookup(words["key"]))
        known = ~np.isnan(rows[:, 0])
        centre = in_text[known] @ rows[known] / max(in_text[known].sum(), 1)
        centred.append(np.nan_to_num(unit(rows - centre)))
    joined = np.hstack(centred)
    joined = np.pad(joined, ((0, 0), (0, max(0, DIM - joined.shape[1]))))
    _, directions = np.linalg.eigh((joined.T * np.sqrt(counts, dtype=np.float32)) @ joined)
    # A rotation spreads the variance evenly, which int8 codes and sign bits both need.
    rotation, _ = np.linalg.qr(np.random.default_rng(seed).normal(size=(DIM, DIM)))
    codes = encode(joined @ (directions[:, -DIM:] @ rotation).astype(np.float32))
    return WordSpace(words, codes, np.round(127 * rotation[::-1][:_AXES].T).astype(np.int8))
