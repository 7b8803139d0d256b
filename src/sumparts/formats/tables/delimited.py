"""The rows of CSV, TSV and plain lists. The content tells which of them a file is."""

import csv
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator

import polars as pl

from sumparts.errors import DataError
from sumparts.formats.limits import LONGEST_LINE, check_width
from sumparts.formats.tables.headers import Layout, filled_cells, find_header
from sumparts.formats.tables.rows import CELLS_AT_ONCE, ROWS_AT_ONCE, SAMPLE_ROWS, Row, Rows

_SEPARATORS = "\t;,|"
_SAMPLE_LINES = 4 * SAMPLE_ROWS
_SAMPLE_WIDTH = 100_000
_MOST_LINES_IN_A_TSV_ROW = 100
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[\s;,]*', re.IGNORECASE)
# R's `write.table` separates by spaces, and quotes its header.
_R_HEADER = re.compile(r'"[^"]+"(?: "[^"]+")+')
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_QUOTED_BETWEEN_TABS = re.compile(rf"(?:{_QUOTED.pattern}(?=\t|\Z)|([^\t\n]*+))(\t|\Z)")
_OPEN_QUOTE = re.compile(r'(?<![^\t])"(?:[^"\t]|"")*+(?!")')
_COMMA_IN_PROSE = re.compile(r"[,;] (?=[^\W\d])")
_COMMENT = re.compile(r"\t|(?<!\S)#")


def delimited_rows(lines: Iterator[str], name: str, suffix: str, layout: Layout) -> Iterator[Rows]:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    opening = list(itertools.islice(lines, _SAMPLE_LINES))
    if opening and (hint := _EXCEL_HINT.fullmatch(opening[0])) and hint[1] != '"':
        separator, opening[0] = hint[1], ""
    else:
        separator = _choose_separator(opening, suffix, layout)
    sample = _sample_rows(opening, separator)
    place = find_header(sample, layout)
    lines = itertools.chain(opening, lines)
    if layout.comments and suffix != ".csv" and (place is None or len(sample[place].cells) == 1):
        separator, lines = "\t", (_COMMENT.split(line, 1)[0].strip() for line in lines)
    width = _usual_width(sample) if place is None else len(sample[place].cells)

    first, cell_start = 1, rf"(?:^|\x{{{ord(separator):x}}})"
    while batch := list(itertools.islice(lines, ROWS_AT_ONCE)):
        text = pl.Series(batch)
        cuts = text.str.count_matches(separator, literal=True)
        widest = cuts.arg_max() or 0
        if '"' not in batch[widest]:
            check_width(f"{name}, line {first + widest}", cuts[widest])
        # Without quoted cells a batch is cut in bulk, which is several times faster.
        if cuts.sum() < CELLS_AT_ONCE and not text.str.contains(f'{cell_start} *"').any():
            if separator != "\t" and text.str.contains(f"{cell_start} ").any():
                text = text.str.replace_all(f"({cell_start}) +", "$1")
            yield Rows.of_lists(text.str.split(separator), first)
        elif separator == "\t":
            yield from Rows.batches(_tsv_rows(batch, lines, first, width, suffix == ".csv"))
        else:
            yield from Rows.batches(_csv_rows(batch, lines, first, separator, name))
        first += len(batch)


def _choose_separator(lines: list[str], suffix: str, layout: Layout) -> str:
    """The one that gives a header of several cells, or else cuts most lines alike. A plain list
    gets a tab."""
    if lines and _R_HEADER.fullmatch(lines[0]):
        return " "
    samples = {separator: _sample_rows(lines, separator) for separator in _SEPARATORS}
    headed = {}
    for separator, rows in samples.items():
        place = find_header(rows, layout)
        if place is not None and len(rows[place].cells) > 1:
            share = _agreement(rows[place:])
            if place == 0 or share > 0.5:
                headed[separator] = share
    if headed:
        return max(headed, key=headed.__getitem__)
    lone_header = find_header(samples["\t"], layout) is not None
    if lone_header or (len(layout.default) == 1 and suffix != ".csv"):
        # In a list, "tall, dark stranger" is one phrase.
        bare = [_COMMA_IN_PROSE.sub(" ", line) for line in lines]
        samples = {separator: _sample_rows(bare, separator) for separator in _SEPARATORS}
    best = max(_SEPARATORS, key=lambda separator: _agreement(samples[separator]))
    return best if _agreement(samples[best]) >= 0.5 + (len(samples[best]) <= 3) / 10 else "\t"


def _sample_rows(lines: Iterable[str], separator: str) -> list[Row]:
    """The first rows, read leniently."""
    cut = (line[:_SAMPLE_WIDTH] for line in lines)
    if separator == "\t":
        rows = (Row(number, _tab_cells(line)) for number, line in enumerate(cut, 1))
    else:
        reader = csv.reader(cut, delimiter=separator, skipinitialspace=True)
        rows = (Row(reader.line_num, cells) for cells in reader)
    return list(itertools.islice(filter(filled_cells, rows), SAMPLE_ROWS))


def _usual_width(rows: list[Row]) -> int:
    widths = Counter(len(row.cells) for row in rows)
    return max(widths, key=widths.__getitem__, default=1)


def _agreement(rows: list[Row]) -> float:
    """The largest share of rows that have equally many cells, and more than one."""
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    return max(widths.values(), default=0) / max(len(rows), 1)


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


def _tsv_rows(
    batch: list[str], later: Iterator[str], first: int, width: int, always_quoted: bool
) -> Iterator[tuple[int, list[str]]]:
    """Spreadsheets quote a cell that holds a tab or a line break, but most tab-separated files
    are not quoted, and a lone quote must not swallow lines. So quotes join cells only where that
    mends lines of the wrong width."""
    place = 0
    while place < len(batch):
        line = batch[place]
        cells, taken = _tab_cells(line), 1
        if '"' in line and _OPEN_QUOTE.search(line):
            end = place + _MOST_LINES_IN_A_TSV_ROW
            batch += itertools.islice(later, max(end - len(batch), 0))
            own = _until_quotes_close(batch[place:end])
            joined = _quoted_cells("\n".join(own))
            mends = any(each.count("\t") + 1 != width for each in own)
            if len(joined) == width and (mends or always_quoted):
                cells, taken = joined, len(own)
        yield first + place, cells
        place += taken


def _until_quotes_close(lines: list[str]) -> list[str]:
    quotes = itertools.accumulate(line.count('"') for line in lines)
    return lines[: next((count for count, seen in enumerate(quotes, 1) if seen % 2 == 0), 1)]


def _quoted_cells(text: str) -> list[str]:
    """No cells if a line break stands outside quotes."""
    cells, done = [], 0
    while match := _QUOTED_BETWEEN_TABS.match(text, done):
        quoted, bare, tab = match.groups()
        cells.append(bare if quoted is None else quoted.replace('""', '"'))
        if not tab:
            return cells
        done = match.end()
    return []


def _tab_cells(line: str) -> list[str]:
    cells = line.split("\t")
    return list(map(_unquote, cells)) if '"' in line else cells


def _unquote(cell: str) -> str:
    return match[1].replace('""', '"') if (match := _QUOTED.fullmatch(cell)) else cell
