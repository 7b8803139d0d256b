import math

import pytest
from scipy.stats import chi2_contingency

from sumparts import stages


def mined(path, min_count=1):
    return {row["phrase"]: row for row in stages.candidates(path, min_count=min_count).to_dicts()}


def test_overlapping_pairs_both_count(inputs):
    found = mined(inputs / "corpora/overlapping.txt", 5)
    assert {phrase: (row["frequency"], round(row["npmi"], 4)) for phrase, row in found.items()} == {
        "ice cream": (6, 1.0),
        "cream van": (6, 0.9273),
    }


def test_measures_at_the_minimum_count(inputs):
    ((phrase, row),) = mined(inputs / "corpora/count-at-minimum.txt", 5).items()
    assert (phrase, row["pattern"], row["head_index"]) == ("red tape", "ADJ NOUN", 1)
    assert row["npmi"] == pytest.approx(0.6094, abs=1e-4)
    assert row["pmi"] == pytest.approx(math.log2(5 * 28 / 49))
    assert row["dice"] == pytest.approx(10 / 14)
    reference = chi2_contingency([[5, 2], [2, 19]], correction=False, lambda_="log-likelihood")
    assert row["log_likelihood"] == pytest.approx(reference.statistic)


def test_spellings_are_real_and_fragments_are_left_out(tmp_path):
    text = "She studies public relations. We ate hot dogs. We ate a hot dog. "
    text += "It is a non-profit group.\n\n"
    (tmp_path / "a.txt").write_text(text * 2 + "They paid cash. Cows arrived.")
    found = mined(tmp_path / "a.txt")
    assert {"public relations", "hot dog"} <= set(found)
    assert not {"public relation", "hot dogs", "profit group", "cash Cows"} & set(found)
    assert (found["hot dog"]["frequency"], found["hot dog"]["documents"]) == (4, 2)


def test_counts_do_not_depend_on_shards(toy_corpus, monkeypatch):
    whole = mined(toy_corpus)
    monkeypatch.setattr("sumparts.formats.corpus.BLOCK_CHARACTERS", 9_000)
    monkeypatch.setattr("sumparts.formats.streams._CHUNK_BYTES", 3_001)
    assert mined(toy_corpus) == whole
