import csv
import io
import json

import polars as pl
import pytest

from sumparts.formats import output
from sumparts.formats.output import render

TABLE = pl.DataFrame(
    {"phrase": ["red\ttape", "漢字", "e\u0301"], "score": [0.126, None, -10.0], "n": [1, 1, 300]}
)


def test_a_table_is_aligned_as_a_terminal_shows_it():
    assert render(TABLE, "table").splitlines() == [
        "phrase     score    n",
        "red tape    0.13    1",
        "漢字                1",
        "e\u0301         -10.00  300",
    ]


def test_one_long_cell_does_not_widen_every_row():
    table = pl.DataFrame({"phrase": ["a" * 5000, "b"], "n": [1, 2]})
    assert render(table, "table").splitlines()[2] == "b       2"


@pytest.mark.parametrize("form", ["table", "tsv", "csv", "json", "jsonl"])
def test_the_text_does_not_depend_on_how_many_rows_are_written_at_once(monkeypatch, form):
    whole = render(TABLE, form)
    monkeypatch.setattr(output, "_ROWS_AT_ONCE", 2)
    assert render(TABLE, form) == whole


def test_no_rows_give_a_header():
    assert render(TABLE.clear(), "table") == "phrase  score  n\n"
    assert render(TABLE.clear(), "tsv") == "phrase\tscore\tn\n"
    assert json.loads(render(TABLE.clear(), "json")) == []


def test_csv_holds_no_formula():
    table = pl.DataFrame({"=a": ["=1+1", "-1", "-1+A1", "-"], "n": [-1] * 4})
    rows = list(csv.reader(io.StringIO(render(table, "csv"))))
    assert [row[0] for row in rows] == ["'=a", "'=1+1", "-1", "'-1+A1", "-"]
    assert rows[1][1] == "-1"


@pytest.mark.parametrize("form", ["table", "tsv", "csv", "jsonl"])
def test_a_users_column_may_have_any_name(call, form):
    table = b'^a.*$,phrase,*,"two\nlines",two lines\nv,red tape,w,x,y\n'
    code, printed, _ = call("score", "-i", "-", "--format", form, stdin=table)
    assert code == 0
    cells = printed.splitlines()[-1].replace('"', " ").replace(",", " ").split()
    assert [cell for cell in cells if cell in "vwxy"] == list("vwxy")
