"""People's ratings of phrases, on any scale, brought to one from 0 (idiomatic) to 1."""

import logging
from dataclasses import replace

import polars as pl

from sumparts.errors import DataError, UsageError
from sumparts.formats.phrases import read_phrases
from sumparts.formats.rating_sets import named_set, read_rating_set
from sumparts.formats.streams import Source
from sumparts.formats.tables import Table
from sumparts.records import Direction

_RATING_HEADERS = ("score", "rating", "compositionality")
_SUMMARY_ROWS = ["total", "grand total", "sum", "mean", "average", "median", "итого", "среднее"]
_OWN_SCORES = ("score", "head_score", "modifier_score")

log = logging.getLogger(__name__)


def read_ratings(
    source: Source,
    *,
    column: str | None = None,
    higher_is: Direction | None = None,
    encoding: str | None = None,
) -> pl.DataFrame:
    """`phrase`, and `rating`, `head_rating` and `modifier_rating` from 0 (idiomatic) to 1.

    The scale is that of the `scale_min` and `scale_max` columns, or else each column's own range.
    """
    table = _rated_rows(read_phrases(source, encoding))
    if column is None:
        table = _without_own_scores(table)
    rated = table.column(column) if column else _rating_column(table)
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

    low, high = scale_end("scale_min", pl.all().min()), scale_end("scale_max", pl.all().max())
    inside = numbers.select(pl.all().is_between(low, high).fill_null(True))
    for name, cells in columns.items():
        if cells is not None:
            table.require(inside[name], cells, "between scale_min and scale_max")
    share = ((pl.all() - low) / (high - low)).fill_nan(None)
    idiomatic = _higher_is_idiomatic(table, higher_is)
    ratings = numbers.select(
        pl.when(idiomatic).then(1 - share).otherwise(share).name.keep()
    ).with_columns(table.cells["phrase"])
    if unrated := numbers["rating"].null_count():
        log.warning(f"{table.name}: skipped {unrated:,} row(s) without a rating")
    if numbers["rating"].drop_nulls().n_unique() < 2:
        raise DataError(f"{table.name}: the ratings do not vary; give two or more different ones")
    return ratings.select("phrase", *columns).drop_nulls("rating")


def _rated_rows(table: Table) -> Table:
    """A sum below the ratings would stretch their scale."""
    phrases = table.cells["phrase"].str.strip_chars().str.strip_chars_end(" :").str.to_lowercase()
    is_summary = phrases.is_in(["", *_SUMMARY_ROWS]).cum_min(reverse=True) & (phrases != "")
    for skipped, kind in [(is_summary, "summary row(s)"), (phrases == "", "row(s) with no phrase")]:
        if len(lines := table.lines.filter(skipped)):
            log.warning(f"{table.name}: skipped {len(lines):,} {kind}, first on line {lines[0]}")
    return table.filter(~is_summary & (phrases != ""))


def _without_own_scores(table: Table) -> Table:
    """What `score -i` wrote holds the model's scores too, which must not pass for ratings."""
    cells = table.cells
    if not {*_OWN_SCORES, "basis"}.issubset(cells.columns):
        return table
    given = {f"input_{name}": name for name in _OWN_SCORES}
    theirs = replace(table, cells=cells.drop(_OWN_SCORES).rename(given, strict=False))
    return table if theirs.column(*_RATING_HEADERS) is None else theirs


def _rating_column(table: Table) -> pl.Series | None:
    found = [column for name in _RATING_HEADERS if (column := table.column(name)) is not None]
    if len(found) > 1:
        log.warning(
            f"{table.name}: took the ratings from {found[0].name}, not from {found[1].name}; "
            "--column names another"
        )
    return found[0] if found else None


def as_ratings(
    ratings: Source | pl.DataFrame,
    column: str | None,
    higher_is: Direction | None,
    encoding: str | None,
    data: Source | None = None,
) -> pl.DataFrame:
    """Read a file or a named set, or check a table that should be as `read_ratings` gives it."""
    if named_set(ratings):
        if column or higher_is:
            raise UsageError(f"{ratings} is a named set; leave out --column and --higher-is")
        return read_rating_set(str(ratings), data)
    if not isinstance(ratings, pl.DataFrame):
        return read_ratings(ratings, column=column, higher_is=higher_is, encoding=encoding)
    values = ratings.select(pl.selectors.ends_with("rating") & pl.selectors.numeric())
    inside = all(column.is_between(0, 1).all() for column in values)
    if (
        "phrase" not in ratings
        or "rating" not in values
        or values["rating"].count() < 2
        or not inside
    ):
        raise DataError(
            "a table of ratings needs a phrase column, and a rating column with two or more "
            "numbers from 0 to 1"
        )
    return ratings.drop_nulls("rating")


def _higher_is_idiomatic(table: Table, higher_is: Direction | None) -> pl.Expr:
    stated = table.column("higher_is")
    if higher_is or stated is None:
        return pl.lit(higher_is == "idiomatic")
    direction = stated.str.strip_chars().str.to_lowercase()
    known = direction.is_in(["compositional", "literal", "idiomatic"])
    table.require(known, stated, "compositional or idiomatic")
    return pl.lit(direction == "idiomatic")
