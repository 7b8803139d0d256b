"""What the rest of sumparts asks of a language."""

from typing import Protocol

import polars as pl

from sumparts.arrays import Flags, Integers
from sumparts.languages.tokens import Tokens


class Language(Protocol):
    code: str
    function_words: frozenset[str]
    """Keys that are never a part of a phrase: "of" in "can of worms"."""
    prefixes: frozenset[str]
    suffixes: frozenset[str]
    """Keys that look like words but make no compound: the "less" of "hopeless"."""

    def tokenise(self, text: str) -> Tokens: ...

    def annotate(self, tokens: Tokens) -> Tokens:
        """Add the type columns `tag`, `lemma` and `key`, keeping tags and lemmas already given."""

    def split_words(self, phrases: pl.Series) -> pl.Series:
        """Each phrase as a list of lower-case words, as they are spelled."""

    def word_keys(self, words: pl.Series) -> pl.Series: ...

    def normalise(self, phrases: pl.Series) -> pl.Series:
        """The words' keys, joined by spaces: the one normalisation of corpus, queries and pairs."""

    def head_positions(self, keys: pl.Series, lengths: Integers) -> Integers:
        """Where the head stands in each phrase, given all their word keys in one series."""

    def phrase_roles(self, tokens: Tokens) -> tuple[Flags, Flags]:
        """Which tokens can open a two-word noun phrase, and which can close one."""

    def hearst_classes(self, tokens: Tokens) -> bytes:
        """One letter of `hypernyms.hearst`'s alphabet for each token."""
