import numpy as np
import polars as pl
import pytest
from scipy.special import expit

from sumparts import DataError, stages
from sumparts.compiled import kernel
from sumparts.config import VECTORS, VectorSettings, override
from sumparts.embeddings.kernels import negative_sampling, sharing
from sumparts.embeddings.kernels import word2vec as kernels
from sumparts.embeddings.kernels.cbow import train_cbow
from sumparts.embeddings.kernels.sampling import alias_table, as_threshold, draw, random_state
from sumparts.embeddings.kernels.skipgram import train_skipgram
from sumparts.embeddings.kernels.subwords import Inputs
from sumparts.embeddings.subwords import NO_SUBWORDS, compose_words, find_subwords
from sumparts.embeddings.vocabulary import keep_shares
from sumparts.vectors import cosine

train_group = kernel(negative_sampling.train_group)
KEYS = pl.Series(["walk", "walking", "talk", "talking", "a", "stalk", "king", "noise"])


def random_views(rows, dim, seed, threads=1):
    """Threads have copies of the first half of the rows."""
    views = sharing.share(np.where(np.arange(rows) < rows // 2, 1e6, 0), dim, threads)
    views[0].matrix[:rows, :dim] = np.random.default_rng(seed).normal(0, 0.3, (rows, dim))
    sharing.trade_all(views)
    return views


def gradients(inputs, outputs, examples, negatives):
    """Of the log-likelihood, except that each context word takes the whole error of the mean."""
    to_inputs, to_outputs = np.zeros(inputs.shape), np.zeros(outputs.shape)
    for context, target in examples:
        hidden = inputs[context].mean(axis=0)
        for word, label in [(target, 1), *((word, 0) for word in negatives if word != target)]:
            error = label - expit(outputs[word] @ hidden)
            to_outputs[word] += error * hidden
            np.add.at(to_inputs, context, error * outputs[word])
    return to_inputs, to_outputs


def step(inputs, outputs, examples, negatives, rate):
    predictor = negative_sampling.new_predictor(
        outputs, alias_table(np.ones(2)), len(negatives), rate, random_state(0)
    )
    predictor.negatives[0] = negatives
    rows, targets = np.array([(row, target) for [row], target in examples], np.int32).T.copy()
    train_group(predictor, inputs.matrix, inputs.matrix, np.resize(rows, 4), targets)


@pytest.mark.parametrize("dim", [1, 16, 37])
@pytest.mark.parametrize("size", [1, 3, 4])
def test_a_group_matches_plain_numpy(dim, size):
    [inputs], [outputs] = random_views(9, dim, 0), random_views(9, dim, 1)
    examples, negatives = [([0], 2), ([3], 4), ([0], 1), ([5], 0)][:size], [6, 8, 7]
    to_inputs, to_outputs = gradients(inputs.matrix, outputs.matrix, examples, negatives)
    new_inputs, new_outputs = inputs.matrix + 0.1 * to_inputs, outputs.matrix + 0.1 * to_outputs
    step(inputs, outputs, examples, negatives, 0.1)
    np.testing.assert_allclose(inputs.matrix, new_inputs, atol=2e-5)
    np.testing.assert_allclose(outputs.matrix, new_outputs, atol=2e-5)


def test_a_step_is_the_gradient_by_finite_differences():
    def loss(inputs, outputs):
        return -sum(
            np.log(expit([1, -1, -1] * (outputs[[target, *negatives]] @ inputs[row]))).sum()
            for [row], target in examples
        )

    views = [*random_views(6, 3, 2), *random_views(6, 3, 3)]
    examples, negatives = [([0], 1), ([2], 3)], [4, 5]
    before = [view.matrix.astype(np.float64) for view in views]
    step(*views, examples, negatives, 1.0)
    for side, row, column in np.ndindex(2, 6, 3):
        values = []
        for shift in (1e-5, -1e-5):
            moved = [matrix.copy() for matrix in before]
            moved[side][row, column] += shift
            values.append(loss(*moved))
        change = views[side].matrix[row, column] - before[side][row, column]
        assert change == pytest.approx((values[1] - values[0]) / 2e-5, abs=2e-4)


def test_the_sigmoid_is_close_and_bounded():
    scores = np.concatenate([np.linspace(-30, 30, 601), [-1e30, 1e30]]).astype(np.float32)
    values = np.array([negative_sampling.sigmoid(score) for score in scores])
    np.testing.assert_allclose(values, expit(scores), atol=1e-4)


@pytest.mark.parametrize("train", [train_cbow, train_skipgram])
@pytest.mark.parametrize("is_fasttext", [False, True])
@pytest.mark.parametrize(("width", "threads"), [(1, 1), (2, 2), (5, 1), (5, 2), (6, 4), (40, 1)])
def test_small_steps_add_up_to_the_gradient_of_every_window(train, is_fasttext, width, threads):
    random, size, rate = np.random.default_rng(width), len(KEYS), 2e-5
    ids = np.where(random.random(150) < 0.15, -1, random.integers(size, size=150)).astype(np.int32)
    ids.flags.writeable = False  # Like a mapped stream, which spares compiling a second kernel.
    text = kernels.Text(ids, np.arange(size, dtype=np.int32), as_threshold(np.ones(size)))
    subwords = find_subwords(KEYS, VectorSettings("fasttext")) if is_fasttext else NO_SUBWORDS
    inputs = random_views(subwords.rows.max(initial=size - 1) + 1, 20, 0, threads)
    outputs, windows = random_views(size, 20, 1, threads), kernels.new_windows(len(ids), width, 20)
    before = [sharing.trade_all(views).copy() for views in (inputs, outputs)]
    sentences = [run[run >= 0] for run in np.split(ids, np.flatnonzero(ids < 0))]
    sentences = [sentence for sentence in sentences if len(sentence) > 1]
    words = np.concatenate(sentences)
    sentence_of = np.repeat(np.arange(len(sentences)), list(map(len, sentences)))

    examples = []
    for turn in range(2):
        predictor = negative_sampling.new_predictor(
            outputs[-turn], alias_table(1.0 * (KEYS == "noise").to_numpy()), 2, rate,
            random_state(turn),
        )  # fmt: skip
        own = Inputs(inputs[-turn], subwords, sharing.trade_period(threads))
        train(text, np.zeros(1, np.int64), own, windows, predictor)
        for position, word in enumerate(words):
            near = np.setdiff1d(range(windows.starts[position], windows.ends[position]), position)
            assert 1 <= abs(near - position).max() <= width
            assert (sentence_of[near] == sentence_of[position]).all()
            contexts = [words[near]] if train is train_cbow else words[near, None]
            examples += [(context, word) for context in contexts]

    vectors = compose_words(before[0], subwords) if is_fasttext else before[0]
    to_inputs, to_outputs = gradients(vectors, before[1], examples, [size - 1] * 2)
    if is_fasttext:
        to_words, to_inputs = to_inputs, np.zeros(before[0].shape)
        np.add.at(to_inputs, subwords.rows, np.repeat(to_words, np.diff(subwords.first), axis=0))
    for views, old, expected in zip(
        (inputs, outputs), before, (to_inputs, to_outputs), strict=True
    ):
        found = (sharing.trade_all(views) - old) / rate
        assert np.linalg.norm(found - expected) < 0.03 * np.linalg.norm(expected)


def test_a_trade_passes_a_change_from_one_thread_to_another():
    first, second = views = random_views(4, 3, 0, threads=2)
    start, trade = first.matrix[1].copy(), kernel(sharing.trade)
    for view, change in zip(views, (1, 10), strict=True):
        view.matrix[sharing.own_row(view, 1)] += change
    trade(first, 1)
    trade(second, 1)
    np.testing.assert_allclose(first.matrix[sharing.own_row(first, 1)], start + 1)
    np.testing.assert_allclose(first.matrix[sharing.own_row(second, 1)], start + 11, rtol=1e-6)
    np.testing.assert_allclose(sharing.trade_all(views)[1], start + 11, rtol=1e-6)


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
