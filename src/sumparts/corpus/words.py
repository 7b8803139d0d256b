"""A shard seen as words: hyphens and underscores between words count as spaces."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from sumparts.arrays import Flags, Integers
from sumparts.indexing import find_keys
from sumparts.languages.tokens import Tag, Tokens


@dataclass(frozen=True)
class Words:
    tokens: Tokens
    positions: Integers
    """The token that each word is."""
    glued: Flags
    """Whether a hyphen ties the word to the one before it; one longer than `positions`."""
    opens_sentence: Flags
    """Also one longer than `positions`: the end counts as an opening."""

    @classmethod
    def of(cls, tokens: Tokens) -> Words:
        attached = pl.col("space") == ""
        joiner = tokens.where(pl.col("form").is_in(["-", "‐", "‑", "_"]) & attached)
        joiner[:1] = joiner[-1:] = False
        places, is_word = np.flatnonzero(joiner), pl.col("key") != ""
        before, after = (replace(tokens, ids=tokens.ids[places + side]) for side in (-1, 1))
        joiner[places] = before.where(is_word) & after.where(is_word & attached)
        opens = np.zeros(len(joiner) + 1, bool)
        opens[tokens.sentence_bounds] = True
        kept = np.flatnonzero(np.append(~joiner, True))
        return cls(tokens, kept[:-1], np.append(False, joiner)[kept], opens[kept])

    @cached_property
    def tags(self) -> Integers:
        """Each word's tag, and one more for the edge of the text, which is word -1 too."""
        return np.append(self.tokens.column(pl.col("tag"))[self.positions], np.uint8(Tag.PUNCT))

    def lookup(self, keys: pl.Series) -> Integers:
        """Each word's position in `keys`, or -1."""
        return find_keys(self.tokens.types["key"], keys)[self.tokens.ids[self.positions]]

    def stand_alone(self, starts: Integers, ends: Integers) -> Flags:
        """Whether each span is whole: "profit group" is not, in "non-profit group"."""
        return ~(self.glued[starts] | self.glued[ends])

    def sentence_of(self, words: Integers) -> Integers:
        return np.searchsorted(self.tokens.sentence_starts, self.positions[words], "right") - 1
