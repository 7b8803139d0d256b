"""CBOW and skip-gram (Mikolov et al. 2013) and fastText, on threads that share the matrices."""

import numpy as np

from sumparts.arrays import Floats, Integers
from sumparts.config import VectorSettings
from sumparts.embeddings.kernels import subwords as subword_kernels
from sumparts.embeddings.kernels import word2vec as kernels
from sumparts.embeddings.kernels.sampling import alias_table, random_state
from sumparts.embeddings.kernels.simd import aligned_rows, random_rows
from sumparts.embeddings.subwords import NO_SUBWORDS, compose_words, find_subwords
from sumparts.embeddings.vocabulary import Vocabulary
from sumparts.execution import ordered_map
from sumparts.progress import progress_bar

_MOST_ADDED_EPOCHS = 100
_NOISE_POWER = 0.75
_FINAL_RATE_SHARE = 1e-3
# Pieces are shuffled, so that a corpus sorted by source is not learned one source at a time.
_PIECE_TOKENS = 4096
# N-grams learn only at the end of a piece, and overshoot if too many words pull on them at once.
_SUBWORD_PIECE_TOKENS = 512
_MOST_JOB_TOKENS = 1 << 18


def train_word2vec(
    ids: Integers,
    vocabulary: Vocabulary,
    settings: VectorSettings,
    threads: int,
    random: np.random.Generator,
) -> Floats:
    size, dim, is_fasttext = len(vocabulary.keys), settings.dim, settings.architecture == "fasttext"
    subwords = find_subwords(vocabulary.keys, settings) if is_fasttext else NO_SUBWORDS
    piece = _SUBWORD_PIECE_TOKENS if is_fasttext else _PIECE_TOKENS
    skipgram = (settings.objective if is_fasttext else settings.architecture) == "skipgram"
    keep = vocabulary.keep_thresholds(settings.sample)
    noise = alias_table(vocabulary.counts**_NOISE_POWER)
    inputs = random_rows(int(subwords.rows.max(initial=size - 1)) + 1, dim, 1 / dim, random)
    outputs = aligned_rows(size, dim, np.float32)

    epochs = max(settings.epochs, min(settings.enough_words // len(ids), _MOST_ADDED_EPOCHS))
    starts, seed = np.arange(0, len(ids), piece), int(random.integers(1 << 32))
    schedule = np.concatenate([random.permutation(starts) for _ in range(epochs)])
    # A small corpus gets small jobs, so that the rate still falls in many steps.
    job_size = int(np.clip(len(schedule) // 200, 1, _MOST_JOB_TOKENS // piece))

    def run(first: int) -> int:
        rate = settings.rate * max(1 - first / len(schedule), _FINAL_RATE_SHARE)
        state, kept = random_state(seed, first), np.empty(piece, np.int32)
        batch = kernels.new_batch(dim, settings.window, settings.negative)
        composed = subword_kernels.new_composed(subwords, piece if is_fasttext else 0, dim)
        pieces = schedule[first : first + job_size]
        kernels.train_pieces(
            ids, pieces, vocabulary.rows, keep, kept, inputs, outputs, noise, settings.window,
            skipgram, rate, state, batch, subwords, composed,
        )  # fmt: skip
        return int(np.minimum(len(ids) - pieces, piece).sum())

    with progress_bar("Training vectors", epochs * len(ids), "words") as advance:
        for done in ordered_map(run, range(0, len(schedule), job_size), threads):
            advance(done)
    vectors = compose_words(inputs, subwords) if is_fasttext else inputs
    if settings.add_outputs:
        vectors += outputs
    return vectors[:, :dim]
