"""The parts that Jana et al.'s experiments are made of, each trained once."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from sumparts.arrays import Flags, Floats
from sumparts.config import PRESETS, Architecture, VectorSettings
from sumparts.evaluation.grid import Cell, train_cell
from sumparts.execution.fingerprints import files_fingerprint
from sumparts.formats.pairs import read_pair_batches
from sumparts.formats.streams import Source
from sumparts.formats.vectors import read_vectors
from sumparts.hypernyms.hearst import count_pairs
from sumparts.hypernyms.ranking import rank_pairs
from sumparts.hypernyms.selection import Hierarchy
from sumparts.model.paper import Targets, by_key
from sumparts.reproduction.workspace import StoredParts, Workspace
from sumparts.signals.hypernymy import HypernymSets
from sumparts.vectors import Vectors

MODEL_DP = Cell(k=5, m=10, drop=1)
"""The paper's name for its main setting."""
SHORT_DIM = 50
_SETTINGS = PRESETS["paper"]


@dataclass(frozen=True)
class PairList:
    """One list of pairs, from which each cell of the grid chooses. It may be sent to a worker."""

    pairs: pl.LazyFrame
    targets: Targets
    stored: StoredParts
    seed: int

    def ball(self, cell: Cell) -> tuple[Hierarchy, Vectors]:
        """The cell's pairs, and of its ball only the targets and their hypernyms."""
        terms = self.targets.terms
        hierarchy = Hierarchy.of(self.pairs, terms, cell.apply(_SETTINGS.pairs))

        def train() -> Vectors:
            ball = train_cell(hierarchy, _SETTINGS, self.seed)
            above = hierarchy.top.filter(pl.col("hyponym").is_in(terms.implode()))["hypernym"]
            kept = ball.keys.filter(ball.keys.is_in(pl.concat([terms, above]).implode()))
            return Vectors(kept, ball.lookup(kept))

        name = f"ball k={cell.k} m={cell.m} drop={cell.drop}"
        return hierarchy, self.stored.vectors(name, train, self.seed, terms)

    def hypernymy(self, cell: Cell) -> Floats:
        hierarchy, ball = self.ball(cell)
        sets = HypernymSets.of(hierarchy.top, ball)
        return self.targets.hypernymy(sets, as_published=True)["poincare"].to_numpy()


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

    def rows_of(self, name: str) -> Flags:
        return (self.ratings["set"] == name).to_numpy()

    def vectors(self, architecture: Architecture) -> Vectors:
        if architecture != "cbow" or (source := self.own_vectors) is None:
            return self.work.vectors(self.settings[architecture], self.targets)
        terms = self.targets.terms

        def read() -> Vectors:
            keyed = by_key(read_vectors(source, self.work.intake.encoding), self.work.language)
            return Vectors(terms, keyed.lookup(terms))

        return self.work.stored.vectors("own vectors", read, files_fingerprint([source]), terms)

    def short_vectors(self) -> Vectors:
        return self.work.vectors(replace(self.settings["cbow"], dim=SHORT_DIM), self.targets)

    @cached_property
    def cosines(self) -> dict[Architecture, Floats]:
        signals = {name: self.targets.distributional(self.vectors(name)) for name in self.settings}
        return {name: table["cosine"].to_numpy() for name, table in signals.items()}

    @cached_property
    def extracted(self) -> PairList:
        return self._pair_list("pairs", self.own_pairs)

    @cached_property
    def lexical(self) -> PairList:
        return self._pair_list("lexical pairs", self.lexicons)

    def _pair_list(self, name: str, sources: list[Source]) -> PairList:
        work, language = self.work, self.work.language

        def write(file: Path) -> None:
            lists = [read_pair_batches(s, work.intake.encoding, language.code) for s in sources]
            batches = itertools.chain(*lists or [count_pairs(work.corpus, language)])
            rank_pairs(batches, language, work.workers, file)

        origin = files_fingerprint(sources)
        pairs = pl.scan_parquet(work.stored.file(name, write, origin), glob=False)
        stored = StoredParts(work.stored.cache.within(origin))
        return PairList(pairs, self.targets, stored, work.seed)

    @cached_property
    def reduced(self) -> Flags:
        """The phrases that have vectors, and hypernyms for themselves and for both words."""
        signals = [*self.cosines.values(), self.extracted.hypernymy(MODEL_DP)]
        return np.asarray(np.isfinite(signals).all(axis=0))
