"""The two ways to label a phrase: the Russian paper's classes, and Reddy's scales."""

from typing import Literal

import polars as pl

from sumparts.formats.labels import WORD_LABELS
from sumparts.formats.tables import Table, parse_numbers

Scheme = Literal["classes", "scales"]
CLASSES = ("non-compositional", "compositional", "ambiguous")
AMBIGUOUS = 2
LABELS = ("label", *WORD_LABELS)
HIGHEST: dict[Scheme, int] = {"classes": AMBIGUOUS, "scales": 5}
LITERAL: dict[Scheme, int] = {"classes": 1, "scales": 5}
_CLASS_NAMES = {
    **{name.replace("-", ""): str(label) for label, name in enumerate(CLASSES)},
    **{"idiom": "0", "idiomatic": "0", "literal": "1"},
}


def understand_labels(table: Table, scheme: Scheme) -> pl.DataFrame:
    """The `LABELS` of a table from `read_labels` as numbers. A class may be given by name."""
    allowed = [float(label) for label in range(HIGHEST[scheme] + 1)]
    what = "0, 1, 2 or the name of a class" if scheme == "classes" else "a whole number from 0 to 5"
    cells = table.cells.select(LABELS)
    if scheme == "classes":
        name = pl.col("label").str.replace(r"^non[\s_-]*", "non").replace(_CLASS_NAMES)
        cells = cells.with_columns(name, **dict.fromkeys(WORD_LABELS, pl.lit("")))
    numbers = pl.DataFrame([parse_numbers(column) for column in cells])
    for column in numbers:
        valid = column.is_in(allowed).fill_null(False) | (cells[column.name] == "")
        table.require(valid, table.cells[column.name], what)
    return numbers.cast(pl.Int64)
