import pytest
from hypothesis import given
from hypothesis import strategies as st

from sumparts import DataError
from sumparts.formats import blocks
from sumparts.formats.blocks import TextBlocks

PIECES = st.lists(st.text("ab. \n", max_size=30), max_size=12)


def cut(pieces, size):
    cutter = TextBlocks(size)
    return [*(block for piece in pieces for block in cutter.add(piece, "a.txt")), *cutter.finish()]


def lines(text):
    return [line.strip() for line in text.split("\n") if line.strip()]


@given(PIECES, st.integers(1, 40))
def test_blocks_hold_whole_lines_however_the_text_arrives(pieces, size):
    text, found = "".join(pieces), cut(pieces, size)
    assert found == cut([text], size)
    assert [line for block in found for line in lines(block)] == lines(text)


def test_a_cut_prefers_a_blank_line_and_then_a_full_stop():
    start = "a" * 30
    assert cut([f"{start}\n\nb.\nc\nd e f g"], 40) == [start, "\n\nb.\nc\nd e f g"]
    assert cut([f"{start}\nb.\nc\nd e f g"], 40) == [f"{start}\nb.", "\nc\nd e f g"]


def test_an_endless_line_is_cut_between_words_and_an_endless_word_refused(monkeypatch, caplog):
    monkeypatch.setattr(blocks, "LONGEST_UNCUT_LINE", 100)
    found = cut(["red tape "] * 30, 20)
    assert "".join(found) == "red tape " * 30
    assert {word for block in found for word in block.split()} == {"red", "tape"}
    assert max(map(len, found)) <= 100
    assert "a.txt: cut a line" in caplog.text
    with pytest.raises(DataError, match=r"a\.txt.*no space or line break"):
        cut(["redtape"] * 30, 20)
