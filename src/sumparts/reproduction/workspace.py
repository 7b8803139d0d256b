"""The trained parts of an experiment, kept in a folder so that a later run finds them."""

import logging
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import polars as pl

from sumparts.config import VectorSettings
from sumparts.corpus.intake import Intake, temporary_corpus
from sumparts.corpus.shards import Corpus
from sumparts.embeddings.training import Trainer, corpus_trainer
from sumparts.execution.cache import Cache
from sumparts.execution.workers import Workers
from sumparts.formats.streams import Sources
from sumparts.languages import Language
from sumparts.model.paper import Targets
from sumparts.phrases.parts import find_parts
from sumparts.vectors import Vectors

_TABLE = "table.parquet"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class StoredParts:
    """The `inputs` of a part are whatever it depends on besides the corpus."""

    cache: Cache

    def file(self, name: str, write: Callable[[Path], object], *inputs: object) -> Path:
        def fill(folder: Path) -> None:
            log.info(f"making {name}")
            write(folder / _TABLE)

        return self.cache.entry(name, inputs, fill) / _TABLE

    def table(self, name: str, make: Callable[[], pl.DataFrame], *inputs: object) -> pl.DataFrame:
        file = self.file(name, lambda file: make().write_parquet(file), *inputs)
        return pl.read_parquet(file, glob=False)

    def vectors(self, name: str, make: Callable[[], Vectors], *inputs: object) -> Vectors:
        def as_table() -> pl.DataFrame:
            vectors = make()
            return pl.DataFrame({"key": vectors.keys, "vector": vectors.matrix})

        table = self.table(name, as_table, *inputs)
        return Vectors(table["key"], table["vector"].to_numpy())


@dataclass
class Workspace:
    cache: Cache
    sources: Sources
    intake: Intake
    workers: Workers
    seed: int
    cleanup: ExitStack
    _trainers: dict[object, Trainer] = field(default_factory=dict)

    @property
    def language(self) -> Language:
        assert self.intake.language
        return self.intake.language

    @cached_property
    def corpus(self) -> Corpus:
        opening = temporary_corpus(self.sources, self.intake, self.workers, self.cache)
        return self.cleanup.enter_context(opening)

    @cached_property
    def stored(self) -> StoredParts:
        return StoredParts(self.cache.within(self.corpus.origin))

    @cached_property
    def word_counts(self) -> pl.DataFrame:
        return self.stored.table("word counts", self.corpus.word_counts)

    def targets(self, phrases: pl.Series) -> Targets:
        parts = find_parts(phrases, self.language, self.word_counts)
        return Targets(self.language.normalise(phrases), parts, self.word_counts["key"])

    def vectors(
        self, settings: VectorSettings, targets: Targets, *, joined: bool = True
    ) -> Vectors:
        """The vectors of the targets and their words. As in the papers, no other phrase is
        joined."""
        terms = targets.terms
        phrases = terms.filter(terms.str.contains(" ", literal=True) & joined)

        def train() -> Vectors:
            stream = settings.min_count, tuple(phrases)
            if stream not in self._trainers:
                opening = corpus_trainer(
                    self.corpus, self.word_counts, phrases, min_count=settings.min_count,
                    leftmost=True, seed=self.seed,
                )  # fmt: skip
                self._trainers[stream] = self.cleanup.enter_context(opening)
            return Vectors(terms, self._trainers[stream].train(settings).lookup(terms))

        name = f"{settings.architecture} {settings.dim}{'' if joined else ' unjoined'}"
        inputs = settings, self.seed, self.workers.repeats, terms, joined
        return self.stored.vectors(name, train, *inputs)
