"""Choosing the reader for a table by its content, since a suffix is often wrong or missing."""

import itertools
import re
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from sumparts.errors import DataError
from sumparts.formats.database import Database, decision_rows, is_database
from sumparts.formats.limits import bounded_lines, bounded_text
from sumparts.formats.peeking import peek_bytes
from sumparts.formats.streams import (
    Source,
    format_suffix,
    read_bytes,
    read_text,
    source_name,
)
from sumparts.formats.tables.delimited import delimited_rows
from sumparts.formats.tables.headers import Layout
from sumparts.formats.tables.json_rows import is_json, json_rows
from sumparts.formats.tables.rows import Rows

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OTHER_FILES = {
    rb"%PDF-": "a PDF file",
    rb"\{\\rtf": "rich text",
    rb"PAR1\x15": "a Parquet file",
    rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:\?xml|!doctype|html|table)\b": "HTML or XML",
}


def open_rows(
    source: Source, layout: Layout, encoding: str | None
) -> tuple[list[str] | None, Iterator[Rows]]:
    """The header, in a format that keeps it apart, and batches of all other rows."""
    name, suffix = source_name(source), format_suffix(source)
    if is_database(Path(source)):
        with closing(Database(Path(source), create=False)) as database:
            header, *rows = decision_rows(database)
        return header, Rows.batches(enumerate(rows, 2))
    start = peek_bytes(source)
    for pattern, kind in _OTHER_FILES.items():
        if re.match(pattern, start):
            raise DataError(f"{name}: {kind}, not a table; save it as CSV, xlsx or plain text")
    if start.startswith(_WORKBOOK_STARTS):
        from sumparts.formats.tables.workbooks import workbook_rows

        batches = workbook_rows(b"".join(read_bytes(source)), name, layout)
    else:
        chunks = filter(None, read_text(source, encoding))
        opening = next(chunks, "")
        if opening.count("\0") > max(len(opening) / 10, 2):
            raise DataError(f"{name}: not UTF-8 text; if it is UTF-16, add --encoding utf-16-le")
        text = itertools.chain([opening], chunks)
        if is_json(opening, suffix):
            return json_rows(bounded_text(text, name), name, layout.default[0])
        batches = delimited_rows(bounded_lines(text, name), name, suffix, layout)
    return None, map(Rows.without_text_marks, batches)
