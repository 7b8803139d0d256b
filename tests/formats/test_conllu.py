import polars as pl
import pytest

from sumparts.errors import DataError
from sumparts.formats import conllu
from sumparts.formats.conllu import read_conllu

FRENCH = """\
1 Le le DET _ Definite=Def 2 det _ _
2 droit droit NOUN _ _ 0 root _ _
3-4 du _ _ _ _ _ _ _ _
3 de de ADP _ _ 5 case _ _
4 le le DET _ _ 5 det _ _
5 travail travail NOUN _ _ 2 nmod _ SpaceAfter=No
6 . _ _ _ _ _ _ _ _
"""
SPANISH = """\
1-2 Dámelo _ _ _ _ _ _ _ SpaceAfter=No
1 Da dar VERB _ _ 0 root _ _
2 lo él PRON _ _ 1 obj _ _
3 ! ! PUNCT _ _ 1 punct _ _
"""


def read(text):
    return next(read_conllu(text.replace(" ", "\t").splitlines(), "test"))


def spelled(words):
    return "".join(words["space"] + words["form"]).lstrip()


def test_a_fused_article_stays_one_word_and_offsets_follow():
    words = read(FRENCH)
    assert spelled(words) == "Le droit du travail."
    assert words.select("lemma", "upos", "feats", "deprel", "head_offset").rows() == [
        ("le", "DET", "Definite=Def", "det", 1),
        ("droit", "NOUN", None, "root", 0),
        ("de", "ADP", None, "case", 1),
        ("travail", "NOUN", None, "nmod", -2),
        (None, None, None, None, None),
    ]


def test_words_that_do_not_spell_their_token_are_set_apart():
    assert spelled(read(SPANISH)) == "Da lo!"
    assert spelled(read(SPANISH.replace("Dámelo", "Dalo"))) == "Dalo!"


def test_a_missing_blank_line_loses_no_word():
    assert spelled(read(FRENCH + FRENCH)) == "Le droit du travail.\nLe droit du travail."


def test_batches_end_with_a_sentence_and_keep_documents_and_line_numbers(monkeypatch):
    text = f"{FRENCH}\n{SPANISH}\n".replace(" ", "\t")
    lines = f"{text}# newdoc\n\n{text}".splitlines()
    whole = next(read_conllu(lines, "test"))
    assert spelled(whole).count("\n\n") == 1
    monkeypatch.setattr(conllu, "_BATCH_LINES", 1)
    batches = list(read_conllu(lines, "test"))
    assert len(batches) == 4
    assert pl.concat(batches).equals(whole)
    with pytest.raises(DataError, match=f"line {len(lines) + 1}:"):
        list(read_conllu([*lines, "1\tcut"], "test"))
