"""The parts of a phrase: its head, and the other words, which modify it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from sumparts.arrays import Flags, Floats, Integers
from sumparts.indexing import find_keys, nullable
from sumparts.languages import Language
from sumparts.phrases.splitting import split_compounds

MAX_WORDS = 8
_HAS_PARTS = pl.col("modifier").is_not_null() & (pl.col("length") <= MAX_WORDS)
_REASON = (
    pl.when(pl.col("head") == "")
    .then(pl.lit("no words"))
    .when(pl.col("length") > MAX_WORDS)
    .then(pl.lit(f"more than {MAX_WORDS} words"))
    .when(pl.col("unknown").is_not_null())
    .then("unknown word: " + pl.col("unknown"))
    .when(pl.col("modifier").is_null())
    .then(pl.lit("a single word that is no compound"))
)


@dataclass(frozen=True)
class Parts:
    """Every signal is defined on a modifier and a head. A longer phrase has several such pairs."""

    phrases: pl.DataFrame
    """For each phrase: its `head` and `modifier` as spelled, or the `reason` it has no pairs."""
    rows: Integers
    """The phrase of each pair, in rising order."""
    modifiers: Integers
    heads: Integers
    """Rows of the word table."""

    @property
    def roles(self) -> dict[str, Integers]:
        return {"modifier": self.modifiers, "head": self.heads}

    def last_pairs(self) -> Integers:
        """For each phrase, its last modifier and its head; both -1 if it has no pairs."""
        pairs = np.full((len(self.phrases), 2), -1)
        pairs[self.rows] = np.stack([self.modifiers, self.heads], axis=1)
        return pairs

    @cached_property
    def _one_pair_each(self) -> bool:
        return bool(np.diff(self.rows).all())

    def by_phrase(self, signals: Mapping[str, Floats]) -> pl.DataFrame:
        """Signals of pairs as a table with a row for each phrase, and null for a gap."""
        return signal_table({name: self.mean(values) for name, values in signals.items()})

    def mean(self, values: Floats) -> Floats:
        """For each phrase, the mean over its pairs that have a value; else NaN."""
        if self._one_pair_each:
            if len(values) == len(self.phrases):
                return values
            means = np.full(len(self.phrases), np.nan, values.dtype)
            means[self.rows] = values
            return means
        known = ~np.isnan(values)
        rows, size = self.rows[known], len(self.phrases)
        counts = np.bincount(rows, minlength=size)
        return np.bincount(rows, values[known], size) / np.where(counts, counts, np.nan)


def signal_table(signals: Mapping[str, Floats]) -> pl.DataFrame:
    """Float32 columns, with null for NaN."""
    columns = {name: values.astype(np.float32, copy=False) for name, values in signals.items()}
    return pl.DataFrame([pl.Series(*column, nan_to_null=True) for column in columns.items()])


@dataclass(frozen=True)
class PhraseWords:
    """The words of many phrases, one after another."""

    spelled: pl.Series
    keys: pl.Series
    rows: Integers
    """The phrase of each word."""
    modifies: Flags
    """Whether each word is a modifier: neither the head nor a function word."""
    lengths: Integers
    heads: Integers
    """For each phrase: how many words it has, and the place of its head among all the words."""

    @classmethod
    def of(cls, lists: pl.Series, language: Language) -> PhraseWords:
        """`lists` has the words of each phrase, as `Language.split_words` gives them."""
        spelled, lengths = lists.explode(), lists.list.len().cast(pl.Int64).to_numpy()
        keys, head_places = language.analyse_phrases(spelled, lengths)
        rows = np.repeat(np.arange(len(lists)), lengths)
        heads = np.cumsum(lengths) - lengths + head_places
        # In a two-word phrase a function word is all the modifier there is: "by product".
        modifies = ~keys.is_in(list(language.function_words)).to_numpy() | (lengths[rows] == 2)
        modifies[heads] = False
        return cls(spelled, keys, rows, modifies, lengths, heads)

    def joined(self, chosen: Flags, separator: str) -> pl.Series:
        """The chosen words of each phrase, or null. Most have one, and need no grouping."""
        rows, size = self.rows[chosen], len(self.lengths)
        several = np.bincount(rows, minlength=size)[rows] > 1
        places = np.full(size, -1)
        if not several.any():
            places[rows] = np.flatnonzero(chosen)
            return self.spelled.gather(nullable(places))
        texts = pl.DataFrame({"row": rows, "word": self.spelled.filter(chosen)})
        groups = texts.filter(several).group_by("row").agg(pl.col("word").str.join(separator))
        texts = pl.concat([texts.filter(~several), groups])
        places[texts["row"].to_numpy()] = np.arange(len(texts))
        return texts["word"].gather(nullable(places))


def find_parts(phrases: pl.Series, language: Language, words: pl.DataFrame) -> Parts:
    """Split phrases against a table of known words. A single word is split as a closed compound."""
    lists = language.split_words(phrases)
    if len(single := np.flatnonzero(lists.list.len().to_numpy() == 1)):
        halves = split_compounds(lists.gather(single).list.first(), language, words)
        places = pl.repeat(None, len(lists), dtype=pl.UInt32, eager=True)
        lists = halves.gather(places.scatter(single, range(len(single)))).fill_null(lists)
    split = PhraseWords.of(lists, language)
    ids = find_keys(split.keys, words["key"])
    unknown = (ids < 0) & split.modifies
    unknown[split.heads] = ids[split.heads] < 0
    table = pl.DataFrame(
        {
            "head": split.spelled.gather(split.heads),
            "modifier": split.joined(split.modifies, " "),
            "unknown": split.joined(unknown, ", "),
            "length": split.lengths,
        }
    )
    table = table.select(pl.when(_HAS_PARTS).then(pl.col("head", "modifier")), reason=_REASON)
    pairs = np.flatnonzero(split.modifies & table["reason"].is_null().to_numpy()[split.rows])
    rows = split.rows[pairs]
    return Parts(table, rows, ids[pairs], ids[split.heads[rows]])
