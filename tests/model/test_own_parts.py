"""A researcher's own vectors, pairs and learners, in the place of ours."""

import json
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

import sumparts
from sumparts.config import PairSettings
from sumparts.evaluation.experiments import cross_validate, search_grid
from sumparts.formats.vectors import write_vectors
from sumparts.vectors import Vectors

WORDS = ["bus", "train", "tram", "potato", "carrot", "onion"], ["stop", "soup", "lamp", "salad"]


@pytest.fixture(scope="module")
def ratings():
    """The head alone decides, so that a learner can find it, but not on a new head."""
    rows = [(f"{a} {b}", float(b in ("soup", "salad"))) for a in WORDS[0] for b in WORDS[1]]
    return pl.DataFrame(rows, schema=["phrase", "rating"], orient="row")


def test_every_readable_vector_file_scores_alike(inputs):
    damaged = ("truncated", "one-bad-line")
    files = [file for file in (inputs / "vectors").iterdir() if file.stem not in damaged]
    assert {sumparts.load_vectors(file).score("Hot_Dogs").score for file in files} == {0.3807}


@pytest.mark.parametrize("method", ["cosine", "l1", "l2", "linf"])
def test_a_vector_without_direction_gives_a_reason(inputs, method):
    scorer = sumparts.load_vectors(inputs / "vectors/zero-and-nan.txt")
    scores = scorer.score_many(["cold dog", "wet dog", "dog hot", "big dog", None], method)
    assert scores["score"].count() == 0
    assert [reason[-12:] for reason in scores["reason"]] == [
        *("not a number", "not a number", "r the phrase", "wn word: big", "no words")
    ]


@pytest.mark.parametrize("weight", [0, 0.3, 0.5, 1])
def test_the_measures_match_numpy_on_the_spellings_typed(tmp_path, weight):
    keys = ["sale", "Sales", "sales", "pitch", "sale pitch", "sales pitch"]
    matrix = np.random.default_rng(0).normal(size=(6, 5)).astype(np.float32)
    write_vectors(Vectors(pl.Series(keys), matrix), tmp_path / "v.bin")
    modifier, head, phrase = matrix[[2, 3, 5]]
    units = (1 - weight) * modifier / np.linalg.norm(modifier) + weight * head / np.linalg.norm(
        head
    )
    gap = phrase - (1 - weight) * modifier - weight * head
    expected = {
        "cosine": phrase @ units / np.linalg.norm(phrase) / np.linalg.norm(units),
        **{f"l{order}": -np.linalg.norm(gap, order) for order in (1, 2, np.inf)},
    }
    scorer = sumparts.load_vectors(tmp_path / "v.bin", head_weight=weight)
    found = {method: scorer.score("sales pitch", method).score for method in expected}
    assert found == pytest.approx(expected, abs=1e-4)


def test_a_weight_applies_to_a_built_model(toy_model):
    plain = toy_model.score("bus stop", "paper")
    even, by_head = (
        sumparts.load_vectors(toy_model.store.folder.path, head_weight=w) for w in (0.5, 1)
    )
    assert even.score("bus stop", "paper") == plain
    assert by_head.score("bus stop", "cosine").score == plain.signals["cosine_head"]


def test_a_build_takes_vectors_and_lexical_pairs_alone(inputs, toy_corpus, toy_settings, tmp_path):
    (tmp_path / "p.tsv").write_text("hot dog\tsnack\nhot\ttemperature\ndog\tanimal\n")
    settings = replace(toy_settings, pairs=PairSettings(hearst=False))
    model = sumparts.build(
        toy_corpus, tmp_path / "m", vectors=inputs / "vectors/duplicate-key.txt",
        pairs=[tmp_path / "p.tsv"], settings=settings, threads=1,
    )  # fmt: skip
    assert model.score("hot dog", "cosine").score == 0.3807
    assert model.score("hot dog", "poincare").triple == ["snack", "temperature", "animal"]
    assert model.score("bus stop", "poincare").score is None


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


def test_the_grid_reports_the_best_cell_and_the_nested_choice(toy_model):
    phrases = [
        "couch potato",
        "bus stop",
        "train station",
        "potato soup",
        "table lamp",
        "carrot salad",
    ]
    ratings = pl.DataFrame({"phrase": phrases, "rating": [0.0, 1, 0.9, 0.8, 0.7, 0.6]})
    grid = search_grid(ratings, toy_model, threads=1)
    cells = grid.filter(choice="cell")
    assert grid["choice"][:3].to_list() == ["best", "nested", "cosine"]
    assert grid["spearman"][0] == cells["spearman"].max()
    assert cells.select("k", "m", "drop", "alpha").n_unique() == 90
    alone = sumparts.evaluate(ratings, toy_model, "cosine")["spearman"][0]
    assert set(cells.filter(alpha=0)["spearman"]) == {grid["spearman"][2]} == {alone}


def test_the_grid_needs_phrases_with_vectors(toy_model, ratings):
    with pytest.raises(sumparts.DataError, match="the model has 3; build"):
        search_grid(ratings, toy_model, threads=1)


def test_the_commands(run, inputs, ratings, toy_model, tmp_path):
    _, out, _ = run("score", "hot dog", "--vectors", inputs / "vectors/bom.txt", "--format", "json")
    assert json.loads(out)[0]["signals"]["cosine"] == 0.3807
    code, out, err = run("score", "hot dog", "--vectors", inputs / "vectors/truncated.txt")
    assert (code, out, "line 4" in err) == (1, "", True)
    ratings.write_csv(tmp_path / "r.csv")
    model = ["--model", toy_model.store.folder.path]
    _, out, _ = run("fit", "r.csv", "-o", "m", *model, "--learner", "pls", "--splits", "2")
    assert "by head" in out
    _, out, _ = run("evaluate", "r.csv", "--against", "unsupervised", "--worst", "1")
    assert all(word in out for word in ("pearson", "auc", "p_wilcoxon", "Scored too literal"))
