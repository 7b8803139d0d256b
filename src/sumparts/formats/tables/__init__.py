"""Tables as people save them: plain lists, CSV, TSV, xlsx and JSON. Every cell is read as text."""

import itertools
import logging
from collections.abc import Iterable, Iterator

import numpy as np
import polars as pl

from sumparts.errors import DataError
from sumparts.formats.limits import check_sparseness, check_width
from sumparts.formats.streams import Source, source_name
from sumparts.formats.tables.headers import (
    Layout,
    column_names,
    filled_cells,
    find_header,
    header_key,
    lacks_row_names,
)
from sumparts.formats.tables.opening import open_rows
from sumparts.formats.tables.rows import Row, Rows
from sumparts.formats.tables.table import NO_VALUE, Table, parse_numbers

__all__ = [
    "NO_VALUE",
    "Layout",
    "Table",
    "header_key",
    "parse_numbers",
    "read_table",
    "read_table_batches",
]

# What comes along when a table is copied out of Markdown.
_RULE_OR_FENCE = r"^\s*(?::?-{3,}:?|```\w*)?\s*$"

log = logging.getLogger(__name__)


def read_table(source: Source, layout: Layout, encoding: str | None = None) -> Table:
    """Empty rows, titles and repeated headers are passed over."""
    batches = list(read_table_batches(source, layout, encoding))
    cells = pl.concat([batch.cells for batch in batches], how="diagonal").fill_null("")
    return Table(batches[0].name, cells, pl.concat(batch.lines for batch in batches))


def read_table_batches(
    source: Source, layout: Layout, encoding: str | None = None
) -> Iterator[Table]:
    """One batch or more. A column without a name is only in those where it holds something."""
    name = source_name(source)
    header, batches = open_rows(source, layout, encoding)
    batches = filter(len, batches)
    if (first := next(batches, None)) is None:
        empty = pl.DataFrame(schema=dict.fromkeys(layout.default, pl.String))
        yield Table(name, empty, pl.Series(dtype=pl.Int64))
        return
    check_width(name, int(first.extents.max()))
    if header is None:
        header, place = _take_header(first.sample(), layout, name)
        first = first[place:]
    elif not layout.is_named_by(header):
        raise DataError(f"{name}: no field named {' and '.join(layout.required)}; rename one")
    yield from _tables(itertools.chain([first], batches), [cell.strip() for cell in header], name)


def _take_header(rows: list[Row], layout: Layout, name: str) -> tuple[list[str], int]:
    """The names of the columns, and the place of the first row of data."""
    if (titles := find_header(rows, layout)) is not None:
        header, start = rows[titles].cells, titles + 1
        if lacks_row_names(header, rows[start:], layout):
            header = ["", *header]
    else:
        whole = (n for n, row in enumerate(rows) if filled_cells(row) >= len(layout.required))
        header, start = list(layout.default), (titles := next(whole, 0))
        if "".join(rows[start].cells[len(header) :]).strip():
            raise DataError(
                f"{name}, line {rows[start].line}: several columns, and no header that names "
                f"{' and '.join(header[:2])}; add such a header, or put a cell that holds the "
                "separator in double quotes"
            )
    if titles:
        log.warning(f"{name}: skipped {titles} row(s) above the table on line {rows[titles].line}")
    return header, start


def _tables(batches: Iterable[Rows], header: list[str], name: str) -> Iterator[Table]:
    names = column_names(header)
    if renamed := [new for old, new in zip(header, names, strict=True) if old and old != new]:
        log.warning(f"{name}: renamed {len(renamed)} repeated header(s), first to {renamed[0]}")
    named_width = max(place for place, title in enumerate(header, 1) if title)
    cells = filled = skipped = 0
    for rows in batches:
        if len(wide := np.flatnonzero(rows.extents > len(header))):
            raise DataError(
                f"{name}, line {rows.lines[wide[0]]}: {rows.extents[wide[0]]} cells where "
                f"{len(header)} are expected; put a cell that holds the separator in double quotes"
            )
        width = int(rows.extents.max(initial=named_width))
        cells, filled = cells + width * len(rows), filled + int(rows.filled.sum())
        check_sparseness(name, cells, filled)
        columns = {place: rows.column(place) for place in range(width)}
        used = {at: column for at, column in columns.items() if header[at] or (column != "").any()}
        named = pl.DataFrame([column.alias(names[place]) for place, column in used.items()])
        table = Table(name, named, pl.Series(rows.lines))
        if (clutter := _is_clutter(used, header)).any():
            table, skipped = table.filter(~clutter), skipped + int(clutter.sum())
        yield table
    if skipped:
        log.warning(f"{name}: skipped {skipped:,} repeated header(s) or ruled line(s)")


def _is_clutter(columns: dict[int, pl.Series], header: list[str]) -> pl.Series:
    """Rules, and the headers of files that were joined. Few rows get past the first columns."""
    is_rule = pl.repeat(True, len(next(iter(columns.values()))), eager=True)
    is_header = is_rule & (len(columns) > 1)
    for place, cells in columns.items():
        if is_rule.any():
            is_rule = is_rule & cells.str.contains(_RULE_OR_FENCE)
        if is_header.any():
            is_header = is_header & (cells.str.strip_chars(" \ufeff") == header[place])
    return is_rule | is_header
