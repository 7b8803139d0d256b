import itertools

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sumparts.corpus.words import Words
from sumparts.languages.tagger.perceptron import train_tagger
from sumparts.languages.tokens import Tag, from_words


@pytest.mark.parametrize(
    "expected",
    [
        "I| do|n't| know|.",
        "Mr.| Smith|’s| hot|-|dogs| cost| $|3.50| in| the| U.S.| today|!",
        "See| https://example.org/a?b=1|,| e.g.| 1,000| times|...",
        "(|naïve| café|)",
    ],
)
def test_tokens(english, expected):
    tokens = english.tokenise(expected.replace("|", ""))
    assert tokens.types["form"][tokens.ids].to_list() == [t.strip() for t in expected.split("|")]


@pytest.mark.parametrize(
    "expected",
    [
        ["They paid cash.", "Cows arrived later."],
        ['He said "Stop."', "Dr. J. Smith left."],
        ['"Why?" she asked.', "It cost 3.5 dollars."],
    ],
)
def test_sentences(english, expected):
    tokens = english.tokenise(" ".join(expected))
    assert [tokens.text(*span) for span in itertools.pairwise(tokens.sentence_bounds)] == expected


@given(st.text())
def test_tokens_give_back_the_text(english, text):
    tokens = english.annotate(english.tokenise(text + " end"))
    rows = tokens.types[tokens.ids]
    assert "".join(rows["space"] + rows["form"]) == text + " end"


def test_tags_and_lemmas_follow_the_context(english):
    tokens = english.annotate(english.tokenise("She leaves the leaves and saw two saws."))
    rows = tokens.types[tokens.ids]
    assert rows["lemma"].to_list() == [
        "she",
        "leave",
        "the",
        "leaf",
        "and",
        "see",
        "two",
        "saw",
        ".",
    ]
    assert [Tag(tag).name for tag in rows["tag"][1:4]] == ["VERB", "DET", "NOUN"]


def test_all_spellings_share_a_key(english, inputs):
    lines = (inputs / "phrases/spellings.txt").read_text(encoding="utf-8").split("\n")
    keys = english.normalise(pl.Series([line for line in lines if line]))
    bases = ["hot dog"] * 8 + ["field mouse", "attorney general", "sales pitch", "cat's cradle"]
    assert keys.to_list() == english.normalise(pl.Series(bases)).to_list()
    assert keys.n_unique() == 5


@pytest.mark.parametrize("word", ["news", "physics", "gas", "series", "paris", "boss", "was"])
def test_a_final_s_is_not_always_a_plural(english, word):
    assert english.normalise(pl.Series([word])).item() == word


words = st.sampled_from(
    ["Couch", "POTATOES", "cat's", "mice", "café", "buses", "of", "wives", "U.S."]
)


@given(st.lists(st.tuples(words, st.sampled_from(" -_")), min_size=2, max_size=4))
def test_a_query_has_the_key_of_the_same_words_in_a_corpus(english, parts):
    text = "".join(word + gap for word, gap in parts)[:-1]
    tokens = english.annotate(english.tokenise(text))
    keys = tokens.types["key"][tokens.ids[Words.of(tokens).positions]]
    key = english.normalise(pl.Series([text]))
    assert " ".join(filter(None, keys)) == key.item()
    assert english.normalise(key).item() == key.item()


def test_the_tagger_learns_from_context():
    rows = [("\n", "the", "DET"), (" ", "run", "NOUN"), ("\n", "we", "PRON"), (" ", "run", "VERB")]
    words = pl.DataFrame(rows * 20, schema=["space", "form", "upos"], orient="row")
    gold = from_words(words.with_columns(lemma="form"))
    tagged = train_tagger(gold).tag(gold.with_types(gold.types.drop("tag")))
    assert tagged.column(pl.col("tag")).tolist() == gold.column(pl.col("tag")).tolist()


def test_english_inflections(english):
    forms = {
        "Loose Cannon": ["loose cannons"],
        "bargain box": ["bargain boxes"],
        "busy body": ["busy bodies"],
        "flower child": ["flower children"],
        "man-of-war": ["men-of-war"],
        "court martial": ["courts martial"],
        "couch potato": ["couch potatoes", "couch potatos"],
        "big time": ["big times"],
        "cold feet": [],
        "sour grapes": [],
        "?": [],
    }
    made = english.inflections(pl.Series(list(forms))).to_list()
    assert made == [[phrase.lower(), *plurals] for phrase, plurals in forms.items()]
