import numpy as np
import polars as pl
import pytest
from scipy.special import expit

from sumparts import DataError, stages
from sumparts.config import VECTORS, VectorSettings, override
from sumparts.embeddings.kernels import word2vec as kernels
from sumparts.embeddings.kernels.sampling import alias_table, as_threshold, draw, random_state
from sumparts.embeddings.kernels.simd import aligned_rows
from sumparts.embeddings.vocabulary import keep_shares
from sumparts.vectors import cosine


def random_rows(rows, dim, seed):
    matrix = aligned_rows(rows, dim, np.float32)
    matrix[:, :dim] = np.random.default_rng(seed).normal(0, 0.3, (rows, dim))
    return matrix


def loss(inputs, outputs, examples, negatives):
    total = 0.0
    for context, target in examples:
        hidden = inputs[context].mean(axis=0)
        others = [word for word in negatives if word != target]
        total -= (
            np.log(expit(outputs[target] @ hidden)) + np.log(expit(-outputs[others] @ hidden)).sum()
        )
    return total


def step(inputs, outputs, examples, negatives, rate, dim):
    batch = kernels.new_batch(dim, 2, len(negatives))
    batch.negatives[:-1] = negatives
    for row, (context, target) in enumerate(examples):
        batch.contexts[row, : len(context)] = context
        batch.context_sizes[row], batch.targets[row] = len(context), target
    kernels.train_batch(inputs, outputs, rate, batch, len(examples))


@pytest.mark.parametrize("dim", [1, 16, 37])
def test_a_batch_matches_plain_numpy(dim):
    inputs, outputs = random_rows(9, dim, 0), random_rows(9, dim, 1)
    examples, negatives, rate = [([0, 1, 1], 2), ([3], 4), ([0, 5], 2)], [6, 4, 6], 0.1
    new_inputs, new_outputs = inputs.copy(), outputs.copy()
    for context, target in examples:
        hidden = inputs[context].mean(axis=0)
        for word, label in [(target, 1), *((word, 0) for word in negatives if word != target)]:
            error = rate * (label - expit(outputs[word] @ hidden))
            new_outputs[word] += error * hidden
            np.add.at(new_inputs, context, error * outputs[word])
    step(inputs, outputs, examples, negatives, rate, dim)
    np.testing.assert_allclose(inputs, new_inputs, atol=2e-5)
    np.testing.assert_allclose(outputs, new_outputs, atol=2e-5)


def test_a_skipgram_step_is_the_gradient_by_finite_differences():
    matrices = [random_rows(6, 3, 2), random_rows(6, 3, 3)]
    examples, negatives = [([0], 1), ([2], 3)], [4, 5]
    before = [matrix.astype(np.float64) for matrix in matrices]
    step(*matrices, examples, negatives, 1.0, 3)
    for side, row, column in np.ndindex(2, 6, 3):
        values = []
        for shift in (1e-5, -1e-5):
            moved = [matrix.copy() for matrix in before]
            moved[side][row, column] += shift
            values.append(loss(*moved, examples, negatives))
        change = matrices[side][row, column] - before[side][row, column]
        assert change == pytest.approx((values[1] - values[0]) / 2e-5, abs=2e-4)


def test_the_sigmoid_is_close_and_bounded():
    scores = np.concatenate([np.linspace(-30, 30, 601), [-1e30, 1e30]]).astype(np.float32)
    values = np.array([kernels.sigmoid(score) for score in scores])
    np.testing.assert_allclose(values, expit(scores), atol=1e-4)


@pytest.mark.parametrize("skipgram", [False, True])
def test_a_window_stops_at_the_end_of_a_sentence(skipgram):
    inputs, outputs = random_rows(5, 4, 0), random_rows(5, 4, 1)
    before = inputs.copy()
    words, noise = np.array([0, -1, 1, 2, -1, 3], np.int32), alias_table(np.ones(5))
    kernels.train_words(
        words, words, inputs, outputs, noise, 5, skipgram, 0.1, random_state(0),
        kernels.new_batch(4, 5, 2),
    )  # fmt: skip
    assert (inputs != before).any(axis=1).tolist() == [False, True, True, False, False]


@pytest.mark.parametrize("seed", range(4))
def test_draws_follow_their_weights(seed):
    weights = np.random.default_rng(seed).pareto(1.0, 12) + 0.01
    table, state = alias_table(weights), random_state(seed)
    shares = np.bincount([draw(table, state) for _ in range(40_000)], minlength=12) / 40_000
    np.testing.assert_allclose(shares, weights / weights.sum(), atol=0.01)


def test_subsampling_thins_only_frequent_words():
    ids = np.array([0] * 9_990 + [1] * 9 + [2, -1], np.int32)
    keep, kept = as_threshold(keep_shares(np.array([9_990.0, 10.0]), 0.01)), np.empty_like(ids)
    size = kernels.subsample(ids, np.array([0, 1, -1], np.int32), keep, random_state(0), kept)
    assert np.count_nonzero(kept[:size] == 0) == pytest.approx(9_990 * 0.11, rel=0.1)
    assert kept[size - 10 : size].tolist() == [1] * 9 + [-1]


@pytest.mark.parametrize("architecture", VECTORS)
def test_vectors_learn_topics_and_repeat_with_the_seed(toy_corpus, architecture):
    settings = override(VECTORS[architecture], dim=20, epochs=10, sample=0.01, runs=2)
    first, again, other, threaded = (
        stages.embed_corpus(toy_corpus, settings, threads=threads, seed=seed)
        for threads, seed in [(1, 0), (1, 0), (1, 1), (2, 0)]
    )
    np.testing.assert_array_equal(first.matrix, again.matrix)
    assert not np.array_equal(first.matrix, other.matrix)
    # Threads race for the same rows, so their result varies and must only point the right way.
    for vectors, margin in [(first, 0.03), (threaded, 0)]:
        road, food = (
            vectors.lookup(pl.Series(words.split(", ")))
            for words in (
                "bus stop, tram, driver, passenger, journey, train station",
                "onion, kitchen, recipe, oven, dinner, potato soup",
            )
        )
        within = cosine(road[:3, None], road[3:]) + cosine(food[:3, None], food[3:])
        assert within.mean() / 2 > cosine(road[:, None], food).mean() + margin


def test_a_small_corpus_gets_more_epochs(toy_corpus):
    raised, plain = (
        stages.embed_corpus(toy_corpus, VectorSettings(dim=4, **settings), threads=1).matrix
        for settings in ({"epochs": 1, "enough_words": 10**9}, {"epochs": 100})
    )
    np.testing.assert_array_equal(raised, plain)


def test_pretokenized_text_is_taken_as_written(tmp_path):
    (tmp_path / "a.txt").write_text("Hot_Dogs , hot dogs\n" * 5)
    vectors = stages.embed_corpus(tmp_path / "a.txt", VectorSettings(dim=3), pretokenized=True)
    assert set(vectors.keys) == {"Hot_Dogs", ",", "hot", "dogs"}


def test_too_little_text_names_the_option(tmp_path):
    (tmp_path / "a.txt").write_text("red tape")
    with pytest.raises(DataError, match="--min-count"):
        stages.embed_corpus(tmp_path / "a.txt", VectorSettings())
