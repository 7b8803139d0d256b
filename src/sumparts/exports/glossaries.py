"""Glossaries for people and for translation tools."""

import io
from typing import get_args
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import polars as pl

from sumparts.formats.output import render
from sumparts.records import Decision
from sumparts.version import __version__

NOTE = "Do not translate word by word."
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_COLUMN_PIXELS = {"phrase": 220, "target": 220, "decision": 110, "note": 220, "example": 700}


def tbx(entries: pl.DataFrame) -> bytes:
    """TBX as ISO 30042:2008 has it, which is the version that most tools import."""

    def add(parent: Element, tag: str, text: str | None = None, **attributes: str) -> Element:
        element = SubElement(parent, tag, attributes)
        element.text = text
        return element

    root = Element("martif", {"type": "TBX", _XML_LANG: next(iter(entries["lang"]), "en")})
    source = add(add(add(root, "martifHeader"), "fileDesc"), "sourceDesc")
    add(source, "p", f"Phrases that are not the sum of their parts, from sumparts {__version__}")
    body = add(add(root, "text"), "body")
    for number, entry in enumerate(entries.iter_rows(named=True), 1):
        concept = add(body, "termEntry", id=f"phrase-{number}")
        # Some tools show only an entry's note, and others only a term's usage note.
        add(concept, "note", NOTE)
        term = add(add(concept, "langSet", None, **{_XML_LANG: entry["lang"]}), "tig")
        add(term, "term", entry["phrase"])
        add(term, "termNote", "noun", type="partOfSpeech")
        kind = "setPhrase" if entry["decision"] == "fixed term" else "phraseologicalUnit"
        add(term, "termNote", kind, type="termType")
        add(term, "termNote", NOTE, type="usageNote")
        if entry["example"]:
            add(term, "descrip", entry["example"], type="context")
    indent(root)
    document: bytes = tostring(root, "utf-8", xml_declaration=True)
    return document + b"\n"


def _glossary(entries: pl.DataFrame) -> pl.DataFrame:
    """`export --decisions` reads it back, once a reviewer has filled in `decision`."""
    target, note = pl.lit(None, pl.String).alias("target"), pl.lit(NOTE).alias("note")
    table = entries.with_columns(target, note)
    return table.select("phrase", "target", "decision", "note", "score", "frequency", "example")


def csv(entries: pl.DataFrame) -> bytes:
    return render(_glossary(entries), "csv").encode()


def xlsx(entries: pl.DataFrame) -> bytes:
    from xlsxwriter import Workbook

    stream = io.BytesIO()
    with Workbook(stream, {"in_memory": True}) as book:
        sheet, table = book.add_worksheet("Glossary"), _glossary(entries)
        sheet.write_row(0, 0, table.columns, book.add_format({"bold": True}))
        for number, row in enumerate(table.iter_rows(), 1):
            for place, cell in enumerate(row):
                # `write` would take some strings for formulas or links.
                (sheet.write_string if isinstance(cell, str) else sheet.write)(number, place, cell)
        for name, pixels in _COLUMN_PIXELS.items():
            place = table.columns.index(name)
            sheet.set_column_pixels(place, place, pixels)
        choices = {"validate": "list", "source": list(get_args(Decision))}
        place = table.columns.index("decision")
        sheet.data_validation(1, place, max(len(table), 1), place, choices)
        sheet.autofilter(0, 0, len(table), table.width - 1)
        sheet.freeze_panes(1, 1)
    return stream.getvalue()


def plain_list(entries: pl.DataFrame) -> bytes:
    return "".join(f"{phrase}\n" for phrase in entries["phrase"]).encode()
