import numpy as np
import polars as pl
import pytest

import sumparts
from sumparts import DataError
from sumparts.evaluation.experiments import cross_validate


@pytest.fixture(scope="module")
def defined_phrases(bundled):
    stored = bundled.store.phrases.filter(
        pl.col("definition").is_not_null(), pl.col("key").str.contains(" ")
    )
    return stored.sample(300, seed=0).select(phrase="key", signal=pl.col("definition").rank() / 300)


def test_fit_learns_what_the_ratings_follow(defined_phrases, tmp_path):
    ratings = defined_phrases.with_columns(rating=1 - pl.col("signal"))
    report = sumparts.evaluate(ratings, sumparts.fit(ratings, tmp_path / "m")).row(0, named=True)
    assert report["spearman"] > 0.8
    assert report["out_of_fold"] == 300
    assert 0.72 < report["interval_coverage"] < 0.88


def test_a_fitted_scorer_cannot_see_the_rating_that_it_is_tested_on(defined_phrases, tmp_path):
    ratings = defined_phrases.with_columns(rating=np.random.default_rng(0).random(300))
    model = sumparts.fit(ratings, tmp_path / "m")
    seen = np.corrcoef(model.score_many(ratings["phrase"])["score"], ratings["rating"])[0, 1]
    held_out = sumparts.evaluate(ratings, model)["spearman"][0]
    assert held_out < 0.15 < seen


def test_too_few_ratings_are_refused(defined_phrases, tmp_path):
    with pytest.raises(DataError, match="20 or more"):
        sumparts.fit(defined_phrases.head(5).with_columns(rating="signal"), tmp_path / "m")
    assert not list(tmp_path.iterdir())


WORDS = ["bus", "train", "tram", "potato", "carrot", "onion"], ["stop", "soup", "lamp", "salad"]


@pytest.fixture(scope="module")
def ratings():
    """The head alone decides, so that a learner can find it, but not on a new head."""
    rows = [(f"{a} {b}", float(b in ("soup", "salad"))) for a in WORDS[0] for b in WORDS[1]]
    return pl.DataFrame(rows, schema=["phrase", "rating"], orient="row")


@pytest.mark.parametrize("learner", ["kernel-ridge", "linear-svc", "signals"])
def test_a_learner_is_stored_and_tested_out_of_fold(toy_model, ratings, tmp_path, learner):
    fitted = sumparts.fit(ratings, tmp_path / "m", model=toy_model, learner=learner, threads=1)
    again = sumparts.load(tmp_path / "m")
    scores = again.score_many(["onion soup", "tram stop", "qqq zzz"])
    assert scores["score"][0] > scores["score"][1]
    assert scores["basis"].to_list() == [learner, learner, None]
    assert scores["score"][0] == fitted.score("onion soup").score
    assert (tmp_path / "m/unjoined.npy").exists() == (learner == "linear-svc")

    report = sumparts.evaluate(ratings, again).row(0, named=True)
    assert (report["out_of_fold"], report["auc"] > 0.8) == (len(ratings), True)
    figures = cross_validate(again, splits=3)
    assert figures["splits"].to_list() == ["random", "by head", "by modifier"]
    assert figures["auc"][0] > 0.8
    why = again.explain("onion soup")
    effects = sum(part.effect for part in why.contributions)
    assert why.baseline + effects == pytest.approx(why.result.score, abs=1e-3)


def test_a_learner_keeps_phrases_without_vectors(toy_model, ratings, tmp_path, caplog):
    more = ratings.vstack(pl.DataFrame({"phrase": "qqq zzz", "rating": 0.0}))
    fitted = sumparts.fit(more, tmp_path / "m", model=toy_model, learner="knn")
    assert cross_validate(fitted, splits=1)["n"][0] == len(more)
    assert "as zeros" in caplog.text
    assert "left out" not in caplog.text


def test_a_later_fit_drops_the_learner(toy_model, ratings, tmp_path):
    first = sumparts.fit(ratings, tmp_path / "a", model=toy_model, learner="knn")
    assert sumparts.fit(ratings, tmp_path / "b", model=first).score("onion soup").low is not None
    assert not list((tmp_path / "b").glob("learner-*"))


def test_the_papers_learners_need_a_built_model(ratings, tmp_path):
    with pytest.raises(sumparts.UsageError, match="sumparts build"):
        sumparts.fit(ratings, tmp_path / "m", learner="pls")


def test_the_commands(call, ratings, toy_model, tmp_path):
    ratings.write_csv(tmp_path / "r.csv")
    model = ["--model", toy_model.store.folder.path]
    _, out, _ = call("fit", "r.csv", "-o", "m", *model, "--learner", "pls", "--splits", "2")
    assert "by head" in out
    _, out, _ = call("evaluate", "r.csv", "--against", "unsupervised", "--worst", "1")
    assert all(word in out for word in ("pearson", "auc", "p_wilcoxon", "Scored too literal"))
