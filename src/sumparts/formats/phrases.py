"""Lists and tables of phrases, with or without sentences and ratings."""

import logging
from typing import Literal

import polars as pl

from sumparts.errors import DataError
from sumparts.formats.streams import Source
from sumparts.formats.tables import Table, read_table

Direction = Literal["compositional", "idiomatic"]
_PHRASE_HEADERS = ("phrase", "phrases", "compound", "term", "expression", "mwe")
_WORD_HEADERS = (("word1", "word2"), ("modifier", "head"))

log = logging.getLogger(__name__)


def read_phrases(source: Source, encoding: str | None = None) -> Table:
    """A table whose first column is `phrase`, with every other column of the file after it."""

    def is_header(names: set[str]) -> bool:
        return not names.isdisjoint(_PHRASE_HEADERS) or any(map(names.issuperset, _WORD_HEADERS))

    table = read_table(source, is_header, ["phrase"], encoding)
    if table.cells.is_empty():
        raise DataError(f"{table.name}: no phrases; write one on each line")
    cells = table.cells
    if (phrases := table.column(*_PHRASE_HEADERS)) is not None:
        cells = cells.drop(phrases.name)
    for first, second in (map(table.column, headers) for headers in _WORD_HEADERS):
        if phrases is None and first is not None and second is not None:
            phrases = first + " " + second
    assert phrases is not None
    return Table(table.name, phrases.to_frame("phrase").hstack(cells), table.lines)


def read_ratings(
    source: Source,
    *,
    column: str | None = None,
    higher_is: Direction | None = None,
    encoding: str | None = None,
) -> pl.DataFrame:
    """`phrase`, and `rating`, `head_rating` and `modifier_rating` from 0 (idiomatic) to 1.

    The scale is that of the `scale_min` and `scale_max` columns, or else the ratings' own range.
    """
    table = read_phrases(source, encoding)
    rated = table.column(*([column] if column else ["score", "rating", "compositionality"]))
    if rated is None:
        raise DataError(
            f"{table.name}: no column named {column or 'score or rating'}; choose one of "
            f"{', '.join(table.cells.columns)} with --column"
        )
    columns = {
        "rating": rated,
        "head_rating": table.column("head_score", "head_rating"),
        "modifier_rating": table.column("modifier_score", "modifier_rating"),
    }
    numbers = pl.DataFrame(
        {name: None if cells is None else table.numbers(cells) for name, cells in columns.items()}
    ).cast(pl.Float64)

    def scale_end(header: str, observed: pl.Expr) -> pl.Expr:
        stated = table.column(header)
        return observed if stated is None else pl.lit(table.numbers(stated)).fill_null(observed)

    low = scale_end("scale_min", pl.min_horizontal(pl.all().min()))
    high = scale_end("scale_max", pl.max_horizontal(pl.all().max()))
    inside = numbers.select(pl.col("rating").is_between(low, high).fill_null(True)).to_series()
    table.require(inside, rated, "between scale_min and scale_max")
    share = (pl.all() - low) / (high - low)
    idiomatic = _higher_is_idiomatic(table, higher_is)
    ratings = numbers.select(
        pl.when(idiomatic).then(1 - share).otherwise(share).name.keep()
    ).with_columns(table.cells["phrase"])
    if unrated := numbers["rating"].null_count():
        log.warning(f"{table.name}: skipped {unrated:,} row(s) without a rating")
    if numbers["rating"].drop_nulls().n_unique() < 2:
        raise DataError(f"{table.name}: the ratings do not vary; give two or more different ones")
    return ratings.select("phrase", *columns).drop_nulls("rating")


def _higher_is_idiomatic(table: Table, higher_is: Direction | None) -> pl.Expr:
    stated = table.column("higher_is")
    if higher_is or stated is None:
        return pl.lit(higher_is == "idiomatic")
    direction = stated.str.strip_chars().str.to_lowercase()
    known = direction.is_in(["compositional", "literal", "idiomatic"])
    table.require(known, stated, "compositional or idiomatic")
    return pl.lit(direction == "idiomatic")
