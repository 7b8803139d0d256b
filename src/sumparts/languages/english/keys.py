"""Keys: one spelling for all the ways to write an English word or phrase.

A key is lower case and singular, without accents or punctuation. It needs no tag, so a query
gets the key that the same words have in a corpus. Keys are for look-up, never for display.
"""

from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

from sumparts.indexing import find_keys, nullable, remembered_for_few

SINGULARS_FILE = Path(__file__).with_name("singulars.tsv")
_WORD = r"'s\b|[\p{L}\p{N}](?:['&.]?[\p{L}\p{N}\p{M}])*"


def regular_singular(word: pl.Expr) -> pl.Expr:
    return (
        pl.when(word.str.ends_with("children"))
        .then(word.str.head(-3))
        .when(~word.str.contains(r"^\p{L}{2,}[\p{L}--siu]s$"))
        .then(word)
        .when(word.str.contains(r"..ies$"))
        .then(word.str.head(-3) + "y")
        .when(word.str.contains(r"(?:ss|x|zz|ch|sh)es$"))
        .then(word.str.head(-2))
        .otherwise(word.str.head(-1))
    )


@cache
def irregular_singulars() -> pl.DataFrame:
    table = pl.read_csv(SINGULARS_FILE, separator="\t", quote_char=None, infer_schema=False)
    return table.sort("word")


@cache
def _listed_or_regular() -> pl.Expr:
    return pl.coalesce("singular", regular_singular(pl.col("word")))


def singular(words: pl.Series) -> pl.Series:
    """The singular of each lower-case word; other words come back unchanged."""
    listed = irregular_singulars()["singular"].gather(
        nullable(find_keys(words, irregular_singulars()["word"]))
    )
    return pl.DataFrame([words.alias("word"), listed]).select(_listed_or_regular()).to_series()


@remembered_for_few
def split_words(phrases: pl.Series) -> pl.Series:
    """Each phrase as a list of its lower-case words, less a leading article."""
    text = phrases.fill_null("").str.to_lowercase()
    # Most input is plain letters and spaces, and skips the costly steps.
    unusual = text.str.contains(r"[^a-z ]|^ | $|  |^(?:an?|the) ").arg_true()
    if unusual.is_empty():
        return text.str.split(" ")
    cleaned = (
        text.gather(unusual)
        .str.replace_all("[’‘ʼ´`]", "'")
        .str.normalize("NFKC")
        .str.to_lowercase()
        .str.replace_all(r"[\p{Cf}--\u200b]", "")
        .str.replace_all(r"s'([\s_-]+\p{L})", "s's$1")
        .str.replace_all(r"'s(\b|_)", " 's ")
        .str.replace(r"^\W*(?:an?|the)[\s_]+(\W*\w)", "$1")
        .str.extract_all(_WORD)
        .list.join(" ")
    )
    return text.scatter(unusual, cleaned).str.split(" ")


@remembered_for_few
def word_keys(words: pl.Series) -> pl.Series:
    distinct = words.unique()
    keys = singular(distinct.str.normalize("NFD").str.replace_all(r"\p{M}", ""))
    changed = keys != distinct
    return words.replace(distinct.filter(changed), keys.filter(changed)) if changed.any() else words


def normalise(phrases: pl.Series) -> pl.Series:
    lists = split_words(phrases)
    words = lists.explode()
    if (keys := word_keys(words)).equals(words):
        return lists.list.join(" ").alias("key")
    rows = np.repeat(np.arange(len(lists)), lists.list.len().to_numpy())
    keyed = pl.DataFrame({"row": rows, "key": keys})
    return keyed.group_by("row", maintain_order=True).agg("key")["key"].list.join(" ")
