import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

import sumparts
from sumparts import DataError
from sumparts.config import PairSettings
from sumparts.model.folder import Folder


@pytest.mark.parametrize("method", ["paper", "cosine", "default"])
def test_the_planted_idiom_scores_lowest(toy_model, method):
    phrases = ["couch potato", "bus stop", "potato soup", "table lamp", "train station"]
    assert toy_model.score_many(phrases, method)["score"].arg_min() == 0


def test_the_cosine_is_equation_1_on_the_stored_vectors(gensim, toy_model):
    stored = toy_model.store.folder.read_vectors("vectors")
    peer = gensim.models.KeyedVectors(stored.matrix.shape[1])
    peer.add_vectors(stored.keys.to_list(), stored.matrix)
    parts = peer.get_mean_vector(["bus", "stop"], pre_normalize=True)
    expected = peer.cosine_similarities(parts, [peer["bus stop"]])[0]
    assert toy_model.score("Bus-Stops", "cosine").score == pytest.approx(expected, abs=1e-4)


def test_the_paper_preset_names_its_triple_or_falls_back(toy_corpus, toy_settings, tmp_path):
    settings = replace(
        toy_settings,
        preset="paper",
        standalone=True,
        poincare=replace(toy_settings.poincare, epochs=1),
    )
    model = sumparts.build(toy_corpus, tmp_path / "m", settings=settings, threads=1)
    idiom, other, absent = (
        model.score(p, "paper") for p in ("couch potato", "table lamp", "lamp soup")
    )
    assert (idiom.basis, idiom.triple) == ("cosine+hypernyms", ["idler", "furniture", "vegetable"])
    assert idiom.score == pytest.approx(
        0.6 * idiom.signals["cosine"] + 0.4 * idiom.signals["poincare"], abs=2e-4
    )
    assert (other.basis, other.triple) == ("cosine fallback", None)
    assert absent.score is None
    assert "absent from the corpus" in absent.reason
    assert model.score("table lamp").score == model.score("table lamp", "unsupervised").score


def test_own_text_adds_to_the_bundled_evidence(toy_model, bundled):
    assert toy_model.score("red herring").score == bundled.score("red herring").score
    own, base = toy_model.score("bus stop").signals, bundled.score("bus stop").signals
    assert own["uses"] == base["uses"] + own["frequency"]
    assert own["definition"] == base["definition"]
    assert bundled.score("zorblat route").score is None
    assert toy_model.score("zorblat route").basis == "contexts"


def test_examples_are_sentences_of_the_corpus(toy_model, toy_corpus):
    examples = toy_model.explain("couch potatoes").examples
    assert len(examples) == 3
    assert set(examples) <= {
        line for line in toy_corpus.read_text().splitlines() if "couch potato" in line
    }


def test_given_phrases_pairs_and_dictionaries_are_used(toy_corpus, toy_settings, tmp_path):
    files = {
        "phrases": "Bus and the train\n",
        "pairs": "table lamp\tlight\ntable\tfurniture\nlamp\tlight\n",
        "dictionaries": "headword,definition\ncarpet curtain,a curtain made of carpet\n",
        "idioms": "mirror rug\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    paths = {name: tmp_path / name for name in files}
    model = sumparts.build(toy_corpus, tmp_path / "m", settings=toy_settings, **paths)
    assert model.score("bus and the train", "cosine").score is not None
    assert model.score("table lamp", "poincare").triple[0] == "light"
    assert model.score("carpet curtain").signals["mention_head"] == 1
    assert model.score("mirror rug").signals["listed_idiom"] == 1
    assert {entry["name"] for entry in model.store.manifest["inputs"]} == {"toy.txt", *files}


def test_the_same_seed_gives_the_same_model(toy_model, toy_corpus, toy_settings, tmp_path):
    shutil.copytree(toy_model.store.folder.path, tmp_path / "m")
    again = sumparts.build(toy_corpus, tmp_path / "m", settings=toy_settings, threads=1)
    assert again.store.phrases.equals(toy_model.store.phrases)
    assert [path.name for path in tmp_path.iterdir()] == ["m"]


def test_the_folder_holds_plain_mapped_files(toy_model):
    files = [path for path in toy_model.store.folder.path.rglob("*") if path.is_file()]
    assert {path.suffix for path in files} == {".json", ".parquet", ".npy"}
    assert isinstance(toy_model.store.space.codes.base, np.memmap)


@pytest.mark.parametrize("inside_a_model", [False, True])
def test_a_users_files_are_never_overwritten(toy_model, toy_corpus, tmp_path, inside_a_model):
    target = tmp_path / "m"
    shutil.copytree(toy_model.store.folder.path, target) if inside_a_model else target.mkdir()
    (target / "thesis.txt").write_text("mine")
    with pytest.raises(DataError, match="choose another -o"):
        sumparts.build(toy_corpus, target)
    assert (target / "thesis.txt").read_text() == "mine"


def test_a_failed_build_leaves_the_previous_model(toy_model, inputs, tmp_path):
    shutil.copytree(toy_model.store.folder.path, tmp_path / "m")
    with pytest.raises(DataError, match="truncated"):
        sumparts.build(inputs / "corpora/truncated.txt.zst", tmp_path / "m")
    assert sumparts.load(tmp_path / "m").score("bus stop") == toy_model.score("bus stop")
    assert [path.name for path in tmp_path.iterdir()] == ["m"]


def test_damage_and_newer_formats_are_named(toy_model, tmp_path):
    folder = shutil.copytree(toy_model.store.folder.path, tmp_path / "m")
    (folder / "words.npy").write_bytes(b"cut")
    with pytest.raises(DataError, match=r"words\.npy: missing or damaged"):
        sumparts.load(folder).score("bus stop")
    manifest = {**Folder(folder).read_manifest(), "format_version": 2}
    (folder / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(DataError, match="format 2 is newer"):
        sumparts.load(folder)


def test_a_build_takes_vectors_and_lexical_pairs_alone(inputs, toy_corpus, toy_settings, tmp_path):
    (tmp_path / "p.tsv").write_text("hot dog\tsnack\nhot\ttemperature\ndog\tanimal\n")
    settings = replace(toy_settings, pairs=PairSettings(hearst=False))
    model = sumparts.build(
        toy_corpus, tmp_path / "m", vectors=inputs / "vectors/duplicate-key.txt",
        pairs=[tmp_path / "p.tsv"], settings=settings, threads=1,
    )  # fmt: skip
    assert model.score("hot dog", "cosine").score == 0.3807
    assert model.score("hot dog", "poincare").triple == ["snack", "temperature", "animal"]
    assert model.score("bus stop", "poincare").score is None
