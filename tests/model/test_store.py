import shutil

import pytest

import sumparts


@pytest.fixture
def folder(toy_model, tmp_path):
    return shutil.copytree(toy_model.store.path, tmp_path / "model")


def test_a_loaded_model_never_mixes_in_the_files_of_a_later_build(folder, toy_settings, tmp_path):
    loaded = sumparts.load(folder)
    assert "couch potato" in loaded.discover()["phrase"]
    (tmp_path / "other.txt").write_text("We cut the red tape today.\n" * 500)
    rebuilt = sumparts.build(tmp_path / "other.txt", folder, settings=toy_settings, threads=1)
    for ask in (loaded.discover, lambda: loaded.concordance("red tape")):
        with pytest.raises(sumparts.DataError, match="rebuilt or removed since it was loaded"):
            ask()
    assert len(rebuilt.concordance("red tape")) == 500


def test_a_model_outlasts_a_change_of_the_working_folder(folder, toy_model, monkeypatch):
    monkeypatch.chdir(folder.parent)
    loaded = sumparts.load("model")
    monkeypatch.chdir(folder.parent.parent)
    assert loaded.score("bus stop") == toy_model.score("bus stop")
