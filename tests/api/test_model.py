import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

import sumparts
from sumparts.languages.english import TAGGER_FILE

LITERAL = ["bus stop", "olive oil", "kitchen table", "water bottle", "bookshelf", "glass of water"]
IDIOMS = ["couch potato", "red herring", "white elephant", "wet blanket", "hogwash", "can of worms"]
MIXED = [*LITERAL, *IDIOMS, "goat insurance", "couch potato lifestyle", "", "qzx vbn", "dog", None]


@pytest.mark.parametrize("method", ["default", "unsupervised"])
def test_literal_phrases_outscore_idioms(bundled, method):
    literal, idioms = (bundled.score_many(group, method)["score"] for group in (LITERAL, IDIOMS))
    assert 0 <= idioms.min() <= idioms.max() < literal.min() <= literal.max() <= 1


def test_each_word_has_its_own_score(bundled):
    shark, lily = bundled.score("card shark"), bundled.score("tiger lily")
    assert (shark.modifier, shark.head) == ("card", "shark")
    assert shark.modifier_score > shark.head_score
    assert lily.modifier_score < lily.head_score


@pytest.mark.parametrize(
    "spelling",
    ["Couch_Potatoes", "couch-potato", " COUCH  POTATO. ", "a couch potato", "couchpotato"],
)
def test_spellings_share_a_score(bundled, spelling):
    result = bundled.score(spelling)
    assert (result.phrase, result.head) == (spelling, "potato")
    assert result.score == bundled.score("couch potato").score


@pytest.mark.parametrize(
    "spellings",
    [
        ["air base", "air bases"],
        ["red wine", "red wines"],
        ["hogwash", "the hog-wash", "hog_wash"],
        ["stepchild", "stepchildren"],
    ],
)
def test_plurals_and_joints_do_not_matter(bundled, spellings):
    scores = bundled.score_many(spellings)["score"]
    assert scores.to_list() == [pytest.approx(scores[0])] * len(spellings)


def test_sentences_may_use_the_models_spelling(bundled):
    given = bundled.score("couchpotato", sentences=["He is a lazy couch potato on the sofa."])
    assert given.signals["uses"] == bundled.score("couch potato").signals["uses"] + 1


@pytest.mark.parametrize(
    ("phrase", "modifier", "head"),
    [
        ("deadline", "dead", "line"),
        ("dead-line", "dead", "line"),
        ("gunslinger", "gun", "slinger"),
        ("can of worms", "worms", "can"),
        ("air quality sensor", "air quality", "sensor"),
        ("public relation", "public", "relations"),
        ("A-frame", "a", "frame"),
        ("court martial", "martial", "court"),
    ],
)
def test_parts(bundled, phrase, modifier, head):
    result = bundled.score(phrase)
    assert (result.modifier, result.head) == (modifier, head)
    assert result.low <= result.score <= result.high


@pytest.mark.parametrize(
    ("phrase", "reason"),
    [("", "no words"), ("?!", "no words"), ("qzx stop", "unknown word: qzx"),
     ("dog", "single word"), ("window", "single word"),
     ("kindness", "single word"), ("big " * 20 + "dog", "more than 8")],
)  # fmt: skip
def test_no_score_comes_with_a_reason(bundled, phrase, reason):
    result = bundled.score(phrase)
    assert (result.score, result.low, result.head_score, result.basis) == (None,) * 4
    assert reason in result.reason


def test_an_unseen_phrase_is_scored_from_its_words_with_less_certainty(bundled):
    unseen, known = bundled.score("goat insurance"), bundled.score("car insurance")
    assert unseen.basis == "words"
    assert unseen.score > 0.6
    assert unseen.high - unseen.low > known.high - known.low


def test_an_idiom_inside_a_longer_phrase_counts(bundled):
    assert (
        bundled.score("couch potato lifestyle").score
        < bundled.score("urban farm lifestyle").score - 0.2
    )


@given(st.lists(st.one_of(st.sampled_from(MIXED), st.text(max_size=12)), max_size=6))
def test_a_score_never_depends_on_its_batch(bundled, others):
    together = bundled.score_many([*others, *MIXED]).tail(len(MIXED))
    assert_frame_equal(together, bundled.score_many(MIXED), check_exact=True)


@settings(max_examples=5)
@given(st.permutations(range(len(MIXED))))
def test_a_score_never_depends_on_the_order_of_rows(bundled, order):
    phrases = pl.Series([*MIXED, *MIXED])
    sentences = pl.Series(f"Use {n} of the {phrase} is here." for n, phrase in enumerate(phrases))
    rows = [*(place + len(MIXED) for place in order), *order]
    for given_sentences in (None, sentences):
        scores = bundled.score_many(phrases, sentences=given_sentences)
        moved = None if given_sentences is None else sentences[rows]
        assert_frame_equal(bundled.score_many(phrases[rows], sentences=moved), scores[rows])


def test_one_at_a_time_equals_a_large_batch(bundled):
    batch = bundled.score_many(MIXED * 500).tail(len(MIXED))
    assert_frame_equal(batch, pl.concat(bundled.score_many([p]) for p in MIXED), check_exact=True)


def test_no_phrases_give_an_empty_table(bundled):
    assert bundled.score_many([]).schema == bundled.score_many(["bus stop"]).schema


def test_sentences_move_the_score_of_their_own_phrase_only(bundled):
    farm = [
        "Farmers buy goat insurance to cover their herd, sheep and livestock against loss.",
        "The premium for goat insurance depends on the breed and the policy.",
        "Goat insurance pays a claim when a dairy animal dies.",
    ]
    music = [
        "The guitarist played a loud goat insurance during the chorus.",
        "Her song ends with a jazzy goat insurance on the piano.",
        "That melody needs a goat insurance before the drum solo.",
    ]
    literal, figurative = (bundled.score("goat insurance", sentences=s) for s in (farm, music))
    assert literal.score > figurative.score
    assert (literal.basis, literal.signals["uses"]) == ("contexts", 3)
    rows = bundled.score_many(
        ["goat insurance"] * 3 + ["bus stop"] * 3 + ["red tape"], sentences=[*farm, *music, None]
    )
    expected = (
        [literal.score] * 3
        + [bundled.score("bus stop").score] * 3
        + [bundled.score("red tape").score]
    )
    assert rows["score"].to_list() == expected


def test_the_model_keeps_to_its_budget(bundled):
    files = [*bundled.store.folder.path.iterdir(), TAGGER_FILE]
    assert sum(file.stat().st_size for file in files) <= 35_000_000
    assert len(bundled.store.phrases) >= 300_000


@pytest.mark.parametrize("phrases", ["bus stop", [1, 2], ["\udcff"]])
def test_what_is_no_list_of_text_is_refused(bundled, phrases):
    with pytest.raises(sumparts.UsageError):
        bundled.score_many(phrases)
