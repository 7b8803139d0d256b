"""Files that a released version wrote. They are never made again: a new format migrates them."""

import json
import shutil
import sqlite3
from contextlib import closing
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


def test_every_part_of_a_model_of_format_1_is_in_use():
    path = STORED / "model-1"
    model = sumparts.load(path)
    assert model.discover(1)["phrase"].to_list() == ["couch potato"]
    assert model.scan("He is a couch potato.")["start"].to_list() == [8]
    own_vectors = sumparts.load_vectors(path).score("couch potato").score
    assert own_vectors == pytest.approx(model.score("couch potato", "cosine").score, abs=0.01)


def test_the_schema_has_not_changed_under_the_same_version(tmp_path):
    def schema(file):
        with closing(Database(file)) as database:
            return {tuple(row) for row in database.read("SELECT name, sql FROM sqlite_master")}

    stored = shutil.copy(STORED / "project-1.sqlite", tmp_path / "project.sqlite")
    assert schema(stored) == schema(tmp_path / "new.sqlite")


def test_a_newer_model_is_refused_by_name_and_never_replaced(tmp_path, toy_corpus):
    folder = shutil.copytree(STORED / "model-1", tmp_path / "model")
    manifest = json.dumps({"format": "sumparts-model", "format_version": 2})
    (folder / "manifest.json").write_text(manifest)
    message = r"model format 2 is newer than this sumparts reads \(1\); upgrade"
    with pytest.raises(sumparts.DataError, match=message):
        sumparts.load(folder)
    with pytest.raises(sumparts.DataError, match=message):
        sumparts.build(toy_corpus, folder)
    assert (folder / "manifest.json").read_text() == manifest


def test_a_newer_project_file_is_refused_by_name(tmp_path, english):
    file = shutil.copy(STORED / "project-1.sqlite", tmp_path / "project.sqlite")
    with closing(sqlite3.connect(file)) as connection:
        connection.execute("PRAGMA user_version = 2")
    message = r"schema version 2 is newer than this sumparts reads \(1\); upgrade"
    with pytest.raises(sumparts.DataError, match=message):
        Database(file)
    with pytest.raises(sumparts.DataError, match=message):
        read_decisions(file, english)
