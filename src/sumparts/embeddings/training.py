"""One way in to every vector model."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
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
from sumparts.phrases.joining import Stream, join_phrases
from sumparts.vectors import Vectors


@dataclass(frozen=True)
class Trainer:
    """Trains any number of models on one stream. Those that can share their counts do."""

    stream: Stream
    word_counts: pl.DataFrame
    scratch: Path
    threads: int
    seed: int
    _counted: dict[object, Cooccurrences] = field(default_factory=dict)

    def train(self, settings: VectorSettings, min_phrase_count: int | None = None) -> Vectors:
        """Vectors for the keys frequent enough, the most frequent first."""
        vocabulary = Vocabulary.of(self.stream, settings.min_count, min_phrase_count)
        random = np.random.default_rng(self.seed)
        matrix = np.empty((len(vocabulary.keys), settings.dim), np.float32)
        for columns in np.array_split(matrix, min(settings.runs, settings.dim), axis=1):
            own = replace(settings, dim=columns.shape[1])
            columns[:] = self._train_once(vocabulary, own, random)
        if not np.isfinite(matrix).all():
            raise UsageError(f"training diverged at --rate {settings.rate}; give a lower one")
        return Vectors(vocabulary.keys, matrix)

    def _train_once(
        self, vocabulary: Vocabulary, settings: VectorSettings, random: np.random.Generator
    ) -> Floats:
        if settings.architecture == "glove":
            counts = self._count(vocabulary, settings)
            return train_glove(counts, len(vocabulary.keys), settings, self.threads, random)
        if settings.architecture == "ppmi-svd":
            from sumparts.embeddings.ppmi import train_ppmi_svd

            # Untagged text has no nouns or verbs, and there every word is a context.
            tagged = pl.col("noun") + pl.col("verb")
            others = self.word_counts.filter(2 * tagged <= pl.col("count"), tagged.sum() > 0)["key"]
            is_context = ~vocabulary.keys.is_in(others.implode()).to_numpy()
            is_context &= vocabulary.counts >= settings.context_floor(len(self.stream.ids))
            return train_ppmi_svd(self._count(vocabulary, settings), is_context, settings, random)
        return train_word2vec(self.stream.ids, vocabulary, settings, self.threads, random)

    def _count(self, vocabulary: Vocabulary, settings: VectorSettings) -> Cooccurrences:
        name = vocabulary.rows.tobytes(), settings.window, settings.sample
        if name not in self._counted:
            folder = Path(tempfile.mkdtemp(dir=self.scratch))
            self._counted[name] = count_cooccurrences(
                self.stream.ids, vocabulary, settings, folder, self.threads, self.seed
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
    beside: Path | None = None,
) -> Iterator[Trainer]:
    """A trainer for the corpus with these phrases joined. Its working files go under `beside`."""
    words = word_counts.filter(pl.col("count") >= min_count)["key"]
    with tempfile.TemporaryDirectory(prefix="sumparts-", dir=beside) as scratch:
        stream = join_phrases(corpus, words, phrases, Path(scratch, "stream"), leftmost=leftmost)
        yield Trainer(stream, word_counts, Path(scratch), corpus.threads, seed)
