"""Each format is read back by the program that it is for."""

import csv
import gzip
import json
import shutil
import subprocess
from pathlib import Path

import openpyxl
import polars as pl
import pytest
import spacy
from translate.storage import tbx

import sumparts
from sumparts import DataError, UsageError
from sumparts.annotation.review import save_decision
from sumparts.exports.decisions import read_decisions
from sumparts.formats.database import Database

AWKWARD = ["=red cell", "a => b rule", "<b> tag", "R&D budget", "tall, dark man", "{=sum} of #1"]
PHRASES = ["red tape", "field mouse", "can of worms", "cat's cradle", *AWKWARD]
DECISIONS = pl.DataFrame(
    {
        "phrase": [*PHRASES, "bus stop", "first sea"],
        "decision": ["idiom", "fixed term", *["idiom"] * 8, "literal", "not a phrase"],
    }
)
ORDINARY = ["Red Tape", "red-tapes", "field mice", "cans of worms", "cat’s cradle"]
TEXT = " and ".join([*ORDINARY, *AWKWARD, "bus stop", "tired tape", "red"])
LUCENE = sorted(Path("/usr/share/java").glob("lucene-[ac][no]*[ne]-8*.jar"))


@pytest.fixture
def exported(bundled, tmp_path):
    def write(to, name="out"):
        bundled.export(to, tmp_path / name, decisions=DECISIONS)
        return tmp_path / name

    return write


def test_tbx(exported):
    units = tbx.tbxfile.parsestring(exported("tbx").read_bytes()).units
    assert [unit.source for unit in units] == PHRASES
    assert units[0].getnotes() == "Do not translate word by word."
    assert units[0].istranslatable()
    notes = [unit.xmlelement.findtext(".//termNote[@type='usageNote']") for unit in units]
    assert set(notes) == {"Do not translate word by word."}


def test_xlsx(exported):
    header, *rows = openpyxl.load_workbook(exported("xlsx", "out.xlsx")).active.iter_rows()
    assert [cell.value for cell in header[:3]] == ["phrase", "target", "decision"]
    assert [(row[0].value, row[0].data_type) for row in rows] == [(p, "s") for p in PHRASES]
    assert {row[1].value for row in rows} == {None}


def test_csv(exported):
    rows = list(csv.DictReader(exported("csv").read_text().splitlines()))
    assert [row["phrase"] for row in rows] == [p.replace("=red", "'=red") for p in PHRASES]
    assert {row["target"] for row in rows} == {""}


@pytest.mark.parametrize("to", ["csv", "xlsx"])
def test_a_glossary_serves_as_decisions(bundled, exported, tmp_path, to):
    bundled.export("list", tmp_path / "list.txt", decisions=exported(to, f"glossary.{to}"))
    assert (tmp_path / "list.txt").read_text().splitlines() == PHRASES


def test_the_workbench_s_file_serves_as_decisions(bundled, tmp_path):
    database = Database(tmp_path / "project.sqlite")
    for phrase, decision in DECISIONS.rows():
        save_decision(database, "en", phrase, phrase, decision)
    entries = bundled.export("list", tmp_path / "out", decisions=tmp_path / "project.sqlite")
    assert sorted(entries["phrase"]) == sorted(PHRASES)


def test_an_unknown_decision_is_refused(bundled, tmp_path):
    with pytest.raises(DataError, match="fixed term"):
        bundled.export("list", tmp_path / "out", decisions=DECISIONS.with_columns(decision=True))


def test_synonym_rules(exported):
    rules = exported("solr").read_text().splitlines()
    assert rules[1] == "field mouse, field-mouse, field mice, field-mice => field_mouse"
    assert [rule.count("=>") for rule in rules] == [1] * len(PHRASES)
    analysis = json.loads(exported("elasticsearch").read_text())["settings"]["analysis"]
    assert analysis["filter"]["sumparts_phrases"]["synonyms"] == rules


@pytest.mark.skipif(len(LUCENE) < 2 or not shutil.which("javac"), reason="needs Lucene 8 and a JDK")
@pytest.mark.parametrize("tokenizer", ["standard.Standard", "core.Whitespace"])
def test_lucene_contracts_every_form(exported, tmp_path, tokenizer):
    exported("solr")
    (tmp_path / "text.txt").write_text(TEXT)
    program = [
        "java",
        "-cp",
        ":".join(map(str, LUCENE)),
        Path(__file__).with_name("ReadSynonyms.java"),
    ]
    factory = f"org.apache.lucene.analysis.{tokenizer}TokenizerFactory"
    printed = subprocess.check_output(
        [*program, tmp_path, tokenizer.split(".")[1], factory], text=True
    )
    assert " ".join(printed.split()).split(" and ") == [
        *("red_tape", "red_tape", "field_mouse", "can_of_worms", "cats_cradle", "red_cell"),
        *("a_b_rule", "b_tag", "r_d_budget", "tall_dark_man", "sum_of_1"),
        *("bus stop", "tired tape", "red"),
    ]


