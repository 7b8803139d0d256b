import json

import numpy as np
import polars as pl
import pytest

import sumparts
from sumparts.formats.vectors import write_vectors
from sumparts.vectors import Vectors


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


def test_the_command(call, inputs):
    _, out, _ = call(
        "score", "hot dog", "--vectors", inputs / "vectors/bom.txt", "--format", "json"
    )
    assert json.loads(out)[0]["signals"]["cosine"] == 0.3807
    code, out, err = call("score", "hot dog", "--vectors", inputs / "vectors/truncated.txt")
    assert (code, out, "line 4" in err) == (1, "", True)
