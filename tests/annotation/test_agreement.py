import json

import numpy as np
import polars as pl
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from nltk.metrics import AnnotationTask
from sklearn.metrics import cohen_kappa_score

from sumparts import DataError
from sumparts.annotation.agreement import agreement, measure_agreement

# Krippendorff (2011), Computing Krippendorff's Alpha-Reliability, example C.
KRIPPENDORFF = ["1 2 3 3 2 1 4 1 2 . . .", "1 2 3 3 2 2 4 1 2 5 . 3"]
KRIPPENDORFF += [". 3 3 3 2 3 4 2 2 5 1 .", "1 2 3 3 2 4 4 1 2 5 1 ."]
COMPLETE = st.lists(st.lists(st.integers(0, 3), min_size=3, max_size=3), min_size=4, max_size=15)


def long(matrix):
    rows = [
        (f"phrase {item}", f"rater {rater}", label)
        for item, labels in enumerate(matrix)
        for rater, label in enumerate(labels)
        if label is not None
    ]
    schema = {"phrase": pl.String, "annotator": pl.String, "label": pl.Int64}
    return pl.DataFrame(rows, schema, orient="row")


def table(tmp_path, text):
    (tmp_path / "labels.csv").write_text(text)
    return tmp_path / "labels.csv"


@pytest.fixture
def gappy():
    columns = [[None if cell == "." else int(cell) for cell in row.split()] for row in KRIPPENDORFF]
    return list(zip(*columns, strict=True))


@pytest.mark.parametrize(("level", "alpha"), [("nominal", 0.743), ("interval", 0.849)])
def test_alpha_with_missing_labels_is_the_published_one(gappy, level, alpha):
    result = measure_agreement(long(gappy), level)
    assert result.krippendorff_alpha == pytest.approx(alpha, abs=5e-4)
    assert (result.phrases, result.annotators, result.labels) == (11, 4, 41)
    assert [pair.n for pair in result.pairs] == [9, 8, 9, 9, 10, 10]


def test_cronbach_with_missing_labels_uses_pairwise_covariances(gappy):
    frame = pl.DataFrame(gappy[:-1], orient="row")
    covariances = np.array(
        [[pl.select(pl.cov(one, other)).item() for other in frame] for one in frame]
    )
    expected = 4 / 3 * (1 - covariances.trace() / covariances.sum())
    assert measure_agreement(long(gappy)).cronbach_alpha == pytest.approx(expected, abs=1e-5)


@settings(max_examples=10)
@given(COMPLETE)
def test_complete_labels_match_the_textbook_and_other_libraries(matrix):
    values = np.array(matrix)
    assume(np.ptp(values, axis=0).all() and np.ptp(values.sum(axis=1)))
    labels = long(matrix)
    nominal, interval = measure_agreement(labels), measure_agreement(labels, "interval")
    cronbach = 3 / 2 * (1 - values.var(axis=0).sum() / values.sum(axis=1).var())
    fleiss = AnnotationTask(labels.select("annotator", "phrase", "label").rows()).pi()
    quadratic = cohen_kappa_score(*values.T[:2], labels=range(4), weights="quadratic")
    pearson = np.corrcoef(values.T)[np.triu_indices(3, 1)].mean()
    assert [nominal.cronbach_alpha, nominal.fleiss_kappa, nominal.pearson] == pytest.approx(
        [cronbach, fleiss, pearson], abs=1e-5
    )
    assert interval.pairs[0].cohen_kappa == pytest.approx(quadratic, abs=1e-5)


@pytest.mark.parametrize("matrix", [[], [[1, None]], [[1, 1], [1, 1]]])
def test_undefined_figures_are_none(matrix):
    result = measure_agreement(long(matrix))
    assert result.krippendorff_alpha is result.fleiss_kappa is result.cronbach_alpha is None
    assert result.cohen_kappa is result.pearson is None


def test_a_sheet_reads_alike_long_wide_and_untidy(tmp_path):
    tidy = "phrase,annotator,label\na b,judge1,0\na b,judge2,0\nc d,judge1,1\nc d,judge2,0\n"
    tidy += "e f,judge1,1\ne f,judge2,1\n"
    wide = "phrase,judge1,judge2\na b,0,0\nc d,1,0\ne f,1,1\ng h,,NA\n"
    untidy = "Labels\n\nPhrase;Rater;Label\nA b;judge1;0,0\na  b;Judge2 ;0\nc d;judge1;1\n"
    untidy += "c d;judge2;0\ne f;judge1;1.0\ne f;judge2;1\ne f;judge2;1\n"
    results = [agreement(table(tmp_path, text)) for text in (tidy, wide, untidy)]
    assert results[0].cohen_kappa == 0.4
    assert results[0] == results[1]
    assert (results[2].cohen_kappa, results[2].annotators, results[2].labels) == (0.4, 2, 6)


def test_named_classes_have_no_correlation(tmp_path):
    path = table(tmp_path, "phrase,x,y\na b,Idiom,idiom\nc d,literal,literal\n")
    result = agreement(path, columns=["x", "y"])
    assert (result.krippendorff_alpha, result.pearson, result.cronbach_alpha) == (1, None, None)
    with pytest.raises(DataError, match=r"line 2: 'idiom' .* not a number"):
        agreement(path, "interval", columns=["x", "y"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("phrase,annotator,label\na b,x,0\na b,x,1\n", "line 3: 'x' has already given"),
        ("phrase,annotator,label\na b,x,0\nc d,y,1\n", "no phrase has labels from two"),
        ("phrase,annotator,label\na b,x,0\na b,,1\n", "line 3: .* annotator is not filled in"),
        ("phrase,annotator,label\na b,x,\n", "no labels"),
        ("phrase,score\na b,1\n", "no annotator and label columns"),
    ],
)
def test_bad_tables_are_named(tmp_path, text, message):
    with pytest.raises(DataError, match=message):
        agreement(table(tmp_path, text))


def test_the_command_prints_one_object(call, tmp_path, gappy):
    long(gappy).write_csv(tmp_path / "labels.tsv", separator="\t")
    code, output, _ = call("agreement", "labels.tsv", "--format", "json")
    figures = json.loads(output)
    assert (code, round(figures["krippendorff_alpha"], 3), len(figures["pairs"])) == (0, 0.743, 6)
    assert {"fleiss_kappa", "cronbach_alpha"} <= set(figures)
