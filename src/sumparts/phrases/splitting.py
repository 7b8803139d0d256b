"""Splitting a closed compound into its two words: "deadline" into "dead" and "line"."""

import numpy as np
import polars as pl

from sumparts.indexing import find_keys, nullable
from sumparts.languages import Language

_SHORTEST_PART = 3
_LONGEST_COMPOUND = 40
_FEWEST_USES = 5
_PLURAL_OPENING = 0.3


def split_compounds(compounds: pl.Series, language: Language, words: pl.DataFrame) -> pl.Series:
    """The two words of each compound as a list, or null where it has none.

    The cut with the most frequent words wins (Koehn and Knight 2003).
    """
    word, cut = pl.col("word"), pl.col("cut")
    length = word.str.len_chars().cast(pl.Int64)
    cuts = (
        compounds.unique()
        .to_frame("word")
        .filter(length.is_between(2 * _SHORTEST_PART, _LONGEST_COMPOUND))
        .with_columns(cut=pl.int_ranges(_SHORTEST_PART, length - _SHORTEST_PART + 1))
        .explode("cut")
        .select(word, left=word.str.head(cut), right=word.str.slice(cut))
        .filter(pl.col("right").str.starts_with(language.compound_link))
        .with_columns(pl.col("right").str.strip_prefix(language.compound_link))
    )
    lower_case = pl.col("count") - pl.col("capitalised")
    # Nearly any short string is somebody's name: the "dow" of "window".
    is_word = (pl.col("key").str.len_chars() > 4) | (
        lower_case >= pl.max_horizontal(_FEWEST_USES, pl.col("count") / 10)
    )
    keys = language.word_keys(pl.concat([cuts["left"], cuts["right"].alias("left")]))
    found = pl.col("key", "count", "capitalised").gather(nullable(find_keys(keys, words["key"])))
    commonness = words.select(found).select(((lower_case + 2).log() * is_word).fill_null(0))
    strength = commonness.to_numpy().reshape(2, -1).prod(axis=0)
    left, right = keys.head(len(cuts)), keys.slice(len(cuts))
    # A plural seldom opens a compound: "gunslinger" is not "guns linger".
    strength *= np.where(left == cuts["left"], 1, _PLURAL_OPENING)
    strength *= ~(
        left.is_in(list(language.prefixes)) | right.is_in(list(language.suffixes))
    ).to_numpy()
    best = (
        cuts.with_columns(strength=strength)
        .filter(pl.col("strength") > 0)
        .sort("strength", "left", descending=[True, False])
        .unique("word", keep="first")
        .select(word, halves=pl.concat_list("left", "right"))
    )
    rows = compounds.to_frame("word").join(best, on="word", how="left", maintain_order="left")
    return rows["halves"]
