import json

import pytest

from sumparts import DataError
from sumparts.formats.dictionaries import read_dictionary

LMF = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "WN-LMF-1.1.dtd">
<LexicalResource><Lexicon id="x" language="en">
<LexicalEntry id="e"><Lemma writtenForm="bus stop" partOfSpeech="n"/>
<Sense id="s" synset="a"/></LexicalEntry>
<Synset id="a"><Definition>where buses halt</Definition>
<SynsetRelation relType="hypernym" target="b"/>
<SynsetRelation relType="hyponym" target="c"/></Synset>
</Lexicon></LexicalResource>"""
WIKTEXTRACT = [
    {"word": "bus stop", "pos": "noun", "lang_code": "en", "hypernyms": [{"word": "stop"}],
     "senses": [{"glosses": ["where buses halt"], "tags": ["idiomatic"]}]},
    {"word": "bus stops", "pos": "noun", "lang_code": "en",
     "senses": [{"glosses": ["plural of bus stop"], "form_of": [{"word": "bus stop"}]}]},
    {"word": "arrêt de bus", "lang_code": "fr", "senses": [{"glosses": ["bus stop"]}]},
]  # fmt: skip


@pytest.mark.parametrize(
    ("name", "text", "extra"),
    [
        ("a.xml", LMF, {"synset": "a", "hypernym_synsets": ["b"]}),
        (
            "a.jsonl",
            "\n".join(map(json.dumps, WIKTEXTRACT)),
            {"is_idiom": True, "hypernyms": ["stop"]},
        ),
        ("a.csv", "Term;Definition\nbus stop;where buses halt\n", {"is_idiom": False}),
        (
            "a.csv",
            "term,gloss,labels\nbus stop,where buses halt,non-idiomatic",
            {"is_idiom": False},
        ),
        (
            "a.jsonl",
            '{"term": "bus stop", "gloss": "where buses halt", "labels": "idiom"}',
            {"is_idiom": True},
        ),
        (
            "a.csv",
            "word,gloss,POS,hypernym\nbus stop,where buses halt,Noun.,stop",
            {"is_noun": True, "hypernyms": ["stop"]},
        ),
        ("wordnet", LMF, {"synset": "a"}),
        ("wiktionary.txt", json.dumps(WIKTEXTRACT[0]), {"is_idiom": True}),
        ("a.tsv", "bus stop\twhere buses halt\n", {"synset": None}),
    ],
)
def test_dictionary_formats(tmp_path, name, text, extra):
    (tmp_path / name).write_text(text, encoding="utf-8")
    (sense,) = read_dictionary(tmp_path / name, "en").to_dicts()
    expected = {"headword": "bus stop", "definition": "where buses halt", "rank": 1, **extra}
    assert {field: sense[field] for field in expected} == expected


def test_a_cut_wordnet_is_an_error(tmp_path):
    (tmp_path / "a.xml").write_text(LMF[:-30])
    with pytest.raises(DataError, match="not well-formed"):
        read_dictionary(tmp_path / "a.xml", "en")
