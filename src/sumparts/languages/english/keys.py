"""Keys: one spelling for all the ways to write an English word or phrase.

A key is lower case and singular, without accents or punctuation. It needs no tag, so a query
gets the key that the same words have in a corpus. Keys are for look-up, never for display.
"""

from functools import cache
from pathlib import Path

import polars as pl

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
def _exceptions() -> pl.DataFrame:
    return pl.read_csv(SINGULARS_FILE, separator="\t", quote_char=None, infer_schema=False)


def singular(words: pl.Series) -> pl.Series:
    """The singular of each lower-case word; other words come back unchanged."""
    listed = words.to_frame("word").join(
        _exceptions(), on="word", how="left", maintain_order="left"
    )
    return listed.select(pl.coalesce("singular", regular_singular(pl.col("word")))).to_series()


def split_words(phrases: pl.Series) -> pl.Series:
    """Each phrase as a list of its lower-case words, less a leading article."""
    text = phrases.fill_null("").str.to_lowercase()
    # Most input is plain letters and spaces, and skips the costly steps.
    unusual = text.str.contains(r"[^a-z ]|^ | $|  |^(?:an?|the) ").arg_true()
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


def word_keys(words: pl.Series) -> pl.Series:
    distinct = words.unique()
    keys = singular(distinct.str.normalize("NFD").str.replace_all(r"\p{M}", ""))
    changed = keys != distinct
    return words.replace(distinct.filter(changed), keys.filter(changed))


def normalise(phrases: pl.Series) -> pl.Series:
    words = split_words(phrases).to_frame("word").with_row_index("row").explode("word")
    keys = words.with_columns(word_keys(words["word"]).alias("key"))
    return keys.group_by("row", maintain_order=True).agg("key")["key"].list.join(" ")
