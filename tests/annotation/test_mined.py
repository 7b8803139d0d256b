import polars as pl
import pytest

import sumparts
from sumparts import stages
from sumparts.annotation.mined import read_classes

TEXT = (
    "Он вернулся из горячей точки. В горячих точках опасно. Там нет атомов водорода.\n\n"
    "На деревянном столе лежит книга. Купи деревянный стол. Это атом водорода.\n"
)


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "text.txt").write_text(TEXT, encoding="utf-8")
    return tmp_path / "text.txt"


def test_a_mined_set_exports_with_its_contexts_and_patterns(call, corpus, tmp_path):
    (tmp_path / "classes.csv").write_text(
        "фраза;класс\nгорячих точках;0\nатом водорода;literal\nновый год;2\n", encoding="utf-8"
    )
    _, _, warnings = call(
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
