import gzip
import json

import polars as pl
import pytest

from sumparts.languages.scripts import files_language, phrase_languages

SENTENCE = "Он вернулся из горячей точки"
TREEBANK = "# text_en = He came back from a trouble spot\n" + "".join(
    f"{n}\t{word}\t{word}\tNOUN\t_\tAnimacy=Inan|Case=Gen|Gender=Fem|Number=Sing\t0\troot\t_\t_\n"
    for n, word in enumerate(SENTENCE.split(), 1)
)


def test_a_phrase_with_a_cyrillic_word_is_russian():
    phrases = ["red tape", "r\u0435d tape", "wi-fi роутер", "бе\u0301лая ворона", "", None]
    assert phrase_languages(pl.Series(phrases)).to_list() == ["en", "en", "ru", "ru", "en", "en"]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.txt", SENTENCE.encode("utf-16"), "ru"),
        ("a.txt.gz", gzip.compress(SENTENCE.encode()), "ru"),
        ("a.jsonl", json.dumps({"text": SENTENCE}).encode(), "ru"),
        ("a.conllu", TREEBANK.encode(), "ru"),
        ("a.txt", "The Russian word for peace is мир.".encode(), "en"),
        ("a.txt", b"", "en"),
        ("a.txt.gz", gzip.compress(SENTENCE.encode())[:20], "en"),
    ],
    ids=["utf-16", "compressed", "escaped", "treebank", "quotation", "empty", "damaged"],
)
def test_files_are_known_by_their_text(tmp_path, name, content, expected):
    (tmp_path / name).write_bytes(content)
    assert files_language(tmp_path) == files_language([tmp_path / name]) == expected


@pytest.mark.parametrize("write", ["write_parquet", "write_ndjson"])
def test_records_are_known_by_the_field_that_is_read(tmp_path, write):
    table = pl.DataFrame({"text": "He came back from a trouble spot. " * 9, "ru": SENTENCE})
    getattr(table, write)(tmp_path / "records")
    assert files_language(tmp_path) == "en"
    assert files_language(tmp_path, text_field="ru") == "ru"


def test_a_dump_is_known_by_its_pages(tmp_path):
    page = f"<page><revision><text>{SENTENCE}</text></revision></page>"
    (tmp_path / "a.xml").write_text(f"<mediawiki>{page}</mediawiki>", encoding="utf-8")
    assert files_language(tmp_path) == "ru"
