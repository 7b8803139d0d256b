"""The phrase's hypernyms against those of its words, in the Poincare ball (Eq. 6)."""

import logging
import math
from dataclasses import dataclass

import numpy as np
import polars as pl

from sumparts.arrays import Floats, Integers
from sumparts.embeddings import ball
from sumparts.indexing import find_keys
from sumparts.phrases.parts import Parts
from sumparts.signals.catalogue import TRIPLE
from sumparts.vectors import Vectors

_TRIPLES_AT_ONCE = 100_000

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class HypernymSets:
    """The embedded hypernyms of each term, as rows of the ball; -1 fills a short set."""

    terms: pl.Series
    members: Integers
    points: Floats
    names: pl.Series

    @classmethod
    def of(cls, top_pairs: pl.DataFrame, embedding: Vectors) -> HypernymSets:
        pairs = top_pairs.with_columns(point=find_keys(top_pairs["hypernym"], embedding.keys))
        pairs = pairs.filter(pl.col("point") >= 0)
        terms = pairs["hyponym"].unique(maintain_order=True)
        places = pairs.select(pl.int_range(pl.len()).over("hyponym")).to_series().to_numpy()
        # The extra last row of each array is what -1 selects.
        members = np.full((len(terms) + 1, places.max(initial=0) + 1), -1, np.int32)
        members[find_keys(pairs["hyponym"], terms), places] = pairs["point"]
        names = pl.repeat(None, len(embedding.keys) + 1, dtype=pl.String, eager=True)
        points = np.pad(embedding.matrix, ((0, 1), (0, 0)), constant_values=np.nan)
        return cls(terms, members, points, names.scatter(pairs["point"], pairs["hypernym_text"]))

    def of_keys(self, keys: pl.Series) -> Integers:
        return self.members[find_keys(keys, self.terms)]


def hypernymy_signals(
    phrases: pl.Series, parts: Parts, words: pl.Series, sets: HypernymSets, *, plain_sum: bool
) -> pl.DataFrame:
    """For each phrase: `poincare` with its winning triple, and `poincare_head`.

    `plain_sum` is the paper's v(b) + v(c). It can leave the ball, and such triples are skipped.
    """
    word_sets = sets.of_keys(words)
    own = sets.of_keys(phrases)[parts.rows]
    modifier, head = word_sets[parts.modifiers], word_sets[parts.heads]
    size = own.shape[1]
    best, best_head = np.full((2, len(own)), np.nan)
    winners = np.full((len(own), 3), -1)
    outside = sums_tried = 0
    covered = np.flatnonzero((own[:, 0] >= 0) & (head[:, 0] >= 0))
    for pairs in np.array_split(covered, len(covered) * size**3 // _TRIPLES_AT_ONCE + 1):
        a, b, c = (sets.points[members[pairs]] for members in (own, modifier, head))
        best_head[pairs], _ = _best(ball.similarity(a[:, :, None], c[:, None]))
        b, c = b[:, :, None], c[:, None]
        sums = b + c if plain_sum else ball.tangent_sum(b, c)
        squares = np.vecdot(sums, sums)
        outside, sums_tried = outside + (squares >= 1).sum(), sums_tried + (squares >= 0).sum()
        best[pairs], places = _best(ball.similarity(a[:, :, None, None], sums[:, None]))
        for slot, members in enumerate((own, modifier, head)):
            winners[pairs, slot] = members[pairs, places[slot]]
    winners[np.isnan(best)] = -1
    if outside:
        log.info(f"Eq. 6: skipped {outside:,} of {sums_tried:,} sums that left the ball")

    # The maximum of Eq. 6 also runs over the modifiers of a longer phrase.
    triples = {name: sets.names.gather(winners[:, n]) for n, name in enumerate(TRIPLE)}
    by_pair = pl.DataFrame(
        {"row": parts.rows, "poincare": best, "poincare_head": best_head, **triples}
    )
    by_phrase = (
        by_pair.fill_nan(None)
        .sort("poincare", descending=True, nulls_last=True, maintain_order=True)
        .unique("row", keep="first")
    )
    every_row = pl.DataFrame({"row": np.arange(len(phrases))})
    return every_row.join(by_phrase, on="row", how="left", maintain_order="left").drop("row")


def _best(similarities: Floats) -> tuple[Floats, tuple[Integers, ...]]:
    """For each item of the first axis: its highest value, NaN aside, and where that stands."""
    flat = similarities.reshape(-1, math.prod(similarities.shape[1:]))
    places = np.nan_to_num(flat, nan=-1).argmax(axis=1)
    return flat[np.arange(len(flat)), places], np.unravel_index(places, similarities.shape[1:])
