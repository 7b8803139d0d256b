"""CBOW and skip-gram (Mikolov et al. 2013) and fastText, on threads that share the matrices."""

from collections import deque

import numpy as np

from sumparts.arrays import Floats, Integers
from sumparts.config import VectorSettings
from sumparts.embeddings.initial import randomise
from sumparts.embeddings.kernels.cbow import train_cbow
from sumparts.embeddings.kernels.negative_sampling import new_predictor
from sumparts.embeddings.kernels.sampling import alias_table, random_state
from sumparts.embeddings.kernels.sharing import share, trade_all, trade_period
from sumparts.embeddings.kernels.skipgram import train_skipgram
from sumparts.embeddings.kernels.subwords import Inputs
from sumparts.embeddings.kernels.word2vec import Text, new_windows
from sumparts.embeddings.subwords import NO_SUBWORDS, compose_words, find_subwords, most_used_first
from sumparts.embeddings.vocabulary import Vocabulary, keep_shares
from sumparts.execution import ordered_map
from sumparts.progress import progress_bar

_NOISE_POWER = 0.75
_FINAL_RATE_SHARE = 1e-3
# Pieces are shuffled, so that a corpus sorted by source is not learned one source at a time.
_PIECE_TOKENS = 4096
_MOST_JOB_PIECES = 64


def train_word2vec(
    ids: Integers,
    vocabulary: Vocabulary,
    settings: VectorSettings,
    threads: int,
    random: np.random.Generator,
) -> Floats:
    dim, is_fasttext = settings.dim, settings.architecture == "fasttext"
    objective = settings.objective if is_fasttext else settings.architecture
    train = train_skipgram if objective == "skipgram" else train_cbow
    epochs = settings.epochs_for(len(ids))
    text = Text(ids, vocabulary.rows, vocabulary.keep_thresholds(settings.sample))
    noise = alias_table(vocabulary.counts**_NOISE_POWER)
    word_uses: Floats = epochs * vocabulary.counts * keep_shares(vocabulary.counts, settings.sample)
    subwords, input_uses = NO_SUBWORDS, word_uses
    if is_fasttext:
        subwords, input_uses = most_used_first(find_subwords(vocabulary.keys, settings), word_uses)
    inputs, outputs = share(input_uses, dim, threads), share(word_uses, dim, threads)
    # Past 100 dimensions word2vec's 1 / dim starts the vectors so short that they learn late.
    reach = max(1 / dim, 0.1 / dim**0.5)
    randomise(inputs[0].matrix[: len(input_uses), :dim], reach, random, threads)
    trade_all(inputs)
    idle = deque(range(threads))

    starts, seed = np.arange(0, len(ids), _PIECE_TOKENS), int(random.integers(1 << 32))
    schedule = np.concatenate([random.permutation(starts) for _ in range(epochs)])
    # A small corpus gets small jobs, so that the rate still falls in many steps.
    job_size = int(np.clip(len(schedule) // 200, 1, _MOST_JOB_PIECES))

    def run(first: int) -> int:
        rate = settings.rate * max(1 - first / len(schedule), _FINAL_RATE_SHARE)
        state, pieces = random_state(seed, first), schedule[first : first + job_size]
        thread = idle.pop()
        train(
            text,
            pieces,
            Inputs(inputs[thread], subwords, trade_period(threads)),
            new_windows(_PIECE_TOKENS, settings.window, dim),
            new_predictor(outputs[thread], noise, settings.negative, rate, state),
        )
        idle.append(thread)
        return int(np.minimum(len(ids) - pieces, _PIECE_TOKENS).sum())

    with progress_bar("Training vectors", epochs * len(ids), "words") as advance:
        for done in ordered_map(run, range(0, len(schedule), job_size), threads):
            advance(done)
    vectors = compose_words(trade_all(inputs), subwords) if is_fasttext else trade_all(inputs)
    if settings.add_outputs:
        vectors += trade_all(outputs)
    return vectors[:, :dim]
