"""Training alone: two threads against one, and against the machine's two limits.

The arithmetic limit is fused multiply-adds on registers. The memory limit is reading and changing
random rows of a matrix far larger than the caches, each asked for well ahead.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl
from measuring import timed

from sumparts.compiled import kernel
from sumparts.config import PoincareSettings, VectorSettings
from sumparts.corpus.intake import Intake, temporary_corpus
from sumparts.embeddings.kernels import simd
from sumparts.embeddings.kernels.negative_sampling import EXAMPLES_PER_NEGATIVE
from sumparts.embeddings.kernels.sampling import random_state
from sumparts.embeddings.kernels.word2vec import Text, new_windows, read_piece
from sumparts.embeddings.poincare import train_poincare
from sumparts.embeddings.subwords import find_subwords
from sumparts.embeddings.training import corpus_trainer
from sumparts.embeddings.vocabulary import Vocabulary
from sumparts.embeddings.word2vec import train_word2vec
from sumparts.execution import ordered_map
from sumparts.execution.workers import Workers
from sumparts.formats.pairs import read_pairs
from timing.inputs import Inputs
from timing.running import THREADS, Peer, Row, best_in_turns
from timing.training import MODELS

_SUMS = 6
_TURNS = 2


@kernel
def _multiply_add(matrix, turns):
    sums, factor = simd.registers(matrix, _SUMS), simd.load(matrix, 0, 0)
    for row in range(_SUMS):
        simd.store(sums, row, 0, simd.load(matrix, row, 0))
    for _ in range(turns):
        for row in range(_SUMS):
            simd.store(sums, row, 0, simd.load(sums, row, 0) * factor + factor)
    for row in range(_SUMS):
        simd.store(matrix, row, 0, simd.load(sums, row, 0))


@kernel
def _change_rows(matrix, rows):
    for turn in range(len(rows) - 8):
        simd.prefetch(matrix, rows[turn + 8])
        simd.scale_row(matrix, rows[turn], 0.5)


def _limit(work: Callable[[int], object], amount: int) -> tuple[float, float]:
    """The `amount` that all threads do in a second, and their gain over one."""
    shared, alone = best_in_turns(
        lambda threads: timed(lambda: list(ordered_map(work, range(THREADS), threads)))[0], 3
    )
    return amount / shared, alone / shared


def arithmetic_limit() -> tuple[float, float]:
    """In operations."""
    turns = 30_000_000
    operations = THREADS * turns * _SUMS * 16 * 2
    return _limit(lambda _: _multiply_add(simd.aligned_rows(_SUMS, 16, "f4"), turns), operations)


def memory_limit(dim: int) -> tuple[float, float]:
    """In rows."""
    matrix = simd.aligned_rows(200_000_000 // dim, dim, np.float32)
    rows = np.random.default_rng(0).integers(len(matrix), size=(THREADS, len(matrix)))
    return _limit(lambda thread: _change_rows(matrix, rows[thread]), rows.size)


def _compare(
    name: str, train: Callable[[int], object], dim: int, operations: float, rows: float
) -> Iterator[Row]:
    seconds, alone = best_in_turns(lambda threads: timed(lambda: train(threads))[0], _TURNS)
    (fastest, arithmetic_gain), (widest, memory_gain) = arithmetic_limit(), memory_limit(dim)
    row = partial(Row, name, "API, warm", "training alone", seconds, None)
    yield row(Peer("one thread", alone))
    note = f"{fastest / 1e9:.0f} GFLOP/s, {arithmetic_gain:.2f}x one thread's"
    yield row(Peer("arithmetic limit", operations / fastest), note)
    note = f"{widest * 4 * dim / 1e9:.0f} GB/s each way, {memory_gain:.2f}x one thread's"
    yield row(Peer("memory limit", rows / widest), note)


def _word2vec_work(
    ids: np.ndarray, vocabulary: Vocabulary, settings: VectorSettings
) -> list[float]:
    """The operations of the three matrix products, and the rows that must be fetched."""
    text = Text(ids, vocabulary.rows, vocabulary.keep_thresholds(settings.sample))
    windows = new_windows(len(ids), settings.window, 1)
    size = kernel(read_piece)(text, 0, windows, random_state(0))
    pairs = int((windows.ends - windows.starts - 1)[:size].sum())
    examples, inputs = size if settings.architecture == "cbow" else pairs, size
    if settings.architecture == "fasttext":
        inputs = np.diff(find_subwords(vocabulary.keys, settings).first)[windows.words[:size]].sum()
    operations = examples * (settings.negative + 1) * settings.dim * 6
    rows = inputs + size + examples * settings.negative / EXAMPLES_PER_NEGATIVE
    return [settings.epochs * operations, settings.epochs * rows]


def word2vec(models: dict[str, VectorSettings], inputs: Inputs) -> Iterator[Row]:
    if inputs.size == "small":
        return
    no_phrases = pl.Series(dtype=pl.String)
    with (
        temporary_corpus(inputs.tokens(), Intake(None), Workers(THREADS)) as corpus,
        corpus_trainer(corpus, corpus.word_counts(), no_phrases, min_count=5) as trainer,
    ):
        ids, vocabulary = trainer.stream.ids, Vocabulary.of(trainer.stream, 5, None)
        for name, settings in models.items():

            def train(threads: int, ids: np.ndarray = ids, own: VectorSettings = settings) -> None:
                train_word2vec(ids, vocabulary, own, threads, np.random.default_rng(0))

            train(1, ids[:10])
            yield from _compare(
                name, train, settings.dim, *_word2vec_work(ids, vocabulary, settings)
            )


def poincare(inputs: Inputs) -> Iterator[Row]:
    """The default number of epochs, with the indexing of the graph."""
    if inputs.size == "small":
        return
    pairs, ball = read_pairs(inputs.edges()), PoincareSettings(burn_in=0)
    train_poincare(pairs[:10], ball, quiet=True)
    # Measuring a point against the hyponym takes 5 operations a dimension, and moving both takes 7.
    steps, others = ball.epochs * len(pairs), ball.negative + 1
    yield from _compare(
        "poincare",
        lambda threads: train_poincare(pairs, ball, threads=threads, quiet=True),
        ball.dim,
        steps * others * 12 * ball.dim,
        steps * (others + 1),
    )


def _models(dim: int, **changes: float) -> dict[str, VectorSettings]:
    return {name: replace(own, **changes) for name, own in MODELS.items() if own.dim == dim}


FEATURES = {
    "limits": partial(word2vec, _models(100)),
    "limits-750": partial(word2vec, _models(750, sample=1e-5, epochs=1)),
    "limits-poincare": poincare,
}
