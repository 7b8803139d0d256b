"""Hypernym pairs: from a list of them, from a wordnet, or from ConceptNet's IsA edges."""

import logging
import re
from collections.abc import Iterator

import polars as pl

from sumparts.errors import DataError
from sumparts.formats.dictionaries import hypernym_pairs, read_dictionary
from sumparts.formats.limits import bounded_lines
from sumparts.formats.peeking import peek_text
from sumparts.formats.streams import Source, read_text, source_name
from sumparts.formats.tables import Layout, Table, read_table_batches
from sumparts.formats.wordnet import is_wordnet

NO_PAIRS = pl.DataFrame(schema={"hyponym": pl.String, "hypernym": pl.String, "count": pl.Int64})
_TERMS = ("hyponym", "hypernym")
_LAYOUT = Layout((_TERMS,), (*_TERMS, "count"))

log = logging.getLogger(__name__)


def read_pairs(source: Source, encoding: str | None = None, lang: str = "en") -> pl.DataFrame:
    """Distinct pairs with their terms as written; `count` is null where the file gives none."""
    count = pl.col("count")
    total = pl.when(count.is_not_null().any()).then(count.fill_null(1).sum())
    pairs = pl.concat(read_pair_batches(source, encoding, lang))
    return pairs.group_by(_TERMS, maintain_order=True).agg(count=total)


def read_pair_batches(
    source: Source, encoding: str | None = None, lang: str = "en"
) -> Iterator[pl.DataFrame]:
    """As `read_pairs`, but a list is never held whole, and so its repeats are not merged."""
    name, kept, dropped = source_name(source), 0, 0
    for batch in _listed_pairs(source, encoding, lang):
        listed = pl.concat([NO_PAIRS, batch], how="diagonal")
        pairs = listed.filter(pl.col("hyponym") != pl.col("hypernym"))
        kept, dropped = kept + len(pairs), dropped + len(listed) - len(pairs)
        if len(pairs):
            yield pairs
    if not kept:
        raise DataError(f"{name}: no pairs; write a hyponym, a tab and a hypernym on a line")
    if dropped:
        log.warning(f"{name}: dropped {dropped:,} pair(s) of a term with itself")


def _listed_pairs(source: Source, encoding: str | None, lang: str) -> Iterator[pl.DataFrame]:
    first_line = peek_text(source).partition("\n")[0]
    if first_line.startswith("/a/["):
        yield _read_conceptnet(source, encoding, lang)
    elif is_wordnet(source) or "hypernym_synsets" in first_line:
        yield hypernym_pairs(read_dictionary(source, lang, encoding))
    else:
        yield from map(_pairs_in, read_table_batches(source, _LAYOUT, encoding))


def _read_conceptnet(source: Source, encoding: str | None, lang: str) -> pl.DataFrame:
    """The assertions file: an edge's name, relation, start, end and notes in JSON on each line."""
    term = rf"\t/c/{re.escape(lang)}/([^/\t]+)[^\t]*"
    edge, pairs = re.compile(rf"\t/r/IsA{term}{term}\t"), []
    lines = bounded_lines(read_text(source, encoding), source_name(source))
    for number, line in enumerate(map(str.rstrip, lines), 1):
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


def _pairs_in(table: Table) -> pl.DataFrame:
    columns: dict[str, pl.Series | None] = {"count": None}
    for name in _TERMS:
        terms = table.column(name)
        assert terms is not None
        columns[name] = terms = terms.str.strip_chars()
        if len(empty := (terms == "").arg_true()):
            raise DataError(
                f"{table.name}, line {table.lines[empty[0]]}: no {name}; write a hyponym, a tab "
                "and a hypernym on each line"
            )
    if (cells := table.column("count")) is not None:
        # In a count, three digits after a mark are thousands: "1,000" is not 1.
        grouped = cells.str.contains(r"^\s*\d{1,3}(?:[,.\s]\d{3})+\s*$")
        if grouped.any():
            cells = cells.str.replace_all(r"\D", "").zip_with(grouped, cells)
        columns["count"] = counts = table.numbers(cells)
        whole = (counts >= 1) & (counts < 1e15) & (counts == counts.floor())
        table.require(whole.fill_null(True), cells, "a whole number above zero")
    return pl.DataFrame(columns).cast({"count": pl.Int64})
