import numpy as np
import polars as pl
import pytest
from scipy import stats

import sumparts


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
