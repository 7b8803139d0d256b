"""One way in to every vector model."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from sumparts.arrays import Floats
from sumparts.config import VectorSettings
from sumparts.corpus.shards import Corpus
from sumparts.embeddings.cooccurrence import Cooccurrences, count_cooccurrences
from sumparts.embeddings.glove import train_glove
from sumparts.embeddings.vocabulary import Vocabulary
from sumparts.embeddings.word2vec import train_word2vec
from sumparts.errors import UsageError
from sumparts.execution.cache import Cache
from sumparts.execution.paging import passing_through
from sumparts.execution.workers import Workers
from sumparts.phrases.joining import Stream, join_phrases
from sumparts.vectors import Vectors

_RUN = "vectors.npy"
Run = Callable[[VectorSettings, int, np.random.Generator], Floats]
"""One training, given its settings and its threads. It may be sent to another machine."""


@dataclass(frozen=True)
class Trainer:
    """Trains any number of models on one stream. Those that can share their counts do."""

    stream: Stream
    word_counts: pl.DataFrame
    scratch: Path
    workers: Workers
    seed: int
    _counted: dict[object, Cooccurrences] = field(default_factory=dict)

    def train(
        self,
        settings: VectorSettings,
        min_phrase_count: int | None = None,
        finished_runs: Cache | None = None,
    ) -> Vectors:
        """Vectors for the keys frequent enough, the most frequent first."""
        vocabulary = Vocabulary.of(self.stream, settings.min_count, min_phrase_count)
        matrix = np.empty((len(vocabulary.keys), settings.dim), np.float32)
        shares = np.array_split(matrix, min(settings.runs, settings.dim), axis=1)
        dims, seed = [columns.shape[1] for columns in shares], self.seed
        run = self._prepare(vocabulary, settings)

        def train_share(number: int, threads: int) -> Floats:
            own, random = replace(settings, dim=dims[number]), np.random.default_rng([seed, number])
            if finished_runs is None or len(dims) == 1:
                return run(own, threads, random)
            entry = finished_runs.entry(
                "run", number, lambda at: np.save(at / _RUN, run(own, threads, random))
            )
            vectors: Floats = np.load(entry / _RUN)
            return vectors

        trained = self.workers.map_trainings(train_share, range(len(shares)))
        for columns in shares:
            columns[:] = next(trained)
            if not np.isfinite(columns).all():
                raise UsageError(f"training diverged at --rate {settings.rate}; give a lower one")
        return Vectors(vocabulary.keys, matrix)

    def _prepare(self, vocabulary: Vocabulary, settings: VectorSettings) -> Run:
        stream = self.stream
        if settings.architecture == "glove":
            return partial(train_glove, self._count(vocabulary, settings), len(vocabulary.keys))
        if settings.architecture == "ppmi-svd":
            from sumparts.embeddings.ppmi import train_ppmi_svd

            # Untagged text has no nouns or verbs, and there every word is a context.
            tagged = pl.col("noun") + pl.col("verb")
            others = self.word_counts.filter(2 * tagged <= pl.col("count"), tagged.sum() > 0)["key"]
            is_context = ~vocabulary.keys.is_in(others.implode()).to_numpy()
            is_context &= vocabulary.counts >= settings.context_floor(len(stream.ids))
            counts = self._count(vocabulary, settings)
            return lambda own, _, random: train_ppmi_svd(counts, is_context, own, random)

        def word2vec(own: VectorSettings, threads: int, random: np.random.Generator) -> Floats:
            with passing_through(ids := stream.ids):
                return train_word2vec(ids, vocabulary, own, threads, random)

        return word2vec

    def _count(self, vocabulary: Vocabulary, settings: VectorSettings) -> Cooccurrences:
        name = vocabulary.rows.tobytes(), settings.window, settings.sample
        if name not in self._counted:
            folder = Path(tempfile.mkdtemp(dir=self.scratch))
            self._counted[name] = count_cooccurrences(
                self.stream.ids, vocabulary, settings, folder, self.workers.threads, self.seed
            )
        return self._counted[name]


@contextmanager
def corpus_trainer(
    corpus: Corpus,
    word_counts: pl.DataFrame,
    phrases: pl.Series,
    *,
    min_count: int,
    leftmost: bool = False,
    seed: int = 0,
) -> Iterator[Trainer]:
    """A trainer for the corpus with these phrases joined."""
    words = word_counts.filter(pl.col("count") >= min_count)["key"]
    with corpus.workers.temporary_folder() as scratch:
        stream = join_phrases(corpus, words, phrases, scratch / "stream", leftmost=leftmost)
        yield Trainer(stream, word_counts, scratch, corpus.workers, seed)
