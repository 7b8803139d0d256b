"""Corpora of records, in JSONL or Parquet: one named field of each record is a document."""

import itertools
import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import polars as pl

from sumparts.errors import DataError
from sumparts.formats.streams import Source, read_json_lines, source_name
from sumparts.progress import Advance

PARQUET_SUFFIXES = {".parquet", ".parq", ".pq"}
_PARQUET_START = b"PAR1\x15"
_PARQUET_ERRORS = (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError)
_OPENING_RECORDS = 200
_RECORDS_TO_FIND_FIELD = 1000
_BATCH_ROWS = 2000
_FIELDS_TO_LIST = 20
_BLANK_LINES = re.compile(r"\n\s*\n")
_SURROGATE = re.compile("[\ud800-\udfff]")

log = logging.getLogger(__name__)


class NoTextFieldError(DataError):
    """A file of records in which the field that was asked for holds no text."""


def read_jsonl(lines: Iterable[str], name: str, text_field: str) -> Iterator[str]:
    records = (record for _, record in read_json_lines(lines, name))
    first = list(itertools.islice(records, _RECORDS_TO_FIND_FIELD))
    if not first:
        return
    field = _choose(_text_keys(first), text_field, name)
    texts = (record.get(field) for record in itertools.chain(first, records))
    repaired = 0
    for document in _documents(texts, name, field):
        try:
            document.encode()
        except UnicodeEncodeError:  # JSON can escape half of a surrogate pair.
            document, repaired = _SURROGATE.sub("\ufffd", document), repaired + 1
        yield document
    if repaired:
        log.warning(f"{name}: replaced half a character in {repaired:,} record(s)")


def is_parquet(file: Source) -> bool:
    """By its first bytes, since such files go by many names: "part-0", "data.parquet.gzip"."""
    if not Path(file).is_file():
        return False
    with suppress(OSError), Path(file).open("rb") as stored:
        return stored.read(len(_PARQUET_START)) == _PARQUET_START
    return False


def parquet_opening(file: Source, text_field: str) -> str:
    """The first few documents, or nothing if they cannot be read."""
    with suppress(DataError, *_PARQUET_ERRORS):
        table = _scan(file)
        field = _choose(_text_columns(table), text_field, "")
        return _joined(table.select(field).head(_OPENING_RECORDS).collect()[field].to_list())
    return ""


def jsonl_opening(lines: Iterable[str], text_field: str) -> str:
    """As `parquet_opening`."""
    with suppress(DataError):
        numbered = itertools.islice(read_json_lines(lines, ""), _OPENING_RECORDS)
        records = [record for _, record in numbered]
        field = _choose(_text_keys(records), text_field, "")
        return _joined(record.get(field) for record in records)
    return ""


def _joined(texts: Iterable[object]) -> str:
    return " ".join(str(text) for text in texts if text)


def read_parquet(file: Source, text_field: str, advance: Advance | None) -> Iterator[str]:
    name = source_name(file)
    try:
        table = _scan(file)
        field = _choose(_text_columns(table), text_field, name)
        row_bytes = Path(file).stat().st_size / max(table.select(pl.len()).collect().item(), 1)

        def texts() -> Iterator[object]:
            for batch in table.select(field).collect_batches(chunk_size=_BATCH_ROWS):
                yield from batch[field].to_list()
                if advance:
                    advance(len(batch) * row_bytes)

        yield from _documents(texts(), name, field)
    except _PARQUET_ERRORS as error:
        raise DataError(
            f"{name}: the file is truncated or damaged; copy or download it again"
        ) from error


def _scan(file: Source) -> pl.LazyFrame:
    # An absolute path is never taken for an address to download from.
    return pl.scan_parquet(Path(file).absolute(), glob=False, hive_partitioning=False)


def _text_columns(table: pl.LazyFrame) -> list[str]:
    kinds = (pl.String, pl.Categorical, pl.List(pl.String))
    return [column for column, kind in table.collect_schema().items() if kind in kinds]


def _text_keys(records: list[dict[str, object]]) -> list[str]:
    keys = (key for record in records for key, value in record.items() if _is_text(value))
    return list(dict.fromkeys(keys))


def _is_text(value: object) -> bool:
    """A list of strings is a document's paragraphs or sentences."""
    if isinstance(value, list):
        return all(isinstance(item, str) for item in value)
    return isinstance(value, str)


def _choose(fields: list[str], wanted: str, name: str) -> str:
    if wanted in fields:
        return wanted
    alike = [field for field in fields if field.strip().lower() == wanted.lower()]
    if len(alike) == 1:
        return alike[0]
    if not fields:
        raise NoTextFieldError(f'{name}: no field holds text; put each document in "{wanted}"')
    listed = ", ".join(map(repr, fields[:_FIELDS_TO_LIST]))
    raise NoTextFieldError(
        f'{name}: no text in a field named "{wanted}"; give --text-field one of {listed}'
    )


def _documents(texts: Iterable[object], name: str, field: str) -> Iterator[str]:
    """A blank line opens each document, so none may stand inside one."""
    without_text = 0
    for text in texts:
        if isinstance(text, list) and _is_text(text):
            text = "\n".join(text)
        if isinstance(text, str):
            if "\r" in text:
                text = text.replace("\r\n", "\n").replace("\r", "\n")
            yield "\n\n" + (_BLANK_LINES.sub("\n", text) if "\n" in text else text)
        else:
            without_text += 1
    if without_text:
        log.warning(f'{name}: skipped {without_text:,} record(s) without a "{field}" field')