def test_spacy_span_ruler(exported):
    nlp = spacy.blank("en")
    patterns = map(json.loads, exported("spacy").read_text().splitlines())
    nlp.add_pipe("span_ruler").add_patterns(list(patterns))
    doc = nlp(f"{TEXT} and red\ntape")
    spans = doc.spans["ruler"]
    assert [span.text for span in spans] == [*ORDINARY, *AWKWARD, "red\ntape"]
    assert (spans[2].id_, spans[2].label_) == ("field mouse", "FIXED_TERM")


@pytest.mark.skipif(not shutil.which("vale"), reason="needs Vale")
@pytest.mark.parametrize(("decided", "expected"), [(12, [*ORDINARY, *AWKWARD]), (0, [])])
def test_vale(bundled, tmp_path, decided, expected):
    bundled.export("vale", tmp_path / "styles/Own/Idioms.yml", decisions=DECISIONS.head(decided))
    (tmp_path / ".vale.ini").write_text("StylesPath = styles\n[*]\nBasedOnStyles = Own\n")
    (tmp_path / "text.txt").write_text(TEXT)
    printed = subprocess.check_output(["vale", "--output=JSON", "text.txt"], cwd=tmp_path)
    alerts = json.loads(printed).get("text.txt", [])
    assert sorted(alert["Match"] for alert in alerts) == sorted(expected)


def test_thresholds_and_decisions(toy_model, tmp_path):
    def chosen(**options):
        return toy_model.export("list", tmp_path / "out", **options)["phrase"].to_list()

    ranked = toy_model.discover(None)
    assert chosen() == ranked.filter(pl.col("score") <= 0.5)["phrase"].to_list() == ["couch potato"]
    assert chosen(top=3) == ranked["phrase"].head(3).to_list()
    decisions = pl.DataFrame(
        {"phrase": ["Couch Potatoes", "bus stop"], "decision": ["literal", "idiom"]}
    )
    assert chosen(decisions=decisions) == chosen(decisions=decisions, threshold=0.5) == ["bus stop"]
    assert chosen(decisions=decisions, top=1) == ["bus stop", ranked["phrase"][1]]
    [entry] = toy_model.export("tbx", tmp_path / "out", decisions=decisions).iter_rows(named=True)
    assert "bus stop" in entry["example"]
    assert entry["frequency"] == ranked.filter(phrase="bus stop")["frequency"].item()


def test_the_joined_corpus(bundled, tmp_path):
    text = "The {} hurt two {}.\n\nI think tanks stop at a bus stop, not a {}.\nIt is {} again."
    (tmp_path / "in.txt").write_text(
        text.format("Red Tape", "cash  cows", "think tank", "red-tape")
    )
    with sumparts.reading(tmp_path / "in.txt", threads=1) as model:
        chosen = pl.DataFrame(
            {"phrase": ["red tape", "cash cow", "think tank"], "decision": "idiom"}
        )
        model.export("corpus", tmp_path / "out.txt.gz", decisions=chosen)
        model.export("lemmas", tmp_path / "lemmas.txt", decisions=chosen)
    joined = gzip.decompress((tmp_path / "out.txt.gz").read_bytes()).decode()
    assert joined == text.format("Red_Tape", "cash_cows", "think_tank", "red_tape") + "\n"
    assert (tmp_path / "lemmas.txt").read_text().startswith("the red_tape hurt two cash_cow\ni ")
    with pytest.raises(UsageError, match="name a corpus"):
        bundled.export("corpus", tmp_path / "out.txt")


def test_russian_rules_have_every_case(tmp_path):
    (tmp_path / "in.txt").write_text("Мы нашли два чёрных ящика.", encoding="utf-8")
    with sumparts.reading(tmp_path / "in.txt", model="ru", threads=1) as model:
        assert model.discover()["phrase"].to_list() == ["чёрный ящик"]
        model.export("solr", tmp_path / "out", top=1)
    forms, token = (tmp_path / "out").read_text(encoding="utf-8").split(" => ")
    assert {"чёрных ящика", "чёрному ящику", "черными ящиками"} <= {*forms.split(", ")}
    assert token == "чёрный_ящик\n"


def test_a_table_of_decisions_is_checked(tmp_path, english):
    path = tmp_path / "decisions.csv"
    path.write_text("phrase,decision\nred tape,literal\nbus stop,\nRed tape,Fixed_term\n")
    assert read_decisions(path, english).rows() == [("red tape", "Red tape", "fixed term")]
    path.write_text("phrase,decision\nred tape,maybe\n")
    with pytest.raises(sumparts.DataError, match=r"line 2: 'maybe' .* not one of idiom"):
        read_decisions(path, english)
