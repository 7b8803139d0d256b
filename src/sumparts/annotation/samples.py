"""The phrases of a new project, each with its words, its pattern and its contexts."""

import logging
import tempfile
from pathlib import Path

import polars as pl

from sumparts.annotation.projects import MOST_ITEMS
from sumparts.api.model import Model
from sumparts.corpus.intake import Intake, temporary_corpus
from sumparts.discovery.profiles import example_sentences, profile_phrases
from sumparts.errors import DataError
from sumparts.formats.tables import Table
from sumparts.indexing import find_keys, nullable
from sumparts.phrases.candidates import mine_candidates
from sumparts.phrases.parts import find_parts
from sumparts.signals.catalogue import from_stored

MOST_CONTEXTS = 5
LONGEST_PHRASE = 200
LONGEST_SENTENCE = 2000
_NAME_SHARE = 0.5
# So many times the size is drawn, because some phrases are then left out.
_SPARE = 2

log = logging.getLogger(__name__)


def draw_sample(model: Model, size: int, min_count: int, seed: int) -> pl.DataFrame:
    """As in the paper: a random sample of the frequent candidates, whatever their scores.

    Names are left out, and so are closed compounds.
    """
    frequent = (
        model.store.phrases.filter(
            pl.col("frequency") >= min_count,
            pl.col("key").str.contains(" ", literal=True),
            from_stored(("capitalised",)).fill_null(0) < _NAME_SHARE,
        )
        .select(phrase=pl.coalesce("phrase", "key").shuffle(seed))
        .head(_SPARE * size + 100)
    )
    too_rare = DataError(f"no phrase is used {min_count:,} times; ask for fewer uses")
    if frequent.is_empty():
        raise too_rare
    # The model also holds dictionary entries that fit no pattern of the language.
    sample = describe_sample(model, frequent).drop_nulls("pattern").head(size)
    if sample.is_empty():
        raise too_rare
    if len(sample) < size:
        log.warning(f"only {len(sample):,} phrases are used {min_count:,} times or more")
    return sample


def listed_sample(model: Model, table: Table, seed: int) -> pl.DataFrame:
    """The phrases of a table from `read_phrases` in random order, so that a list which was sorted
    by score gives no hint."""
    phrases, sentences = table.cells["phrase"], table.column("sentence")
    for cells, most in ((phrases, LONGEST_PHRASE), (sentences, LONGEST_SENTENCE)):
        if cells is not None:
            table.require(cells.str.len_chars() <= most, cells, f"within {most:,} characters")
    distinct = phrases.unique(maintain_order=True)
    if len(distinct) > MOST_ITEMS:
        raise DataError(f"{table.name}: {len(distinct):,} phrases; give {MOST_ITEMS:,} at most")
    given = {name: table.column(name) for name in ("sentence", "pattern")}
    rows = phrases.to_frame().with_columns(**{n: c for n, c in given.items() if c is not None})
    order = distinct.shuffle(seed).to_frame()
    return describe_sample(model, order.join(rows, on="phrase", maintain_order="left_right"))


def describe_sample(model: Model, rows: pl.DataFrame) -> pl.DataFrame:
    """A row for each distinct phrase of `rows`, which may give a `sentence` and a `pattern`.

    A phrase without sentences gets some from the model's corpus, if it has one.
    """
    language = model.store.language
    text = pl.col("phrase", "sentence", "pattern").str.replace_all(r"[\s\p{Cc}]+", " ")
    rows = rows.with_columns(
        **{name: pl.lit("") for name in {"sentence", "pattern"} - {*rows.columns}}
    ).with_columns(text.str.strip_chars().replace("", None), key=language.normalise(rows["phrase"]))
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
    parts = find_parts(items["phrase"], language, model.store.space.table).phrases
    return items.drop("sentence").with_columns(
        pl.coalesce("pattern", _patterns(model, items)),
        parts["modifier"],
        parts["head"],
        cut_around(model, items["phrase"], items["sentence"]),
    )


def cut_around(model: Model, phrases: pl.Series, sentences: pl.Series) -> pl.Series:
    """Each phrase's sentences, each as the text before the phrase, the phrase, and the rest."""
    rows = pl.DataFrame({"phrase": phrases, "sentence": sentences}).with_row_index("row")
    uses = rows.explode("sentence").drop_nulls()
    spans = model.scan_sentences(uses["phrase"], uses["sentence"]).select("start", "end")
    text, start, end = pl.col("sentence").str, pl.col("start"), pl.col("end")
    pieces = pl.concat_list(text.head(start), text.slice(start, end - start), text.slice(end))
    cut = uses.hstack(spans.fill_null(0)).group_by("row").agg(contexts=pieces)
    return rows.join(cut, on="row", how="left", maintain_order="left")["contexts"].fill_null([])


def _add_sentences(model: Model, items: pl.DataFrame) -> pl.DataFrame:
    lacking = items.filter(pl.col("sentence").list.len() == 0)
    if model.store.corpus is None or lacking.is_empty():
        return items
    corpus = model.store.corpus.on_threads(None)
    profiles = profile_phrases(corpus, model.store.language, lacking)
    found = example_sentences(corpus, profiles, lacking["key"], MOST_CONTEXTS)
    return (
        items.join(found, on="key", how="left", maintain_order="left")
        .with_columns(sentence=pl.coalesce("examples", "sentence"))
        .drop("examples")
    )


def _patterns(model: Model, items: pl.DataFrame) -> pl.Series:
    """Each item's pattern, such as "ADJ NOUN", mined from the phrases and their sentences."""
    language = model.store.language
    texts = pl.concat([items["phrase"], items["sentence"].explode().drop_nulls().alias("phrase")])
    with tempfile.TemporaryDirectory(prefix="sumparts-") as folder:
        path = Path(folder, "sample.txt")
        path.write_text("\n\n".join(texts), encoding="utf-8")
        with temporary_corpus(path, Intake(language)) as corpus:
            mined = mine_candidates(corpus, language, 1)
    return mined["pattern"].gather(nullable(find_keys(items["key"], mined["key"])))
