"""The build stages of Jana et al.'s method: vectors, the hypernym ball, and their signals."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from sumparts.config import BuildSettings
from sumparts.hypernyms.selection import rank_pairs, select_edges, top_hypernyms, trusted_pairs
from sumparts.indexing import find_keys
from sumparts.languages import Language
from sumparts.phrases.parts import Parts
from sumparts.signals.distributional import distributional_signals
from sumparts.signals.hypernymy import HypernymSets, hypernymy_signals
from sumparts.vectors import Vectors, blocks, take


def by_key(vectors: Vectors, language: Language) -> Vectors:
    """Vectors from elsewhere, under our keys. Of the spellings that share one, the key's own wins,
    then one in lower case, then the first."""
    spelling, key = pl.col("spelling"), pl.col("key")
    usable = np.flatnonzero(~np.isnan(vectors.matrix[:, 0]))
    terms = vectors.keys.gather(usable)
    chosen = (
        pl.DataFrame({"row": usable, "spelling": terms, "key": language.normalise(terms)})
        .filter(key != "")
        .sort(spelling != key, spelling != spelling.str.to_lowercase(), "row")
        .unique("key", keep="first")
        .sort("row")
    )
    return Vectors(chosen["key"], vectors.matrix[chosen["row"].to_numpy()])


@dataclass(frozen=True)
class Hierarchy:
    ranked: pl.DataFrame
    edges: pl.DataFrame
    top: pl.DataFrame


def make_hierarchy(
    pairs: pl.DataFrame, targets: pl.Series, language: Language, settings: BuildSettings
) -> Hierarchy:
    """Pairs with a `count` are ranked and selected. Those without are trusted, and all kept."""
    ranked = rank_pairs(pairs.drop_nulls("count"), language)
    trusted = trusted_pairs(pairs.filter(pl.col("count").is_null()), language)
    selected = select_edges(ranked, targets, settings.pairs).select(trusted.columns)
    return Hierarchy(
        ranked, pl.concat([trusted, selected]), top_hypernyms(trusted, ranked, settings.pairs)
    )


def paper_signals(
    keys: pl.Series,
    parts: Parts,
    words: pl.Series,
    vectors: Vectors,
    sets: HypernymSets,
    *,
    literal: bool,
) -> pl.DataFrame:
    """For each phrase, Eq. 1 and its kin, and Eq. 6's maximum with its triple."""
    word_rows = find_keys(words, vectors.keys)
    rows = [
        find_keys(keys, vectors.keys)[parts.rows],
        word_rows[parts.modifiers],
        word_rows[parts.heads],
    ]
    pieces = [
        distributional_signals(*(take(vectors.matrix, ids[part]) for ids in rows))
        for part in blocks(len(parts.rows))
    ]
    by_pair = {name: np.concatenate([piece[name] for piece in pieces]) for name in pieces[0]}
    hypernymy = hypernymy_signals(keys, parts, words, sets, plain_sum=literal)
    return parts.by_phrase(by_pair).hstack(hypernymy.cast({pl.Float64: pl.Float32}))
