"""Training CBOW and skip-gram vectors (Mikolov et al. 2013) on threads that share the matrices."""

import numpy as np

from sumparts.arrays import Floats
from sumparts.config import Word2VecSettings
from sumparts.embeddings.kernels import word2vec as kernels
from sumparts.embeddings.kernels.sampling import alias_table, as_threshold, random_state
from sumparts.embeddings.kernels.simd import aligned_rows
from sumparts.errors import DataError, UsageError
from sumparts.execution import ordered_map
from sumparts.phrases.joining import Stream
from sumparts.progress import progress_bar
from sumparts.vectors import Vectors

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
    if not len(chosen):
        raise DataError(
            f"no word occurs {settings.min_count} times; give more text or lower --min-count"
        )
    rows = np.full(len(stream.keys), -1, np.int32)
    rows[chosen] = np.arange(len(chosen))
    counts = stream.counts[chosen].astype(np.float64)
    keep, noise = (
        as_threshold(keep_shares(counts, settings.sample)),
        alias_table(counts**_NOISE_POWER),
    )

    random = np.random.default_rng(seed)
    inputs, outputs = (aligned_rows(len(chosen), settings.dim, np.float32) for _ in range(2))
    for block in np.array_split(inputs[:, : settings.dim], 16):
        block[:] = (random.random(block.shape, np.float32) * 2 - 1) / settings.dim

    starts = np.arange(0, len(stream.ids), _PIECE_TOKENS)
    schedule = np.concatenate([random.permutation(starts) for _ in range(settings.epochs)])
    # A small corpus gets small jobs, so that the rate still falls in many steps.
    job_size = int(np.clip(len(schedule) // 200, 1, _PIECES_PER_JOB))

    def run(first: int) -> int:
        rate = settings.rate * max(1 - first / len(schedule), _FINAL_RATE_SHARE)
        state, kept = random_state(seed, first), np.empty(_PIECE_TOKENS, np.int32)
        batch = kernels.new_batch(settings.dim, settings.window, settings.negative)
        pieces = schedule[first : first + job_size]
        kernels.train_pieces(
            stream.ids, pieces, rows, keep, kept, inputs, outputs, noise, settings.window,
            settings.architecture == "skipgram", rate, state, batch,
        )  # fmt: skip
        return len(pieces) * _PIECE_TOKENS

    with progress_bar("Training vectors", len(schedule) * _PIECE_TOKENS, "words") as advance:
        for done in ordered_map(run, range(0, len(schedule), job_size), threads):
            advance(done)
    if not np.isfinite(inputs).all():
        raise UsageError(f"training diverged at --rate {settings.rate}; give a lower one")
    return Vectors(stream.keys.gather(chosen), inputs[:, : settings.dim])


def keep_shares(counts: Floats, sample: float) -> Floats:
    """The share of each word's uses that subsampling keeps, by the formula of word2vec's code."""
    ratio = (sample or 1.0) * counts.sum() / counts
    shares: Floats = np.minimum(np.sqrt(ratio) + ratio, 1)
    return shares
