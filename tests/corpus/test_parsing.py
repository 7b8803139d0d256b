import sys

import pytest

import sumparts
from sumparts import stages
from sumparts.corpus.parsing import Parser

spacy = pytest.importorskip("spacy", reason='needs pip install ".[spacy]"')

TAGS = {"casa": "NOUN", "casas": "NOUN", "blanca": "ADJ", "blancas": "ADJ", "la": "DET"}
TEXT = "La casa blanca.  Vi\u00a0casas blancas\r\n\r\nMi casa\nblanca"


@spacy.Language.component("attach_adjectives")
def attach_adjectives(doc):
    """In place of a parser: only "blanca" modifies the word before it."""
    for token in doc:
        modifies = token.text == "blanca" and token.i
        token.head, token.dep_ = (token.nbor(-1), "amod") if modifies else (token, "ROOT")
    return doc


def saved_pipeline(folder, tags, *components):
    pipeline = spacy.blank("es")
    ruler = pipeline.add_pipe("attribute_ruler")
    for word, tag in tags.items():
        ruler.add([[{"LOWER": word}]], {"POS": tag, "LEMMA": word.removesuffix("s")})
    for name in components:
        pipeline.add_pipe(name)
    pipeline.to_disk(folder)
    return str(folder)


@pytest.fixture(scope="module")
def pipeline(tmp_path_factory):
    return saved_pipeline(tmp_path_factory.mktemp("pipeline"), TAGS)


@pytest.fixture
def text(tmp_path):
    (tmp_path / "text.txt").write_text(TEXT)
    return tmp_path / "text.txt"


def test_sentences_lines_and_documents_are_kept(pipeline):
    words = Parser(pipeline, "es").parse("\n\n" + TEXT)
    spelled = "".join(words["space"] + words["form"])
    assert spelled == "\n\nLa casa blanca.\nVi casas blancas\n\nMi casa\nblanca"


def test_a_very_long_line_loses_no_word(pipeline):
    assert len(Parser(pipeline, "es").parse("la casa blanca " * 1000)) == 3000


def test_raw_text_is_mined_with_the_tags_of_the_pipeline(pipeline, text):
    found = stages.candidates(text, lang="es", spacy=pipeline, min_count=1)
    assert found.select("phrase", "pattern", "frequency").rows() == [("casa blanca", "NOUN ADJ", 2)]


def test_dependencies_decide_where_the_pipeline_gives_them(text, tmp_path):
    name = saved_pipeline(tmp_path / "parser", TAGS, "sentencizer", "attach_adjectives")
    found = stages.candidates(text, lang="es", spacy=name, min_count=1)
    assert found.select("phrase", "frequency").rows() == [("casa blanca", 1)]


def test_a_pipeline_that_is_saved_again_is_loaded_again(text, tmp_path):
    for tag, patterns in [("ADJ", ["NOUN ADJ"]), ("VERB", [])]:
        name = saved_pipeline(tmp_path / "pipeline", TAGS | {"blanca": tag, "blancas": tag})
        found = stages.candidates(text, lang="es", spacy=name, min_count=1)
        assert found["pattern"].to_list() == patterns


def test_each_mistake_names_its_remedy(pipeline, text, tmp_path, monkeypatch):
    for lang, name, remedy in [
        ("en", pipeline, "add --lang es"),
        ("es", "no_such_pipeline", "spacy download no_such_pipeline"),
        ("es", saved_pipeline(tmp_path / "blank", {"otra": "ADJ"}), "no parts of speech"),
    ]:
        with pytest.raises(sumparts.UsageError, match=remedy):
            stages.candidates(text, lang=lang, spacy=name)
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(sumparts.UsageError, match=r'pip install "\.\[spacy\]"'):
        stages.candidates(text, lang="es", spacy=pipeline)
