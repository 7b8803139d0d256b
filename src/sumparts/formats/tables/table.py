"""A table of text cells that remembers its lines, and the numbers in its columns."""

from dataclasses import dataclass

import polars as pl

from sumparts.errors import DataError
from sumparts.formats.tables.headers import header_key

# What people and R write for no value, and what a spreadsheet shows where a formula failed.
NO_VALUE = ["", "na", "n/a", "nan", "null", "-", "#n/a", "#div/0!", "#value!", "#ref!", "#num!"]
_NO_NUMBER = [*NO_VALUE, "none", "?", "–", "—"]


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

    def filter(self, kept: pl.Series) -> Table:
        return Table(self.name, self.cells.filter(kept), self.lines.filter(kept))

    def numbers(self, column: pl.Series) -> pl.Series:
        """The column as numbers, with a decimal point or comma; null where a cell has none."""
        numbers = parse_numbers(column)
        if numbers.has_nulls():
            missing = _plain(column).str.to_lowercase().is_in(_NO_NUMBER)
            self.require(missing | numbers.is_not_null(), column, "a number")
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
    numbers = cells.cast(pl.Float64, strict=False)
    if numbers.has_nulls():
        numbers = _plain(cells).str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    return numbers.set(~numbers.is_finite().fill_null(False), None)


def _plain(cells: pl.Series) -> pl.Series:
    return cells.str.normalize("NFKC").str.strip_chars().str.replace("−", "-", literal=True)
