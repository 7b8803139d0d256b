"""Files that a released version wrote. They are never made again: a new format migrates them."""

import shutil
from pathlib import Path

import pytest

import sumparts
from sumparts.annotation.adjudication import rating_table
from sumparts.annotation.projects import find_annotator, projects
from sumparts.exports.decisions import read_decisions
from sumparts.formats.database import Database

STORED = Path(__file__).with_name("stored")


def test_a_model_of_format_1():
    model = sumparts.load(STORED / "model-1")
    expected = {"default": 0.1093, "unsupervised": 0.663, "paper": 0.5859, "poincare": 0.3747}
    found = {method: model.score("Couch-Potatoes", method).score for method in expected}
    assert found == pytest.approx(expected, abs=1e-3)
    assert model.explain("bus stop").terms[0].hypernyms == ["facility"]
    assert model.concordance("couch potato", limit=1)["sentence"].to_list() == [
        "The weekend and the habit were near the evening with a couch potato."
    ]


def test_a_project_file_of_schema_1(tmp_path, english):
    file = shutil.copy(STORED / "project-1.sqlite", tmp_path / "project.sqlite")
    database = Database(file)
    (project,) = projects(database).values()
    assert set(rating_table(project)["phrase", "score", "status"].rows()) == {
        ("red tape", 0, "agreed"),
        ("bus stop", 1, "ruled"),
    }
    assert len(project.labels()) == 4
    assert find_annotator(database, "link-second").name == "second"
    assert read_decisions(file, english)["phrase", "decision"].rows() == [("cash cows", "idiom")]
