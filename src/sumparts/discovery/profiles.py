"""How a corpus uses each phrase: where, in what spelling, and between which words."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from sumparts.arrays import Integers
from sumparts.corpus.shards import Corpus
from sumparts.corpus.words import Words
from sumparts.execution.spilling import large_tables
from sumparts.languages import Language
from sumparts.languages.tokens import Tag, Tokens
from sumparts.phrases.concordance import span_texts
from sumparts.phrases.matching import Matches, PhraseMatcher
from sumparts.phrases.noun_phrases import (
    NOMINAL,
    are_noun_phrases,
    head_places,
    telling_capitals,
)

MOST_EXAMPLES = 20
# With fewer documents than this, spread is counted in passages: a book may be one document.
_FEW_DOCUMENTS = 20
_PASSAGE_TOKENS = 1000
_FRAME_WORDS = 3
_READABLE_TOKENS = (8, 45)
_TOKENS_EACH_SIDE = 30


@dataclass(frozen=True)
class Profiles:
    table: pl.DataFrame
    """A row for each `key` that is ever a noun phrase; `_summarise` names the columns."""
    examples: pl.DataFrame
    """The best uses of each `key`: their `shard`, and the tokens `first` to `end` to show."""


def profile_phrases(corpus: Corpus, language: Language, phrases: pl.DataFrame) -> Profiles:
    """One pass over the corpus, for phrases given by `key` and `phrase`."""
    matcher, heads = PhraseMatcher(phrases["key"]), head_places(phrases["phrase"], language)

    def observe(tokens: Tokens) -> pl.DataFrame:
        words = Words.of(tokens)
        found = matcher.find(words)
        nominal = are_noun_phrases(words, found, heads, language)
        return _describe_uses(words, found).with_columns(is_noun_phrase=nominal)

    before = corpus.index.select(pl.all().cum_sum() - pl.all())
    document = pl.col("document") + pl.lit(before["documents"]).gather("shard")
    if corpus.index["documents"].sum() < _FEW_DOCUMENTS:
        document += (pl.col("first") + pl.lit(before["tokens"]).gather("shard")) // _PASSAGE_TOKENS
    with large_tables(corpus.workers) as tables:
        for number, uses in enumerate(corpus.map(observe, "Reading uses")):
            placed = uses.with_columns(shard=pl.lit(number, pl.UInt32))
            tables.append("uses", placed.with_columns(document=document))
        parts = [(_summarise(uses), _choose_examples(uses)) for uses in tables.parts("uses", "row")]
    key = pl.lit(phrases["key"]).gather("row").alias("key")
    whole = map(pl.concat, zip(*parts, strict=True))
    return Profiles(*(table.with_columns(key).drop("row") for table in whole))


def _describe_uses(words: Words, found: Matches) -> pl.DataFrame:
    tokens, starts, ends = words.tokens, found.starts, found.ends
    tags, capitals = words.tags, telling_capitals(words)
    # All numbers count as one word, so that sentences from a template get the same frame.
    keys = tokens.column(pl.col("key").str.replace(r".*\d.*", "0").hash())[words.positions]
    sentence, bounds = words.sentence_of(starts), tokens.sentence_bounds
    low, high = (words.positions.searchsorted(bounds[sentence + n]) for n in (0, 1))

    def neighbour(places: Integers) -> tuple[Integers, Integers]:
        inside = (places >= low) & (places < high)
        return (
            np.where(inside, keys.take(places, mode="clip"), 0),
            np.where(inside, tags.take(places, mode="clip"), Tag.PUNCT),
        )

    lefts = [neighbour(starts - 1 - n) for n in range(_FRAME_WORDS)]
    rights = [neighbour(ends + n) for n in range(_FRAME_WORDS)]
    first, end = words.positions[starts], words.positions[ends - 1] + 1
    length = bounds[sentence + 1] - bounds[sentence]
    return pl.select(
        row=found.phrases,
        document=np.cumsum(tokens.opens_document)[sentence],
        form=span_texts(tokens, first, end).str.strip_chars(),
        capitalised=capitals[np.where(tags[ends - 1] == Tag.NUM, starts, ends - 1)],
        opens_with_capital=capitals[starts],
        opens_sentence=words.opens_sentence[starts],
        before_noun=np.isin(rights[0][1], NOMINAL),
        hyphenated=words.glued[starts + 1],
        left=_continuation(lefts),
        right=_continuation(rights),
        frame=pl.DataFrame([key for key, _ in lefts + rights]).hash_rows(),
        readable=(length >= _READABLE_TOKENS[0]) & (length <= _READABLE_TOKENS[1]),
        first=np.maximum(bounds[sentence], first - _TOKENS_EACH_SIDE),
        end=np.minimum(bounds[sentence + 1], end + _TOKENS_EACH_SIDE),
    )


def _continuation(side: list[tuple[Integers, Integers]]) -> pl.Series:
    """The word by which a longer phrase would go on: the next, or the one past "of" or "and"."""
    (near, near_tag), (far, far_tag) = side[:2]
    adjacent = np.isin(near_tag, [*NOMINAL, Tag.ADJ, Tag.NUM])
    linked = np.isin(near_tag, [Tag.ADP, Tag.CCONJ, Tag.PART]) & np.isin(far_tag, NOMINAL)
    return pl.Series(np.where(adjacent, near, far)).set(pl.Series(~(adjacent | linked)), None)


def _summarise(uses: pl.DataFrame) -> pl.DataFrame:
    """A row for each phrase, from its uses as a noun phrase. A plain use is not capitalised.

    `frequency`, `documents`, `plain_documents` and `frames` are counts. A frame is the three words
    on each side of a use. `capitalised`, `opens_with_capital`, `before_noun` and `hyphenated` are
    shares, and `as_noun_phrase` is a share of all matches. `same_left`, `same_right`, `same_frame`,
    `same_document` and `same_form` are the shares of the commonest one.
    """
    nominal = uses.filter("is_noun_phrase")
    plain = ~pl.col("capitalised")

    def largest_share(name: str, within: pl.DataFrame) -> pl.DataFrame:
        counts = within.group_by("row", name).len()
        largest = (pl.col("len") * pl.col(name).is_not_null()).max() / pl.col("len").sum()
        return counts.group_by("row").agg(largest.alias(f"same_{name}"))

    table = nominal.group_by("row").agg(
        pl.col("capitalised", "before_noun", "hyphenated").mean(),
        pl.col("opens_with_capital").filter(plain & ~pl.col("opens_sentence")).mean(),
        frequency=pl.len(),
        documents=pl.col("document").n_unique(),
        plain_documents=pl.col("document").filter(plain).n_unique(),
        frames=pl.col("frame").n_unique(),
    )
    form = pl.col("form").str.replace_all(r"\s+", " ")
    # A plain use inside a sentence shows best how a phrase is spelled.
    plainness = pl.when("capitalised").then(1).when("opens_with_capital").then(20).otherwise(60)
    weight = plainness * ~pl.col("opens_sentence")
    lower = pl.col("form").str.to_lowercase()
    spaced = lower.str.replace_all("-", " ", literal=True)
    forms = (
        nominal.group_by("row", form)
        .agg(pl.len(), weight=weight.sum())
        .sort("weight", "len", "form", descending=True)
        .group_by("row")
        .agg(
            forms=lower.unique(maintain_order=True),
            spellings=pl.col("form").filter(pl.col("weight") > 0),
            same_form=pl.col("len").filter(spaced == spaced.first()).sum() / pl.col("len").sum(),
        )
    )
    others = [
        forms,
        uses.group_by("row").agg(as_noun_phrase=pl.col("is_noun_phrase").mean()),
        *(largest_share(name, nominal.filter(plain)) for name in ("left", "right", "frame")),
        largest_share("document", nominal),
    ]
    for other in others:
        table = table.join(other, on="row", how="left")
    return table.fill_null(0)


def _choose_examples(uses: pl.DataFrame) -> pl.DataFrame:
    """Whole sentences in lower case first, and each from another document while there is one."""
    best_first = [pl.col("capitalised"), ~pl.col("readable"), pl.col("before_noun")]
    distinct = (
        uses.filter("is_noun_phrase")
        .sort(*best_first, "shard", "first")
        .unique(["row", "frame"], keep="first", maintain_order=True)
    )
    repeats = pl.int_range(pl.len()).over("row", "document")
    chosen = distinct.sort("capitalised", repeats, maintain_order=True)
    chosen = chosen.filter(pl.int_range(pl.len()).over("row") < MOST_EXAMPLES)
    return chosen.select("row", "shard", "first", "end")


def example_sentences(
    corpus: Corpus, profiles: Profiles, keys: pl.Series, count: int
) -> pl.DataFrame:
    """`key` and `examples`. Only the shards that hold one are read."""
    wanted = profiles.examples.filter(
        pl.col("key").is_in(keys.implode()), pl.int_range(pl.len()).over("key") < count
    ).with_row_index()
    texts = [wanted.clear().with_columns(examples=pl.lit(""))]
    for (number,), some in wanted.group_by("shard"):
        spans = span_texts(corpus.shard(number), some["first"].to_numpy(), some["end"].to_numpy())
        texts.append(some.with_columns(examples=spans.str.strip_chars()))
    return pl.concat(texts).sort("index").group_by("key").agg("examples")
