"""Longer phrases: "couch potato lifestyle" is less literal than its three words suggest."""

from collections.abc import Callable

import polars as pl

from sumparts.model.queries import Query, look_up, stored_rows
from sumparts.model.store import Store
from sumparts.signals.catalogue import LISTED

# Two of the three words are in the inner phrase.
_INNER_SHARE = 2 / 3


def heed_inner_phrases(
    store: Store, query: Query, scores: pl.DataFrame, score: Callable[[Query], pl.DataFrame]
) -> pl.DataFrame:
    """Lower a long phrase's scores towards those of the least literal word pair inside it.

    Only a pair that a dictionary lists counts, and only in a phrase that none lists.
    """
    longer = query.keys.str.count_matches(" ", literal=True) > 1
    if not longer.any():
        return scores
    rows = (longer & query.parts.phrases["reason"].is_null() & ~_is_listed(query.stored)).arg_true()
    if rows.is_empty():
        return scores
    word = pl.col("word")
    pairs = (
        pl.DataFrame({"row": rows, "word": query.keys.gather(rows).str.split(" ")})
        .explode("word")
        .select("row", key=word + " " + word.shift(-1).over("row"))
        .drop_nulls()
    )
    pairs = pairs.filter(_is_listed(stored_rows(store, pairs["key"])))
    if pairs.is_empty():
        return scores
    heads = store.language.word_keys(query.parts.phrases["head"].gather(pairs["row"]))
    inner = (
        score(look_up(store, pairs["key"]))
        .select(pl.col("score", "head_score", "modifier_score").name.prefix("inner_"))
        .with_columns(pairs["row"], holds_head=pairs["key"].str.split(" ").list.last() == heads)
        .sort("inner_score", maintain_order=True)
        .unique("row", keep="first")
    )
    drop = (pl.col("inner_score") - pl.col("score")).clip(upper_bound=0).fill_null(0)
    shift = _INNER_SHARE * drop
    modifier = pl.when("holds_head").then("inner_modifier_score").otherwise("inner_score")
    return (
        scores.with_row_index("row")
        .join(inner, on="row", how="left", maintain_order="left")
        .with_columns(
            (pl.selectors.by_name("score", "low", "high", require_all=False) + shift).clip(0, 1),
            pl.min_horizontal("head_score", pl.when("holds_head").then("inner_head_score")),
            pl.min_horizontal("modifier_score", modifier),
            pl.when(shift < 0).then(pl.col("basis") + "+inner phrase").otherwise("basis"),
        )
        .select(scores.columns)
    )


def _is_listed(stored: pl.DataFrame) -> pl.Series:
    return stored.select(LISTED.fill_null(False)).to_series()
