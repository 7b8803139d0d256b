"""GloVe, PPMI-SVD and the co-occurrence counts under them."""

import numpy as np
import polars as pl
import pytest

from sumparts import DataError
from sumparts.config import VectorSettings
from sumparts.embeddings import cooccurrence, training
from sumparts.embeddings.initial import random_rows
from sumparts.embeddings.kernels import glove
from sumparts.embeddings.kernels.cooccurrence import CELL
from sumparts.embeddings.kernels.sampling import random_state
from sumparts.embeddings.ppmi import ppmi_matrix
from sumparts.embeddings.vocabulary import Vocabulary
from sumparts.execution.workers import Workers
from sumparts.phrases.joining import Stream

SIZE, WINDOW = 30, 3
SETTINGS = VectorSettings("ppmi-svd", dim=4, window=WINDOW, min_count=1, sample=0)


def make_stream(folder, seed=0):
    ids = np.minimum(np.random.default_rng(seed).geometric(0.1, 2000) - 2, SIZE - 1)
    keys = pl.Series([f"w{n}" for n in range(SIZE)])
    ids.astype(np.int32).tofile(folder / "stream")
    return Stream(keys, np.bincount(ids[ids >= 0], minlength=SIZE), folder / "stream")


def plain_counts(stream, vocabulary):
    sums = np.zeros((2, SIZE, SIZE))
    for sentence in np.split(stream.ids, np.flatnonzero(stream.ids < 0)):
        words = vocabulary.rows[sentence[sentence >= 0]]
        for first, second in np.ndindex(len(words), len(words)):
            if 0 < (gap := abs(first - second)) <= WINDOW:
                sums[:, words[first], words[second]] += 1 / gap, (WINDOW - gap + 1) / WINDOW
    return sums


def make_trainer(stream, folder, nouns):
    words = pl.DataFrame({"key": stream.keys, "count": 1, "noun": nouns, "verb": 0})
    return training.Trainer(stream, words, folder, Workers(), 0)


@pytest.mark.parametrize(("seed", "band_cells"), [(0, 100), (1, 250), (2, 10_000)])
def test_counts_match_a_plain_loop_within_the_bound(tmp_path, monkeypatch, seed, band_cells):
    monkeypatch.setattr(cooccurrence, "_BAND_CELLS", band_cells)
    stream = make_stream(tmp_path, seed)
    vocabulary = Vocabulary.of(stream, 1, None)
    counts = cooccurrence.count_cooccurrences(stream.ids, vocabulary, SETTINGS, tmp_path, 2, 0)
    found = np.zeros((2, SIZE, SIZE))
    for band in counts.bands():
        assert len(band) <= band_cells + SIZE
        found[:, band["row"], band["column"]] += band["harmonic"], band["linear"]
    np.testing.assert_allclose(found, plain_counts(stream, vocabulary), rtol=1e-6)


def test_ppmi_svd_matches_numpy_on_noun_contexts(tmp_path, monkeypatch):
    monkeypatch.setattr(cooccurrence, "_BAND_CELLS", 250)
    stream = make_stream(tmp_path)
    vocabulary, nouns = Vocabulary.of(stream, 1, None), np.arange(SIZE) % 3 == 0
    is_context = np.isin(np.arange(SIZE), vocabulary.rows[nouns])
    linear = plain_counts(stream, vocabulary)[1][:, is_context]
    smoothed = linear.sum(axis=0) ** 0.75
    expected = np.log(np.maximum(linear / np.outer(linear.sum(1), smoothed / smoothed.sum()), 1))
    counts = cooccurrence.count_cooccurrences(stream.ids, vocabulary, SETTINGS, tmp_path, 1, 0)
    assert len(counts.files) > 1
    found = ppmi_matrix(counts, is_context, tmp_path)
    assert not found.data.flags.writeable  # Still the mapped file, and no copy of it.
    np.testing.assert_allclose(found.toarray(), expected[counts.row_order(SIZE)], atol=1e-5)

    left, singular, _ = np.linalg.svd(expected)
    vectors = make_trainer(stream, tmp_path, nouns.astype(int)).train(SETTINGS).matrix
    products = (left[:, :4] * singular[:4]) @ left[:, :4].T
    np.testing.assert_allclose(vectors @ vectors.T, products, atol=1e-3)


def test_both_models_share_one_count(tmp_path):
    trainer = make_trainer(make_stream(tmp_path), tmp_path, 1)
    trainer.train(SETTINGS)
    trainer.train(VectorSettings("glove", dim=4, window=WINDOW, min_count=1, sample=0))
    assert len(list(tmp_path.glob("*/"))) == 1


def test_a_floor_above_every_word_names_the_option(tmp_path):
    settings = VectorSettings("ppmi-svd", min_context_count=10**6)
    with pytest.raises(DataError, match="--min-context-count"):
        make_trainer(make_stream(tmp_path), tmp_path, 1).train(settings)


def test_a_glove_step_follows_the_gradient_of_its_loss():
    random, rate, count, x_max = np.random.default_rng(0), 1e-3, 20.0, 75.0
    sides = [glove.Side(random_rows(1, 5, 1.0, random), glove.new_scalars(1)) for _ in range(2)]
    word, context = (side.vectors[0].astype(float) for side in sides)
    glove.train_cells(np.array([(0, 0, count, 0)], CELL), *sides, x_max, rate)
    slope = (count / x_max) ** 0.75 * (word @ context - np.log(count))
    for side, before, other in zip(sides, (word, context), (context, word), strict=True):
        gradient = slope * other
        step = rate * gradient / np.sqrt(10 + gradient @ gradient)
        np.testing.assert_allclose(before - side.vectors[0], step, rtol=5e-3, atol=1e-7)


def test_light_cells_keep_their_expected_weight():
    cells = np.array([(0, 0, 0.2, 0), (1, 0, 5, 0)] * 10_000, CELL)
    chosen = np.empty(len(cells) + 1, CELL)
    visits = np.bincount(chosen[: glove.choose_cells(cells, random_state(0), chosen)]["row"])
    assert visits[1] == 10_000
    assert visits[0] / 10_000 * glove.SURE_COUNT**0.75 == pytest.approx(0.2**0.75, rel=0.05)
