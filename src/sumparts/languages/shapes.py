"""The shapes of noun phrases, by which a language tells the miner what to look for."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from sumparts.arrays import Flags
from sumparts.languages.tokens import Tokens

# A spelling with less than this share of the uses is taken for a slip or a special case.
USUAL_SHARE = 0.1


@dataclass(frozen=True)
class Shape:
    """Adjacent words that make a phrase. Where two shapes fit the same words, the first counts."""

    pattern: str
    head: int
    slots: tuple[Flags, ...]
    """For each word of the phrase, which tokens can be that word."""


def has_dependencies(tokens: Tokens) -> Flags:
    """Which tokens come with a treebank's dependencies."""
    if "head_offset" not in tokens.types.columns:
        return np.zeros(len(tokens.ids), bool)
    return tokens.where(pl.col("head_offset").is_not_null() & pl.col("deprel").is_not_null())


def dependents(tokens: Tokens, relation: str, offset: int) -> Flags:
    """Which tokens depend on the token `offset` places on, by `relation` or a subtype of it."""
    if "head_offset" not in tokens.types.columns:
        return np.zeros(len(tokens.ids), bool)
    related = pl.col("deprel").str.split(":").list.first() == relation
    return tokens.where((related & (pl.col("head_offset") == offset)).fill_null(False))


def usual_spellings(spellings: pl.DataFrame) -> pl.DataFrame:
    """The lower-case spelling with an uninflected head where people use it, else the commonest."""
    phrase, frequency = pl.col("phrase"), pl.col("frequency")
    lower = phrase.str.to_lowercase()

    def head_of(text: pl.Expr) -> pl.Expr:
        return text.str.split(" ").list.get("head_index", null_on_oob=True)

    plainest_first = [
        frequency >= USUAL_SHARE * frequency.sum().over("key"),
        head_of(lower) == head_of(pl.col("key")),
        phrase == lower,
        frequency,
        phrase,
    ]
    return spellings.sort(plainest_first, descending=True).group_by("key").agg(phrase.first())
