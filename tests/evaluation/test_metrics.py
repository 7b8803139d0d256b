import numpy as np
import polars as pl
import pytest
from scipy import stats

import sumparts
from sumparts.evaluation.grid import Cell, Grid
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


def test_only_the_best_cell_of_a_grid_gains_from_noise():
    random, best, nested = np.random.default_rng(0), [], []
    for _ in range(10):
        cosine, ratings = random.normal(size=(2, 40))
        cells = [(Cell(k), random.normal(size=40)) for k in range(12)]
        grid = Grid.of(cosine, cells, literal=False)
        best.append(grid.correlations(ratings).max())
        nested.append(spearman(grid.nested_scores(ratings, 0), ratings))
    assert np.mean(best) > 0.2
    assert np.mean(nested) < 0.1


def test_a_cell_without_scores_has_no_correlation():
    cosine = np.linspace(0, 1, 30)
    grid = Grid.of(cosine, [(Cell(3), np.full(30, np.nan)), (Cell(5), cosine)], literal=True)
    report = grid.report(cosine)
    assert report.filter(choice="cell", k=3)["spearman"].is_nan().all()
    assert report.select("k", "spearman").row(0) == (5, pytest.approx(1))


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


def test_sentences_are_evidence_as_in_score(bundled):
    phrases = ["goat insurance", "moon pickle"]
    uses = pl.DataFrame({"phrase": ["Goat insurances"], "sentence": ["Herds need goat insurance."]})
    scores = bundled.score_many(phrases, sentences=[uses["sentence"][0], None])["score"]
    assert scores[0] != bundled.score(phrases[0]).score
    # Rated against their scores, so that both are listed as errors.
    ratings = pl.DataFrame({"phrase": phrases, "rating": 1 - scores})
    report = sumparts.evaluate(ratings, sentences=uses).row(0, named=True)
    listed = report["too_literal"] + report["too_idiomatic"]
    assert (report["n"], {row["score"] for row in listed}) == (2, set(scores))
    with pytest.raises(sumparts.DataError, match="a sentence column"):
        sumparts.evaluate(ratings, sentences=ratings)


def test_weak_ground_is_reported(toy_model, caplog):
    phrases = ["bus stop", "qqq zzz", "QQQ zzz"]
    sumparts.evaluate(pl.DataFrame({"phrase": phrases, "rating": [1.0, 0, 0.5]}), toy_model)
    assert "1 row(s) repeat a phrase" in caplog.text
    assert "2 of 3 phrases have no score and take the median, first 'qqq zzz'" in caplog.text


def test_a_measure_is_not_its_own_baseline(toy_model):
    phrases = ["couch potato", "bus stop", "potato soup", "table lamp"]
    cosines = toy_model.score_many(phrases, "cosine")["score"]
    ratings = pl.DataFrame({"phrase": phrases, "rating": (cosines + 1) / 2})
    methods = sumparts.evaluate(ratings, toy_model, "cosine")["method"]
    assert methods[2].startswith("best signal")
    assert "best signal: cosine" not in methods
