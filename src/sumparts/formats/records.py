"""Printing records as an aligned table, TSV, CSV, JSON or JSONL."""

import sys
import unicodedata
from pathlib import Path
from typing import get_args

import polars as pl

from sumparts.errors import UsageError
from sumparts.formats.atomic import replacing
from sumparts.records import Format

_UNWRITTEN = (".xlsx", ".xls", ".ods", ".parquet", ".gz", ".bz2", ".xz", ".zst", ".zip")


def choose_format(requested: Format | None, path: Path | None) -> Format:
    """A file's suffix tells its format when none is asked for."""
    if path and path.suffix.lower() in _UNWRITTEN:
        raise UsageError(f"-o {path}: cannot write {path.suffix}; use .csv, .tsv, .json or .jsonl")
    named = [name for name in get_args(Format) if path and path.suffix.lower() == f".{name}"]
    chosen: Format = requested or (named[0] if named else "table")
    return chosen


def write_records(
    records: pl.DataFrame, form: Format | None, path: Path | None, decimals: int = 2
) -> None:
    """`decimals` rounds only the aligned table."""
    write_text(render(records, choose_format(form, path), decimals), path)


def with_input_columns(records: pl.DataFrame, extra: list[pl.Series]) -> pl.DataFrame:
    """A column whose name is taken gets the prefix `input_`."""
    taken = {*records.columns, *(column.name for column in extra)}
    for column in extra:
        name = column.name
        if name in records.columns or name.startswith("signals."):
            while name in taken:
                name = f"input_{name}"
        taken.add(name)
        records = records.with_columns(column.alias(name))
    return records


def write_text(text: str, path: Path | None) -> None:
    if path is None:
        sys.stdout.buffer.write(text.encode())
        sys.stdout.buffer.flush()
        return
    with replacing(path) as draft:
        draft.write_bytes(text.encode())


def render(records: pl.DataFrame, form: Format, decimals: int = 2) -> str:
    if form == "json":
        return records.write_json() + "\n"
    if form == "jsonl":
        return records.write_ndjson()
    flat = _flatten(records)
    text = pl.selectors.string()
    if form == "csv":
        # A spreadsheet would run a cell that begins like a formula.
        guarded = flat.with_columns(text.str.replace(r"^[=+@\t\r-]", "'$0"))
        return guarded.rename(lambda name: f"'{name}" if name[0] in "=+@-" else name).write_csv()
    one_line = flat.with_columns(text.str.replace_all(r"[\p{Cc}\u2028\u2029]", " "))
    if form == "tsv":
        return one_line.write_csv(separator="\t", quote_style="never")
    return _align(one_line, decimals)


def _flatten(records: pl.DataFrame) -> pl.DataFrame:
    columns = []
    for column in records.iter_columns():
        if isinstance(column.dtype, pl.Struct):
            columns += [part.alias(f"{column.name}.{part.name}") for part in column.struct.unnest()]
        else:
            columns.append(column.list.join(", ") if column.dtype == pl.List else column)
    return pl.DataFrame(columns)


def _align(records: pl.DataFrame, decimals: int) -> str:
    columns = []
    for column in records.iter_columns():
        cells = [column.name, *(_cell(value, decimals) for value in column)]
        widths = [_width(cell) for cell in cells]
        widest = max(widths)
        pads = (" " * (widest - width) for width in widths)
        right = column.dtype.is_numeric()
        columns.append([pad + c if right else c + pad for c, pad in zip(cells, pads, strict=True)])
    return "".join("  ".join(row).rstrip() + "\n" for row in zip(*columns, strict=True))


def _cell(value: object, decimals: int) -> str:
    return (
        "" if value is None else f"{value:.{decimals}f}" if isinstance(value, float) else str(value)
    )


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    spacing = (letter for letter in text if not unicodedata.combining(letter))
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in spacing)
