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
