import json

import polars as pl
import pytest

import sumparts
from sumparts.config import BuildSettings, VectorSettings
from sumparts.model.store import BUNDLED

IDIOMS = ["горячая точка", "белая ворона", "железный занавес", "камень преткновения"]
LITERAL = ["атом водорода", "деревянный стол", "дно океана", "федеральный закон"]
TEXT = (
    "Он вернулся из горячей точки. В горячих точках опасно. Там нет атомов водорода.\n\n"
    "На деревянном столе лежит книга. Купи деревянный стол. Это атом водорода.\n"
)


@pytest.fixture(scope="module")
def model():
    return sumparts.load("ru")


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "text.txt").write_text(TEXT, encoding="utf-8")
    return tmp_path / "text.txt"


def test_the_model_is_small_and_was_fitted_on_no_russian_rating(model):
    assert sum(file.stat().st_size for file in (BUNDLED / "ru").iterdir()) <= 13_000_000
    assert len(model.store.scorer.fitted) == 0


def test_idioms_score_below_literal_phrases(model):
    assert model.score_many(IDIOMS)["score"].max() < 0.5 < model.score_many(LITERAL)["score"].min()


def test_any_form_finds_its_phrase(model):
    forms = [
        *model.store.language.inflections(pl.Series(["горячая точка"]))[0],
        "ГОРЯ\u0301ЧИХ  ТО\u0301ЧКАХ",
        "горячая_точка",
    ]
    assert model.score_many(forms).drop("phrase").n_unique() == 1
    assert model.score("атомами водорода").head == "атом"


def test_a_form_that_two_nouns_share_finds_the_phrase_that_is_known(model):
    shared = model.score_many(["консервные банки", "книжным полкам", "буром угле", "белый ворон"])
    assert shared["head"].to_list() == ["банка", "полка", "уголь", "ворон"]


def test_a_compound_is_split_only_at_a_hyphen(model):
    assert model.score("вагон-ресторан").modifier == "ресторан"
    assert model.score("картина").score is None


def test_evaluate_takes_each_phrase_to_its_own_model():
    phrases = [*IDIOMS, "couch potato", *LITERAL, "bus stop"]
    report = sumparts.evaluate(pl.DataFrame({"phrase": phrases, "rating": [0.0] * 5 + [1.0] * 5}))
    assert report["covered"][0] == 10
    assert report["spearman"][0] > 0.8


def test_the_commands_need_no_language(call, corpus):
    scores = json.loads(call("score", "горячая точка", "bus stop", "--format", "json")[1])
    assert [record["score"] < 0.5 for record in scores] == [True, False]
    assert "head атом" in call("explain", "атома водорода")[1]
    assert ":1:16: горячая точка" in call("scan", corpus)[1]


def test_a_build_adds_its_text_to_the_bundled_model(corpus, tmp_path):
    settings = BuildSettings(min_phrase_count=2, vectors=VectorSettings(dim=8, min_count=1))
    built = sumparts.build(corpus, tmp_path / "model", lang="ru", settings=settings, threads=1)
    assert built.score("горячих точек").signals["frequency"] == 2
    assert built.concordance("атом водорода")["match"].to_list() == [
        "атомов водорода",
        "атом водорода",
    ]
