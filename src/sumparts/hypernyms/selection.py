"""Choosing, among ranked pairs, those that train the Poincare embedding."""

from dataclasses import dataclass

import polars as pl

from sumparts.config import PairSettings
from sumparts.hypernyms.ranking import TERMS


@dataclass(frozen=True)
class Hierarchy:
    edges: pl.DataFrame
    """What the ball is trained on: every trusted pair, and the selected ones of the rest."""
    top: pl.DataFrame
    """The paper's sets H: the best k pairs of each target, those of a lexicon first."""

    @classmethod
    def of(cls, ranked: pl.LazyFrame, targets: pl.Series, settings: PairSettings) -> Hierarchy:
        """`ranked` is what `rank_pairs` wrote. Only the chosen rows of it are held."""
        is_trusted = pl.col("count").is_null()
        edges = pl.concat(
            [ranked.filter(is_trusted), _select(ranked.filter(~is_trusted), targets, settings)]
        ).collect()
        top = (
            edges.filter(is_trusted | pl.col("hyponym").is_in(targets.implode()))
            .unique(TERMS, keep="first", maintain_order=True)
            .filter(pl.int_range(pl.len()).over("hyponym") < settings.top_k)
        )
        return cls(edges.select(TERMS), top.drop("count", "weight"))


def _select(counted: pl.LazyFrame, targets: pl.Series, settings: PairSettings) -> pl.LazyFrame:
    """Each target's best k hypernyms and hyponyms, and the best m% of all pairs less the very top.

    The percentages are shares of the whole ranked list, before the minimum count is applied.
    """
    size = counted.select(pl.len()).collect().item()
    dropped = int(size * settings.drop_percent / 100)
    last = int(size * settings.top_percent / 100)
    if settings.top_pairs is not None:
        last = dropped + settings.top_pairs
    rank = pl.col("rank")
    repeated = counted.filter(pl.col("count") >= settings.min_count).with_row_index("rank")
    near_target = pl.concat(
        repeated.filter(pl.col(term).is_in(targets.implode()))
        .group_by(term)
        .agg(rank.bottom_k(settings.top_k))
        .select(rank.explode(empty_as_null=False))
        .collect()
        for term in TERMS
    )
    in_background = rank.is_between(dropped, last, closed="left")
    return repeated.filter(in_background | rank.is_in(near_target["rank"].implode())).drop("rank")
