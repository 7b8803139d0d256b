"""Mining the noun-noun and adjective-noun phrases of a corpus."""

import numpy as np
import polars as pl

from sumparts.config import check_range
from sumparts.corpus.shards import Corpus
from sumparts.corpus.words import Words
from sumparts.languages import Language
from sumparts.languages.tokens import Tag, Tokens
from sumparts.phrases.association import association_measures

# A spelling with less than this share of the uses is taken for a slip or a special case.
_USUAL_SHARE = 0.1


def mine_candidates(
    corpus: Corpus, language: Language, word_counts: pl.DataFrame, min_count: int
) -> pl.DataFrame:
    """A row for each phrase seen `min_count` times, the most frequent first."""
    check_range("min-count", min_count, 1)
    shards = corpus.map(lambda tokens: _count_shard(tokens, language), "Finding phrases")
    spelling_parts, document_parts = [], []
    documents_before = corpus.index["documents"].cum_sum() - corpus.index["documents"]
    for (spellings, documents), offset in zip(shards, documents_before, strict=True):
        spelling_parts.append(spellings)
        document_parts.append(documents.with_columns(pl.col("first", "last") + offset))

    frequent = pl.col("frequency").sum().over("key") >= min_count
    spellings = pl.concat(spelling_parts).filter(frequent)
    usual = _usual_spellings(spellings)
    # A document that runs on into the next shard is counted in both.
    repeats = (pl.col("first") == pl.col("last").shift()).sum()
    spread = (
        pl.concat(document_parts)
        .join(usual, on="key", how="semi", maintain_order="left")
        .group_by("key")
        .agg(documents=pl.col("documents").sum() - repeats)
    )
    words = pl.col("key").str.split(" ")
    first, second = (
        words.list.get(n).replace_strict(word_counts["key"], word_counts["count"]) for n in (0, 1)
    )
    heads = language.head_positions(usual.select(words.explode())["key"], np.full(len(usual), 2))
    return (
        usual.with_columns(head_index=heads)
        .join(spread, on="key")
        .select(
            "key",
            "phrase",
            "pattern",
            "head_index",
            "frequency",
            "documents",
            *association_measures(pl.col("frequency"), first, second, corpus.token_count),
        )
        .sort("frequency", "key", descending=[True, False])
    )


def _count_shard(tokens: Tokens, language: Language) -> tuple[pl.DataFrame, pl.DataFrame]:
    words = Words.of(tokens)
    opens, closes = (roles[words.positions] for roles in language.phrase_roles(tokens))
    starts = np.flatnonzero(opens[:-1] & closes[1:] & ~words.opens_sentence[1:-1])
    starts = starts[words.stand_alone(starts, starts + 2)]
    first, second = (tokens.types[tokens.ids[words.positions[starts + n]]] for n in (0, 1))
    sentences = words.sentence_of(starts)
    # The capital that opens a sentence is not part of the spelling, unless a name has it.
    capital_is_incidental = pl.Series(words.opens_sentence[starts]) & (first["tag"] != Tag.PROPN)
    first_form = first["form"].str.to_lowercase().zip_with(capital_is_incidental, first["form"])
    uses = pl.DataFrame(
        {
            "key": first["key"] + " " + second["key"],
            "phrase": first_form + " " + second["form"],
            "adjectival": ~first["tag"].is_in([Tag.NOUN, Tag.PROPN]),
            "document": np.cumsum(tokens.opens_document)[sentences],
        }
    )
    document = pl.col("document")
    return (
        uses.group_by("key", "phrase").agg(pl.col("adjectival").sum(), frequency=pl.len()),
        uses.group_by("key").agg(
            documents=document.n_unique(), first=document.min(), last=document.max()
        ),
    )


def _usual_spellings(spellings: pl.DataFrame) -> pl.DataFrame:
    """The singular and lower-case spelling where people use it, else the most frequent one."""
    phrase, frequency = pl.col("phrase"), pl.col("frequency")
    lower = phrase.str.to_lowercase()
    plainest_first = [
        frequency >= _USUAL_SHARE * frequency.sum().over("key"),
        lower.str.split(" ").list.last() == pl.col("key").str.split(" ").list.last(),
        phrase == lower,
        frequency,
        phrase,
    ]
    mostly_adjectival = 2 * pl.col("adjectival").sum() > frequency.sum()
    return (
        spellings.group_by("key", "phrase")
        .sum()
        .sort(plainest_first, descending=True)
        .group_by("key")
        .agg(
            phrase.first(),
            frequency.sum(),
            pattern=pl.when(mostly_adjectival)
            .then(pl.lit("ADJ NOUN"))
            .otherwise(pl.lit("NOUN NOUN")),
        )
    )
