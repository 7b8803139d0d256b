"""Hypernym pairs: from a list of them, from a wordnet, or from ConceptNet's IsA edges."""

import logging
import re
from pathlib import Path

import polars as pl

from sumparts.errors import DataError
from sumparts.formats.dictionaries import hypernym_pairs, read_dictionary
from sumparts.formats.streams import Source, format_suffix, read_text, source_name, split_lines
from sumparts.formats.tables import read_table
from sumparts.formats.wordnet import is_wordnet_database

NO_PAIRS = pl.DataFrame(schema={"hyponym": pl.String, "hypernym": pl.String, "count": pl.Int64})
_TERMS = ["hyponym", "hypernym"]

log = logging.getLogger(__name__)


def read_pairs(source: Source, encoding: str | None = None, lang: str = "en") -> pl.DataFrame:
    """Distinct pairs with their terms as written; `count` is null where the file gives none."""
    name = source_name(source)
    opening = next(read_text(source, encoding), "") if Path(source).is_file() else ""
    if opening.startswith("/a/["):
        listed = _read_conceptnet(source, encoding, lang)
    elif (
        is_wordnet_database(source)
        or format_suffix(source) == ".xml"
        or "hypernym_synsets" in opening.partition("\n")[0]
    ):
        listed = hypernym_pairs(read_dictionary(source, lang, encoding))
    else:
        listed = _read_list(source, encoding)
    listed = pl.concat([NO_PAIRS, listed], how="diagonal")
    pairs = listed.filter(pl.col("hyponym") != pl.col("hypernym"))
    if pairs.is_empty():
        raise DataError(f"{name}: no pairs; write a hyponym, a tab and a hypernym on a line")
    if len(pairs) < len(listed):
        log.warning(f"{name}: dropped {len(listed) - len(pairs):,} pair(s) of a term with itself")
    count = pl.col("count")
    total = pl.when(count.is_not_null().any()).then(count.fill_null(1).sum())
    return pairs.group_by(_TERMS, maintain_order=True).agg(count=total)


def _read_conceptnet(source: Source, encoding: str | None, lang: str) -> pl.DataFrame:
    """The assertions file: an edge's name, relation, start, end and notes in JSON on each line."""
    term = rf"\t/c/{re.escape(lang)}/([^/\t]+)[^\t]*"
    edge, pairs = re.compile(rf"\t/r/IsA{term}{term}\t"), []
    for number, line in enumerate(map(str.rstrip, split_lines(read_text(source, encoding))), 1):
        if line and (line.count("\t") != 4 or not line.endswith("}")):
            raise DataError(
                f"{source_name(source)}, line {number}: not a whole ConceptNet edge; download the "
                "file again"
            )
        if "/r/IsA" in line and (found := edge.search(line)):
            pairs.append(found.groups())
    if not pairs:
        raise DataError(f"{source_name(source)}: no IsA edges in language {lang}; check --lang")
    table = pl.DataFrame(pairs, schema=_TERMS, orient="row")
    return table.select(pl.all().str.replace_all("_", " "))


def _read_list(source: Source, encoding: str | None) -> pl.DataFrame:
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
    return pl.DataFrame(columns).cast({"count": pl.Int64})
