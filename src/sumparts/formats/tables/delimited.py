"""The rows of CSV, TSV and plain lists."""

import csv
import itertools
import re
from collections.abc import Iterator

import polars as pl

from sumparts.errors import DataError
from sumparts.formats.limits import LONGEST_LINE, check_width
from sumparts.formats.tables.headers import Layout, find_header
from sumparts.formats.tables.rows import CELLS_AT_ONCE, ROWS_AT_ONCE, SAMPLE_ROWS, Rows
from sumparts.formats.tables.separators import choose_separator, sample_rows, usual_width
from sumparts.formats.tables.tabbed import tabbed_rows

_SAMPLE_LINES = 4 * SAMPLE_ROWS
_EXCEL_HINT = re.compile(r'"?sep=([^"])"?[\s;,]*', re.IGNORECASE)
_COMMENT = re.compile(r"\t|(?<!\S)#")


def delimited_rows(lines: Iterator[str], name: str, suffix: str, layout: Layout) -> Iterator[Rows]:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    opening = list(itertools.islice(lines, _SAMPLE_LINES))
    if opening and (hint := _EXCEL_HINT.fullmatch(opening[0])):
        separator, opening[0] = hint[1], ""
    else:
        separator = choose_separator(opening, suffix, layout)
    sample = sample_rows(opening, separator)
    header = find_header(sample, layout)
    width = usual_width(sample) if header is None else len(sample[header].cells)
    lines = itertools.chain(opening, lines)
    if layout.comments and suffix != ".csv" and (header is None or width == 1):
        separator, width = "\t", 1
        lines = (_COMMENT.split(line, 1)[0].strip() for line in lines)
    is_csv_list = suffix == ".csv" and width == 1

    first = 1
    while batch := list(itertools.islice(lines, ROWS_AT_ONCE)):
        if (rows := _cut_in_bulk(pl.Series(batch), first, separator, name)) is not None:
            yield rows
        elif separator == "\t":
            yield from Rows.batches(tabbed_rows(batch, lines, first, width, is_csv_list))
        else:
            yield from Rows.batches(_csv_rows(batch, lines, first, separator, name))
        first += len(batch)


def _cut_in_bulk(lines: pl.Series, first: int, separator: str, name: str) -> Rows | None:
    """Several times faster than line by line, but only for a modest number of unquoted cells."""
    cuts = lines.str.count_matches(separator, literal=True)
    widest = cuts.arg_max() or 0
    if '"' not in lines[widest]:
        check_width(f"{name}, line {first + widest}", cuts[widest])
    cell_start = f"(^|{pl.escape_regex(separator)})"
    if cuts.sum() > CELLS_AT_ONCE or lines.str.contains(f'{cell_start} *"').any():
        return None
    if separator != "\t" and lines.str.contains(f"{cell_start} ").any():
        lines = lines.str.replace_all(f"{cell_start} +", "$1")
    return Rows.of_lists(lines.str.split(separator), first)


def _csv_rows(
    batch: list[str], later: Iterator[str], first: int, separator: str, name: str
) -> Iterator[tuple[int, list[str]]]:
    """The batch takes as many of the `later` lines as its last row needs."""

    def lines() -> Iterator[str]:
        yield from (line + "\n" for line in batch)
        for line in later:
            batch.append(line)
            yield line + "\n"

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True)
    while (done := reader.line_num) < len(batch):
        try:
            yield first + done, next(reader)
        except csv.Error as error:
            raise DataError(
                f"{name}, line {first + done}: a quote is misplaced or never closed; close or "
                "double it"
            ) from error
