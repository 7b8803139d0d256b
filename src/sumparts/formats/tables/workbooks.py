"""The rows of a workbook's sheet: xlsx, and also xls and ods."""

import io
import logging
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from functools import partial

import fastexcel
import polars as pl

from sumparts.errors import DataError
from sumparts.formats.limits import check_sparseness
from sumparts.formats.tables.headers import Layout, find_header
from sumparts.formats.tables.rows import CELLS_AT_ONCE, SAMPLE_ROWS, Rows

MOST_UNPACKED_BYTES = 2_000_000_000
# Sheets shrink 10 to 30 times in a zip archive.
_MOST_SHRINKING, _BYTES_OF_ANY_WORKBOOK = 200, 100_000_000
_CHUNK_BYTES = 1 << 22
_UNREADABLE = (
    fastexcel.FastExcelError, pl.exceptions.PanicException, zipfile.BadZipFile, zlib.error,
    EOFError, RuntimeError, ValueError, OverflowError,
)  # fmt: skip
_FILLED_CELL = r"""<(?:\w+:)?c\s[^<>]*[^/]>(?:<(?:\w+:)?v>\d+)?"""
_PLACE = r"""\sr=["'](?<letters>[A-Za-z]+)(?<row>\d+)"""
_SHARED_TEXT = r"""\st=["']s["'].*>(\d+)$"""
_SHARED_TEXT_END = re.compile(rb"</(?:\w+:)?si>")
_UNCALCULATED = r"</f>(?:<v\s*/>|<v></v>)?</c>"

log = logging.getLogger(__name__)


def workbook_rows(content: bytes, name: str, layout: Layout) -> Iterator[Rows]:
    """The first sheet that has the header, or else the first with anything on it."""
    try:
        if content.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                _check_archive(archive, name, len(content))
        title, cells, others = _choose_sheet(fastexcel.read_excel(content), layout)
    except DataError:
        raise
    except _UNREADABLE as error:
        raise DataError(
            f"{name}: not a readable workbook; save it again as xlsx or CSV, with no password"
        ) from error
    if others:
        log.warning(f"{name}: read the sheet {title!r}, and skipped {others} other(s)")
    return _rows(cells)


def _choose_sheet(workbook: fastexcel.ExcelReader, layout: Layout) -> tuple[str, pl.DataFrame, int]:
    """Its title, its cells, and how many other sheets hold something."""
    title, cells, best, count = "", pl.DataFrame(), None, 0
    for own_title in workbook.sheet_names:
        sheet = workbook.load_sheet(own_title, header_row=None, skip_rows=0, dtypes="string")
        own = sheet.to_polars()
        if top := next(filter(len, _rows(own, 4 * SAMPLE_ROWS)), None):
            count += 1
            merit = sheet.visible == "visible", find_header(top.sample(), layout) is not None
            if best is None or merit > best:
                title, cells, best = own_title, own, merit
    return title, cells, max(count - 1, 0)


def _rows(cells: pl.DataFrame, step: int | None = None) -> Iterator[Rows]:
    step = step or CELLS_AT_ONCE // max(cells.width, 1) + 1
    # The library writes a date as its midnight.
    dated = pl.element().str.replace(r"^(\d{4}-\d\d-\d\d) 00:00:00$", "$1")
    for start in range(0, cells.height, step):
        lists = cells.slice(start, step).select(pl.concat_list(pl.all()).list.eval(dated))
        yield Rows.of_lists(lists.to_series(), start + 1)


def _check_archive(archive: zipfile.ZipFile, name: str, packed: int) -> None:
    """The library sets aside memory for a sheet's whole rectangle, and ends the process if there
    is too little. So a sheet is measured before it is loaded."""
    limit = min(max(_MOST_SHRINKING * packed, _BYTES_OF_ANY_WORKBOOK), MOST_UNPACKED_BYTES)
    too_large = DataError(f"{name}: unpacks to more than {limit // 10**6:,} MB; save it as CSV")
    size = sum(part.file_size for part in archive.infolist())
    if size > limit:
        raise too_large
    parts = {part.filename.lower(): part for part in archive.infolist()}
    texts = archive.read(part) if (part := parts.get("xl/sharedstrings.xml")) else b""
    ends = pl.Series([0, *(end.end() for end in _SHARED_TEXT_END.finditer(texts))])
    for path, part in parts.items():
        if "sheets/" in path and path.endswith(".xml"):
            with archive.open(part) as sheet:
                chunks = iter(partial(sheet.read, _CHUNK_BYTES), b"")
                size += _check_sheet(chunks, name, ends.diff().drop_nulls())
    if size > limit:
        raise too_large


def _check_sheet(chunks: Iterable[bytes], name: str, text_sizes: pl.Series) -> int:
    """The size of the shared texts that its cells stand for."""
    rows = columns = filled = text_size = uncalculated = 0
    for text in _whole_rows(chunks):
        cells = text.str.extract_all(_FILLED_CELL).explode().drop_nulls()
        places = cells.str.extract_groups(_PLACE).struct.unnest().drop_nulls()
        filled += len(cells)
        rows = max([rows, *places["row"].cast(pl.Int64, strict=False).top_k(1).fill_null(2**62)])
        columns = max([columns, *map(_column_number, places["letters"].unique())])
        shared = cells.str.extract(_SHARED_TEXT).cast(pl.Int64, strict=False)
        text_size += int(text_sizes.gather(shared.filter(shared < len(text_sizes))).sum())
        uncalculated += text.str.count_matches(_UNCALCULATED).item()
    check_sparseness(f"{name}, {rows:,} rows by {columns:,} columns", rows * columns, filled)
    if uncalculated:
        log.warning(
            f"{name}: {uncalculated:,} formula(s) have no value, and are read as empty; open and "
            "save the file in a spreadsheet"
        )
    return text_size


def _whole_rows(chunks: Iterable[bytes]) -> Iterator[pl.Series]:
    pending: list[bytes] = []
    for chunk in chunks:
        rows, end, rest = chunk.rpartition(b"row>")
        if end:
            yield pl.Series([b"".join([*pending, rows]).decode(errors="replace")])
            pending = []
        pending.append(rest)
    yield pl.Series([b"".join(pending).decode(errors="replace")])


def _column_number(letters: str) -> int:
    """A is 1, and AA is 27."""
    places = enumerate(reversed(letters.upper()[:10]))
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in places)
