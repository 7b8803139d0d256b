"""One table, as each program saves it."""

import csv
import gzip
import io
import json
from datetime import date

import openpyxl
import pandas as pd
import polars as pl
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from sumparts import DataError
from sumparts.exports.decisions import read_decisions
from sumparts.formats.dictionaries import read_dictionary
from sumparts.formats.output import render
from sumparts.formats.pairs import read_pair_batches, read_pairs
from sumparts.formats.phrases import read_phrase_list, read_phrases
from sumparts.formats.ratings import read_ratings
from sumparts.formats.tables import delimited

RATINGS = [("red tape", 0.75), ("olive oil", 4.9), ("null", 1.25)]
FRAME = pd.DataFrame(RATINGS, columns=["phrase", "rating"])
COMMAS = "red tape,0.75\nolive oil,4.9\nnull,1.25\n"
SEMICOLONS = "red tape;0,75\nolive oil;4,9\nnull;1,25\n"
TABS = COMMAS.replace(",", "\t")


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


SHEET = [("Phrase", "Rating"), *RATINGS]
SAVED = {
    "excel-hint.csv": f"sep=;\r\nphrase;rating\r\n{SEMICOLONS}",
    "excel-odd-hint.csv": "sep=^\nphrase^rating\n" + COMMAS.replace(",", "^"),
    "excel-mac.csv": f"phrase,rating\n{COMMAS}".replace("\n", "\r"),
    "excel-padded.csv": f"phrase,rating\n{COMMAS}\n\n".replace("\n", ",,,\r\n"),
    "excel-unicode.txt": f"Phrase\tRating\n{TABS}".encode("utf-16"),
    "titles.csv": f"Study 2, pilot\nBy A, B\nRun, again\nDraft, May\n\nphrase;rating\n{SEMICOLONS}",
    "title-is-a-header.csv": f"Phrases,\n,\nphrase,rating\n{COMMAS}",
    "details.csv": f"Source,pilot\nExported,2024-01-02\nTerm,Rating\n{COMMAS}",
    "comments.tsv": f"# Exported 2024\n# Scale: 0, 5\nphrase\trating\n{TABS}",
    "padded-header.csv": f' Phrase\u00a0 , "RATING "\n{COMMAS}',
    "two-rating-columns.csv": "phrase,rating,rating\n" + COMMAS.replace("\n", ",9\n"),
    "joined.csv": f"\ufeffphrase,rating\n{COMMAS}".replace("null", "\ufeffphrase,rating\nnull"),
    "summaries.csv": f"phrase,rating\n{COMMAS},\nMean:,2.3\nTotal,6.9\n,99\n",
    "r-write-csv.csv": '"","phrase","rating"\n"1","red tape",0.75\n"2","olive oil",4.9\n'
    '"3","null",1.25\n"4","night owl",NA\n',
    "r-write-csv2.csv": '"";"phrase";"rating"\n"1";"red tape";0,75\n"2";"olive oil";4,9\n'
    '"3";"null";1,25\n',
    "r-write-table.txt": '"phrase" "rating"\n"1" "red tape" 0.75\n"2" "olive oil" 4.9\n'
    '"3" "null" 1.25\n',
    "r-write-table.tsv": "phrase\trating\n1\tred tape\t0.75\n2\tolive oil\t4.9\n3\tnull\t1.25\n",
    "pandas.csv": FRAME.to_csv(),
    "pandas-quoted.tsv": FRAME.to_csv(sep="\t", quoting=csv.QUOTE_ALL),
    "pandas.json": FRAME.to_json(),
    "pandas-records.json": FRAME.to_json(orient="records", indent=2),
    "pandas.jsonl": FRAME.to_json(orient="records", lines=True),
    "jq.jsonl": "\n".join(json.dumps(row, indent=2) for row in FRAME.to_dict("records")),
    "markdown.txt": "| phrase | rating |\n|:---|---:|\n|red tape|0.75|\n|olive oil|4.9|\n"
    "|null|1.25|\n",
    "full-width.csv": "phrase,rating\n" + COMMAS.replace("4.9", "４．９"),
    "failed-formula.csv": f"phrase,rating\nnight owl,#DIV/0!\n{COMMAS}",
    "tabs-named.csv": f"phrase\trating\n{TABS}",
    "text-named.xls": f"phrase\trating\n{TABS}",
    "csv-named.jsonl": f"phrase,rating\n{COMMAS}",
    "workbook-named.csv": workbook(a=SHEET),
    "packed.xlsx.gz": gzip.compress(workbook(a=SHEET)),
    "notes-first.xlsx": workbook(empty=[], notes=[["Read me"]], data=SHEET),
    "old-copy-hidden.xlsx": workbook(data=SHEET, hidden=SHEET[:2]),
    "offset.xlsx": workbook(a=[[], [None, "Phrases"], [], *([None, *row] for row in SHEET)]),
}


