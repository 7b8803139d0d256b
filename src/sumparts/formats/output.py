"""Printing records as an aligned table, TSV, CSV, JSON or JSONL."""

import re
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, get_args

import polars as pl

from sumparts.errors import UsageError
from sumparts.formats.atomic import replacing
from sumparts.records import Format

# A spreadsheet runs a cell that begins so, unless a "'" stands before it.
FORMULA_START = r"'*[=+@\t\r-]"
_NUMBER_OR_DASH = r"^[-+]?(?:[0-9]*[.,]?[0-9]+(?:[eE][-+]?[0-9]+)?)?$"
_CONTROL = r"[\x00-\x1f\x7f-\x9f\u2028\u2029]"
_ROWS_AT_ONCE = 50_000
_WIDEST_COLUMN = 200
_UNWRITTEN = (".xlsx", ".xls", ".ods", ".parquet", ".gz", ".bz2", ".xz", ".zst", ".zip")


def choose_format(requested: Format | None, path: Path | None) -> Format:
    """A file's suffix tells its format when none is asked for."""
    if path and path.suffix.lower() in _UNWRITTEN:
        raise UsageError(f"-o {path}: cannot write {path.suffix}; use .csv, .tsv, .json or .jsonl")
    if path and path.is_dir():
        raise UsageError(f"-o {path} is a folder; name a file")
    named = [name for name in get_args(Format) if path and path.suffix.lower() == f".{name}"]
    chosen: Format = requested or (named[0] if named else "table")
    return chosen


def write_records(
    records: pl.DataFrame, form: Format | None, path: Path | None, decimals: int = 2
) -> None:
    """`decimals` rounds only the aligned table."""
    with open_output(path) as file:
        file.writelines(
            part.encode() for part in _parts(records, choose_format(form, path), decimals)
        )


def with_input_columns(records: pl.DataFrame, extra: list[pl.Series]) -> pl.DataFrame:
    """A column whose name is taken gets the prefix `input_`."""
    taken, renamed = {*records.columns, *(column.name for column in extra)}, []
    for column in extra:
        name = column.name
        if name in records.columns or name.startswith("signals."):
            while name in taken:
                name = f"input_{name}"
        taken.add(name)
        renamed.append(column.alias(name))
    return records.hstack(renamed)


def write_text(text: str, path: Path | None) -> None:
    with open_output(path) as file:
        file.write(text.encode())


@contextmanager
def open_output(path: Path | None) -> Iterator[BinaryIO]:
    """Standard output, or a file that takes its place only once it is whole."""
    if path is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    else:
        with replacing(path) as draft, draft.open("wb") as file:
            yield file


def render(records: pl.DataFrame, form: Format, decimals: int = 2) -> str:
    return "".join(_parts(records, form, decimals))


def _parts(records: pl.DataFrame, form: Format, decimals: int) -> Iterator[str]:
    """A few rows at a time, since the text of a large table outweighs the table."""
    if form == "table":
        yield from _align(_on_one_line(_flatten(records)), decimals)
        return
    for start in range(0, max(len(records), 1), _ROWS_AT_ONCE):
        rows, is_first = records.slice(start, _ROWS_AT_ONCE), start == 0
        if form == "json":
            yield ("[" if is_first else ",") + rows.write_json()[1:-1]
        elif form == "jsonl":
            yield rows.write_ndjson()
        elif form == "csv":
            yield _without_formulas(_flatten(rows)).write_csv(include_header=is_first)
        else:
            yield _on_one_line(_flatten(rows)).write_csv(
                include_header=is_first, separator="\t", quote_style="never"
            )
    if form == "json":
        yield "]\n"


def _without_formulas(records: pl.DataFrame) -> pl.DataFrame:
    """A number is no formula, and "-0.5" in the user's own column must stay a number."""
    text, start = pl.selectors.string(), f"^{FORMULA_START}"
    runs = text.str.contains(start) & ~text.str.contains(_NUMBER_OR_DASH)
    guarded = records.with_columns(pl.when(runs).then("'" + text).otherwise(text).name.keep())
    return guarded.rename(lambda name: f"'{name}" if re.match(start, name) else name)


def _on_one_line(records: pl.DataFrame) -> pl.DataFrame:
    cells = records.with_columns(pl.selectors.string().str.replace_all(_CONTROL, " "))
    cells.columns = [re.sub(_CONTROL, " ", name) for name in cells.columns]
    return cells


def _flatten(records: pl.DataFrame) -> pl.DataFrame:
    columns = []
    for column in records.iter_columns():
        if isinstance(column.dtype, pl.Struct):
            columns += [part.alias(f"{column.name}.{part.name}") for part in column.struct.unnest()]
        else:
            columns.append(column.list.join(", ") if column.dtype == pl.List else column)
    return pl.DataFrame(columns)


def _align(records: pl.DataFrame, decimals: int) -> Iterator[str]:
    columns = [_padded(column, decimals) for column in records.iter_columns()]
    for start in range(0, len(records) + 1, _ROWS_AT_ONCE):
        cells = [column.slice(start, _ROWS_AT_ONCE) for column in columns]
        lines = pl.select(pl.concat_str(cells, separator="  ").str.strip_chars_end() + "\n")
        yield lines.to_series().str.join().item()


def _padded(column: pl.Series, decimals: int) -> pl.Series:
    """The header and the cells, all of one width but for any that is far too wide."""
    # Polars would take a name like "^a$" for a pattern.
    title, column = column.name, column.alias("")
    values = column.unique()
    texts = pl.Series([title, *(_cell(value, decimals) for value in values.to_list())])
    widths = pl.Series(map(_width, texts.to_list()), dtype=pl.Int64)
    widest = widths.filter(widths <= _WIDEST_COLUMN).max()
    lengths = (texts.str.len_chars() - widths + (widest or 0)).clip(0)
    padded = (texts.str.pad_start if column.dtype.is_numeric() else texts.str.pad_end)(lengths)
    cells = column.replace_strict(values, padded[1:], return_dtype=pl.String)
    return pl.concat([padded[:1], cells.cast(pl.String)])


def _cell(value: object, decimals: int) -> str:
    return (
        "" if value is None else f"{value:.{decimals}f}" if isinstance(value, float) else str(value)
    )


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    spacing = (letter for letter in text if not unicodedata.combining(letter))
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in spacing)
