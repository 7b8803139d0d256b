import polars as pl
import pytest
from conllu import parse
from hypothesis import given
from hypothesis import strategies as st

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


FORMS = st.text("ab#_ .-1é", min_size=1, max_size=3).filter(lambda form: form == form.strip())


@given(st.lists(st.lists(st.tuples(FORMS, st.integers(0, 4)), min_size=1, max_size=4), max_size=4))
def test_words_and_heads_are_those_that_the_conllu_package_reads(sentences):
    text = "".join(
        "".join(
            f"{n}\t{form}\t_\tNOUN\t_\t_\t{min(head, len(words))}\tdep\t_\t_\n"
            for n, (form, head) in enumerate(words, 1)
        )
        + "\n"
        for words in sentences
    )
    batches = read_conllu(text.split("\n"), "test")
    ours = [row for batch in batches for row in batch.select("form", "head_offset").rows()]
    words = [word for sentence in parse(text) for word in sentence]
    assert ours == [(word["form"], word["head"] and word["head"] - word["id"]) for word in words]


SCRAPS = ["", "\t", "\n", "-", ".", "0", "7", "-1", "9" * 19, "#", "# newdoc\n", "1-9"]
HEADERS = ["", "# global.columns =\n", "# global.columns = FORM ID ID\n"]


@given(
    st.sampled_from(HEADERS),
    st.lists(st.tuples(st.integers(0, 330), st.integers(0, 3), st.sampled_from(SCRAPS))),
)
def test_damage_gives_words_or_names_a_line(header, edits):
    text = f"{FRENCH}\n{SPANISH}".replace(" ", "\t")
    for start, length, scrap in edits:
        text = text[:start] + scrap + text[start + length :]
    try:
        batches = list(read_conllu((header + text).split("\n"), "test"))
    except DataError as error:
        assert str(error).startswith("test, line ")  # noqa: PT017
        return
    for words in batches:
        assert words.schema == conllu.WORD_SCHEMA
        assert words["form"].null_count() == 0
        heads = (words["head_offset"] + pl.int_range(len(words), eager=True)).drop_nulls()
        assert heads.is_between(0, len(words) - 1).all()
