"""Each sample of vectors, pairs and phrases, through the command that a user would give it to."""

import json

import numpy as np
import openpyxl
import pytest

from sumparts.formats.pairs import read_pairs
from sumparts.formats.vectors import read_vectors

BASE = [("red tape", "0.75"), ("olive oil", "4.9"), ("night owl", "1.25")]


@pytest.fixture
def records(call):
    def printed(*arguments):
        code, out, err = call(*arguments, "--format", "json")
        assert code == 0, err
        return json.loads(out), err

    return printed


@pytest.mark.parametrize(
    ("file", "note"),
    [
        ("plain.txt", ""),
        ("space-in-key.txt", ""),
        ("no-break-space.vec", ""),
        ("blank-key.txt", ""),
        ("no-header.txt", ""),
        ("no-header-blank-end.txt", ""),
        ("header-too-small.txt", "says 2 vectors, but the file holds 3"),
        ("header-too-large.txt", "says 2,000,000 vectors, but the file holds 3"),
        ("crlf.txt", ""),
        ("bom.txt", ""),
        ("bom-no-header.txt", ""),
        ("duplicate-key.txt", "skipped 1 repeated key"),
        ("zero-and-nan.txt", "2 vector(s) are zero or not finite"),
        ("cut-character.bin", "1 key(s) are not valid UTF-8"),
        ("no-newlines.bin", ""),
    ],
)
def test_vectors_give_the_same_score(records, inputs, file, note):
    (record,), said = records("score", "hot dog", "--vectors", inputs / "vectors" / file)
    assert record["score"] == 0.3807
    assert note in said if note else not said


def test_a_vector_without_direction_gives_no_score(records, inputs):
    found, _ = records(
        "score", "cold dog", "wet dog", "--vectors", inputs / "vectors/zero-and-nan.txt"
    )
    assert [record["score"] for record in found] == [None, None]
    assert all("zero or not a number" in record["reason"] for record in found)


@pytest.mark.parametrize(
    ("command", "file", "message"),
    [
        ("score x --vectors", "vectors/truncated.txt", "line 4"),
        ("score x --vectors", "vectors/one-bad-line.txt", "line 3"),
        ("score x --vectors", "vectors/truncated.bin", "entry 3 of 3"),
        ("embed poincare -o v.txt", "pairs/empty.tsv", "no pairs"),
        ("score -i", "phrases/empty.csv", "no phrases"),
        ("score -i", "phrases/windows-1252.csv", "line 2: not valid utf-8"),
        ("score -i", "russian/windows-1251.csv", "--encoding"),
    ],
)
def test_a_damaged_or_ambiguous_file_is_named(call, inputs, command, file, message):
    code, printed, said = call(*command.split(), inputs / file)
    assert (code, printed, said.count("\n")) == (1, "", 1)
    assert file in said
    assert message in said


@pytest.mark.parametrize(
    ("name", "nodes", "pairs", "dropped"),
    [
        ("plain", 20, 16, 0),
        ("self-pair", 20, 16, 2),
        ("cycles", 22, 20, 0),
        ("duplicates", 20, 16, 0),
        ("related-to-all", 21, 36, 0),
        ("related-to-all-and-self", 21, 36, 1),
        ("root-of-all", 21, 36, 0),
        ("tiny", 5, 3, 0),
        ("skewed-counts", 132, 121, 0),
        ("count-one", 22, 17, 0),
        ("null-words", 28, 20, 0),
        ("quotes", 26, 19, 0),
    ],
)
def test_pairs_train_inside_the_ball(call, inputs, name, nodes, pairs, dropped):
    file, threads = inputs / f"pairs/{name}.tsv", 2 if name == "plain" else 1
    code, _, said = call("embed", "poincare", file, "-o", "v.txt", "--dim", 5, "--threads", threads)
    assert code == 0
    assert f"dropped {dropped} pair(s)" in said if dropped else "dropped" not in said
    ball, lines = read_vectors("v.txt"), file.read_text(encoding="utf-8").splitlines()
    terms = {term for line in lines for term in line.split("\t")[:2]}
    assert set(ball.keys) == terms - ({"thing"} if name == "self-pair" else set())
    assert (len(ball.keys), len(read_pairs(file))) == (nodes, pairs)
    assert (np.linalg.norm(ball.matrix, axis=1) < 1).all()


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("phrases/semicolon-decimal-comma.csv", BASE),
        ("phrases/title-row.csv", BASE),
        ("phrases/trailing-comma.csv", BASE),
        ("phrases/title-and-formula.xlsx", [*BASE[:2], ("= sign", "4.5")]),
        ("phrases/utf16.tsv", [("café society", "2.5"), BASE[0]]),
        (
            "phrases/windows-1252.csv --encoding cp1252",
            [("café society", "2.5"), ("cat’s cradle", "0.5")],
        ),
        (
            "phrases/null-words.tsv",
            [
                ("null hypothesis", "3.5"),
                ("nan bread", "4.5"),
                ("red tape", "NA"),
                ("night owl", "0"),
            ],
        ),
        (
            "russian/windows-1251.csv --encoding cp1251",
            [("белая ворона", "0.5"), ("чайная ложка", "3.25")],
        ),
    ],
)
def test_rated_phrases_keep_their_ratings_and_order(records, inputs, arguments, expected):
    file, *options = arguments.split()
    found, _ = records("score", "-i", inputs / file, *options)
    column = next(name for name in found[0] if name.lower() in ("rating", "оценка"))
    assert [(row["phrase"], row[column].replace(",", ".")) for row in found] == expected


