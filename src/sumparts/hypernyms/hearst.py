"""Hypernym pairs from patterns such as "X and other Y" (Hearst 1992).

The language gives each token a letter, and "|" stands between sentences. A matcher reads that
string: `head_last` for English, `case_agreement` for Russian and `head_first` for the others.
Every expression in them is anchored at a cue and bounded or possessive, so time is linear.
"""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np
import polars as pl

from sumparts.arrays import Integers
from sumparts.corpus.shards import Corpus
from sumparts.hypernyms import case_agreement, head_first, head_last
from sumparts.indexing import spread
from sumparts.languages import Language
from sumparts.languages.tokens import Tokens
from sumparts.languages.universal import Universal


def count_pairs(corpus: Corpus, language: Language) -> Iterator[pl.DataFrame]:
    """How often each pair of terms is extracted from each shard."""

    def count(tokens: Tokens) -> pl.DataFrame:
        return extract_pairs(tokens, language).group_by("hyponym", "hypernym").len("count")

    return corpus.map(count, "Finding hypernyms")


def extract_pairs(tokens: Tokens, language: Language) -> pl.DataFrame:
    """A row for each extraction: `hyponym`, `hypernym` and the number of its `sentence`."""
    bounds = tokens.sentence_bounds

    def spaced(values: Integers, gap: int) -> Integers:
        return np.insert(values, np.append(bounds, bounds[-1]), gap)

    classes = np.frombuffer(language.hearst_classes(tokens), np.uint8)
    letters = spaced(classes, ord("|")).tobytes()
    pairs: Iterable[tuple[tuple[int, ...], tuple[int, ...]]]
    if "cells" in tokens.types.columns:
        cells, keys = tokens.column(pl.col("cells")), tokens.column(pl.col("key").rank("dense"))
        pairs = case_agreement.find_pairs(letters, spaced(cells, 0), spaced(keys, 0))
        cite = partial(case_agreement.cite, language=language)
    elif isinstance(language, Universal):
        pairs = head_first.find_pairs(letters)
        cite = partial(_cite, word=head_first.cited_word(language.profile.feminine_plural))
    else:
        pairs, cite = head_last.find_pairs(letters), partial(_cite, word=head_last.cited_word())

    spans = np.array([span for pair in pairs for span in pair], np.int64)
    if not len(spans):
        return pl.DataFrame(schema={"hyponym": str, "hypernym": str, "sentence": int})
    sentences = np.searchsorted(bounds + np.arange(len(bounds)), spans[:, 0]) - 1
    terms = cite(_words(tokens, classes, spans - sentences[:, None] - 1))
    return pl.DataFrame(
        {"hyponym": terms[::2], "hypernym": terms[1::2], "sentence": sentences[::2]}
    )


def _words(tokens: Tokens, classes: Integers, spans: Integers) -> pl.DataFrame:
    """The type and the `letter` of each `token` of each `term`. A span is a start, an end, and
    perhaps the token that is its `head`."""
    sizes = spans[:, 1] - spans[:, 0]
    terms = np.repeat(np.arange(len(spans)), sizes)
    places = spans[terms, 0] + spread(sizes)[1]
    words: pl.DataFrame = tokens.types[tokens.ids[places]]
    words = words.with_columns(term=terms, token=places, letter=classes[places])
    return words.with_columns(head=spans[terms, 2]) if spans.shape[1] > 2 else words


def _cite(words: pl.DataFrame, word: pl.Expr) -> pl.Series:
    spaced = pl.when(pl.col("space") == "").then("word").otherwise(" " + pl.col("word"))
    terms = words.with_columns(word=word).group_by("term", maintain_order=True)
    texts: pl.Series = terms.agg(text=spaced.str.join(""))["text"]
    return texts.str.replace_all("_", " ", literal=True).str.strip_chars()
