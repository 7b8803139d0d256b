import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

import sumparts
from sumparts import UsageError
from sumparts.config import ScanSettings
from sumparts.formats.documents import parse_document
from sumparts.formats.phrases import read_phrases
from sumparts.scanning import documents
from sumparts.scanning.finding import Finder

USES = {
    "Both brands are cash cows.": ["cash cows"],
    "The red-tape rules were cut.": ["red-tape"],
    "Several think tanks agree.": ["think tanks"],
    "Think tanks are everywhere.": ["Think tanks"],
    "It is the party's think tank.": ["think tank"],
    "They opened two cans of worms.": ["cans of worms"],
    "It was the firm’s Achilles’ heel.": ["Achilles’ heel"],
    "He has a couch potato lifestyle.": ["couch potato"],
    "Cutting Red Tape": ["Red Tape"],
    "We cut the red\ntape.": ["red\ntape"],
    "I think tanks are obsolete.": [],
    "They paid cash. Cows arrived later.": [],
    "They paid in cash, cows and grain.": [],
    "The tired tapestry maker waits at the bus stop.": [],
    "Of course we will give up as well.": [],
    "See Smith et al. for more.": [],
    "They visited the White House.": [],
    "She chairs the Red Tape Commission of the state.": [],
    "Open docs/red-tape.md and pass --red-tape or red_tape.": [],
    "": [],
}


@pytest.mark.parametrize(("text", "expected"), USES.items())
def test_only_noun_phrases_are_found(bundled, text, expected):
    assert bundled.scan(text)["text"].to_list() == expected


def test_russian_is_found_in_any_case():
    text = "Он был бе́лой воро́ной. Это стало камнем\nпреткновения. Стена белая, ворона нет."
    assert sumparts.load("ru").scan(text).select("text", "phrase").rows() == [
        ("бе́лой воро́ной", "белая ворона"),
        ("камнем\nпреткновения", "камень преткновения"),
    ]


def test_the_record(bundled):
    [row] = bundled.scan("😀 one\r\nCafé owners hate Red tape.").iter_rows(named=True)
    assert 0 < row.pop("literal_here") < 1
    place = {"file": None, "line": 2, "column": 18, "start": 24, "end": 32}
    score = bundled.score("red tape").score
    assert row == {**place, "text": "Red tape", "phrase": "red tape", "score": score}


@pytest.mark.parametrize(
    ("literal", "idiomatic"),
    [
        ("We saw a hot dog panting in the sun.", "He ate a hot dog with mustard."),
        ("She sealed the parcel with red tape and scissors.", "Firms drown in red tape and rules."),
        ("She kept her shoes in a black box with a lid.", "They found the plane's black box."),
    ],
)
def test_the_sentence_decides(bundled, literal, idiomatic):
    first, second = bundled.scan(f"{literal} {idiomatic}")["literal_here"]
    assert first > 0.5 > second
    assert bundled.scan(f"{literal} {idiomatic}", max_literal=0.5)["literal_here"].to_list() == [
        second
    ]


def test_choosing_phrases(bundled):
    text = "Red tape closed the bus stop, so he is in hot water. Take a hot water bottle."

    def found(**options):
        return bundled.scan(text, **options)["text"].to_list()

    assert found() == ["Red tape", "hot water", "hot water"]
    assert found(threshold=0.25) == ["Red tape"]
    assert found(allow=["RED TAPES", "hot water bottle"]) == ["hot water"]
    assert found(phrases=["bus stops"]) == ["bus stop"]
    assert found(phrases=[]) == []
    with pytest.raises(UsageError, match="threshold 2"):
        found(threshold=2)


def test_a_listed_phrase_needs_no_score(bundled):
    found = bundled.scan("We sell a zorblat route.", phrases=["zorblat route"])
    assert found.select("text", "score", "literal_here").rows() == [("zorblat route", None, None)]


@settings(max_examples=15)
@given(st.lists(st.text(max_size=30), min_size=2, max_size=2))
def test_offsets_hold_whatever_surrounds_the_phrase(bundled, noise):
    text = f"{noise[0]}\n\nWe hate the red tape here.\n\n{noise[1]}"
    found = bundled.scan(text).filter(phrase="red tape")
    assert found["start"].to_list() == [len(noise[0]) + 14]
    assert text[found["start"][0] : found["end"][0]] == "red tape"


def test_a_long_line_is_scanned_in_pieces_with_the_same_findings(bundled, monkeypatch):
    line = "Dr. Lee hates red tape everywhere. A cash cow pays for the department. " * 20
    whole, sizes, find = bundled.scan(line), [], Finder.find
    monkeypatch.setattr(documents, "_BLOCK_CHARACTERS", 300)
    monkeypatch.setattr(
        Finder, "find", lambda self, text: sizes.append(len(text)) or find(self, text)
    )
    assert_frame_equal(bundled.scan(line), whole, abs_tol=1e-3)
    assert len(whole) == 40
    assert max(sizes) < 400


def test_batches_and_blocks_do_not_change_a_finding(bundled, monkeypatch):
    texts = [*USES, "\n\n".join(USES)]
    alone = pl.concat(bundled.scan(text) for text in texts)
    monkeypatch.setattr(documents, "_BLOCK_CHARACTERS", 300)
    finder = Finder.of(bundled.store, ScanSettings())
    scanned = documents.scan_documents(finder, (parse_document(t, "text") for t in texts), 2)
    # The last digit of a matrix product may depend on the size of its batch.
    assert_frame_equal(documents.all_findings(scanned), alone, abs_tol=1e-3)


def test_given_sentences(bundled, inputs):
    table = read_phrases(inputs / "phrases/in-context.tsv").cells
    uses = bundled.scan_sentences(table["phrase"], table["sentence"])
    assert uses.select("start", "end").rows() == [(17, 27), (31, 39), (7, 17), (None, None)]
    alone = bundled.scan(table["sentence"][1])["literal_here"][0]
    assert uses["literal_here"][1] == pytest.approx(alone, abs=1e-3)


def test_why_a_given_sentence_has_no_result(bundled):
    pairs = {
        "think tank": "I think tanks are obsolete, unlike red tape.",
        "red tape": None,
        "zzyzx qqq": "It is a\nzzyzx qqq.",
        "": "Nothing.",
    }
    uses = bundled.scan_sentences(pairs, pairs.values())
    assert uses["literal_here"].null_count() == 4
    assert uses["reason"].to_list() == [
        "not a noun phrase here",
        "not in the sentence",
        "unknown word: zzyzx, qqq",
        "not in the sentence",
    ]
    assert bundled.scan_sentences([], []).columns == uses.columns
