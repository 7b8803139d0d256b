import bz2
import gzip
import json
import lzma
import random
import shutil

import polars as pl
import pytest

from sumparts import DataError, UsageError
from sumparts.corpus.intake import Intake, write_corpus
from sumparts.execution.workers import Workers
from sumparts.formats import corpus as corpus_format
from sumparts.formats import streams

BASE_LINES = ["red tape slows work", "night owl hunts mice"]
BASE_SENTENCES = [["night", "owl", "work"], ["cash", "cow", "pay"]]


@pytest.fixture
def read(tmp_path, english):
    def shards(*sources, threads=1, **options):
        intake = Intake(english, **options)
        corpus = write_corpus(sources, tmp_path / "shards", intake, Workers(threads))
        return [corpus.shard(number) for number in range(len(corpus.index))]

    return shards


def spans(shards):
    return [
        (t, *span)
        for t in shards
        for span in zip(t.sentence_bounds, t.sentence_bounds[1:], strict=False)
    ]


def sentences(shards):
    return [tokens.text(start, end) for tokens, start, end in spans(shards)]


def column(shards, name):
    return [
        tokens.types[name][tokens.ids[start:end]].to_list() for tokens, start, end in spans(shards)
    ]


@pytest.mark.parametrize(
    "name",
    ["two-members.txt.gz", "two-streams.txt.bz2", "two-streams.txt.xz", "two-frames.txt.zst"],
)
def test_every_stream_of_an_archive_is_read(read, inputs, name):
    assert sentences(read(inputs / "corpora" / name)) == BASE_LINES


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zst"])
def test_a_truncated_archive_is_an_error(read, inputs, tmp_path, suffix):
    whole = next((inputs / "corpora").glob(f"two-*.{suffix}"))
    cut = tmp_path / f"cut.txt.{suffix}"
    cut.write_bytes(whole.read_bytes()[:-9])
    with pytest.raises(DataError, match=f"cut.txt.{suffix}: the file is truncated"):
        read(cut)


@pytest.mark.parametrize(
    ("suffix", "compress", "threads"),
    [("xz", lzma.compress, 1), ("bz2", bz2.compress, 1), ("bz2", bz2.compress, 2)],
)
def test_a_large_archive_is_read_whole_or_refused(tmp_path, monkeypatch, suffix, compress, threads):
    monkeypatch.setattr(streams, "_LARGE_BZIP2_BYTES", 0)
    text, file = random.Random(0).randbytes(60_000).hex().encode(), tmp_path / f"a.{suffix}"
    first, second = compress(text[:50_000]), compress(text[50_000:])
    file.write_bytes(first + second)
    steps = []
    assert b"".join(streams.read_bytes(file, steps.append, threads)) == text
    assert sum(steps) == pytest.approx(file.stat().st_size, abs=100)
    headless = [first + b"?" + stream[1:] for stream in (second, compress(b"a short one"))]
    for damaged in (first + second[:-500], *headless, first[:-20] + second):
        file.write_bytes(damaged)
        with pytest.raises(DataError, match="truncated or damaged"):
            list(streams.read_bytes(file, threads=threads))


def test_a_replacement_character_in_a_sound_file_is_no_damage(tmp_path):
    (tmp_path / "a.txt").write_text("caf\ufffd", encoding="utf-8")
    assert list(streams.read_text(tmp_path / "a.txt")) == ["caf\ufffd"]


def test_text_in_another_alphabet_s_code_page_is_refused_and_not_garbled(read, tmp_path):
    (tmp_path / "a.txt").write_text("белая ворона", encoding="cp1251")
    with pytest.raises(DataError, match=r"--encoding.*cp1251"):
        read(tmp_path / "a.txt")
    assert sentences(read(tmp_path / "a.txt", encoding="cp1251")) == ["белая ворона"]


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar"])
def test_an_archive_of_files_is_refused(read, inputs, tmp_path, kind):
    with pytest.raises(DataError, match="unpack it"):
        read(shutil.make_archive(tmp_path / "texts", kind, inputs / "russian"))


def test_installed_packages_and_links_are_not_entered(read, tmp_path, caplog):
    folder = tmp_path / "texts"
    (folder / "node_modules/left-pad").mkdir(parents=True)
    (folder / "node_modules/left-pad/README.md").write_text("night owl")
    (folder / "loop").symlink_to(folder)
    (folder / "a.txt").write_text("red tape")
    assert sentences(read(folder)) == ["red tape"]
    assert "skipped 2 folder(s)" in caplog.text


def test_an_empty_corpus_is_named(read, inputs):
    with pytest.raises(DataError, match=r"empty\.txt: no text"):
        read(inputs / "corpora/empty.txt")


