"""The phrases of a new project, each with its words, its pattern and its contexts."""

import logging
import re
import tempfile
from pathlib import Path

import polars as pl

from sumparts.annotation.projects import MOST_ITEMS
from sumparts.config import ConcordanceSettings
from sumparts.corpus.shards import temporary_corpus
from sumparts.errors import DataError
from sumparts.formats.tables import Table
from sumparts.model.model import Model
from sumparts.phrases.candidates import mine_candidates
from sumparts.phrases.concordance import find_uses
from sumparts.phrases.parts import find_parts

MOST_CONTEXTS = 5
LONGEST_PHRASE = 200
LONGEST_SENTENCE = 2000

log = logging.getLogger(__name__)


def draw_sample(candidates: pl.DataFrame, size: int, min_count: int, seed: int) -> pl.DataFrame:
    """As in the paper: a random sample of the candidates whose `frequency` is high enough."""
    frequent = candidates.filter(pl.col("frequency") >= min_count).sort("phrase")
    if frequent.is_empty():
        raise DataError(f"no phrase is used {min_count:,} times; lower the least frequency")
    if len(frequent) < size:
        log.warning(f"only {len(frequent):,} phrases are used {min_count:,} times or more")
    return frequent.select("phrase").sample(min(size, len(frequent)), shuffle=True, seed=seed)


def listed_sample(table: Table, seed: int) -> pl.DataFrame:
    """The phrases of a table from `read_phrases` in random order, so that a list which was sorted
    by score gives no hint."""
    phrases, sentences = table.cells["phrase"], table.column("sentence")
    for cells, most in ((phrases, LONGEST_PHRASE), (sentences, LONGEST_SENTENCE)):
        if cells is not None:
            table.require(cells.str.len_chars() <= most, cells, f"within {most:,} characters")
    distinct = phrases.unique(maintain_order=True)
    if len(distinct) > MOST_ITEMS:
        raise DataError(f"{table.name}: {len(distinct):,} phrases; give {MOST_ITEMS:,} at most")
    given = (table.column(name) for name in ("sentence", "pattern"))
    rows = pl.DataFrame([phrases, *(c.alias(c.name.lower()) for c in given if c is not None)])
    order = distinct.shuffle(seed).to_frame()
    return order.join(rows, on="phrase", maintain_order="left_right")


def describe_sample(model: Model, rows: pl.DataFrame) -> pl.DataFrame:
    """A row for each distinct phrase of `rows`, which may give a `sentence` and a `pattern`.

    A phrase without sentences gets some from the model's corpus, if it has one.
    """
    language = model.store.language
    text = pl.col("phrase", "sentence", "pattern").str.replace_all(r"[\s\p{Cc}]+", " ")
    rows = (
        rows.with_columns(**{name: pl.lit("") for name in {"sentence", "pattern"} - {*rows.columns}})
        .with_columns(text.str.strip_chars().replace("", None), key=language.normalise(rows["phrase"]))
    )
    if wordless := (rows["key"] == "").sum():
        log.warning(f"skipped {wordless:,} row(s) with no words in the phrase")
    items = (
        rows.filter(pl.col("key") != "")
        .group_by("key", maintain_order=True)
        .agg(
            pl.col("phrase").first(),
            pl.col("pattern").drop_nulls().first(),
            pl.col("sentence").drop_nulls().unique(maintain_order=True),
        )
    )
    if items.is_empty():
        raise DataError("the list has no phrase with words in it; write one on each line")
    items = _add_sentences(model, items)
    patterns, forms = _read_uses(model, items)
    contexts = [
        [cut_around(sentence, forms.get(key, [])) for sentence in sentences]
        for key, sentences in items.select("key", "sentence").iter_rows()
    ]
    parts = find_parts(items["phrase"], language, model.store.space.table).phrases
    return items.drop("sentence").with_columns(
        pl.coalesce("pattern", pl.col("key").replace_strict(patterns, default=None)),
        parts["modifier"],
        parts["head"],
        contexts=pl.Series(contexts, dtype=pl.List(pl.List(pl.String))),
    )


def cut_around(sentence: str, forms: list[str]) -> list[str]:
    """The text before the first of the forms, that form, and the text after it."""
    longest_first = sorted(forms, key=len, reverse=True)
    spellings = "|".join(r"\W*".join(map(re.escape, re.split(r"[\s-]+", f))) for f in longest_first)
    found = re.search(rf"(?<!\w)(?:{spellings})(?!\w)", sentence, re.IGNORECASE) if forms else None
    if not found:
        return [sentence, "", ""]
    return [sentence[: found.start()], found[0], sentence[found.end() :]]


def _add_sentences(model: Model, items: pl.DataFrame) -> pl.DataFrame:
    lacking = items.filter(pl.col("sentence").list.len() == 0)["key"]
    if model.store.corpus is None or lacking.is_empty():
        return items
    uses = find_uses(model.store.corpus, lacking, ConcordanceSettings(limit=MOST_CONTEXTS))
    found = uses.group_by("key").agg(found=pl.col("sentence").unique(maintain_order=True))
    return (
        items.join(found, on="key", how="left", maintain_order="left")
        .with_columns(sentence=pl.coalesce("found", "sentence"))
        .drop("found")
    )


def _read_uses(model: Model, items: pl.DataFrame) -> tuple[dict[str, str], dict[str, list[str]]]:
    """Each key's pattern and the forms in which it stands, from the sample read as a corpus."""
    language = model.store.language
    texts = pl.concat([items["phrase"], items["sentence"].explode().drop_nulls().alias("phrase")])
    with tempfile.TemporaryDirectory(prefix="sumparts-") as folder:
        path = Path(folder, "sample.txt")
        path.write_text("\n\n".join(texts), encoding="utf-8")
        with temporary_corpus(path, language, 1, None) as corpus:
            mined = mine_candidates(corpus, language, corpus.word_counts(), 1)
            uses = find_uses(corpus, items["key"], ConcordanceSettings())
    forms = uses.group_by("key").agg(pl.col("match").unique())
    return dict(mined.select("key", "pattern").iter_rows()), dict(forms.iter_rows())
