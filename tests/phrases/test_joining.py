import numpy as np
import polars as pl
import pytest

from sumparts.corpus.intake import Intake, write_corpus
from sumparts.phrases.joining import join_phrases


@pytest.mark.parametrize(
    ("leftmost", "first"), [(False, ["old", "couch potato"]), (True, ["old couch", "potato"])]
)
def test_joining(tmp_path, english, leftmost, first):
    (tmp_path / "a.txt").write_text("Old couch potatoes!\nCouch-potato rare\ncouch, potato")
    corpus = write_corpus(tmp_path / "a.txt", tmp_path / "shards", Intake(english))
    words, phrases = pl.Series(["old", "couch", "potato"]), pl.Series(["couch potato", "old couch"])
    stream = join_phrases(corpus, words, phrases, tmp_path / "stream", leftmost=leftmost)
    tokens = [stream.keys[int(row)] if row >= 0 else "|" for row in stream.ids]
    assert tokens == [*first, "|", "couch potato", "|", "couch", "potato", "|"]
    np.testing.assert_array_equal(stream.counts, [tokens.count(key) for key in stream.keys])
