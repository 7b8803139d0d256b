"""How a phrase behaves in text: its grammar, and whether its words come back on their own.

A text about a bus stop soon says "bus" again. A text about a couch potato does not say "potato".
"""

import numpy as np
import polars as pl

from sumparts.arrays import Floats, Integers
from sumparts.corpus.words import Words
from sumparts.languages.tokens import Tag
from sumparts.phrases.matching import Matches

NAMES = ("capitalised", "after_modifier", "plural", "echo_modifier", "echo_head")
_ECHO_REACH = 500
# In a lone sentence no word has room to come back, so its absence tells nothing.
_SHORTEST_TEXT = 100


def usage_marks(words: Words, ids: Integers, found: Matches, own_words: Integers) -> Floats:
    """For each match, 1 or 0 under each of `NAMES`; NaN where the use cannot tell.

    `own_words` holds a modifier and the head of each phrase, as rows of the word table.
    """
    tokens, form = words.tokens, pl.col("form")
    last, before = words.positions[found.ends - 1], words.positions[found.starts - 1]
    opens = words.opens_sentence
    marks = [
        tokens.where(form.str.contains(r"^\p{Lu}"))[last] & ~opens[found.ends - 1],
        tokens.where(pl.col("tag").is_in([Tag.ADJ, Tag.NOUN]))[before] & ~opens[found.starts],
        tokens.where(form.str.to_lowercase() != pl.col("key"))[last],
    ]

    documents = words.positions.searchsorted(tokens.sentence_starts[tokens.opens_document])
    bounds = np.concatenate([[0], documents, [len(ids)]])
    document = bounds.searchsorted(found.starts, "right")
    low = np.maximum(bounds[document - 1], found.starts - _ECHO_REACH)
    high = np.minimum(bounds[document], found.ends + _ECHO_REACH)

    def count_nearby(index: Integers, items: Integers) -> Integers:
        """How often each match's item stands near it. `index` is sorted `item << 32 | place`."""
        order = np.argsort(items, kind="stable")  # Sorted searches stay in cache.
        wanted, counts = items[order].astype(np.int64) << 32, np.empty(len(items), np.int64)
        counts[order] = index.searchsorted(wanted | high[order]) - index.searchsorted(
            wanted | low[order]
        )
        return counts

    word_index = np.sort(ids.astype(np.int64) << 32 | np.arange(len(ids)))
    as_phrase = count_nearby(np.sort(found.phrases << 32 | found.starts), found.phrases)
    as_phrase *= found.ends - found.starts > 1  # A closed compound does not show its words.
    echoes = [
        np.where(high - low >= _SHORTEST_TEXT, count_nearby(word_index, word) > as_phrase, np.nan)
        for word in own_words[found.phrases].T
    ]
    return np.stack([*marks, *echoes], axis=1).astype(np.float32)
