"""What the rest of sumparts asks of a language."""

from typing import Protocol, runtime_checkable

import polars as pl

from sumparts.arrays import Integers
from sumparts.languages.shapes import Shape
from sumparts.languages.tokens import Tokens


class Language(Protocol):
    code: str
    prefixes: frozenset[str]
    suffixes: frozenset[str]
    """Keys that look like words but make no compound: the "less" of "hopeless"."""
    compound_link: str
    """What joins the two words of a one-word compound: nothing in "deadline"."""

    @property
    def function_words(self) -> frozenset[str]:
        """Keys that are never a part of a phrase: "of" in "can of worms"."""

    def tokenise(self, text: str) -> Tokens: ...

    def annotate(self, tokens: Tokens, *, lemmas: bool = True) -> Tokens:
        """Add the type columns `tag`, `lemma` and `key`, keeping tags and lemmas already given.

        Without `lemmas` that column may be left out, if it saves time.
        """

    def split_words(self, phrases: pl.Series) -> pl.Series:
        """Each phrase as a list of lower-case words, as they are spelled."""

    def word_keys(self, words: pl.Series) -> pl.Series:
        """The key of each word on its own."""

    def normalise(self, phrases: pl.Series) -> pl.Series:
        """The words' keys, joined by spaces: the one normalisation of corpus, queries and pairs."""

    def analyse_phrases(self, words: pl.Series, lengths: Integers) -> tuple[pl.Series, Integers]:
        """Given the words of all phrases in one series: the key that each word has in its phrase,
        and where the head stands in each phrase."""

    def phrase_shapes(self, tokens: Tokens) -> list[Shape]:
        """The noun phrases to mine."""

    def dictionary_forms(self, spellings: pl.DataFrame) -> pl.DataFrame:
        """The `phrase` by which to cite each `key`. `spellings` has each `phrase` found for a
        `key`, with its `frequency` and the key's `pattern` and `head_index`."""

    def inflections(self, phrases: pl.Series) -> pl.Series:
        """For each phrase, a list of its forms in lower case, the given one first."""

    def hearst_classes(self, tokens: Tokens) -> bytes:
        """A letter for each token, in the alphabet of the language's matcher in `hypernyms`."""


@runtime_checkable
class Homographs(Protocol):
    """A language in which the same phrase can spell the forms of different words."""

    def other_keys(self, phrases: pl.Series) -> pl.DataFrame:
        """Each `key` that the phrase in a `row` could have, if it has several; likeliest first."""
