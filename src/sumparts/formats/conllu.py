"""CoNLL-U and CoNLL-U Plus: words, with the tags, lemmas and dependencies that the file gives."""

from collections.abc import Iterable, Iterator

import polars as pl

from sumparts.errors import DataError

SUFFIXES = {".conllu", ".conllup", ".cupt"}
WORD_SCHEMA = pl.Schema(
    dict.fromkeys(["space", "form", "lemma", "upos", "feats", "deprel"], pl.String())
    | {"head_offset": pl.Int16()}
)
_COLUMNS = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
_BATCH_LINES = 500_000


def read_conllu(lines: Iterable[str], name: str) -> Iterator[pl.DataFrame]:
    """Batches of whole sentences, a row for each word; what the file leaves out is null.

    `space` is what precedes the word: a line break opens a sentence and two open a document.
    `head_offset` counts the words from a word to its head, and is 0 for the root.
    """
    first_line, opens_file = 1, True
    for columns, batch in _batches(lines):
        rows = _rows(batch, columns, name, first_line)
        first_line += len(batch)
        if len(words := _words(_join_tokens(rows), opens_file)):
            yield words
            opens_file = False


def _batches(lines: Iterable[str]) -> Iterator[tuple[list[str], list[str]]]:
    """Runs of lines that end with a sentence, and the names of their columns."""
    columns, batch = _COLUMNS, list[str]()
    for line in lines:
        if line.startswith("# global.columns"):
            yield columns, batch
            columns, batch = line.partition("=")[2].split(), []
        elif len(batch) >= _BATCH_LINES and not line.strip() and batch[-1][:1].isdigit():
            yield columns, batch
            batch = []
        batch.append(line)
    yield columns, batch


def _rows(lines: list[str], columns: list[str], name: str, first_line: int) -> pl.DataFrame:
    """The lines of words and of multiword tokens, with the `first` and `last` number in the ID."""
    line, cells = pl.col("line"), pl.col("cells")
    blank, opens_document = line.str.strip_chars() == "", line.str.starts_with("# newdoc")
    rows = (
        pl.DataFrame({"line": lines}, schema={"line": pl.String})
        .with_row_index("number", first_line)
        .with_columns(block=(blank | opens_document).cum_sum(), document=opens_document.cum_sum())
        .filter(~blank, ~line.str.starts_with("#"))
        .select("number", "block", "document", cells=line.str.split("\t"))
    )

    def cell(column: str) -> pl.Expr:
        if column not in columns:
            return pl.lit(None, pl.String).alias(column.lower())
        return cells.list.get(columns.index(column), null_on_oob=True).alias(column.lower())

    rows = rows.with_columns(map(cell, _COLUMNS))
    numbered = pl.col("id").str.contains(r"^[0-9]{1,9}(?:[-.][0-9]{1,9})?$")
    sound = numbered & pl.col("form").is_not_null() & (cells.list.len() >= len(columns))
    if len(faulty := rows.filter(~sound.fill_null(False))):
        number, found = faulty.select("number", "cells").row(0)
        raise DataError(
            f"{name}, line {number}: expected a word number and {len(columns)} tab-separated "
            f"columns, found {len(found)}; mend the line or copy the file again"
        )
    numbers = pl.col("id").str.split_exact("-", 1)
    return rows.filter(~pl.col("id").str.contains(".", literal=True)).select(
        *("block", "document", "form", "lemma", "upos", "feats", "deprel"),
        pl.col("head").cast(pl.Int64, strict=False),
        first=numbers.struct[0].cast(pl.Int64),
        last=numbers.struct[1].cast(pl.Int64),
        joined=pl.col("misc").str.contains("SpaceAfter=No", literal=True).fill_null(False),
    )


def _join_tokens(rows: pl.DataFrame) -> pl.DataFrame:
    """The words alone. A preposition fused with its article stays one word, as people type it
    ("du", "im"), so the article is not `kept`."""
    is_token, form, upos = pl.col("last").is_not_null(), pl.col("form"), pl.col("upos")
    row, first, token = pl.col("row"), pl.col("first"), pl.col("token_row")
    of_token = pl.when(is_token).then(pl.col("row", "first", "last", "form", "joined"))
    words = rows.with_row_index("row").with_columns(of_token.forward_fill().name.prefix("token_"))
    words = words.filter(~is_token)
    inside = (first - pl.col("token_first") == row - token - 1) & (first <= pl.col("token_last"))
    fused = upos.str.join(" ") == "ADP DET"
    parts = words.filter(inside).with_columns(
        fused=fused.over(token),
        spelled=(form.str.join("") == pl.col("token_form")).over(token),
        opens=token.is_first_distinct(),
        closes=token.is_last_distinct(),
    )
    changed = parts.select(
        "row",
        form=pl.when("fused").then("token_form").otherwise(form),
        kept=pl.col("opens") | ~pl.col("fused"),
        joined=pl.when(pl.col("closes") | pl.col("fused"))
        .then("token_joined")
        .otherwise(pl.col("spelled") | pl.col("joined")),
    )
    return words.with_columns(kept=True).update(changed, on="row")


def _words(words: pl.DataFrame, opens_file: bool) -> pl.DataFrame:
    first, head, kept = pl.col("first"), pl.col("head"), pl.col("kept")
    # Files that were joined end to end may lack the blank line between them.
    opens = pl.col("block").is_first_distinct() | (first <= first.shift()).fill_null(False)
    document, row = pl.col("document"), pl.int_range(pl.len())
    opens_document = document.is_first_distinct() & ((document > 0) | opens_file)
    head_row = (row + head - first).clip(0, pl.len().cast(pl.Int64) - 1)
    sentence, place = opens.cum_sum(), kept.cum_sum().cast(pl.Int64)
    found = (first.gather(head_row) == head) & (sentence.gather(head_row) == sentence)
    offset = pl.when(found & kept.gather(head_row)).then(place.gather(head_row) - place)
    return words.select(
        pl.when(opens_document)
        .then(pl.lit("\n\n"))
        .when(opens)
        .then(pl.lit("\n"))
        .when(pl.col("joined").shift())
        .then(pl.lit(""))
        .otherwise(pl.lit(" "))
        .alias("space"),
        "form",
        pl.col("lemma", "upos", "feats", "deprel").replace("_", None),
        head_offset=pl.when(head == 0).then(0).otherwise(offset).cast(pl.Int16, strict=False),
    ).filter(words["kept"])
