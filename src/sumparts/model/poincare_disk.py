"""A phrase, its words and their hypernyms as points of the Poincare disk."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import polars as pl

from sumparts.config import PoincareSettings
from sumparts.embeddings import ball
from sumparts.indexing import find_keys
from sumparts.model.queries import look_up
from sumparts.model.store import Store
from sumparts.vectors import Vectors

Role = Literal["phrase", "modifier", "head", "hypernym"]
_HYPERNYMS = 4
_SIBLINGS = 12
_NEIGHBOURHOOD = PoincareSettings(dim=10, epochs=50, negative=10, rate=0.05, l2=0.5, burn_in=10)


@dataclass(frozen=True)
class Point:
    text: str
    role: Role
    x: float
    y: float


@dataclass(frozen=True)
class Disk:
    source: Literal["model", "neighbourhood"]
    """The model's own ball, or one trained on the hypernym pairs around this phrase."""
    pairs: int | None
    """How many pairs the neighbourhood has."""
    points: list[Point]
    edges: list[tuple[int, int]]
    """The places among the points of a term and of one of its hypernyms."""


class Atlas:
    """Draws the disks of one model, and keeps the hypernym pairs that they all need."""

    def __init__(self, store: Store) -> None:
        self._store = store

    @cached_property
    def _pairs(self) -> pl.DataFrame:
        named = self._store.hypernyms
        distinct = named["hypernym"].unique()
        keys = self._store.language.normalise(distinct)
        return named.select(
            hyponym="key", text="hypernym", hypernym=pl.col("hypernym").replace(distinct, keys)
        ).filter(pl.col("hyponym") != pl.col("hypernym"))

    @cached_property
    def _ball(self) -> Vectors | None:
        return self._store.folder.read_vectors("ball") if self._store.holds("ball.npy") else None

    def disk(self, phrase: str) -> Disk:
        """A term without hypernyms has no place in the ball, and is left out."""
        terms = self._terms(phrase)
        own = self._best_hypernyms(terms["key"])
        if own.is_empty():
            return Disk("neighbourhood", 0, [], [])
        terms = terms.filter(pl.col("key").is_in(own["hyponym"].implode()))
        above = own.select(key="hypernym", text="text", role=pl.lit("hypernym"))
        shown = pl.concat([terms, above]).unique("key", keep="first", maintain_order=True)

        vectors, pairs = self._ball, None
        if vectors is None or (find_keys(terms["key"], vectors.keys) < 0).any():
            from sumparts.embeddings.poincare import train_poincare

            edges = self._neighbourhood(own)
            vectors, pairs = train_poincare(edges, _NEIGHBOURHOOD), len(edges)
        shown = shown.filter(find_keys(shown["key"], vectors.keys) >= 0)
        places = ball.to_disk(vectors.lookup(shown["key"])).round(4).tolist()
        ends = np.column_stack([find_keys(own[n], shown["key"]) for n in ("hyponym", "hypernym")])
        return Disk(
            "model" if pairs is None else "neighbourhood",
            pairs,
            [
                Point(*row, *at)
                for row, at in zip(shown["text", "role"].rows(), places, strict=True)
            ],
            [(low, high) for low, high in ends.tolist() if high >= 0],
        )

    def _terms(self, phrase: str) -> pl.DataFrame:
        query = look_up(self._store, pl.Series([phrase]))
        parts = query.parts.phrases.row(0, named=True)
        words = [(w, role) for role in ("modifier", "head") for w in (parts[role] or "").split()]
        terms = pl.DataFrame([(phrase, "phrase"), *words], ["text", "role"], orient="row")
        keys = self._store.language.normalise(terms["text"])
        keys[0] = query.stored["key"][0] or keys[0]
        return terms.select(keys.alias("key"), "text", "role")

    def _best_hypernyms(self, keys: pl.Series) -> pl.DataFrame:
        pairs = self._pairs.filter(pl.col("hyponym").is_in(keys.implode()))
        return pairs.filter(pl.int_range(pl.len()).over("hyponym") < _HYPERNYMS)

    def _neighbourhood(self, own: pl.DataFrame) -> pl.DataFrame:
        """The pairs `own`, the pairs above their hypernyms, and a sample of those below them.

        A hypernym with more hyponyms keeps more of them, which draws it towards the centre.
        """
        below = self._pairs.filter(pl.col("hypernym").is_in(own["hypernym"].implode()))
        kept = pl.int_range(pl.len()).shuffle(0) < _SIBLINGS * pl.len().log1p()
        above = self._best_hypernyms(own["hypernym"])
        pairs = pl.concat([own, above, below.filter(kept.over("hypernym"))])
        return pairs.select("hyponym", "hypernym").unique(maintain_order=True)
