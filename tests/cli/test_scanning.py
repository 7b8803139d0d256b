import json

import pytest


def test_an_idiom_check_fails_until_the_phrase_is_allowed(call, tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/a.md").write_bytes(b"\xef\xbb\xbf# Intro\r\n\r\nWe hate red\r\ntape.\r\n")
    (tmp_path / "allow.txt").write_text("# Known, and fine\nred tapes  # our product\n")
    code, printed, _ = call("scan", "docs", "--check")
    assert (code, printed.split(" (")[0]) == (1, "docs/a.md:3:9: red tape")
    assert call("scan", "docs", "--check", "--allow", "allow.txt") == (0, "", "")


def test_each_document_is_read_in_the_language_of_its_prose(call, tmp_path):
    files = {
        "a.html": f'<div class="{"wide " * 50}"><p>Он был белой вороной.</p></div>',
        "b.po": 'msgid "No silver bullet."\nmsgstr "Это стало камнем преткновения для всех."\n',
        "c.md": "Мы нашли козла отпущения.",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    found = json.loads(call("scan", *files, "--format", "json")[1])
    assert [row["text"] for row in found] == ["белой вороной", "silver bullet", "козла отпущения"]


def test_the_suffix_of_the_output_sets_the_format(call, tmp_path):
    assert call("scan", "-", "--markup", "html", "-o", "a.sarif", stdin=b"<p>A cash cow")[0] == 0
    assert len(json.loads((tmp_path / "a.sarif").read_text())["runs"][0]["results"]) == 1


def test_a_table_gives_a_record_for_each_row(call, inputs):
    code, printed, _ = call("scan", "-i", inputs / "phrases/in-context.tsv", "--format", "json")
    records = [(row["line"], row["column"], row["text"]) for row in json.loads(printed)]
    assert (code, records[2:]) == (0, [(4, 8, "field mice"), (5, None, None)])


def test_a_table_may_mix_languages(call):
    rows = "phrase,sentence\nбелая ворона,Он был белой вороной.\nred tape,We hate red tape.\n"
    found = json.loads(call("scan", "-i", "-", "--format", "json", stdin=rows.encode())[1])
    assert [row["text"] for row in found] == ["белой вороной", "red tape"]


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("scan", 2, "give either"),
        ("scan absent.md", 1, "no such file"),
        ("scan a.txt -o a.txt", 2, "would overwrite"),
        ("scan -i a.txt", 1, "no column named sentence"),
    ],
)
def test_mistakes_get_one_line(call, tmp_path, arguments, code, message):
    (tmp_path / "a.txt").write_text("red tape\n")
    returned, printed, said = call(*arguments.split())
    assert (returned, printed, said.count("\n")) == (code, "", 1)
    assert message in said
