import itertools
import logging
import random
import re

import numpy as np
import polars as pl
import pytest
from scipy.stats import spearmanr

import sumparts
from sumparts.formats.vectors import write_vectors
from sumparts.reproduction import reproduce
from sumparts.vectors import Vectors

MODIFIERS = ["bus", "tram", "potato", "carrot", "table", "chair"]
HEADS = ["stop", "soup", "lamp", "ticket"]
PHRASES = [f"{modifier} {head}" for modifier in MODIFIERS for head in HEADS]
RATINGS = np.random.default_rng(0).random(len(PHRASES))
QUICK = {"dim": 4, "epochs": 1, "threads": 1}


def cells(report, table):
    rows = report.records().filter(table=table).drop("table").rows()
    return {(row, column): (ours, paper) for row, column, ours, paper in rows}


def test_jana_runs_resumes_and_takes_other_parts(tmp_path, monkeypatch, caplog):
    rated = pl.DataFrame({"phrase": PHRASES, "rating": RATINGS})
    monkeypatch.setattr(reproduce, "read_rating_set", lambda name, folder: rated)
    terms, chance = [*PHRASES, *MODIFIERS, *HEADS], random.Random(0)
    lines = [f"They saw the {a} near the {b}." for a, b in itertools.product(terms, terms)]
    classes = ["objects", "gifts", "prizes", "goods"]
    lines += [f"We like {chance.choice(classes)} such as the {term}." for term in terms * 2]
    (tmp_path / "text.txt").write_text("\n".join(lines))
    (tmp_path / "lexicon.tsv").write_text("".join(f"{t}\t<b>thing\n" for t in terms[2:]))
    inputs = {"corpus": tmp_path / "text.txt", "lexicons": tmp_path / "lexicon.tsv", **QUICK}
    inputs["work"] = tmp_path / "work"

    report = sumparts.reproduce("jana2019", **inputs)
    assert [table.name for table in report.tables[:7]] == [f"Table {n}" for n in range(1, 8)]
    sizes = [cells(report, table)["phrases", "reddy"] for table in ("Table 6", "Table 1")]
    assert [paper for _, paper in sizes] == [74, 79]
    assert 10 < sizes[0][0] <= sizes[1][0] <= len(PHRASES)
    same = [("Table 3", "cbow, alpha 0.4"), ("Table 4", "k 5, alpha 0.4")]
    same.append(("Table 5", "reduced, MODEL-DP"))
    assert len({cells(report, table)[row, "reddy++"] for table, row in same}) == 1
    supervised = report.records().filter(pl.col("row").str.starts_with("full"), table="Table 7")
    assert supervised["ours"].count() == 48
    page = report.html()
    assert page.count("<svg") == 3
    assert not re.search(r'<script|<link|<img|(?:src|href)="[^#]', page)

    matrix = np.random.default_rng(1).normal(size=(len(terms), 4)).astype(np.float32)
    write_vectors(Vectors(pl.Series(terms), matrix), tmp_path / "own.txt")
    caplog.clear()
    with caplog.at_level(logging.INFO, "sumparts.reproduction"):
        swapped = sumparts.reproduce("jana2019", vectors=tmp_path / "own.txt", **inputs)
    made = [record.message for record in caplog.records if record.message.startswith("making")]
    assert [name for name in made if "phrases" not in name] == ["making own vectors"]
    cosines = sumparts.load_vectors(tmp_path / "own.txt").score_many(PHRASES)["score"]
    expected = pytest.approx(spearmanr(cosines, RATINGS).statistic, abs=1e-3)
    assert cells(swapped, "Table 5")["full, cbow", "farahmand"] == (expected, 0.2688)
    before, after = (cells(own, "Table 1") for own in (report, swapped))
    assert after["glove", "reddy"] == before["glove", "reddy"]


def test_puzyrev_from_the_command_line(run, tmp_path):
    adjectives, nouns = ["белая", "новая", "старая", "большая"], ["ворона", "книга", "дорога"]
    phrases = [f"{a} {n}" for a in adjectives for n in nouns] + ["точка зрения", "атом водорода"]
    terms = [*phrases, *" ".join(phrases).split()] * 3
    (tmp_path / "ru.txt").write_text("".join(f"Там была {term}.\n" for term in terms))
    labels = [*[0, 1] * 6, 0.5, 1]
    pl.DataFrame({"phrase": phrases, "rating": labels}, strict=False).write_csv(tmp_path / "r.csv")
    options = "--corpus ru.txt --ratings r.csv --work work --dim 4 --epochs 1 --threads 1"
    code, out, _ = run("reproduce", "puzyrev2019", *options.split())
    assert code == 0
    assert re.search(r"\ncompositional +6 \(71\) +1 \(96\) +7 \(167\)", out)
    assert re.search(r"\nambiguous +0 \(9\) +1 \(11\)", out)
    assert "mlp, by modifier" in (tmp_path / "puzyrev2019.html").read_text()


@pytest.mark.parametrize(
    ("paper", "options", "message"),
    [
        ("jana2019", {}, "holds en/corpus"),
        ("puzyrev2019", {"corpus": "a.txt"}, "--ratings"),
        ("puzyrev2019", {"vectors": "v.txt"}, "--vectors does not apply"),
        ("other2019", {}, "use jana2019 or puzyrev2019"),
    ],
)
def test_a_missing_input_is_named(tmp_path, paper, options, message):
    with pytest.raises(sumparts.SumpartsError, match=message):
        sumparts.reproduce(paper, tmp_path, work=tmp_path, **options)
