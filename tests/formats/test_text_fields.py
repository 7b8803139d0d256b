import gzip
import json

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sumparts import DataError
from sumparts.formats.corpus import corpus_files, read_blocks

WRITERS = {"jsonl": pl.DataFrame.write_ndjson, "parquet": pl.DataFrame.write_parquet}
formats = pytest.mark.parametrize("suffix", WRITERS)


def documents(file, **options):
    return "".join(read_blocks([file], **options)).split("\n\n")[1:]


@pytest.fixture
def saved(tmp_path):
    def save(name, **columns):
        WRITERS[name.split(".")[1]](pl.DataFrame(columns), tmp_path / name)
        return tmp_path / name

    return save


@formats
def test_the_named_field_is_read_and_records_without_it_are_counted(saved, suffix, caplog):
    file = saved(f"a.{suffix}", id=[1, 2, 3], body=["red tape\r\n\r\nslows", None, "night owl"])
    assert documents(file, text_field="body") == ["red tape\nslows", "night owl"]
    assert '1 record(s) without a "body" field' in caplog.text


@formats
def test_a_missing_field_is_refused_with_those_that_hold_text(saved, suffix):
    file = saved(f"a.{suffix}", text=[1], title=["Tape"], body=["red tape"])
    with pytest.raises(DataError, match=r"--text-field one of 'title', 'body'$"):
        documents(file)


@formats
def test_a_capitalised_name_and_a_list_of_paragraphs_will_do(saved, suffix):
    file = saved(f"a.{suffix}", Text=[["red tape", "night owl"]])
    assert documents(file) == ["red tape\nnight owl"]


@formats
def test_metadata_in_a_folder_is_skipped_unless_it_is_all_there_is(saved, suffix, tmp_path, caplog):
    saved(f"titles.{suffix}", title=["Tape"])
    (tmp_path / "README.md").write_text("A data set.")
    with pytest.raises(DataError, match="'title'"):
        corpus_files(tmp_path, "text")
    texts = saved(f"texts.{suffix}", text=["red tape"])
    assert corpus_files(tmp_path, "text") == [tmp_path / "README.md", texts]
    assert f"titles.{suffix}" in caplog.text


@given(st.lists(st.text(st.characters(codec="utf-8")), min_size=1, max_size=4))
def test_both_formats_give_the_same_blocks_with_every_word(tmp_path_factory, texts):
    file, found = tmp_path_factory.getbasetemp() / "records", []
    for write in WRITERS.values():
        write(pl.DataFrame({"text": texts}), file)
        found.append(list(read_blocks([file])))
    assert found[0] == found[1]
    assert "".join(found[0]).split() == " ".join(texts).split()


def test_parquet_is_read_across_row_groups_with_its_progress(tmp_path):
    texts, steps = [f"row {n}" for n in range(5000)], []
    table = pl.DataFrame({"text": pl.Series(texts, dtype=pl.Categorical)})
    table.write_parquet(file := tmp_path / "a[1].parquet.gzip", row_group_size=700)
    assert documents(file, advance=steps.append) == texts
    assert sum(steps) == pytest.approx(file.stat().st_size)


def test_parquet_that_is_cut_or_wrapped_in_gzip_is_refused(saved, tmp_path):
    whole = saved("a.parquet", text=["red tape"]).read_bytes()
    (tmp_path / "cut.parquet").write_bytes(whole[:-20])
    (tmp_path / "a.parquet.gz").write_bytes(gzip.compress(whole))
    with pytest.raises(DataError, match=r"cut\.parquet: the file is truncated"):
        documents(tmp_path / "cut.parquet")
    with pytest.raises(DataError, match="compressed as a whole"):
        documents(tmp_path / "a.parquet.gz")


def test_half_an_emoji_is_replaced_and_counted(tmp_path, caplog):
    (tmp_path / "a.jsonl").write_text(json.dumps({"text": "red tape \ud83d"}))
    assert documents(tmp_path / "a.jsonl") == ["red tape \ufffd"]
    assert "1 record(s)" in caplog.text
