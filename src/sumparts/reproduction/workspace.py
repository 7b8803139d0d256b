"""The trained parts of an experiment, kept in a folder so that a later run finds them."""

import hashlib
import logging
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import polars as pl

from sumparts import __version__
from sumparts.config import VectorSettings
from sumparts.corpus.shards import Corpus, write_corpus
from sumparts.embeddings.training import Trainer, corpus_trainer
from sumparts.formats.atomic import replacing
from sumparts.formats.corpus import corpus_files
from sumparts.formats.streams import Source, Sources, file_digest
from sumparts.languages import Language
from sumparts.model.paper import Targets
from sumparts.phrases.parts import find_parts
from sumparts.vectors import Vectors

log = logging.getLogger(__name__)


@dataclass
class Workspace:
    """Each part is stored under a digest of all that it was made from, and appears only whole."""

    folder: Path
    sources: Sources
    language: Language
    threads: int
    seed: int
    encoding: str | None
    open_trainers: ExitStack
    _trainers: dict[object, Trainer] = field(default_factory=dict)

    @cached_property
    def _origin(self) -> tuple[object, ...]:
        files = [file_digest(file) for file in corpus_files(self.sources)]
        return __version__, self.language.code, self.encoding, files

    def _made(self, name: str, make: Callable[[Path], object], *inputs: object) -> Path:
        digest = hashlib.sha256(repr((self._origin, inputs)).encode()).hexdigest()
        path = self.folder / f"{name}-{digest[:16]}"
        if not path.exists():
            log.info(f"making {name}")
            with replacing(path) as draft:
                make(draft)
        return path

    def table(self, name: str, make: Callable[[], pl.DataFrame], *inputs: object) -> pl.DataFrame:
        """`inputs` are whatever the table depends on besides the corpus; their reprs count."""
        path = self._made(name, lambda draft: make().write_parquet(draft), *inputs)
        return pl.read_parquet(path, glob=False)

    def stored_vectors(self, name: str, make: Callable[[], Vectors], *inputs: object) -> Vectors:
        def as_table() -> pl.DataFrame:
            vectors = make()
            return pl.DataFrame({"key": vectors.keys, "vector": vectors.matrix})

        table = self.table(name, as_table, *inputs)
        return Vectors(table["key"], table["vector"].to_numpy())

    @cached_property
    def corpus(self) -> Corpus:
        def write(draft: Path) -> None:
            write_corpus(
                self.sources, draft, self.language, threads=self.threads, encoding=self.encoding
            )

        return Corpus(self._made("corpus", write), self.threads)

    @cached_property
    def word_counts(self) -> pl.DataFrame:
        return self.table("word counts", lambda: self.corpus.word_counts())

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
                    leftmost=True, seed=self.seed, beside=self.folder,
                )  # fmt: skip
                self._trainers[stream] = self.open_trainers.enter_context(opening)
            return Vectors(terms, self._trainers[stream].train(settings).lookup(terms))

        name = f"{settings.architecture} {settings.dim}{'' if joined else ' unjoined'}"
        return self.stored_vectors(name, train, settings, self.seed, terms.to_list(), joined)


def digests(sources: list[Source]) -> list[str | None]:
    """Of files, or of all the files in folders."""
    paths = [Path(source) for source in sources]
    return [file_digest(file) for path in paths for file in [path, *sorted(path.rglob("*"))]]
