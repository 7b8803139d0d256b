import json
import subprocess
import sys

import polars as pl
import pytest

import sumparts
from sumparts import stages
from sumparts.annotation.mined import read_classes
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


def test_a_mixed_list_keeps_its_order(model, bundled):
    phrases = ["горячая точка", "couch potato", None, "атом водорода", "bus stop"]
    own = [model, bundled, bundled, model, bundled]
    expected = pl.concat(m.score_many([phrase]) for m, phrase in zip(own, phrases, strict=True))
    assert sumparts.ByScript().score_many(phrases).equals(expected)
    assert sumparts.ByScript().score_many([]).is_empty()


def test_evaluate_takes_each_phrase_to_its_own_model():
    phrases = [*IDIOMS, "couch potato", *LITERAL, "bus stop"]
    report = sumparts.evaluate(pl.DataFrame({"phrase": phrases, "rating": [0.0] * 5 + [1.0] * 5}))
    assert report["covered"][0] == 10
    assert report["spearman"][0] > 0.8


def test_the_commands_need_no_language(run, corpus):
    scores = json.loads(run("score", "горячая точка", "bus stop", "--format", "json")[1])
    assert [record["score"] < 0.5 for record in scores] == [True, False]
    assert "head атом" in run("explain", "атома водорода")[1]
    assert ":1:16: горячая точка" in run("scan", corpus)[1]


def test_scoring_russian_loads_nothing_heavy():
    code = "import sys, sumparts; sumparts.load('ru').score('белая ворона'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"numba", "scipy", "sklearn"}.isdisjoint(modules)


def test_a_build_adds_its_text_to_the_bundled_model(corpus, tmp_path):
    settings = BuildSettings(min_phrase_count=2, vectors=VectorSettings(dim=8, min_count=1))
    built = sumparts.build(corpus, tmp_path / "model", lang="ru", settings=settings, threads=1)
    assert built.score("горячих точек").signals["frequency"] == 2
    assert built.concordance("атом водорода")["match"].to_list() == [
        "атомов водорода",
        "атом водорода",
    ]


def test_a_mined_set_exports_with_its_contexts_and_patterns(run, corpus, tmp_path):
    (tmp_path / "classes.csv").write_text(
        "фраза;класс\nгорячих точках;0\nатом водорода;literal\nновый год;2\n", encoding="utf-8"
    )
    _, _, warnings = run(
        "candidates", corpus, "--min-count", 2, "--classes", "classes.csv", "-o", "set.csv",
        "--contexts", "uses.csv", "--patterns", "patterns.csv",
    )  # fmt: skip
    assert "1 of the classed phrases" in warnings
    phrases, uses, patterns = (
        pl.read_csv(tmp_path / f"{n}.csv") for n in ("set", "uses", "patterns")
    )
    assert phrases["phrase", "class"].rows() == [
        ("атом водорода", "compositional"),
        ("горячая точка", "non-compositional"),
        ("деревянный стол", None),
    ]
    assert uses.filter(phrase="горячая точка")["sentence"].to_list() == [
        "Он вернулся из горячей точки.",
        "В горячих точках опасно.",
    ]
    assert patterns.columns[1:] == [
        "non-compositional",
        "compositional",
        "ambiguous",
        "unlabelled",
        "total",
    ]
    assert patterns.rows() == [("ADJ NOUN", 1, 0, 0, 1, 2), ("NOUN NOUN", 0, 1, 0, 0, 1)]


def test_a_sample_follows_its_seed_and_can_be_classed_by_the_model(corpus):
    def draw(size, seed):
        return stages.mined_set(corpus, lang="ru", min_count=2, sample=size, seed=seed, threads=1)

    samples = [tuple(draw(2, seed).phrases["phrase"]) for seed in (0, 0, 1, 2, 3)]
    assert samples[0] == samples[1]
    assert len(set(samples)) > 1
    assert draw(9, 0).with_predictions().patterns().rows() == [
        ("ADJ NOUN", 1, 1, 0, 0, 2),
        ("NOUN NOUN", 0, 1, 0, 0, 1),
    ]


def test_a_wrong_class_is_reported_with_its_line(tmp_path):
    (tmp_path / "classes.tsv").write_text("phrase\tclass\nred tape\t0\nbus stop\t4.5\n")
    with pytest.raises(sumparts.DataError, match="line 3"):
        read_classes(tmp_path / "classes.tsv")