@pytest.fixture
def save(tmp_path):
    def file(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return file


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_ratings(save, name):
    ratings = read_ratings(save(name, SAVED[name]))
    assert ratings["phrase"].to_list() == ["red tape", "olive oil", "null"]
    assert ratings["rating"].to_list() == pytest.approx([0, 1, 0.5 / 4.15])


@pytest.mark.parametrize(
    ("name", "note"),
    [
        ("titles.csv", "skipped 4 row(s) above the table on line 6"),
        ("joined.csv", "skipped 1 repeated header"),
        ("two-rating-columns.csv", "renamed 1 repeated header(s), first to rating_3"),
        ("summaries.csv", "skipped 2 summary row(s), first on line 6"),
        ("summaries.csv", "skipped 1 row(s) with no phrase"),
        ("failed-formula.csv", "skipped 1 row(s) without a rating"),
        ("notes-first.xlsx", "read the sheet 'data', and skipped 1 other"),
    ],
)
def test_what_is_passed_over_is_counted(save, caplog, name, note):
    read_ratings(save(name, SAVED[name]))
    assert note in caplog.text


@pytest.mark.parametrize(
    ("name", "text", "phrases"),
    [
        ("a.csv", '"tall, dark man"\n"salt, pepper"\n', ["tall, dark man", "salt, pepper"]),
        ("a.csv", "phrase\ntall, dark man\nsalt, pepper\n", ["tall, dark man", "salt, pepper"]),
        ("a.txt", "tall, dark man\nsalt, pepper\n", ["tall, dark man", "salt, pepper"]),
        ("a.txt", "red tape\nterm, long\nnight owl\n", ["red tape", "term, long", "night owl"]),
        ("a.csv", 'phrase\n"red\ntape"\nbus stop\n', ["red\ntape", "bus stop"]),
        ("a.txt", '"big apple\nplum tree\nvinyl 12"\n', ['"big apple', "plum tree", 'vinyl 12"']),
        ("a.txt", "My list\nPhrase\nred tape\n", ["red tape"]),
        ("a.csv", "red tape,\nbus stop,\n", ["red tape", "bus stop"]),
        ("a.csv", "phrase,type\nred tape,term\nbus stop,phrase\n", ["red tape", "bus stop"]),
        ("a.txt", "[noun] phrase\n{x} y\n", ["[noun] phrase", "{x} y"]),
        ("a.json", '["red tape", "bus stop"]', ["red tape", "bus stop"]),
        ("a.jsonl", '{"phrase": "red tape \\ud83d"}', ["red tape \ufffd"]),
    ],
)
def test_lists(save, name, text, phrases):
    assert read_phrases(save(name, text)).cells["phrase"].to_list() == phrases


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "red tape,1\nbus stop,5\n", "line 1: several columns, and no header"),
        ("a.csv", "name,type\nred tape,term\nbus stop,term\n", "no header that names phrase"),
        ("a.csv", "phrase\nred tape,1\nbus stop,5\n", "line 2: 2 cells where 1"),
        ("a.csv", "id,phrase,score\n1,red tape,0,75\n2,bus stop,4,9\n", "line 2: 4 cells"),
        ("a.tsv", "id\tphrase\n1\tred tape\tnote\n", "line 2: 3 cells"),
        ("a.csv", 'phrase,note\nred tape,"a\nb"\n"bus stop,x\n', "line 4: a quote"),
        ("a.jsonl", '{"text": "red tape"}\n', "no field named phrase"),
        ("a.json", '[\n{"phrase": "red tape"},\n', "line 2: the JSON array is never closed"),
        ("a.jsonl", '{"phrase": "red tape"}\n\n{"phrase": "bus', "line 3: not a JSON object"),
        ("a.txt", "{\\rtf1\\ansi red tape}", "rich text, not a table"),
        ("a.xls", "<html><table><tr><td>phrase", "HTML or XML, not a table"),
        ("a.csv", b"%PDF-1.7\n\xff", "a PDF file"),
        ("a.txt", "red tape".encode("utf-16-le"), "--encoding utf-16-le"),
        ("a.xlsx", workbook(a=SHEET)[:-100], "not a readable workbook"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0" + bytes(600), "no password"),
        ("a.xlsx", workbook(a=[]), "no phrases"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_an_ambiguous_or_foreign_file_is_refused_by_its_cause(save, name, content, message):
    with pytest.raises(DataError, match=message):
        read_phrases(save(name, content))


def test_a_workbook_keeps_dates_and_reports_formulas_without_values(save, caplog):
    rows = [("phrase", "day", "sum", "id"), ("red tape", date(2024, 1, 2), "=1+1", 7)]
    table = read_phrases(save("a.xlsx", workbook(a=rows)))
    assert table.cells.rows() == [("red tape", "2024-01-02", "", "7")]
    assert "1 formula(s) have no value" in caplog.text


def test_every_column_gets_a_name_of_its_own(save):
    table = read_phrases(save("a.csv", ",Term,note,note,note_4,,\n0,red tape,a,b,c,,d\n"))
    assert table.cells.row(0, named=True) == {
        **{"phrase": "red tape", "column_1": "0", "note": "a"},
        **{"note_4_4": "b", "note_4": "c", "column_7": "d"},
    }


def test_our_own_scores_are_not_taken_for_ratings(call, save):
    save("a.csv", "phrase,score\nred tape,5\nbus stop,1\n")
    call("score", "-i", "a.csv", "-o", "b.csv")
    assert read_ratings("b.csv").select("rating", "head_rating").rows() == [(1, None), (0, None)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("allow", "# Known, and fine\nred tape  # ours, really\n\nC# code\n"),
        ("allow.list", "red tape\t1\nC# code\n"),
        ("allow.txt", "phrase,why\nred tape,ours\nC# code,\n"),
        ("allow.csv", "red tape\nC# code\n"),
    ],
)
def test_a_list_kept_by_hand_may_have_comments_or_be_a_table(save, name, text):
    assert read_phrase_list(save(name, text)) == ["red tape", "C# code"]
    assert read_phrase_list(save(name, "")) == []


@pytest.mark.parametrize(
    "content",
    [
        "# From a corpus\ndog\tanimal\t2\nterm\tword\t1\n",
        "Pairs;;\n;;\ndog;animal;2\nterm;word;1\n",
        ",count,hypernym,hyponym\n0,2.0,animal,dog\n1,1.0,word,term\n",
        workbook(a=[("dog", "animal", 2), ("term", "word", 1)]),
    ],
    ids=range(4),
)
def test_pair_lists(save, content):
    assert read_pairs(save("pairs", content)).rows() == [("dog", "animal", 2), ("term", "word", 1)]


def test_lone_quotes_between_tabs_join_no_lines_under_any_suffix(save, inputs):
    assert len(read_pairs(save("a.csv", (inputs / "pairs/quotes.tsv").read_bytes()))) == 19


def test_a_dictionary_may_define_the_names_of_its_columns(save):
    entries = read_dictionary(save("a.tsv", "tape\ta strip\nterm\ta word\nword\ta unit\n"), "en")
    assert entries["headword"].to_list() == ["tape", "term", "word"]


def test_a_long_list_of_pairs_comes_in_batches_that_know_their_lines(save, monkeypatch):
    monkeypatch.setattr(delimited, "ROWS_AT_ONCE", 100)
    batches = read_pair_batches(save("a.tsv", "a\tb\n" * 250 + "c\n"))
    assert [len(next(batches)), len(next(batches))] == [100, 100]
    with pytest.raises(DataError, match="line 251: no hypernym"):
        next(batches)


words = st.text("ab =+-@,;|\"'é\t\n", max_size=6).map(lambda text: f"x{text}y")
tables = st.lists(st.tuples(words, words | st.just("")), min_size=1, max_size=8)


@pytest.mark.parametrize("separator", ",;|\t")
@given(tables, st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), st.integers(2, 5))
def test_what_the_csv_module_writes_we_read(tmp_path_factory, separator, rows, quoting, batch):
    # Such a cell may look like whole rows with a lone quote in each, and is then read so.
    assume(separator != "\t" or not any({"\t", "\n"} <= set(cell) for row in rows for cell in row))
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator, quoting=quoting).writerows([("phrase", "n"), *rows])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "ROWS_AT_ONCE", batch)
        table = read_phrases(path)
    assert table.cells.rows() == rows
    heights = [1 + "".join(row).count("\n") for row in rows]
    assert table.lines.to_list() == [2 + sum(heights[:n]) for n in range(len(rows))]


@pytest.mark.parametrize("form", ["csv", "json", "jsonl"])
@given(st.lists(st.tuples(words, st.text("'=+-@1.\t", max_size=4)), min_size=1, max_size=8))
def test_what_we_write_we_read_back(tmp_path_factory, form, rows):
    path = tmp_path_factory.getbasetemp() / f"ours.{form}"
    table = pl.DataFrame(rows, schema=["phrase", "=note"], orient="row")
    path.write_text(render(table, form), encoding="utf-8")
    assert read_phrases(path).cells.equals(table)


@settings(max_examples=20)
@given(tables)
def test_what_openpyxl_writes_we_read(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "written.xlsx"
    path.write_bytes(workbook(a=[("phrase", "n"), *rows]))
    assert read_phrases(path).cells.rows() == rows


def test_decisions_that_do_not_count_are_counted(save, english, caplog):
    text = "phrase,decision,lang\nred tape,literal,\nbus stop,,\nx y,idiom,ru\nRed tapes,idiom,en\n"
    assert read_decisions(save("a.csv", text), english)["decision"].to_list() == ["idiom"]
    assert caplog.text.count("skipped 1 row(s)") == 3
