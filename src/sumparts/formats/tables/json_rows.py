"""The rows of JSON records: one on each line, spread over lines, or in an array."""

import json
import re
from collections.abc import Iterator
from typing import Any

from sumparts.errors import DataError
from sumparts.formats.limits import check_sparseness, check_width
from sumparts.formats.tables.rows import Rows

_START = re.compile(r'\s*(?:\[\s*)?\{\s*"|\s*\[\s*"[^"]*"\s*[],]')
_SUFFIXES = (".json", ".jsonl", ".ndjson")
_BETWEEN_RECORDS = re.compile(r"[\s,]*")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_SURROGATE = re.compile("[\ud800-\udfff]")


def is_json(opening: str, suffix: str) -> bool:
    named = suffix in _SUFFIXES and opening.lstrip().startswith(("{", "[", '"', "/", "`"))
    return named or bool(_START.match(opening))


def json_rows(text: str, name: str, string_field: str) -> tuple[list[str], Iterator[Rows]]:
    """The fields, and a row for each record. A bare string is a record of one field."""
    lines, records = [], []
    for line, value in _values(text, name):
        if not isinstance(value, dict | str):
            raise DataError(f"{name}, line {line}: not a JSON object; write one on each line")
        lines.append(line)
        records.append({string_field: value} if isinstance(value, str) else value)
    if len(records) == 1 and (turned := _by_columns(records[0])):
        lines, records = lines * len(turned), turned
    header = list({field: None for record in records for field in record})
    check_width(name, len(header))
    check_sparseness(name, len(records) * len(header), sum(map(len, records)))
    rows = ([_as_text(record.get(field)) for field in header] for record in records)
    if _SURROGATE_ESCAPE.search(text):
        # Half an emoji, as left by a program that cut a string short, is no character.
        rows = ([_SURROGATE.sub("\ufffd", cell) for cell in row] for row in rows)
    names = [_SURROGATE.sub("\ufffd", field) for field in header]
    return names, Rows.batches(zip(lines, rows, strict=True))


def _values(text: str, name: str) -> Iterator[tuple[int, Any]]:
    decode, body = json.JSONDecoder().raw_decode, text.rstrip()
    in_array = body.lstrip().startswith("[")
    if in_array and not body.endswith("]"):
        last = body.count("\n") + 1
        raise DataError(f"{name}, line {last}: the JSON array is never closed; export it again")
    end, stop = (body.index("[") + 1, len(body) - 1) if in_array else (0, len(body))
    line, counted = 1, 0
    while (gap := _BETWEEN_RECORDS.match(body, end)) and (start := gap.end()) < stop:
        line, counted = line + body.count("\n", counted, start), start
        try:
            value, end = decode(body, start)
        except RecursionError as error:
            raise DataError(f"{name}, line {line}: JSON nested too deeply; flatten it") from error
        except ValueError as error:
            raise DataError(
                f"{name}, line {line}: not a JSON object; write one on each line"
            ) from error
        yield line, value


def _by_columns(record: dict[str, Any]) -> list[dict[str, Any]]:
    """The records of an object that holds whole columns, as pandas writes by default."""
    if not all(isinstance(column, dict | list) for column in record.values()):
        return []
    rows: dict[str, dict[str, Any]] = {}
    for field, column in record.items():
        for index, cell in column.items() if isinstance(column, dict) else enumerate(column):
            rows.setdefault(str(index), {})[field] = cell
    return list(rows.values())


def _as_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if type(value) in (int, float):  # Several times faster than the encoder.
        return repr(value)
    return "" if value is None else json.dumps(value, ensure_ascii=False)
