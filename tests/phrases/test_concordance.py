import json
import random
import re

import pytest

import sumparts
from sumparts import stages
from sumparts.formats import corpus as corpus_format

TEXT = """\
Zebras eat Hot Dogs, daily. A hot-dog stand is near.

Hot dogs sell. It was hot. Dogs barked at a red-hot dog.
An ant ate a hot dog
"""


@pytest.fixture
def text(tmp_path):
    path = tmp_path / "text.txt"
    path.write_text(TEXT)
    return path


def test_every_form_is_found_within_its_sentence(text):
    assert stages.concordance(text, "hot dog").rows() == [
        ("hot dog", 1, "Zebras eat", "Hot Dogs", ", daily.", "Zebras eat Hot Dogs, daily."),
        ("hot dog", 1, "A", "hot-dog", "stand is near.", "A hot-dog stand is near."),
        ("hot dog", 2, "", "Hot dogs", "sell.", "Hot dogs sell."),
        ("hot dog", 2, "An ant ate a", "hot dog", "", "An ant ate a hot dog"),
    ]


@pytest.mark.parametrize(
    ("sort", "lefts"),
    [("left", ["", "A", "ate a", "Zebras eat"]), ("right", ["ate a", "Zebras eat", "", "A"])],
)
def test_lines_sort_by_the_nearest_word(text, sort, lefts):
    assert stages.concordance(text, "hot dog", sort=sort, width=2)["left"].to_list() == lefts


def test_absent_phrases_are_reported_and_repeats_merged(text, caplog):
    lines = stages.concordance(text, ["ant", "cold cat", "!", "Hot Dogs", "hot dog"], limit=2)
    assert lines["phrase"].to_list() == ["ant", "Hot Dogs", "Hot Dogs"]
    assert "2 phrase(s) not in the corpus: 'cold cat', '!'" in caplog.text
    assert stages.concordance(text, []).columns == lines.columns


@pytest.mark.parametrize(("limit", "threads"), [(None, 1), (7, 1), (7, 3)])
def test_many_shards_agree_with_a_regular_expression(tmp_path, monkeypatch, limit, threads):
    monkeypatch.setattr(corpus_format, "BLOCK_CHARACTERS", 300)
    chance, phrases = random.Random(1), ["red tape", "tape", "old red tape"]
    documents = [
        " ".join(chance.choices(["red", "tape", "old", "box"], k=chance.randint(1, 12)))
        for _ in range(80)
    ]
    for number, document in enumerate(documents):
        (tmp_path / f"{number:02}.txt").write_text(document + "\n")
    expected = [
        row
        for phrase in phrases
        for row in [
            (number, text[: found.start()].strip(), phrase, text[found.end() :].strip())
            for number, text in enumerate(documents, 1)
            for found in re.finditer(phrase, text)
        ][:limit]
    ]
    lines = stages.concordance(tmp_path, phrases, limit=limit, threads=threads)
    assert lines.select("document", "left", "match", "right").rows() == expected


def test_a_model_gives_the_lines_of_its_corpus(toy_model, toy_corpus):
    lines = toy_model.concordance("couch potatoes")
    assert len(lines) == toy_corpus.read_text().count("couch potato")
    assert lines.equals(stages.concordance(toy_corpus, "couch potatoes"))


def test_a_model_without_text_names_the_remedy(bundled):
    with pytest.raises(sumparts.DataError, match="--corpus"):
        bundled.concordance("red tape")


def test_the_command_aligns_matches_and_writes_records(call, toy_model):
    command = ["concordance", "bus stop", "--model", toy_model.store.folder.path, "--limit", 5]
    code, table, _ = call(*command)
    assert code == 0
    assert len({line.index("  bus stop") for line in table.splitlines()[1:]}) == 1
    records = json.loads(call(*command, "--format", "json")[1])
    assert records == toy_model.concordance("bus stop", limit=5).to_dicts()
    assert call("concordance", "bus stop")[0] == 2
