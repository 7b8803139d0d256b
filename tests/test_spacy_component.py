import pickle
from importlib.metadata import entry_points

import pytest
import spacy

TEXT = "Both brands are cash cows, despite the red\ntape. I think tanks are obsolete."


@pytest.fixture(scope="module")
def nlp():
    pipeline = spacy.blank("en")
    pipeline.add_pipe("sumparts")
    return pipeline


def test_the_factory_comes_from_an_entry_point():
    assert "sumparts" in entry_points(group="spacy_factories").names


def test_spans_and_scores(nlp, bundled):
    doc, found = nlp(TEXT), bundled.scan(TEXT)
    spans = doc.spans["sumparts"]
    assert [(s.text, s.id_, s.label_) for s in spans] == [
        ("cash cows", "cash cow", "IDIOM"),
        ("red\ntape", "red tape", "IDIOM"),
    ]
    assert [s._.sumparts_score for s in spans] == spans.attrs["scores"] == found["score"].to_list()
    assert [s._.literal_here for s in spans] == found["literal_here"].to_list()


def test_batches_and_serialised_documents(nlp):
    docs = list(nlp.pipe([TEXT, "", "No idiom.", TEXT], batch_size=3))
    assert [len(doc.spans["sumparts"]) for doc in docs] == [2, 0, 0, 2]
    copy = spacy.tokens.Doc(nlp.vocab).from_bytes(docs[0].to_bytes())
    assert copy.spans["sumparts"][0]._.literal_here == docs[0].spans["sumparts"][0]._.literal_here


def test_settings_survive_saving(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("sumparts", config={"spans_key": "idioms", "allow": ["cash cow"]})
    nlp.to_disk(tmp_path)
    for copy in (spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        doc = copy(TEXT)
        assert [span.id_ for span in doc.spans["idioms"]] == ["red tape"]
