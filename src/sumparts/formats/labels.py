"""Annotators' labels, with a row for each label or a column for each annotator."""

import logging
import re
from collections.abc import Sequence

import polars as pl

from sumparts.errors import DataError
from sumparts.formats.phrases import read_phrases
from sumparts.formats.streams import Source
from sumparts.formats.tables import NO_VALUE, Table, header_key

WORD_LABELS = ("modifier_label", "head_label")
_ANNOTATOR_HEADERS = ("annotator", "rater", "judge", "coder")
_ANNOTATOR_COLUMN = re.compile(rf"(?:{'|'.join(_ANNOTATOR_HEADERS)})(?:\d+|_\w+)")

log = logging.getLogger(__name__)


def read_labels(
    source: Source,
    *,
    columns: Sequence[str] = (),
    annotator: str | None = None,
    encoding: str | None = None,
) -> Table:
    """A table of `phrase`, `annotator`, `label` and `WORD_LABELS`, all as text.

    `columns` names the annotators' own columns, where they are not called judge1, judge2 or the
    like. `annotator` is who made the labels that name nobody.
    """
    table = read_phrases(source, encoding)
    text = pl.col(pl.String).str.normalize("NFKC").str.replace_all(r"[\s\p{Cc}]+", " ")
    rows = (
        _one_label_a_row(table, columns, annotator)
        .with_columns(text.str.strip_chars())
        .with_columns(pl.col("label", *WORD_LABELS).str.to_lowercase().replace(NO_VALUE, ""))
    )
    labelled = rows.filter(pl.col("label") != "")
    if labelled.is_empty():
        raise DataError(f"{table.name}: no labels; fill in the label column")
    if skipped := len(rows) - len(labelled):
        log.warning(f"{table.name}: skipped {skipped:,} empty label(s)")
    labels = Table(table.name, labelled.drop("line"), labelled["line"])
    for name in ("phrase", "annotator"):
        labels.require(labelled[name] != "", labelled[name], "filled in")
    return labels


def _one_label_a_row(table: Table, columns: Sequence[str], annotator: str | None) -> pl.DataFrame:
    def rows(who: pl.Series | str, label: pl.Series, *words: pl.Series | None) -> pl.DataFrame:
        names = pl.lit(who).replace("", annotator or "")
        word_labels = (pl.lit("" if word is None else word) for word in words)
        return table.cells.select(
            "phrase",
            annotator=names,
            label=label,
            **dict(zip(WORD_LABELS, word_labels, strict=True)),
            line=table.lines,
        )

    who, label = (
        table.column(*_ANNOTATOR_HEADERS),
        table.column("label", "class", "rating", "score"),
    )
    own = columns or [c for c in table.cells.columns if _ANNOTATOR_COLUMN.fullmatch(header_key(c))]
    if label is not None and not columns and (who is not None or (annotator and len(own) < 2)):
        words = (table.column(name, name.replace("label", "score")) for name in WORD_LABELS)
        return rows("" if who is None else who, label, *words)
    if not own:
        raise DataError(
            f"{table.name}: no annotator and label columns; add them, or give each annotator a "
            "column named judge1, judge2 and so on"
        )
    parts = []
    for name in own:
        if (column := table.column(name)) is None:
            known = ", ".join(table.cells.columns)
            raise DataError(f"{table.name}: no column named {name}; choose among {known}")
        parts.append(rows(column.name, column, None, None))
    return pl.concat(parts)


def without_repeats(table: Table, labels: pl.DataFrame) -> pl.DataFrame:
    """`labels` has a row for each of the table's: what was labelled, the `annotator`, and the
    label as it was understood. A row may be repeated, but not contradicted."""
    item = labels.columns[0]
    repeated = labels.select(~pl.struct(item, "annotator").is_first_distinct()).to_series()
    if not repeated.any():
        return labels
    clash = repeated & labels.select(pl.struct(pl.all()).is_first_distinct()).to_series()
    if clash.any():
        row = clash.arg_true()[0]
        phrase, annotator = table.cells.row(row)[:2]
        raise DataError(
            f"{table.name}, line {table.lines[row]}: {annotator[:40]!r} has already given "
            f"{phrase[:40]!r} another label; keep one"
        )
    log.warning(f"{table.name}: skipped {repeated.sum():,} repeated label(s)")
    return labels.filter(~repeated)
