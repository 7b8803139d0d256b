import json
from html.parser import HTMLParser

import conllu
import pytest

from sumparts.config import ScanSettings
from sumparts.formats.documents import parse_document
from sumparts.scanning import reports
from sumparts.scanning.documents import all_findings, scan_documents
from sumparts.scanning.finding import Finder

SOURCE = "Use `x` and \\<script\\>.\n\nThe **cash** cow hates red\ntape. It is red-tape again.\n"


@pytest.fixture(scope="module")
def scanned(bundled):
    sources = {"a <b>.md": SOURCE, "empty.md": "", "plain.md": "No idiom."}
    parsed = (parse_document(text, "markdown", name) for name, text in sources.items())
    return list(scan_documents(Finder.of(bundled.store, ScanSettings()), parsed))


def test_lines(scanned):
    lines = reports.as_lines(all_findings(scanned)).splitlines()
    assert [line.split(" (")[0] for line in lines] == [
        "a <b>.md:3:7: cash cow",
        "a <b>.md:3:24: red tape",
        "a <b>.md:4:13: red tape",
    ]


def test_sarif_regions_cut_out_the_phrase(scanned):
    [run] = json.loads(reports.as_sarif(all_findings(scanned)))["runs"]
    starts = [0, *(place + 1 for place, letter in enumerate(SOURCE) if letter == "\n")]
    places = [result["locations"][0]["physicalLocation"] for result in run["results"]]
    assert {place["artifactLocation"]["uri"] for place in places} == {"a%20%3Cb%3E.md"}

    def offset(region, end):
        return starts[region[f"{end}Line"] - 1] + region[f"{end}Column"] - 1

    cut = [SOURCE[offset(p["region"], "start") : offset(p["region"], "end")] for p in places]
    assert cut == ["cash** cow", "red\ntape", "red-tape"]


def test_cupt_is_read_by_conllu(scanned):
    parsed = conllu.parse(reports.as_cupt(scanned))
    marks = [[(t["form"], t["parseme:mwe"]) for t in s if t["parseme:mwe"] != "*"] for s in parsed]
    assert marks == [
        [],
        [("cash", "1:NID"), ("cow", "1"), ("red", "2:NID"), ("tape", "2")],
        [("red", "1:NID"), ("-", "1"), ("tape", "1")],
        [],
    ]
    assert parsed[1].metadata["text"] == "The cash cow hates red tape."


def test_the_page_marks_phrases_and_keeps_text_as_text(scanned):
    opened, texts = [], []

    class Reader(HTMLParser):
        def handle_starttag(self, tag, attrs):
            opened.append(tag)

        def handle_data(self, data):
            texts.append(data)

    Reader().feed(reports.as_html(scanned))
    assert opened.count("mark") == 3
    assert not {"script", "b"} & set(opened)
    assert {"a <b>.md", "Use […] and <script>.", "cash cow", "red tape"} <= set(texts)
