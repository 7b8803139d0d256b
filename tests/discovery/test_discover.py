import random

import polars as pl
import pytest

import sumparts
from sumparts import UsageError
from sumparts.records import Score

OPENINGS = [f"{who} {did}" for who in ("We", "They", "You") for did in ("saw", "found", "met")]
ENDINGS = [
    f"{when} {verb} {how}."
    for when in ("when we", "because they", "while you")
    for verb in ("arrived", "waited", "talked")
    for how in ("quietly", "again")
]
PLANTED = {
    "the red tape": 30,
    "the black box": 10,
    "the Black Box": 12,
    "the bus stop": 30,
    "the Cash Cow": 30,
    "the first sea lord": 30,
    "the gravy train": 1,
}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    chance = random.Random(0)

    def sentence(phrase):
        return f"{chance.choice(OPENINGS)} {phrase} {chance.choice(ENDINGS)}"

    documents = [sentence(phrase) for phrase, count in PLANTED.items() for _ in range(count)]
    documents += [f"In {year} it was a dead end for all of us." for year in range(1900, 1930)]
    documents += [" ".join(sentence("the silver bullet") for _ in range(30))]
    documents += ["I think tanks are obsolete."] * 5
    path = tmp_path_factory.mktemp("planted") / "corpus.txt"
    path.write_text("\n\n".join(documents))
    return path


@pytest.fixture(scope="module")
def model(corpus):
    with sumparts.reading(corpus, threads=1) as read:
        yield read


def test_each_phrase_goes_to_its_list(model):
    kinds = dict(model.discover(None, kind="all").select("phrase", "kind").rows())
    expected = {
        **dict.fromkeys(["red tape", "black box", "bus stop", "gravy train"], "phrases"),
        "Cash Cow": "names",
        "first sea": "fragments",
        "dead end": "templates",
        "silver bullet": "local",
    }
    assert {phrase: kinds.get(phrase) for phrase in expected} == expected
    assert "think tank" not in kinds
    assert model.discover(kind="names")["phrase"].to_list() == ["Cash Cow"]


def test_the_record(model):
    found = model.discover(examples=2)
    assert {*Score.__annotations__, "frequency", "documents"} <= {*found.columns}
    assert found["score"].is_sorted()
    assert found.select(pl.col("score").is_between("low", "high").all()).item()
    assert found.head(2).equals(model.discover(2, examples=2))
    row = found.row(by_predicate=pl.col("phrase") == "black box", named=True)
    assert (row["frequency"], row["documents"], row["forms"]) == (22, 22, ["black box"])
    assert ["the black box" in sentence for sentence in row["examples"]] == [True, True]
    assert row["raw_score"] == model.score("black box").score


def test_thin_evidence_is_shrunk(model):
    found = model.discover().with_columns(shift=pl.col("score") - pl.col("raw_score"))
    shifts = dict(found.select("phrase", "shift").rows())
    assert shifts["gravy train"] > 0.2 > 0.02 > shifts["red tape"] > 0
    assert "gravy train" not in model.discover(min_count=2)["phrase"]


def test_a_built_model_gives_the_same_list_whatever_its_seed(model, corpus, toy_settings, tmp_path):
    built = sumparts.build(corpus, tmp_path / "model", settings=toy_settings, threads=1, seed=7)
    fields = ["phrase", "score", "frequency", "examples"]
    assert built.discover().select(fields).equals(model.discover().select(fields))


def test_a_phrase_in_no_dictionary(toy_model):
    found = toy_model.discover(None, unlisted=True)
    assert "zorblat route" in found["phrase"]
    assert not found["listed"].any()


def test_one_long_document_is_counted_in_passages(tmp_path):
    filler = "It rained and we stayed at home. " * 200
    uses = (f"{opening} the red tape {ending}" for opening in OPENINGS for ending in ENDINGS[:2])
    (tmp_path / "book.txt").write_text(f" {filler}".join(uses))
    with sumparts.reading(tmp_path / "book.txt", threads=1) as book:
        assert book.discover(1).select("phrase", "documents").row(0) == ("red tape", 18)


def test_a_corpus_without_phrases(tmp_path):
    (tmp_path / "short.txt").write_text("Go.")
    with sumparts.reading(tmp_path / "short.txt", threads=1) as read:
        assert read.discover().is_empty()
        assert read.export("corpus", tmp_path / "out.txt").is_empty()
    assert (tmp_path / "out.txt").read_text() == "Go.\n"


def test_the_bundled_model_lists_its_dictionary_phrases(bundled):
    found = bundled.discover(1000)
    assert {"red tape", "silver lining", "think tank"} <= {*found["phrase"]}
    assert not {"give up", "white house", "bus stop"} & {*found["phrase"].str.to_lowercase()}
    assert found["documents"].null_count() == 1000


@pytest.mark.parametrize("options", [{"top": 0}, {"kind": "idioms"}, {"examples": 99}])
def test_bad_choices(bundled, options):
    with pytest.raises(UsageError, match=f"--{next(iter(options))}"):
        bundled.discover(**options)
