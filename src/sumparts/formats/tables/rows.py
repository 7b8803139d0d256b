"""A batch of a file's rows, which may differ in length, before any header is known."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import polars as pl

from sumparts.arrays import Flags, Integers
from sumparts.formats.output import FORMULA_START
from sumparts.indexing import nullable

ROWS_AT_ONCE = 100_000
CELLS_AT_ONCE = 1_000_000
SAMPLE_ROWS = 50


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Rows:
    cells: pl.Series
    """Row after row."""
    lines: Integers
    starts: Integers
    widths: Integers
    extents: Integers
    """The width of each row without the empty cells at its end."""
    filled: Integers
    """How many cells of each row hold more than white space."""

    @classmethod
    def of(cls, cells: pl.Series, lines: Integers, widths: Integers) -> Rows:
        """Every row has a cell or more. Empty rows are left out."""
        starts = np.cumsum(widths) - widths
        is_filled = (cells.str.strip_chars() != "").to_numpy()
        last = np.maximum.reduceat(np.where(is_filled, np.arange(len(cells)), -1), starts)
        filled = np.add.reduceat(is_filled, starts, dtype=np.int64)
        return cls(cells, lines, starts, widths, last - starts + 1, filled)[filled > 0]

    @classmethod
    def of_lists(cls, lists: pl.Series, first_line: int) -> Rows:
        widths = lists.list.len().cast(pl.Int64).to_numpy()
        return cls.of(lists.explode().fill_null(""), np.arange(len(lists)) + first_line, widths)

    @classmethod
    def batches(cls, rows: Iterable[tuple[int, Sequence[str]]]) -> Iterator[Rows]:
        remaining = iter(rows)
        while True:
            lines, widths, cells = [], [], list[str]()
            for line, row in itertools.islice(remaining, ROWS_AT_ONCE):
                lines.append(line)
                widths.append(len(row) or 1)
                cells += row or [""]
                if len(cells) > CELLS_AT_ONCE:
                    break
            if not lines:
                return
            yield cls.of(pl.Series(cells, dtype=pl.String), np.array(lines), np.array(widths))

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, kept: slice | Flags) -> Rows:
        fields = self.lines, self.starts, self.widths, self.extents, self.filled
        return Rows(self.cells, *(field[kept] for field in fields))

    def sample(self) -> list[Row]:
        first = self[:SAMPLE_ROWS]
        places = zip(first.lines.tolist(), first.starts, first.widths, strict=True)
        return [Row(line, self.cells.slice(at, width).to_list()) for line, at, width in places]

    def column(self, place: int) -> pl.Series:
        found = nullable(np.where(place < self.widths, self.starts + place, -1))
        return self.cells.gather(found).fill_null("")

    def without_text_marks(self) -> Rows:
        """The "'" that keeps a spreadsheet from running a cell, which our own CSV has too."""
        if not self.cells.str.starts_with("'").any():
            return self
        return replace(self, cells=self.cells.str.replace(f"^'({FORMULA_START})", "$1"))
