import pytest

from sumparts import DataError
from sumparts.formats.phrases import read_phrases

BASE = {"red tape": 0.75, "olive oil": 4.9, "night owl": 1.25}


def rated(path, **options):
    table = read_phrases(path, **options)
    return dict(zip(table.cells["phrase"], table.numbers(table.column("rating")), strict=True))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("semicolon-decimal-comma.csv", BASE),
        ("title-row.csv", BASE),
        ("trailing-comma.csv", BASE),
        ("utf16.tsv", {"café society": 2.5, "red tape": 0.75}),
        (
            "null-words.tsv",
            {"null hypothesis": 3.5, "nan bread": 4.5, "red tape": None, "night owl": 0},
        ),
        ("title-and-formula.xlsx", {"red tape": 0.75, "olive oil": 4.9, "= sign": 4.5}),
    ],
)
def test_tables_as_people_save_them(inputs, name, expected):
    assert rated(inputs / "phrases" / name) == expected


def test_another_encoding_is_named_or_refused(inputs):
    path = inputs / "phrases/windows-1252.csv"
    assert rated(path, encoding="cp1252") == {"café society": 2.5, "cat’s cradle": 0.5}
    with pytest.raises(DataError, match=r"line 2.*--encoding"):
        rated(path)


def test_a_list_has_no_header(inputs):
    phrases = read_phrases(inputs / "phrases/first-line-is-data.txt").cells["phrase"]
    assert phrases.to_list() == ["red tape", "null hypothesis", "night owl"]


def test_a_list_entry_is_not_taken_for_a_header(tmp_path):
    (tmp_path / "a.txt").write_text("red tape\nterm\nnight owl\n")
    assert read_phrases(tmp_path / "a.txt").cells["phrase"].to_list() == [
        "red tape",
        "term",
        "night owl",
    ]


def test_headers_that_differ_in_case_are_both_kept(tmp_path):
    (tmp_path / "a.csv").write_text("Phrase,phrase\nbus stop,x\n")
    assert read_phrases(tmp_path / "a.csv").cells.rows() == [("bus stop", "x")]
