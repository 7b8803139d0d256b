"""The phrases that a model knows: those mined from its corpus and those it is given."""

import numpy as np
import polars as pl

from sumparts.corpus.shards import Corpus
from sumparts.corpus.words import Words
from sumparts.languages import Language
from sumparts.languages.universal import Universal
from sumparts.phrases.matching import PhraseMatcher
from sumparts.phrases.parts import MAX_WORDS
from sumparts.phrases.splitting import split_compounds


def keyed(phrases: pl.Series, language: Language) -> pl.DataFrame:
    """The `key` and first spelling of each distinct phrase of two words or more."""
    table = pl.DataFrame({"key": language.normalise(phrases), "phrase": phrases.str.strip_chars()})
    words = pl.col("key").str.count_matches(" ", literal=True) + 1
    return table.filter(words.is_between(2, MAX_WORDS)).unique(
        "key", keep="first", maintain_order=True
    )


def noun_phrases(
    listed: pl.DataFrame, word_counts: pl.DataFrame, language: Language
) -> pl.DataFrame:
    """The listed phrases that begin and end as noun phrases do: not "as well" or "give up"."""
    count, words = pl.col("count"), pl.col("key").str.split(" ")
    openers = word_counts.filter(
        2 * pl.sum_horizontal("noun", "adjective")
        + pl.col("verb") * pl.col("key").str.contains("(?:ing|ed|en)$")
        > count / 2
    )
    adjectives_follow = isinstance(language, Universal) and language.profile.adjectives_follow
    closers = word_counts.filter(
        pl.col("noun") + adjectives_follow * pl.col("adjective") > count / 10
    )
    return listed.filter(
        words.list.first().is_in(openers["key"].implode()),
        words.list.last().is_in(closers["key"].implode()),
    )


def closed_compounds(words: pl.Series, language: Language, known: pl.DataFrame) -> pl.DataFrame:
    """`key` and `phrase` of the words that split into two known ones."""
    single = words.filter(words.str.contains(r"^\p{L}+$")).unique(maintain_order=True)
    compounds = single.filter(split_compounds(single, language, known).is_not_null())
    return pl.DataFrame({"key": compounds, "phrase": compounds})


def make_inventory(candidates: pl.DataFrame, listed: pl.DataFrame) -> pl.DataFrame:
    """`key` and `phrase`, in the order in which overlapping phrases are joined.

    Listed phrases come first, the longest of them foremost; then candidates by attraction.
    """
    spaces = pl.col("key").str.count_matches(" ", literal=True)
    mined = candidates.sort("npmi", "key", descending=[True, False]).select("key", "phrase")
    given = listed.sort(spaces, descending=True, maintain_order=True)
    return pl.concat([given.select("key", "phrase"), mined]).unique(
        "key", keep="first", maintain_order=True
    )


def count_phrases(corpus: Corpus, keys: pl.Series) -> pl.Series:
    """Every use of each phrase, whatever its tags and whether or not it overlaps another."""
    matcher = PhraseMatcher(keys)
    counts = np.zeros(len(keys), np.int64)
    for found in corpus.map(lambda tokens: matcher.find(Words.of(tokens)), "Counting phrases"):
        np.add.at(counts, found.phrases, 1)
    return pl.Series(counts)
