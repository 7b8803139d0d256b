import numpy as np
import polars as pl
import pytest
from scipy import stats

import sumparts
from sumparts.evaluation.metrics import bootstrap_spearman, interval, partial_spearman, spearman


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


@pytest.mark.parametrize(
    "columns", [{"rating": [0, 4.8]}, {"rating": [0, np.nan]}, {"score": [0, 1]}]
)
def test_a_table_that_is_not_ratings_is_refused(columns):
    with pytest.raises(sumparts.DataError, match="from 0 to 1"):
        sumparts.evaluate(
            pl.DataFrame({"phrase": ["red tape", "bus stop"], **columns}, strict=False)
        )


def test_no_coverage_gives_no_correlation():
    report = sumparts.evaluate(pl.DataFrame({"phrase": ["qqq zzz", "zzz qqq"], "rating": [0.0, 1]}))
    assert report.select("covered", "spearman", "spearman_covered").row(0) == (0, None, None)


def test_an_unscored_phrase_still_counts(toy_model):
    phrases = ["couch potato", "bus stop", "potato soup", "table lamp", "qqq zzz"]
    ratings = pl.DataFrame({"phrase": phrases, "rating": [0.1, 0.9, 0.8, 0.7, 0.0]})
    report = sumparts.evaluate(ratings, toy_model, "cosine")
    scores = toy_model.score_many(phrases, "cosine")["score"]
    whole = stats.spearmanr(scores.fill_null(scores.median()), ratings["rating"]).statistic
    assert report.select("n", "covered", "spearman").row(0) == (
        5,
        4,
        pytest.approx(whole, abs=1e-4),
    )
    assert report["method"][1] == "frequency"
