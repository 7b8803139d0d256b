import json

import numpy as np
import polars as pl
import pytest

from sumparts import DataError
from sumparts.formats.dictionaries import read_dictionary
from sumparts.formats.pairs import read_pairs
from sumparts.formats.phrases import read_phrases, read_ratings
from sumparts.formats.vectors import write_vectors
from sumparts.vectors import Vectors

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


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no phrases"),
        ("name,score\nred tape,1\n", "no header that names phrase"),
        ('phrase,score\n"red tape,1\nolive oil,2\n', "line 2: a quote"),
        ("phrase,score\nred tape,0,75\nolive oil,4\n", "line 2: 3 cells"),
        ("phrase,score\nred tape,1\nolive oil,high\n", "line 3: 'high'"),
        ("phrase,mean\nred tape,1\n", "--column"),
        ("phrase,score\nred tape,1\nolive oil,1\n", "do not vary"),
        ("phrase,score,scale_min,scale_max\nred tape,1,0,5\nolive oil,7,0,5\n", "line 3"),
    ],
)
def test_bad_ratings_name_their_cause(tmp_path, text, message):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(DataError, match=message):
        read_ratings(tmp_path / "a.csv")


def test_ratings_are_scaled_and_turned(tmp_path):
    rows = [
        "phrase,score,scale_min,scale_max,higher_is",
        "a b,1,0,4,idiomatic",
        "c d,4,0,4,idiomatic",
    ]
    (tmp_path / "a.csv").write_text("\n".join(rows))
    assert read_ratings(tmp_path / "a.csv")["rating"].to_list() == [0.75, 0]
    assert read_ratings(tmp_path / "a.csv", higher_is="compositional")["rating"].to_list() == [
        0.25,
        1,
    ]


@pytest.mark.parametrize(
    ("name", "nodes", "pairs", "total"),
    [
        ("plain", 20, 16, 80),
        ("self-pair", 20, 16, 80),
        ("duplicates", 20, 16, 88),
        ("null-words", 28, 20, 99),
        ("quotes", 26, 19, 89),
        ("skewed-counts", 132, 121, 5120),
    ],
)
def test_pair_lists(inputs, name, nodes, pairs, total):
    table = read_pairs(inputs / f"pairs/{name}.tsv")
    assert (len({*table["hyponym"], *table["hypernym"]}), len(table)) == (nodes, pairs)
    assert table["count"].sum() == total


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "no pairs"), ("a\tb\nc\td\ne\n", "line 3: no hypernym"), ("a\tb\t-1\n", "line 1")],
)
def test_bad_pair_lists(tmp_path, text, message):
    (tmp_path / "a.tsv").write_text(text)
    with pytest.raises(DataError, match=message):
        read_pairs(tmp_path / "a.tsv")


def test_counts_may_group_their_thousands(tmp_path):
    (tmp_path / "a.tsv").write_text("a\tb\t1,000\nc\td\t2.500\ne\tf\t3.0\n")
    assert read_pairs(tmp_path / "a.tsv")["count"].to_list() == [1000, 2500, 3]


def test_word_ratings_may_have_a_scale_of_their_own(tmp_path):
    (tmp_path / "a.csv").write_text("phrase,score,head_score\nred tape,0,1\nolive oil,1,5\n")
    assert read_ratings(tmp_path / "a.csv").select("rating", "head_rating").rows() == [
        (0, 0),
        (1, 1),
    ]


def test_headers_that_differ_in_case_are_both_kept(tmp_path):
    (tmp_path / "a.csv").write_text("Phrase,phrase\nbus stop,x\n")
    assert read_phrases(tmp_path / "a.csv").cells.rows() == [("bus stop", "x")]


def test_a_summary_row_is_no_rating(tmp_path):
    (tmp_path / "a.csv").write_text("phrase,score\nred tape,1\nolive oil,5\nTotal,6\n")
    assert read_ratings(tmp_path / "a.csv")["rating"].to_list() == [0, 1]


@pytest.mark.parametrize("suffix", [".txt", ".bin"])
def test_gensim_reads_our_vectors_exactly(gensim, tmp_path, suffix):
    matrix = np.random.default_rng(0).normal(size=(4, 3)).astype(np.float32)
    write_vectors(
        Vectors(pl.Series(["hot dog", "café", '"', "null"]), matrix), tmp_path / f"v{suffix}"
    )
    loaded = gensim.models.KeyedVectors.load_word2vec_format(
        tmp_path / f"v{suffix}", binary=suffix == ".bin"
    )
    assert loaded.index_to_key == ["hot_dog", "café", '"', "null"]
    np.testing.assert_array_equal(loaded.vectors, matrix)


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
