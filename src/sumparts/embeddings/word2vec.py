"""Training CBOW and skip-gram vectors (Mikolov et al. 2013) on threads that share the matrices."""

from dataclasses import replace

import numpy as np

from sumparts.arrays import Floats, Integers
from sumparts.config import Word2VecSettings
from sumparts.embeddings.kernels import word2vec as kernels
from sumparts.embeddings.kernels.sampling import alias_table, as_threshold, random_state
from sumparts.embeddings.kernels.simd import aligned_rows
from sumparts.errors import DataError, UsageError
from sumparts.execution import ordered_map
from sumparts.phrases.joining import Stream
from sumparts.progress import Advance, progress_bar
from sumparts.vectors import Vectors

_MOST_ADDED_EPOCHS = 100
_NOISE_POWER = 0.75
_FINAL_RATE_SHARE = 1e-3
# Pieces are shuffled, so that a corpus sorted by source is not learned one source at a time.
_PIECE_TOKENS = 4096
_PIECES_PER_JOB = 64


def train_word2vec(
    stream: Stream,
    settings: Word2VecSettings,
    *,
    min_phrase_count: int | None = None,
    threads: int = 1,
    seed: int = 0,
) -> Vectors:
    """Vectors for the keys frequent enough, the most frequent first."""
    is_phrase = stream.keys.str.contains(" ", literal=True).to_numpy()
    floors = np.where(is_phrase, min_phrase_count or settings.min_count, settings.min_count)
    by_count = np.argsort(-stream.counts, kind="stable")
    chosen = by_count[(stream.counts >= floors)[by_count]]
    if not (stream.counts >= settings.min_count).any():
        raise DataError(
            f"no word occurs {settings.min_count} times; give more text or lower --min-count"
        )
    rows = np.full(len(stream.keys), -1, np.int32)
    rows[chosen] = np.arange(len(chosen))
    counts, random = stream.counts[chosen].astype(np.float64), np.random.default_rng(seed)
    matrix = np.empty((len(chosen), settings.dim), np.float32)
    runs = np.array_split(matrix, min(settings.runs, settings.dim), axis=1)
    epochs = max(settings.epochs, min(settings.enough_words // len(stream.ids), _MOST_ADDED_EPOCHS))
    words = len(runs) * epochs * len(stream.ids)
    with progress_bar("Training vectors", words, "words") as advance:
        for columns in runs:
            own = replace(settings, dim=columns.shape[1], epochs=epochs)
            columns[:] = _train_once(stream.ids, rows, counts, own, threads, random, advance)
    if not np.isfinite(matrix).all():
        raise UsageError(f"training diverged at --rate {settings.rate}; give a lower one")
    return Vectors(stream.keys.gather(chosen), matrix)


def _train_once(
    ids: Integers,
    rows: Integers,
    counts: Floats,
    settings: Word2VecSettings,
    threads: int,
    random: np.random.Generator,
    advance: Advance,
) -> Floats:
    keep = as_threshold(keep_shares(counts, settings.sample))
    noise = alias_table(counts**_NOISE_POWER)
    inputs, outputs = (aligned_rows(len(counts), settings.dim, np.float32) for _ in range(2))
    for block in np.array_split(inputs[:, : settings.dim], 16):
        block[:] = (random.random(block.shape, np.float32) * 2 - 1) / settings.dim

    starts, seed = np.arange(0, len(ids), _PIECE_TOKENS), int(random.integers(1 << 32))
    schedule = np.concatenate([random.permutation(starts) for _ in range(settings.epochs)])
    # A small corpus gets small jobs, so that the rate still falls in many steps.
    job_size = int(np.clip(len(schedule) // 200, 1, _PIECES_PER_JOB))

    def run(first: int) -> int:
        rate = settings.rate * max(1 - first / len(schedule), _FINAL_RATE_SHARE)
        state, kept = random_state(seed, first), np.empty(_PIECE_TOKENS, np.int32)
        batch = kernels.new_batch(settings.dim, settings.window, settings.negative)
        pieces = schedule[first : first + job_size]
        kernels.train_pieces(
            ids, pieces, rows, keep, kept, inputs, outputs, noise, settings.window,
            settings.architecture == "skipgram", rate, state, batch,
        )  # fmt: skip
        return int(np.minimum(len(ids) - pieces, _PIECE_TOKENS).sum())

    for done in ordered_map(run, range(0, len(schedule), job_size), threads):
        advance(done)
    if settings.add_outputs:
        inputs += outputs
    return inputs[:, : settings.dim]


def keep_shares(counts: Floats, sample: float) -> Floats:
    """The share of each word's uses that subsampling keeps, by the formula of word2vec's code."""
    ratio = (sample or 1.0) * counts.sum() / counts
    shares: Floats = np.minimum(np.sqrt(ratio) + ratio, 1)
    return shares
