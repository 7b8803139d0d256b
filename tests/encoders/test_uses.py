import sys

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sumparts
from sumparts.encoders.uses import locate, parse_phrases
from sumparts.languages import get_language

FRENCH = get_language("fr")


def parts(language, phrase, sentence):
    parsed = parse_phrases(pl.Series([phrase]), language)
    if not parsed[0].reason and (use := next(locate(parsed, pl.Series([sentence]), language))):
        return [use.text[start:end] for start, end in (use.head, *use.modifiers)]
    return None


@pytest.mark.parametrize(
    ("lang", "phrase", "sentence", "head_and_modifiers"),
    [
        ("fr", "service public", "Le public aime les Services publics !", ["Services", "publics"]),
        ("fr", "petite annonce", "Lis les petites annonces.", ["annonces", "petites"]),
        ("fr", "œil bleu", "Ses yeux bleus", ["yeux", "bleus"]),
        ("fr", "chauve souris", "des chauves-souris", ["chauves", "souris"]),
        ("fr", "droits des enfants", "le droit de l’enfant", ["droit", "enfant"]),
        ("fr", "coup d'etat", "un  coup\td'E\u0301tat", ["coup", "État"]),
        ("fr", "table ronde", "La table est ronde.", None),
        ("en", "cat's cradle", "They play cat’s cradle.", ["cradle", "cat"]),
        ("en", "field mouse", "word " * 500 + "field mice", ["mice", "field"]),
        ("ru", "горячая точка", "Он был в горячих точках.", ["точках", "горячих"]),
        ("de", "Hand Schuh", "Der Handschuh", ["schuh", "Hand"]),
        ("zh", "铁 饭碗", "他找到了铁饭碗。", ["饭碗", "铁"]),
        ("qaa", "kara koyun", "Bu karalar koyunlar", ["koyunlar", "karalar"]),
    ],
)
def test_a_phrase_is_found_in_any_form(lang, phrase, sentence, head_and_modifiers):
    assert parts(get_language(lang), phrase, sentence) == head_and_modifiers


@given(st.text(max_size=200), st.text(max_size=200))
def test_offsets_survive_any_surroundings(before, after):
    assert parts(FRENCH, "cordon bleu", f"{before} cordons bleus {after}") == ["cordons", "bleus"]


def test_a_missing_extra_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(sumparts.UsageError, match=r'pip install "\.\[neural\]"'):
        sumparts.load_encoder()