def test_ratings_are_evaluated_alike_however_they_were_saved(records, inputs):
    names = "semicolon-decimal-comma.csv", "title-row.csv", "trailing-comma.csv"
    first, *others = (records("evaluate", inputs / "phrases" / name)[0] for name in names)
    assert others == [first, first]
    assert first[0]["n"] == 3


def test_spellings_are_kept_and_looked_up_alike(records, inputs):
    file = inputs / "phrases/spellings.txt"
    found, _ = records("score", "-i", file)
    typed = [line for line in file.read_text(encoding="utf-8").split("\n") if line.strip()]
    meant = ["hot dog"] * 8 + ["field mouse", "attorney general", "sales pitch", "cat's cradle"]
    assert [row["phrase"] for row in found] == typed
    assert [row["score"] for row in found] == [row["score"] for row in records("score", *meant)[0]]
    assert all("contexts" in row["basis"] or "definitions" in row["basis"] for row in found)


def test_the_first_line_of_a_list_is_a_phrase(records, inputs):
    found, _ = records("score", "-i", inputs / "phrases/first-line-is-data.txt")
    assert [row["phrase"] for row in found] == ["red tape", "null hypothesis", "night owl"]


def test_phrases_are_found_in_their_sentences(records, inputs):
    found, _ = records("scan", "-i", inputs / "phrases/in-context.tsv")
    spans = [(row["start"], row["end"]) for row in found]
    assert spans == [(17, 27), (31, 39), (7, 17), (None, None)]


def test_phrases_that_look_like_formulas_stay_text(records, call, inputs, tmp_path):
    phrases = ["= sign", "=red tape", "+1 button", "@ symbol", "-ing form"]
    found, _ = records("score", "-i", inputs / "phrases/equals-cells.csv")
    assert [row["phrase"] for row in found] == phrases
    assert [float(row["rating"]) for row in found] == [4.5, 0.75, 3.5, 4.75, 4.25]
    rows = "".join(f"{phrase},idiom\n" for phrase in phrases)
    (tmp_path / "d.csv").write_text(f"phrase,decision\n{rows}")
    assert call("export", "--to", "xlsx", "--decisions", "d.csv", "-o", "out.xlsx")[0] == 0
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active["A"][1:]
    assert {(cell.value, cell.data_type) for cell in cells} == {(text, "s") for text in phrases}


def test_columns_that_clash_with_ours_are_kept_under_another_name(records, tmp_path):
    header = "head,phrase,score,input_score,signals.cosine,low"
    (tmp_path / "a.csv").write_text(f"{header}\na,red tape,b,c,d,e\n")
    (row,), _ = records("score", "-i", "a.csv")
    assert list(row.items())[-5:] == [
        ("input_head", "a"),
        ("input_input_score", "b"),
        ("input_score", "c"),
        ("input_signals.cosine", "d"),
        ("input_low", "e"),
    ]


def test_the_users_negative_numbers_stay_numbers_in_csv(call):
    table = b"phrase,z,x\nred tape,-0.5,-1+2\n"
    printed = call("score", "-i", "-", "--format", "csv", stdin=table)[1]
    assert printed.endswith(",-0.5,'-1+2\n")


def test_a_workbook_may_come_on_standard_input(call, inputs):
    book = (inputs / "phrases/title-and-formula.xlsx").read_bytes()
    assert "olive oil" in call("score", "-i", "-", stdin=book)[1]
