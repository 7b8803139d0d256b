"""Lists of hypernym pairs: a hyponym, a hypernym and, optionally, a count on each line."""

import logging

import polars as pl

from sumparts.errors import DataError
from sumparts.formats.streams import Source
from sumparts.formats.tables import read_table

_TERMS = ["hyponym", "hypernym"]

log = logging.getLogger(__name__)


def read_pairs(source: Source, encoding: str | None = None) -> pl.DataFrame:
    """Distinct pairs with their terms as written; `count` is null where the file gives none."""
    table = read_table(source, lambda names: names.issuperset(_TERMS), [*_TERMS, "count"], encoding)
    columns: dict[str, pl.Series | None] = {"count": None}
    for name in _TERMS:
        terms = table.column(name)
        assert terms is not None
        columns[name] = terms.str.strip_chars()
        if (empty := (terms.str.strip_chars() == "").arg_true()).len():
            raise DataError(
                f"{table.name}, line {table.lines[empty[0]]}: no {name}; write a hyponym, a tab "
                "and a hypernym on each line"
            )
    if (cells := table.column("count")) is not None:
        # In a count, three digits after a mark are thousands: "1,000" is not 1.
        grouped = cells.str.contains(r"^\s*\d{1,3}(?:[,.\s]\d{3})+\s*$")
        cells = cells.str.replace_all(r"\D", "").zip_with(grouped, cells)
        columns["count"] = counts = table.numbers(cells)
        whole = (counts >= 1) & (counts < 1e15) & (counts == counts.floor())
        table.require(whole.fill_null(True), cells, "a whole number above zero")
    listed = pl.DataFrame(columns).cast({"count": pl.Int64})
    pairs = listed.filter(pl.col("hyponym") != pl.col("hypernym"))
    if pairs.is_empty():
        raise DataError(f"{table.name}: no pairs; write a hyponym, a tab and a hypernym on a line")
    if len(pairs) < len(listed):
        log.warning(
            f"{table.name}: dropped {len(listed) - len(pairs):,} pair(s) of a term with itself"
        )
    count = pl.col("count")
    total = pl.when(count.is_not_null().any()).then(count.fill_null(1).sum())
    return pairs.group_by(_TERMS, maintain_order=True).agg(count=total)
