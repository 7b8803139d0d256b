"""Weighting hypernym pairs, and choosing those that train the Poincare embedding."""

import polars as pl

from sumparts.config import PairSettings
from sumparts.languages import Language

_TERMS = ["hyponym", "hypernym"]


def rank_pairs(counts: pl.DataFrame, language: Language) -> pl.DataFrame:
    """Merge pairs by key, weigh them and sort them best first.

    The terms become keys, with their commonest spellings in `hyponym_text` and `hypernym_text`.
    The weight is n(x, h) / ln(1 + N(h)): the paper's ln N(h) is zero for a hypernym seen once.
    """
    keyed = _keyed(counts, language)
    spellings = (
        pl.concat(keyed.select(key=term, text=f"{term}_text", count="count") for term in _TERMS)
        .group_by("key", "text")
        .sum()
        .sort("count", "text", descending=[True, False])
        .unique("key", keep="first")
    )
    count = pl.col("count")
    return (
        keyed.group_by(_TERMS)
        .agg(count.sum())
        .with_columns(
            (count / count.sum().over("hypernym").log1p()).alias("weight"),
            *(
                pl.col(term)
                .replace_strict(spellings["key"], spellings["text"])
                .alias(f"{term}_text")
                for term in _TERMS
            ),
        )
        .sort("weight", "count", *_TERMS, descending=[True, True, False, False])
    )


def select_edges(ranked: pl.DataFrame, targets: pl.Series, settings: PairSettings) -> pl.DataFrame:
    """Each target's best k hypernyms and hyponyms, and the best m% of all pairs less the very top.

    The percentages are shares of the whole ranked list, before the minimum count is applied.
    """
    dropped = int(len(ranked) * settings.drop_percent / 100)
    last = int(len(ranked) * settings.top_percent / 100)
    if settings.top_pairs is not None:
        last = dropped + settings.top_pairs
    rank = pl.int_range(pl.len())
    near_target = [
        pl.col(term).is_in(targets.implode()) & (rank.over(term) < settings.top_k)
        for term in _TERMS
    ]
    return ranked.filter(pl.col("count") >= settings.min_count).filter(
        pl.any_horizontal(rank.is_between(dropped, last, closed="left"), *near_target)
    )


def trusted_pairs(pairs: pl.DataFrame, language: Language) -> pl.DataFrame:
    """Pairs from a lexicon, keyed and in their given order. They have no count to rank them by."""
    return _keyed(pairs.select(_TERMS), language).unique(_TERMS, keep="first", maintain_order=True)


def top_hypernyms(
    trusted: pl.DataFrame, ranked: pl.DataFrame, settings: PairSettings
) -> pl.DataFrame:
    """The paper's sets H: the best k pairs of each hyponym, those of a lexicon first."""
    repeated = ranked.filter(pl.col("count") >= settings.min_count).select(trusted.columns)
    pairs = pl.concat([trusted, repeated]).unique(_TERMS, keep="first", maintain_order=True)
    return pairs.filter(pl.int_range(pl.len()).over("hyponym") < settings.top_k)


def _keyed(pairs: pl.DataFrame, language: Language) -> pl.DataFrame:
    return pairs.with_columns(
        *(language.normalise(pairs[term]).alias(term) for term in _TERMS),
        *(pl.col(term).alias(f"{term}_text") for term in _TERMS),
    ).filter(pl.col("hyponym") != pl.col("hypernym"), *(pl.col(term) != "" for term in _TERMS))