def test_control_characters_do_not_reach_keys(read, inputs):
    keys = column(read(inputs / "corpora/control-characters.txt"), "key")
    assert [line[:2] for line in keys] == [
        ["red", "tape"],
        ["night", "owl"],
        ["cash", "cow"],
        ["swan", "song"],
    ]
    assert sum(map(len, keys)) == 13


def test_a_stray_byte_is_reported_with_its_line(read, inputs, caplog):
    assert len(sentences(read(inputs / "corpora/stray-byte.txt"))) == 3
    assert "1 line(s)" in caplog.text
    assert "first line 2" in caplog.text


def test_jsonl_records_are_documents(read, inputs, caplog):
    shards = read(inputs / "corpora/mixed-records.jsonl")
    assert sentences(shards) == ["red tape", "slows work", "café society", "meets"]
    assert shards[0].opens_document.tolist() == [True, False, True, False]
    assert "2 record(s)" in caplog.text


def test_a_broken_json_line_is_named(read, tmp_path):
    (tmp_path / "a.jsonl").write_text(json.dumps({"text": "fine"}) + '\n{"text": "cut')
    with pytest.raises(DataError, match="line 2"):
        read(tmp_path / "a.jsonl")


@pytest.mark.parametrize(
    ("encoding", "option"), [("utf-8-sig", None), ("utf-16", None), ("cp1252", "cp1252")]
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(read, tmp_path, encoding, option, newline):
    (tmp_path / "a.txt").write_bytes(f"café society{newline}red tape{newline}".encode(encoding))
    assert sentences(read(tmp_path / "a.txt", encoding=option)) == ["café society", "red tape"]


def test_an_unknown_encoding_is_a_usage_error(read, inputs):
    with pytest.raises(UsageError, match="--encoding"):
        read(inputs / "corpora/overlapping.txt", encoding="klingon")


def test_a_folder_gives_its_text_files_once(read, tmp_path, caplog):
    folder = tmp_path / "texts"
    (folder / "deep").mkdir(parents=True)
    (folder / "a.txt").write_text("red tape")
    (folder / "deep/b.txt.gz").write_bytes(gzip.compress(b"night owl"))
    (folder / "photo.png").write_bytes(b"\x89PNG")
    (folder / ".hidden.txt").write_text("cash cow")
    assert sentences(read(folder, folder / "a.txt")) == ["red tape", "night owl"]
    assert "photo.png" in caplog.text


def test_a_pdf_is_refused(read, tmp_path):
    (tmp_path / "paper.pdf").write_bytes(b"%PDF-1.7 words")
    with pytest.raises(DataError, match="not a text file"):
        read(tmp_path / "paper.pdf")


def test_shards_change_neither_sentences_nor_documents(read, toy_corpus, monkeypatch):
    whole = read(toy_corpus)
    monkeypatch.setattr(corpus_format, "BLOCK_CHARACTERS", 20_000)
    monkeypatch.setattr("sumparts.formats.streams._CHUNK_BYTES", 7_001)
    expected = sentences(whole), whole[0].opens_document.tolist()
    pieces = read(toy_corpus, threads=2)
    assert len(pieces) > 5
    assert (sentences(pieces), [flag for t in pieces for flag in t.opens_document]) == expected


@pytest.mark.parametrize(
    "name", ["equal-range", "extra-blank-lines", "no-final-blank-line", "bom-crlf"]
)
def test_conllu_layouts(read, inputs, name):
    assert column(read(inputs / f"conllu/{name}.conllu"), "lemma") == BASE_SENTENCES


@pytest.mark.parametrize(
    ("name", "lengths"),
    [
        ("multiword-token.conllu", [5]),
        ("empty-node.conllu", [8]),
        ("hash-and-space-forms.conllu", [4, 2]),
        ("reordered-columns.conllup", [3]),
        ("gapped.cupt", [6, 3]),
    ],
)
def test_conllu_counts_only_words(read, inputs, name, lengths):
    assert [len(words) for words in column(read(inputs / "conllu" / name), "form")] == lengths


def test_missing_lemmas_come_from_the_forms(read, inputs):
    assert column(read(inputs / "conllu/underscore-lemma.conllu"), "lemma")[0][:2] == [
        "night",
        "owl",
    ]


def test_given_tags_are_kept_and_missing_ones_filled(read, tmp_path):
    rows = ["1\tThe\t_\t_", "2\tdog\t_\tX"]
    (tmp_path / "a.conllu").write_text("".join(row + "\t_" * 6 + "\n" for row in rows))
    types = read(tmp_path / "a.conllu")[0].types
    assert types.select(pl.col("tag")).to_series().to_list() == [7, 16]


def test_truncated_conllu_names_the_line(read, inputs):
    with pytest.raises(DataError, match="line 8"):
        read(inputs / "conllu/truncated.conllu")
