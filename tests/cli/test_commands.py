import csv
import gzip
import io
import json
import re

import pytest

FIELDS = {
    "phrase",
    "score",
    "low",
    "high",
    "head",
    "head_score",
    "modifier",
    "modifier_score",
    "basis",
    "reason",
    "signals",
}


def test_score_prints_a_record_for_each_phrase_in_order(run, bundled):
    code, out, err = run("score", "Couch_Potatoes", "", "bus stop", "--format", "json")
    records = json.loads(out)
    assert (code, err) == (0, "")
    assert [record["phrase"] for record in records] == ["Couch_Potatoes", "", "bus stop"]
    assert set(records[0]) >= FIELDS
    assert [record["score"] for record in records] == [
        bundled.score(p).score for p in ("couch potato", "", "bus stop")
    ]
    assert -1 <= records[2]["signals"]["cosine"] <= 1


def test_a_table_keeps_its_other_columns(run, tmp_path):
    (tmp_path / "in.csv").write_text("ID;Phrase;score\n007;red tape;x\n8;=bus stop;y\n")
    assert run("score", "-i", "in.csv", "-o", "out.csv")[0] == 0
    rows = list(csv.DictReader(io.StringIO((tmp_path / "out.csv").read_text())))
    assert [(r["ID"], r["phrase"], r["input_score"]) for r in rows] == [
        ("007", "red tape", "x"),
        ("8", "'=bus stop", "y"),
    ]


def test_a_sentence_column_is_evidence(run):
    table = b"phrase\tsentence\ngoat insurance\tFarmers buy goat insurance for the herd.\n"
    assert (
        json.loads(run("score", "-i", "-", "--format", "jsonl", stdin=table)[1])["basis"]
        == "contexts"
    )


def test_build_score_evaluate_and_explain(run, toy_corpus, tmp_path):
    text = gzip.compress(toy_corpus.read_bytes())
    settings = ["--dim", "16", "--sample", "0.01", "--threads", "1"]
    code, out, err = run("build", "-", "-o", "model", *settings, stdin=text)
    assert (code, out) == (0, "")
    assert "vectors:" in err
    assert (
        "cosine fallback" in run("score", "--model", "model", "--method", "paper", "table lamp")[1]
    )
    (tmp_path / "r.tsv").write_text("phrase\trating\ncouch potato\t0\nbus stop\t5\ntable lamp\t5\n")
    report = json.loads(
        run("evaluate", "r.tsv", "--model", "model", "--method", "paper", "--format", "json")[1]
    )
    # 0.866 with the idiom last, or 1 when the two literal phrases happen to tie as well.
    assert report[0]["spearman"] > 0.86
    assert report[0]["coverage"] == 1
    assert (
        "couch potato"
        in json.loads(run("explain", "couch potato", "--model", "model", "--format", "json")[1])[
            "examples"
        ][0]
    )


def test_hypernyms_feed_embed(gensim, run, toy_corpus, tmp_path):
    assert run("hypernyms", toy_corpus, "-o", "pairs.tsv")[0] == 0
    assert (tmp_path / "pairs.tsv").read_text().startswith("hyponym\thypernym\tcount\tweight\n")
    assert run("embed", "poincare", "pairs.tsv", "-o", "ball.txt", "--dim", "3")[0] == 0
    assert gensim.models.KeyedVectors.load_word2vec_format(tmp_path / "ball.txt")[
        "couch_potato"
    ].shape == (3,)


def test_fit_reports_its_cross_validated_accuracy(run, bundled, tmp_path):
    scored = bundled.score_many(bundled.store.phrases["key"].sample(80, seed=1), "unsupervised")
    scored.select("phrase", rating="score").write_csv(tmp_path / "r.csv")
    code, out, err = run("fit", "r.csv", "-o", "mine", "--format", "jsonl")
    assert code == 0
    assert "out of fold" in err
    assert json.loads(out.splitlines()[0])["spearman"] > 0.9
    assert run("score", "--model", "mine", "bus stop")[0] == 0
    assert "overwrite an input" in run("fit", "r.csv", "--model", "mine", "-o", "mine")[2]


def test_a_language_may_be_a_locale(run):
    assert "contexts" in run("score", "горячая точка", "--lang", "ru-RU")[1]


@pytest.mark.parametrize(
    ("command", "code", "names"),
    [
        ("build empty.txt -o model", 1, "empty.txt"),
        ("build cut.txt.gz -o model", 1, "cut.txt.gz"),
        ("build missing -o model", 1, "missing"),
        ("build few.txt -o model", 1, "--min-count"),
        ("build few.txt -o model --dim 0", 2, "--dim"),
        ("build few.txt -o model --alpha nan", 2, "--alpha"),
        ("build few.txt -o model --threads 0", 2, "--threads"),
        ("build few.txt -o model --lang xx", 2, "--lang"),
        ("build few.txt -o model --preset best", 2, "--preset"),
        ("build few.txt -o model --dim many", 2, "--dim"),
        ("build few.txt -o .", 2, "overwrite an input"),
        ("candidates few.txt -o few.txt", 2, "overwrite an input"),
        ("embed cbow few.txt -o vectors.png", 2, ".bin"),
        ("embed cbow few.txt -o v.txt --burn-in 3", 2, "--burn-in"),
        ("embed glove few.txt -o v.txt --negative 3", 2, "--negative"),
        ("build few.txt -o model --embedding ppmi-svd --epochs 3", 2, "--epochs"),
        ("score x --lang russian", 2, "no language code"),
        ("embed poincare empty.txt -o v.txt", 1, "no pairs"),
        ("score", 2, "-i"),
        ("score --model nowhere x", 1, "nowhere"),
        ("score -i empty.txt", 1, "no phrases"),
        ("score --method magic x", 2, "--method"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_nothing_behind(run, tmp_path, command, code, names):
    (tmp_path / "empty.txt").touch()
    (tmp_path / "few.txt").write_text("red tape")
    (tmp_path / "cut.txt.gz").write_bytes(gzip.compress(b"red tape " * 99)[:-12])
    returned, out, err = run(*command.split())
    (line,) = (
        line for line in err.splitlines() if not re.fullmatch(r"sumparts: \w+: [\d.]+ s", line)
    )
    assert (returned, out) == (code, "")
    assert names in line
    assert {path.name for path in tmp_path.iterdir()} == {"empty.txt", "few.txt", "cut.txt.gz"}
