"""Tokenised text as arrays: each token is a row number in a small table of distinct types."""

from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np
import polars as pl

from sumparts.arrays import Flags, Integers
from sumparts.indexing import intern


class Tag(IntEnum):
    """The universal parts of speech. Shards store these numbers."""

    NOUN, PROPN, ADJ, VERB, AUX, ADV, ADP, DET, PRON = range(9)
    NUM, CCONJ, SCONJ, PART, INTJ, SYM, PUNCT, X = range(9, 17)


@dataclass(frozen=True)
class Tokens:
    """A run of sentences.

    `types` has the columns `space` (the white space before the token) and `form`, so joining
    them gives back the text. Annotation adds `tag`, `lemma` and `key`.
    """

    types: pl.DataFrame
    ids: Integers
    sentence_starts: Integers
    opens_document: Flags

    @property
    def sentence_bounds(self) -> Integers:
        return np.append(self.sentence_starts, len(self.ids))

    @property
    def sentence_numbers(self) -> Integers:
        """The sentence that each token is in."""
        return np.repeat(np.arange(len(self.sentence_starts)), np.diff(self.sentence_bounds))

    def with_types(self, types: pl.DataFrame, ids: Integers | None = None) -> Tokens:
        return replace(self, types=types, ids=self.ids if ids is None else ids)

    def column(self, expression: pl.Expr) -> Integers:
        """A number computed once per type, and spread over the tokens."""
        values: Integers = self.types.select(expression).to_series().to_numpy()
        return values.take(self.ids)

    def where(self, expression: pl.Expr) -> Flags:
        return self.column(expression).astype(bool, copy=False)

    def after(self, flags: Flags) -> Flags:
        """Which tokens come straight after a flagged one, in the same sentence."""
        follows = np.roll(flags, 1)
        follows[self.sentence_starts] = False
        return follows

    def text(self, start: int, end: int) -> str:
        rows = self.types[np.asarray(self.ids[start:end])]
        return "".join(rows["space"] + rows["form"]).strip()


def from_words(words: pl.DataFrame) -> Tokens:
    """Tokens from a treebank's rows: `space`, `form`, `lemma`, `upos` and any others."""
    tag = pl.col("upos").replace_strict({t.name: t.value for t in Tag}, default=None)
    words = words.with_columns(tag=tag.cast(pl.UInt8)).drop("upos")
    types = words.unique(maintain_order=True)
    ids = words.join(
        types.with_row_index(), on=words.columns, nulls_equal=True, maintain_order="left"
    )
    return split_at_lines(types, ids["index"].cast(pl.Int32).to_numpy())


def split_on_space(text: str) -> Tokens:
    """Tokens of text that is already tokenised. Each is its own key."""
    tokens = split_at_lines(*match_tokens(text, r"[ \t\n]", r"[^ \t\n]+"))
    return tokens.with_types(tokens.types.with_columns(key="form"))


def match_tokens(text: str, space: str, token: str) -> tuple[pl.DataFrame, Integers]:
    """The types and token ids of `text`, given the patterns of white space and of a token."""
    # With a pattern for each of two rows, Polars keeps the automaton that it has built up. With one
    # pattern it starts afresh, which costs 20 ms a call.
    patterns = pl.Series([f"{space}*(?:{token})"] * 2)
    pieces, ids = intern(pl.Series([text, ""]).str.extract_all(patterns)[0])
    columns = {
        "space": pieces.str.extract(f"^{space}*", 0),
        "form": pieces.str.replace(f"^{space}+", ""),
    }
    return pl.DataFrame(columns), ids


def split_at_lines(types: pl.DataFrame, ids: Integers) -> Tokens:
    """A line break opens a sentence, and a blank line a document."""
    counts = types["space"].str.count_matches(r"\r\n|[\n\r\u0085\u2028\u2029]").to_numpy()
    opens_line = (counts > 0)[ids]
    opens_line[:1] = True
    starts = np.flatnonzero(opens_line)
    return Tokens(types, ids, starts, counts[ids[starts]] > 1)
