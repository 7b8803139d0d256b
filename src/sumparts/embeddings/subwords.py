"""fastText's character n-grams (Bojanowski et al. 2017)."""

import numpy as np
import polars as pl

from sumparts.arrays import Floats
from sumparts.config import VectorSettings
from sumparts.embeddings.kernels.subwords import Subwords
from sumparts.indexing import intern

NO_SUBWORDS = Subwords(np.zeros(1, np.int64), np.zeros(0, np.int32), np.zeros(0, np.float32))
_LENGTHS = range(3, 7)
_LONGEST_WORD = 100


def find_subwords(keys: pl.Series, settings: VectorSettings) -> Subwords:
    """Each key's own row, then the rows of its n-grams, which follow those of all the keys.

    N-grams are not hashed, so none collide. One that a single key has would always move with
    that key's row, so it gets no row, and its share goes to the key's.
    """
    text, start = pl.col("text"), pl.col("start")
    words = keys.to_frame("text").with_row_index("word")
    words = words.filter(
        text.str.len_chars() <= _LONGEST_WORD,
        settings.phrase_ngrams | ~text.str.contains(" ", literal=True),
    ).with_columns(text="<" + text + ">")
    size = text.str.len_chars().cast(pl.Int64)
    places = words.with_columns(start=pl.int_ranges(size)).explode("start")
    grams = pl.concat(
        places.filter(start + length <= size).select("word", text.str.slice(start, length))
        for length in _LENGTHS
    )
    owners, (_, ids) = grams["word"].to_numpy(), intern(grams["text"])
    is_shared = np.bincount(ids) > 1
    shared, own = is_shared[ids], np.arange(len(keys))
    rows = np.concatenate([own, len(keys) - 1 + np.cumsum(is_shared)[ids[shared]]])
    private = np.bincount(owners[~shared], minlength=len(keys))
    weights = np.concatenate([1 + private, np.ones(shared.sum())], dtype=np.float64)
    owners = np.concatenate([own, owners[shared]])
    weights /= np.bincount(owners, weights)[owners]
    order = np.argsort(owners, kind="stable")
    first = np.searchsorted(owners[order], np.arange(len(keys) + 1))
    return Subwords(first, rows[order].astype(np.int32), weights[order].astype(np.float32))


def most_used_first(subwords: Subwords, word_uses: Floats) -> tuple[Subwords, Floats]:
    """The same with its rows renumbered, and the uses of each row."""
    uses_by_part = np.repeat(word_uses, np.diff(subwords.first))
    uses = np.bincount(subwords.rows, uses_by_part).astype(np.float64)
    order = np.argsort(-uses, kind="stable")
    numbers = np.empty(len(order), np.int32)
    numbers[order] = np.arange(len(order))
    return subwords._replace(rows=numbers[subwords.rows]), uses[order]


def compose_words(inputs: Floats, subwords: Subwords) -> Floats:
    from scipy.sparse import csr_array

    return np.asarray(csr_array((subwords.weights, subwords.rows, subwords.first)) @ inputs)
