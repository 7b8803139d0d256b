from collections import Counter

import numpy as np
import polars as pl

from sumparts.config import VectorSettings
from sumparts.embeddings.initial import random_rows
from sumparts.embeddings.subwords import compose_words, find_subwords, most_used_first

KEYS = ["walking", "talking", "a", "ёжик", "ёжики", "banana", "walking stick"]


def test_words_share_what_gensims_ngrams_would(gensim):
    """After a step on one word, every word has moved by the share of rows they have in common."""
    subwords = find_subwords(pl.Series(KEYS), VectorSettings("fasttext", phrase_ngrams=True))
    subwords, uses = most_used_first(subwords, np.arange(1.0, 8))
    assert uses[0] == uses.max() == 2 * 6  # "banana" has "ana" twice.
    inputs = random_rows(len(uses), 3, 1.0, np.random.default_rng(0))
    before = compose_words(inputs, subwords)
    inputs[subwords.rows[: subwords.first[1]], 0] += 1
    rows = [
        Counter([f"word {key}", *gensim.models.fasttext.compute_ngrams(key, 3, 6)]) for key in KEYS
    ]
    shares = [sum(own[gram] for gram in rows[0]) / own.total() for own in rows]
    np.testing.assert_allclose((compose_words(inputs, subwords) - before)[:, 0], shares, atol=1e-5)


def test_a_phrase_has_no_ngrams_by_default():
    subwords = find_subwords(pl.Series(KEYS), VectorSettings("fasttext"))
    assert subwords.rows[subwords.first[-2] :].tolist() == [len(KEYS) - 1]
