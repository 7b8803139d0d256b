"""Tables as people save them: plain lists, CSV, TSV, xlsx and JSONL. Every cell is read as text."""

import csv
import io
import json
import logging
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from sumparts.errors import DataError
from sumparts.formats.database import Database, decision_rows, is_database
from sumparts.formats.streams import (
    Source,
    format_suffix,
    read_bytes,
    read_json_lines,
    read_text,
    source_name,
)

Row = tuple[int, list[str]]
_DELIMITERS = "\t;,|"
_SAMPLE_LINES = 50
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_MISSING_NUMBERS = ["", "na", "n/a", "#n/a", "nan", "null", "none", "-", "?"]
_RUSSIAN_HEADERS = {
    **{"фраза": "phrase", "словосочетание": "compound", "выражение": "expression"},
    **{"термин": "term", "оценка": "rating", "предложение": "sentence", "класс": "class"},
    **{"слово": "word", "определение": "definition", "толкование": "gloss"},
}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Table:
    name: str
    cells: pl.DataFrame
    lines: pl.Series
    """The line of the file that each row came from."""

    def column(self, *names: str) -> pl.Series | None:
        """The first of these columns that there is, whatever the case of its header."""
        headers = {header_key(header): header for header in reversed(self.cells.columns)}
        found = [headers[key] for key in map(header_key, names) if key in headers]
        return self.cells[found[0]] if found else None

    def numbers(self, column: pl.Series) -> pl.Series:
        """The column as numbers, with a decimal point or comma; null where a cell has none."""
        numbers = parse_numbers(column)
        text = column.str.strip_chars().str.replace("−", "-").str.to_lowercase()
        self.require(text.is_in(_MISSING_NUMBERS) | numbers.is_not_null(), column, "a number")
        return numbers

    def require(self, valid: pl.Series, column: pl.Series, what: str) -> None:
        if not valid.all():
            row = (~valid).arg_true()[0]
            raise DataError(
                f"{self.name}, line {self.lines[row]}: {column[row][:40]!r} in column "
                f"{column.name} is not {what}; correct it"
            )


def parse_numbers(cells: pl.Series) -> pl.Series:
    """Null for a cell that is no finite number."""
    text = cells.str.strip_chars().str.replace("−", "-", literal=True)
    numbers = text.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    return numbers.set(~numbers.is_finite().fill_null(False), None)


def header_key(header: str) -> str:
    key = re.sub(r"[\s_-]+", "_", header.strip().lower())
    return _RUSSIAN_HEADERS.get(key, key)


def read_table(
    source: Source,
    is_header: Callable[[set[str]], bool],
    default_header: list[str],
    encoding: str | None = None,
) -> Table:
    """Rows above the header, and empty rows, are passed over.

    A file with no header takes `default_header` if it has no more columns than that.
    """
    name = source_name(source)
    rows = [row for row in _read_rows(source, encoding) if "".join(row[1]).strip()]
    for place, (line, cells) in enumerate(rows[:_SAMPLE_LINES]):
        # In a plain list "term" is an entry, unless it is first or stands apart from a title.
        may_head = place == 0 or len(cells) > 1 or (place <= 2 and line > rows[place - 1][0] + 1)
        if may_head and is_header(set(map(header_key, cells))):
            if place:
                log.warning(f"{name}: skipped {place} row(s) above the header on line {line}")
            header, rows = [cell.strip() for cell in cells], rows[place + 1 :]
            break
    else:
        header = default_header
        if rows and any(cell.strip() for cell in rows[0][1][len(header) :]):
            raise DataError(
                f"{name}, line {rows[0][0]}: several columns, and no header that names "
                f"{' and '.join(header[:2])}; add a header row"
            )
    width = len(header)
    for line, cells in rows:
        if len(cells) < width:
            cells += [""] * (width - len(cells))
        elif len(cells) > width and "".join(cells[width:]).strip():
            raise DataError(
                f"{name}, line {line}: {len(cells)} cells where {width} are expected; "
                "put a cell that holds the separator in double quotes"
            )
    columns: dict[str, pl.Series] = {}
    for place, title in enumerate(header):
        column = pl.Series([cells[place] for _, cells in rows], dtype=pl.String)
        if title or (column != "").any():
            unique = (
                title
                if title and header_key(title) not in map(header_key, columns)
                else f"{title or 'column'}_{place + 1}"
            )
            columns[unique] = column.str.replace("^'([=+@-])", "$1")  # A spreadsheet's text mark.
    return Table(name, pl.DataFrame(columns), pl.Series([line for line, _ in rows], dtype=pl.Int64))


def _read_rows(source: Source, encoding: str | None) -> Iterator[Row]:
    name, suffix = source_name(source), format_suffix(source)
    if suffix in (".xlsx", ".xls", ".ods"):
        yield from _read_workbook(source)
        return
    if is_database(Path(source)):
        with closing(Database(Path(source), create=False)) as database:
            yield from enumerate(decision_rows(database), 1)
        return
    text = "".join(read_text(source, encoding))
    lines = text.split("\n")
    if suffix in (".jsonl", ".ndjson") or re.match(r'\s*\{\s*"', text):
        records = list(read_json_lines(lines, name))
        header = list({field: None for _, record in records for field in record})
        yield 0, header
        yield from ((line, [_as_text(row.get(f)) for f in header]) for line, row in records)
        return
    delimiter = _delimiter([line for line in lines[: 4 * _SAMPLE_LINES] if line.strip()])
    if delimiter == "\t":
        # Most tab-separated files are not quoted, and a lone quote must not swallow lines.
        for number, line in enumerate(lines, 1):
            cells = line.split("\t")
            yield number, [_unquote(cell) for cell in cells] if '"' in line else cells
        return
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise DataError(
            f"{name}, line {number}: a quote is misplaced or never closed; close or double it"
        ) from error


def _delimiter(lines: list[str]) -> str:
    """The one that cuts the most lines into equally many cells; a tab for a plain list."""
    unquoted = [_QUOTED.sub("", line) for line in lines]

    def agreeing_lines(delimiter: str) -> int:
        cuts = Counter(line.count(delimiter) for line in (lines if delimiter == "\t" else unquoted))
        return max((count for number, count in cuts.items() if number), default=0)

    best = max(_DELIMITERS, key=agreeing_lines)
    return best if 2 * agreeing_lines(best) > len(lines) - (len(lines) > 3) else "\t"


def _unquote(cell: str) -> str:
    return match[1].replace('""', '"') if (match := _QUOTED.fullmatch(cell)) else cell


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else "" if value is None else json.dumps(value)


def _read_workbook(source: Source) -> Iterator[Row]:
    import fastexcel

    try:
        workbook = fastexcel.read_excel(b"".join(read_bytes(source)))
        sheet = workbook.load_sheet(0, header_row=None, skip_rows=0, dtypes="string")
    except fastexcel.FastExcelError as error:
        raise DataError(
            f"{source_name(source)}: not a readable workbook; save it again as xlsx or CSV"
        ) from error
    yield from enumerate(map(list, sheet.to_polars().fill_null("").iter_rows()), 1)
