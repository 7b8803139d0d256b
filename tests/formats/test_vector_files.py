import gzip
import pickle

import numpy as np
import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from sumparts import DataError
from sumparts.formats.vectors import read_vectors, write_vectors
from sumparts.vectors import Vectors

BASE = {"hot": [2, 0, 0], "dog": [0, 1, 0], "hot dog": [3, 4, 12]}
GLOVE = {"1984": [1, 2, 2], "#": [2, 1, 2], '"': [2, 2, 1], "null": [1, 1, 1]}
SPACES = {"10\u00a0km": [1, 2, 2], "\u00a0": [2, 1, 2], "wait\u0085": [2, 2, 1]}


def rows(vectors):
    return dict(zip(vectors.keys, vectors.matrix.tolist(), strict=True))


@pytest.mark.parametrize(
    ("file", "others", "warning"),
    [
        ("plain.txt", {}, ""),
        ("space-in-key.txt", {"route 66": [1, 2, 2]}, ""),
        ("no-break-space.vec", SPACES, ""),
        ("blank-key.txt", {" ": [1, 2, 2], "\u3000": [2, 1, 2]}, ""),
        ("no-header.txt", GLOVE, ""),
        ("no-header-blank-end.txt", {}, ""),
        ("header-too-small.txt", {}, "says 2 vectors, but the file holds 3"),
        ("header-too-large.txt", {}, "says 2,000,000 vectors, but the file holds 3"),
        ("crlf.txt", {}, ""),
        ("bom.txt", {}, ""),
        ("bom-no-header.txt", {}, ""),
        ("duplicate-key.txt", {"Dog": [1, 2, 2]}, "skipped 1 repeated key"),
        ("cut-character.bin", {"собак\ufffd": [1, 2, 2]}, "1 key(s) are not valid UTF-8"),
        ("no-newlines.bin", {"café": [10, 2.5, 8.625]}, ""),
    ],
)
def test_everyday_files(inputs, caplog, file, others, warning):
    assert rows(read_vectors(inputs / "vectors" / file)) == {**BASE, **others}
    assert warning in caplog.text if warning else not caplog.text


def test_a_vector_without_direction_is_missing(inputs):
    found = rows(read_vectors(inputs / "vectors/zero-and-nan.txt"))
    assert np.isnan([found["cold"], found["wet"]]).all()
    assert found["nan"] == [2, 2, 1]


@pytest.mark.parametrize(
    ("file", "place"),
    [("truncated.txt", "line 4"), ("one-bad-line.txt", "line 3"), ("truncated.bin", "3 of 3")],
)
def test_damage_is_named(inputs, file, place):
    with pytest.raises(DataError, match=f"{file}.*{place}"):
        read_vectors(inputs / "vectors" / file)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no vectors"),
        (b"3 2\n", "no vectors"),
        (b"2 2\na 1 x\nb 1 2\n", "line 2: not a word and 2 numbers"),
        (b"2 2\na 1 2\n\nb 0.25 0.5 0.75\n", "line 4"),
        (b"3 2\na 1 2\nb 1 2", "line 3: the file is truncated"),
        (b"a 1 2\nb 1 2\nc 1", "line 3"),
        (b"1 99999\n", "99,999 numbers a word"),
        (b"just some words\n", "line 1"),
        (b"a" * 2_000_000, "line 1: too long"),
        ((793712314).to_bytes(4, "little"), "give the .vec file"),
        (b"PK\x03\x04\x14\0", "unpack it"),
        (pickle.dumps({}), "save_word2vec_format"),
        (b"2 1\na \0\0\0\0\0\0\0\0\nb \0\0\0\0\0\0\0\0\n", "entry 2"),
    ],
    ids=range(13),
)
def test_malformed_files(tmp_path, content, message):
    (tmp_path / "v.txt").write_bytes(content)
    with pytest.raises(DataError, match=message):
        read_vectors(tmp_path / "v.txt")


@pytest.mark.parametrize(("suffix", "renamed"), [(".txt", "v.bin"), (".bin", "v.w2v.gz")])
def test_large_files_agree_with_gensim_under_any_name(gensim, tmp_path, suffix, renamed):
    matrix = np.random.default_rng(0).normal(size=(9000, 40)).astype(np.float32)
    peer, path = gensim.models.KeyedVectors(40), tmp_path / f"v{suffix}"
    peer.add_vectors([f"é_{n}" for n in range(9000)], matrix)
    peer.save_word2vec_format(path, binary=suffix == ".bin")
    content = path.read_bytes()
    (tmp_path / renamed).write_bytes(gzip.compress(content, 1) if ".gz" in renamed else content)
    ours = read_vectors(tmp_path / renamed, keep_underscores=True)
    assert ours.keys.to_list() == peer.index_to_key
    np.testing.assert_array_equal(ours.matrix, matrix)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.from_regex(r"[a-zé0-9]{1,4}( [a-z0-9]{1,4}){0,2}", fullmatch=True), min_size=3,
             max_size=3, unique=True),
    arrays(np.float32, (3, 2), elements=st.floats(-1e6, 1e6, width=32).filter(bool)),
    st.sampled_from([".txt", ".bin"]),
)  # fmt: skip
def test_what_we_write_comes_back_and_loads_in_gensim(gensim, tmp_path, keys, matrix, suffix):
    written, path = Vectors(pl.Series(keys), matrix), tmp_path / f"v{suffix}"
    write_vectors(written, path)
    assert rows(read_vectors(path)) == rows(written)
    peer = gensim.models.KeyedVectors.load_word2vec_format(path, binary=suffix == ".bin")
    np.testing.assert_array_equal(peer[[key.replace(" ", "_") for key in keys]], matrix)


def test_a_space_beside_punctuation_comes_back(tmp_path):
    keys = ["st. louis", "dog (animal)", "c++ compiler", "drivers' seat", "_", "__label__"]
    write_vectors(Vectors(pl.Series(keys), np.ones((6, 2), np.float32)), tmp_path / "v.txt")
    assert read_vectors(tmp_path / "v.txt").keys.to_list() == keys


def test_word_classes_are_cut_from_keys_that_mostly_have_them(tmp_path):
    path = tmp_path / "v.txt"
    path.write_text("точка_NOUN 1 2\nгорячий::точка_NOUN 3 4\nточка_PROPN 5 6\n", encoding="utf-8")
    assert rows(read_vectors(path)) == {"точка": [1, 2], "горячий точка": [3, 4]}
    path.write_text("Malcolm_X 1 2\ndog 3 4\n")
    assert read_vectors(path).keys.to_list() == ["Malcolm X", "dog"]


@pytest.mark.parametrize("suffix", [".txt", ".bin"])
def test_gensim_reads_our_vectors_exactly(gensim, tmp_path, suffix):
    matrix = np.random.default_rng(0).normal(size=(4, 3)).astype(np.float32)
    write_vectors(
        Vectors(pl.Series(["hot dog", "café", '"', "null"]), matrix), tmp_path / f"v{suffix}"
    )
    loaded = gensim.models.KeyedVectors.load_word2vec_format(
        tmp_path / f"v{suffix}", binary=suffix == ".bin"
    )
    assert loaded.index_to_key == ["hot_dog", "café", '"', "null"]
    np.testing.assert_array_equal(loaded.vectors, matrix)
