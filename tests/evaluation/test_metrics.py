import numpy as np
import pytest
from scipy import stats

from sumparts.evaluation.metrics import (
    bootstrap_spearman,
    compare,
    detection,
    interval,
    partial_spearman,
    pearson,
    spearman,
    worst_errors,
)


@pytest.fixture
def sample():
    a, b, c = np.random.default_rng(0).normal(size=(3, 150))
    return np.round(a + c), np.round(b + a + c), c


def test_spearman_is_signed_and_handles_ties(sample):
    scores, ratings, _ = sample
    assert spearman(-scores, ratings) == pytest.approx(stats.spearmanr(-scores, ratings).statistic)
    assert np.isnan(spearman(np.ones(150), ratings))


def test_the_partial_correlation_matches_its_formula(sample):
    rho = stats.spearmanr(np.stack(sample, axis=1)).statistic
    expected = (rho[0, 1] - rho[0, 2] * rho[1, 2]) / np.sqrt(
        (1 - rho[0, 2] ** 2) * (1 - rho[1, 2] ** 2)
    )
    assert partial_spearman(*sample) == pytest.approx(expected, abs=1e-6)


def test_the_interval_matches_scipy(sample):
    reference = stats.bootstrap(
        sample[:2], lambda a, b: stats.spearmanr(a, b).statistic, paired=True, method="percentile",
        n_resamples=1000, rng=1,
    )  # fmt: skip
    assert interval(bootstrap_spearman(*sample[:2])) == pytest.approx(
        reference.confidence_interval, abs=0.02
    )


@pytest.mark.parametrize("size", [7, 60, 400])
def test_each_resample_has_scipys_correlation_despite_ties(size):
    scores, ratings = np.random.default_rng(size).integers(6, size=(2, size)) / 5
    resamples = np.random.default_rng(3).integers(size, size=(1000, size))[::50]
    expected = [stats.spearmanr(scores[rows], ratings[rows]).statistic for rows in resamples]
    assert bootstrap_spearman(scores, ratings, seed=3)[::50] == pytest.approx(expected)


def test_pearson_matches_scipy(sample):
    assert pearson(*sample[:2]) == pytest.approx(stats.pearsonr(*sample[:2]).statistic)


def test_wilcoxon_finds_a_difference_where_the_ranking_is_the_same(sample):
    scores, ratings, _ = sample
    lead = compare(0.5 * scores + 4, scores, ratings)
    assert (lead["gap"], lead["p_bootstrap"]) == (0, 1)
    assert lead["p_wilcoxon"] == stats.wilcoxon(0.5 * scores + 4, scores).pvalue < 1e-6


def test_the_paired_bootstrap_matches_scipy(sample):
    def gap(scores, ratings, others):
        return spearman(scores, ratings) - spearman(others, ratings)

    reference = stats.bootstrap(
        sample, gap, paired=True, method="percentile", n_resamples=2000, rng=1, vectorized=False
    )
    lead = compare(sample[0], sample[2], sample[1])
    bounds = lead["gap_low"], lead["gap_high"]
    assert bounds == pytest.approx(reference.confidence_interval, abs=0.02)
    assert (lead["p_bootstrap"] < 0.05) == (lead["gap_low"] > 0)


def test_detection_is_of_the_idiomatic_class():
    ratings, scores = np.array([0, 0.2, 0.5, 1, 1]), np.array([0.1, 0.45, 0.3, 0.4, 0.9])
    expected = {
        "auc": 4 / 6,
        "average_precision": 3 / 4,
        "precision": 1 / 2,
        "recall": 1,
        "f1": 2 / 3,
    }
    assert detection(scores, ratings) == pytest.approx(expected)
    assert detection(scores + 7, ratings, calibrated=False)["recall"] == 1 / 2


def test_phrases_that_tie_at_the_cut_share_its_calls():
    ratings, frequency = np.array([0, 0, 1, 1, 1.0]), np.array([0, 0, 0, 0, 9.0])
    found = detection(frequency, ratings, calibrated=False)
    assert (found["precision"], found["recall"], found["f1"]) == (0.5, 0.5, 0.5)


def test_one_phrase_is_no_evidence_of_a_correlation():
    ratings = np.linspace(0, 1, 100)
    assert interval(bootstrap_spearman((ratings == 1).astype(float), ratings))[0] == 0


def test_the_worst_errors_go_by_rank():
    scores, ratings = np.array([9, 2, np.nan, 3, 1, 5]), np.array([0, 1, 2, 3, 4, 5])
    assert [rows.tolist() for rows in worst_errors(scores, ratings, 1)] == [[0], [4]]
