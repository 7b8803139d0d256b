"""The phrases of a model that score low enough to be worth a look in the corpus."""

import polars as pl

from sumparts.discovery.novelty import idiom_likeness
from sumparts.model.methods import score_phrases
from sumparts.model.store import Store
from sumparts.signals.catalogue import LISTED

_SIZE = 20_000
# How far one unit of `idiom_likeness` above zero lowers the score of an unlisted phrase.
_LIKENESS_STEP = 0.04
_LOWEST_UNLISTED = 0.2


def shortlist(store: Store, min_count: int, *, listed_only: bool = False) -> pl.DataFrame:
    """The fields of `score`, with `key`, `listed` and the `estimate` that is to be shrunk.

    These are the lowest-scoring phrases. Listed ones could crowd out the new, so the lowest
    unlisted ones, names aside, are kept as well.
    """
    known = store.phrases.filter(
        pl.col("key").str.contains(" ", literal=True),
        pl.col("frequency") >= pl.when(LISTED).then(1).otherwise(min_count),
        LISTED | (not listed_only),
    ).select("key", pl.coalesce("phrase", "key").alias("phrase"))
    scores = score_phrases(store, known["phrase"]).with_columns(known["key"])
    signals = scores["signals"].struct.unnest()
    lowered = pl.col("score") - _LIKENESS_STEP * idiom_likeness(signals).clip(0)
    lowered = pl.min_horizontal("score", lowered.clip(_LOWEST_UNLISTED))
    scores = (
        scores.with_columns(listed=signals.select(LISTED).to_series())
        .with_columns(estimate=pl.when("listed").then("score").otherwise(lowered))
        # "couch potato lifestyle" scores low only for the phrase inside it.
        .filter(pl.col("score").is_not_null(), ~pl.col("basis").str.ends_with("inner phrase"))
        .sort("estimate", "key")
    )
    new = ~pl.col("listed") & (pl.col("signals").struct["capitalised"].fill_null(0) < 0.5)
    return scores.filter((pl.int_range(pl.len()) < _SIZE) | (new & (new.cum_sum() <= _SIZE // 2)))
