"""The two ways to label a phrase: the Russian paper's classes, and Reddy's scales."""

from typing import Literal

import polars as pl

from sumparts.errors import DataError
from sumparts.formats.labels import WORD_LABELS
from sumparts.formats.tables import NO_VALUE, Table, parse_numbers

Scheme = Literal["classes", "scales"]
CLASSES = ("non-compositional", "compositional", "ambiguous")
AMBIGUOUS = 2
LABELS = ("label", *WORD_LABELS)
# The highest label of each scheme, and the label that means fully literal.
HIGHEST: dict[Scheme, int] = {"classes": AMBIGUOUS, "scales": 5}
LITERAL: dict[Scheme, int] = {"classes": 1, "scales": 5}
_CLASS_NAMES = {
    **{name.replace("-", ""): str(label) for label, name in enumerate(CLASSES)},
    **{"idiom": "0", "idiomatic": "0", "literal": "1"},
}
_ANY_CLASS = "0, 1, 2 or the name of a class"


def parse_labels(table: Table, scheme: Scheme) -> pl.DataFrame:
    """The `LABELS` of a table from `read_labels` as numbers. A class may be given by name."""
    allowed = [float(label) for label in range(HIGHEST[scheme] + 1)]
    what = _ANY_CLASS if scheme == "classes" else "a whole number from 0 to 5"
    cells = table.cells.select(LABELS)
    if scheme == "classes":
        name = _class_number(pl.col("label"))
        cells = cells.with_columns(name, **dict.fromkeys(WORD_LABELS, pl.lit("")))
    numbers = pl.DataFrame([parse_numbers(column) for column in cells])
    for column in numbers:
        valid = column.is_in(allowed).fill_null(False) | (cells[column.name] == "")
        table.require(valid, table.cells[column.name], what)
    return numbers.cast(pl.Int64)


def parse_classes(table: Table) -> pl.Series:
    """The class that a table of phrases gives each row, as a number; null where it gives none."""
    if (cells := table.column("class", "paper_class", "label", "score")) is None:
        raise DataError(f"{table.name}: no column named class; add one with {_ANY_CLASS}")
    text = cells.str.strip_chars().str.to_lowercase()
    numbers = parse_numbers(pl.select(_class_number(pl.lit(text))).to_series())
    valid = numbers.is_in([float(label) for label in range(len(CLASSES))]).fill_null(False)
    table.require(valid | text.is_in(NO_VALUE), cells, _ANY_CLASS)
    return numbers.cast(pl.Int64)


def _class_number(label: pl.Expr) -> pl.Expr:
    return label.str.replace(r"^non[\s_-]*", "non").replace(_CLASS_NAMES)
