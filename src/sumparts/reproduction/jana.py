"""The parts that Jana et al.'s experiments are made of, each trained once."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from sumparts.arrays import Flags, Floats
from sumparts.config import PRESETS, Architecture, VectorSettings
from sumparts.evaluation.grid import Cell, train_cell
from sumparts.formats.pairs import NO_PAIRS, read_pairs
from sumparts.formats.streams import Source
from sumparts.formats.vectors import read_vectors
from sumparts.hypernyms.hearst import count_pairs
from sumparts.model.paper import Hierarchy, Targets, by_key, order_pairs
from sumparts.reproduction.workspace import Workspace, digests
from sumparts.signals.hypernymy import HypernymSets
from sumparts.vectors import Vectors

Digests = list[str | None]
MODEL_DP = Cell(k=5, m=10, drop=1)
SHORT_DIM = 50
_SETTINGS = PRESETS["paper"]


@dataclass
class JanaParts:
    """Every array has a row for each row of `ratings`, which holds all the sets."""

    work: Workspace
    ratings: pl.DataFrame
    settings: Mapping[Architecture, VectorSettings]
    own_vectors: Source | None
    """In place of CBOW."""
    own_pairs: list[Source]
    """In place of the Hearst pairs."""
    lexicons: list[Source]

    @cached_property
    def targets(self) -> Targets:
        return self.work.targets(self.ratings["phrase"])

    @cached_property
    def truth(self) -> Floats:
        return self.ratings["rating"].to_numpy()

    def phrases_and_sentences(self, name: str) -> Flags:
        return (self.ratings["set"] == name).to_numpy()

    def vectors(self, architecture: Architecture) -> Vectors:
        if architecture != "cbow" or (source := self.own_vectors) is None:
            return self.work.vectors(self.settings[architecture], self.targets)
        terms = self.targets.terms

        def read() -> Vectors:
            keyed = by_key(read_vectors(source, self.work.encoding), self.work.language)
            return Vectors(terms, keyed.lookup(terms))

        return self.work.stored_vectors("own vectors", read, digests([source]), terms.to_list())

    def short_vectors(self) -> Vectors:
        return self.work.vectors(replace(self.settings["cbow"], dim=SHORT_DIM), self.targets)

    @cached_property
    def cosines(self) -> dict[Architecture, Floats]:
        signals = {name: self.targets.distributional(self.vectors(name)) for name in self.settings}
        return {name: table["cosine"].to_numpy() for name, table in signals.items()}

    @cached_property
    def _listed(self) -> tuple[pl.DataFrame, Digests]:
        return self._read_pairs("lexical pairs", self.lexicons)

    @cached_property
    def _extracted(self) -> tuple[pl.DataFrame, Digests]:
        return self._read_pairs("pairs", self.own_pairs)

    def _read_pairs(self, name: str, sources: list[Source]) -> tuple[pl.DataFrame, Digests]:
        work, origin = self.work, digests(sources)

        def gather() -> pl.DataFrame:
            listed = [read_pairs(source, work.encoding, work.language.code) for source in sources]
            found = listed or [count_pairs(work.corpus, work.language)]
            return order_pairs(pl.concat([NO_PAIRS, *found], how="diagonal_relaxed"), work.language)

        return work.table(name, gather, origin), origin

    def pairs(self, *, lexical: bool = False) -> pl.DataFrame:
        return (self._listed if lexical else self._extracted)[0]

    def hierarchy(self, cell: Cell, *, lexical: bool = False) -> Hierarchy:
        pairs = self.pairs(lexical=lexical)
        return Hierarchy.of(pairs, self.targets.terms, cell.apply(_SETTINGS.pairs))

    def ball(self, cell: Cell, *, lexical: bool = False) -> Vectors:
        """The points of the targets and of their hypernyms."""
        terms = self.targets.terms

        def train() -> Vectors:
            hierarchy = self.hierarchy(cell, lexical=lexical)
            ball = train_cell(hierarchy, _SETTINGS, self.work.seed)
            above = hierarchy.top.filter(pl.col("hyponym").is_in(terms.implode()))["hypernym"]
            kept = ball.keys.filter(ball.keys.is_in(pl.concat([terms, above]).implode()))
            return Vectors(kept, ball.lookup(kept))

        name = f"{'lexical ' * lexical}ball k={cell.k} m={cell.m} drop={cell.drop}"
        _, origin = self._listed if lexical else self._extracted
        inputs = origin, _SETTINGS.pairs, _SETTINGS.poincare
        return self.work.stored_vectors(name, train, inputs, self.work.seed, terms.to_list())

    def hypernymy(self, cell: Cell, *, lexical: bool = False) -> Floats:
        sets = HypernymSets.of(
            self.hierarchy(cell, lexical=lexical).top, self.ball(cell, lexical=lexical)
        )
        return self.targets.hypernymy(sets, literal=True)["poincare"].to_numpy()

    @cached_property
    def reduced(self) -> Flags:
        """The phrases that have vectors, and hypernyms for themselves and for both words."""
        signals = [*self.cosines.values(), self.hypernymy(MODEL_DP)]
        return np.asarray(np.isfinite(signals).all(axis=0))
