"""Mining the noun phrases of a corpus, in the shapes that its language names."""

import logging
from collections.abc import Iterator

import numpy as np
import polars as pl

from sumparts.arrays import Integers
from sumparts.config import check_range
from sumparts.corpus.shards import Corpus
from sumparts.corpus.words import Words
from sumparts.execution.spilling import large_tables
from sumparts.indexing import find_keys, nullable
from sumparts.languages import Language
from sumparts.languages.shapes import Shape
from sumparts.languages.tokens import Tag, Tokens
from sumparts.phrases.association import association_measures

_SHAPE = ("pattern", "head_index")
_FREQUENT = """
CREATE TABLE frequent AS
SELECT key, sum(frequency) AS uses FROM spellings GROUP BY key HAVING uses >= $min_count
"""
_COMMONEST = "CREATE OR REPLACE TABLE frequent AS FROM frequent ORDER BY uses DESC, key LIMIT $most"
_SPELLINGS = """
SELECT key, phrase, pattern, head_index, sum(frequency)::UINTEGER AS frequency
FROM spellings SEMI JOIN frequent USING (key) GROUP BY ALL
"""
_DOCUMENTS = """
SELECT key, (sum(whole) + count(DISTINCT cut))::UINTEGER AS documents
FROM spellings SEMI JOIN frequent USING (key) GROUP BY key
"""

log = logging.getLogger(__name__)


def mine_candidates(
    corpus: Corpus,
    language: Language,
    min_count: int,
    most: int | None = None,
    word_counts: pl.DataFrame | None = None,
) -> pl.DataFrame:
    """A row for each phrase seen `min_count` times, or for the `most` commonest of them.

    `word_counts` are the corpus's, from a caller that has them already.
    """
    check_range("min-count", min_count, 1)
    shards = corpus.map(lambda tokens: _count_shard(tokens, language), "Finding phrases")
    documents_before = corpus.index["documents"].cum_sum() - corpus.index["documents"]
    with large_tables(corpus.workers) as tables:
        for spellings, offset in zip(shards, documents_before, strict=True):
            tables.append("spellings", spellings.with_columns(pl.col("cut") + offset))
        tables.execute(_FREQUENT, min_count=min_count)
        if most and (found := tables.read("SELECT count(*) FROM frequent").item()) > most:
            log.warning(f"kept the commonest {most:,} of {found:,} phrases; see --max-phrases")
            tables.execute(_COMMONEST, most=most)
        usual, spread = _usual_forms(tables.read(_SPELLINGS), language), tables.read(_DOCUMENTS)
    # Between the outer words of a longer phrase stand only function words.
    words = usual["key"].str.split(" ").list
    outer = pl.concat([words.first(), words.last()])
    if word_counts is None:
        word_counts = corpus.word_counts(outer.unique())
    counts = word_counts["count"].gather(nullable(find_keys(outer, word_counts["key"])))
    first, last = pl.lit(counts.head(len(usual))), pl.lit(counts.slice(len(usual)))
    return (
        usual.join(spread, on="key", maintain_order="left")
        .select(
            "key",
            "phrase",
            *_SHAPE,
            "frequency",
            "documents",
            *association_measures(pl.col("frequency"), first, last, corpus.token_count),
        )
        .sort("frequency", "key", descending=[True, False])
    )


def draw(candidates: pl.DataFrame, size: int, seed: int) -> pl.DataFrame:
    """A random sample, in the order of the list."""
    if size > len(candidates):
        log.warning(f"only {len(candidates):,} phrases are frequent enough; lower --min-count")
    rows = np.random.default_rng(seed).permutation(len(candidates))[:size]
    return candidates[np.sort(rows)]


def _find_shapes(words: Words, shapes: list[Shape]) -> Iterator[tuple[Shape, Integers]]:
    """Each shape with the words at which it starts."""
    size = len(words.positions)
    taken = {len(shape.slots): np.zeros(size, bool) for shape in shapes}
    for shape in shapes:
        length = len(shape.slots)
        starts = np.flatnonzero(shape.slots[0].take(words.positions) & ~taken[length])
        for place, slot in enumerate(shape.slots[1:], 1):
            starts = starts[~words.opens_sentence[starts + place]]
            starts = starts[slot[words.positions[starts + place]]]
        taken[length][starts] = True
        yield shape, starts[words.stand_alone(starts, starts + length)]


def _uses(words: Words, shape: Shape, starts: Integers) -> pl.DataFrame:
    tokens = words.tokens
    types = tokens.types.select("key", "form", "tag")
    first, *rest = (types[tokens.ids[words.positions[starts + n]]] for n in range(len(shape.slots)))
    # The capital that opens a sentence is not part of the spelling, unless a name has it.
    capital_is_incidental = pl.Series(words.opens_sentence[starts]) & (first["tag"] != Tag.PROPN)
    lowered = capital_is_incidental.arg_true()
    first_form = first["form"].scatter(lowered, first["form"].gather(lowered).str.to_lowercase())
    return pl.select(
        key=pl.concat_str(first["key"], *(word["key"] for word in rest), separator=" "),
        phrase=pl.concat_str(first_form, *(word["form"] for word in rest), separator=" "),
        document=np.cumsum(tokens.opens_document)[words.sentence_of(starts)],
    ).with_columns(pattern=pl.lit(shape.pattern), head_index=pl.lit(shape.head, pl.Int64))


def _count_shard(tokens: Tokens, language: Language) -> pl.DataFrame:
    """The `frequency` of each spelling, and the `whole` documents where its key first has it."""
    words = Words.of(tokens)
    found = _find_shapes(words, language.phrase_shapes(tokens))
    uses = pl.concat(_uses(words, shape, starts) for shape, starts in found)
    # A shard's first and last documents may be cut, and go on in others. They keep their numbers,
    # so that each is counted once.
    document = pl.col("document").cast(pl.Int64)
    cut = pl.when(document.is_in([0, int(tokens.opens_document.sum())])).then(document)
    opens = pl.struct("key", "document").is_first_distinct() & cut.is_null()
    return (
        uses.with_columns(cut=cut, whole=opens)
        .group_by("key", "phrase", *_SHAPE, "cut")
        .agg(pl.col("whole").sum(), frequency=pl.len())
    )


def _usual_forms(spellings: pl.DataFrame, language: Language) -> pl.DataFrame:
    """For each key, its frequency, its commonest shape and its dictionary form."""
    frequency = pl.col("frequency")
    shapes = (
        spellings.group_by("key", *_SHAPE)
        .agg(frequency.sum())
        .sort("frequency", *_SHAPE, descending=True)
        .group_by("key")
        .agg(pl.col(_SHAPE).first(), frequency.sum())
    )
    counted = spellings.group_by("key", "phrase").agg(frequency.sum())
    forms = language.dictionary_forms(counted.join(shapes.drop("frequency"), on="key"))
    return shapes.join(forms, on="key")
