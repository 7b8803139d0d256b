"""CoNLL-U and CoNLL-U Plus: words, with the tags and lemmas that the file gives."""

from collections.abc import Iterable, Iterator

import polars as pl

from sumparts.errors import DataError

SUFFIXES = {".conllu", ".conllup", ".cupt"}
_COLUMNS = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
_SCHEMA = ["space", "form", "lemma", "upos"]
_BATCH_WORDS = 500_000


def read_conllu(lines: Iterable[str], name: str) -> Iterator[pl.DataFrame]:
    """Batches of whole sentences, a row for each word; a missing lemma or tag is null.

    `space` is what precedes the word: a line break opens a sentence and two open a document.
    """
    columns = _COLUMNS
    words: list[tuple[str, str, str | None, str | None]] = []
    space, range_end, after_range = "\n\n", 0, " "
    for number, line in enumerate(lines, 1):
        if line.startswith("#"):
            if line.startswith("# global.columns"):
                columns = line.partition("=")[2].split()
            elif line.startswith("# newdoc"):
                space = "\n\n"
            continue
        if not line.strip():
            space, range_end = (space if "\n" in space else "\n"), 0
            if len(words) >= _BATCH_WORDS:
                yield _frame(words)
                words = []
            continue
        cells = line.split("\t")
        row = dict(zip(columns, cells, strict=False))
        first, separator, last = row.get("ID", "").replace(".", "-").partition("-")
        if len(cells) < len(columns) or "FORM" not in row or not (first + last).isdecimal():
            raise DataError(
                f"{name}, line {number}: expected a word number and {len(columns)} tab-separated "
                f"columns, found {len(cells)}; mend the line or copy the file again"
            )
        after = "" if "SpaceAfter=No" in row.get("MISC", "") else " "
        if separator:
            if "-" in row["ID"]:
                range_end, after_range = int(last or first), after
            continue
        lemma, upos = row.get("LEMMA", "_"), row.get("UPOS", "_")
        words.append(
            (space, row["FORM"], None if lemma == "_" else lemma, None if upos == "_" else upos)
        )
        space = "" if int(first) < range_end else after_range if int(first) == range_end else after
    if words:
        yield _frame(words)


def _frame(words: list[tuple[str, str, str | None, str | None]]) -> pl.DataFrame:
    return pl.DataFrame(words, schema=dict.fromkeys(_SCHEMA, pl.String), orient="row")
