"""The corpus with its non-compositional phrases joined, for training vectors or indexing."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from sumparts.corpus.shards import Corpus
from sumparts.corpus.words import Words
from sumparts.languages import Language
from sumparts.languages.tokens import Tokens
from sumparts.phrases.matching import PhraseMatcher, without_overlaps
from sumparts.phrases.noun_phrases import are_noun_phrases, head_places


def joined_text(
    corpus: Corpus, language: Language, phrases: pl.DataFrame, *, lemmas: bool
) -> Iterator[bytes]:
    """The text as it was, or with `lemmas` the keys of its words, a sentence on each line.

    Of two phrases that overlap, the longer is joined, and then the earlier in `phrases`.
    """
    matcher, heads = PhraseMatcher(phrases["key"]), head_places(phrases["phrase"], language)

    def join(tokens: Tokens) -> str:
        words = Words.of(tokens)
        found = matcher.find(words)
        found = found[are_noun_phrases(words, found, heads, language)]
        found = found[without_overlaps(found, found.phrases)]
        steps = np.zeros(len(tokens.ids) + 1, np.int8)
        steps[words.positions[found.starts] + 1] += 1
        steps[words.positions[found.ends - 1] + 1] -= 1
        continues = np.cumsum(steps)[:-1] > 0
        table = tokens.types.select("space", "form", "key")[tokens.ids].with_columns(
            continues=continues,
            sentence=tokens.sentence_numbers,
        )
        return _keys(table) if lemmas else _forms(table)

    for number, text in enumerate(corpus.map(join, "Joining phrases")):
        yield (text if number else text.lstrip()).encode()
    yield b"\n"


def _forms(tokens: pl.DataFrame) -> str:
    continues, space = pl.col("continues"), pl.col("space")
    gap = pl.when(continues & (space != "")).then(pl.lit("_")).otherwise(space)
    form = pl.when(continues & (pl.col("key") == "")).then(pl.lit("_")).otherwise("form")
    return str(tokens.select((gap + form).str.join("")).item())


def _keys(tokens: pl.DataFrame) -> str:
    opens = pl.col("sentence").is_first_distinct()
    gap = (
        pl.when("continues").then(pl.lit("_")).when(opens).then(pl.lit("\n")).otherwise(pl.lit(" "))
    )
    words = tokens.filter(pl.col("key") != "")
    return str(words.select((gap + pl.col("key")).str.join("")).item())
