"""Telling from the first lines of a text what separates its cells."""

import csv
import itertools
import re
from collections import Counter
from collections.abc import Iterable

from sumparts.formats.tables.headers import Layout, filled_cells, find_header
from sumparts.formats.tables.rows import SAMPLE_ROWS, Row
from sumparts.formats.tables.tabbed import tabbed_cells

_SEPARATORS = "\t;,|"
_SAMPLE_WIDTH = 100_000
# R's `write.table` separates by spaces, and quotes its header.
_R_HEADER = re.compile(r'"[^"]+"(?: "[^"]+")+')
_COMMA_IN_PROSE = re.compile(r"[,;] (?=[^\W\d])")


def choose_separator(lines: list[str], suffix: str, layout: Layout) -> str:
    """The one that gives a header of several cells, or else cuts most lines alike. A plain list
    gets a tab."""
    if lines and _R_HEADER.fullmatch(lines[0]):
        return " "
    samples = {separator: sample_rows(lines, separator) for separator in _SEPARATORS}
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
        samples = {separator: sample_rows(bare, separator) for separator in _SEPARATORS}
    best = max(_SEPARATORS, key=lambda separator: _agreement(samples[separator]))
    return best if _agreement(samples[best]) > 0.5 else "\t"


def sample_rows(lines: Iterable[str], separator: str) -> list[Row]:
    """The first rows, read leniently."""
    cut = (line[:_SAMPLE_WIDTH] for line in lines)
    if separator == "\t":
        rows = (Row(number, tabbed_cells(line)) for number, line in enumerate(cut, 1))
    else:
        reader = csv.reader(cut, delimiter=separator, skipinitialspace=True)
        rows = (Row(reader.line_num, cells) for cells in reader)
    return list(itertools.islice(filter(filled_cells, rows), SAMPLE_ROWS))


def usual_width(rows: list[Row]) -> int:
    widths = Counter(len(row.cells) for row in rows)
    return max(widths, key=widths.__getitem__, default=1)


def _agreement(rows: list[Row]) -> float:
    """The largest share of rows that have equally many cells, and more than one."""
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    return max(widths.values(), default=0) / max(len(rows), 1)
