"""The steps of the papers' methods: from vectors and hypernyms to signals."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from sumparts.arrays import Floats, Integers
from sumparts.indexing import find_keys, nullable
from sumparts.languages import Language
from sumparts.model.queries import Query
from sumparts.model.store import Store
from sumparts.phrases.parts import Parts
from sumparts.signals.distributional import distributional_signals
from sumparts.signals.hypernymy import HypernymSets, hypernymy_signals
from sumparts.vectors import Vectors, blocks, take, unit


def by_key(vectors: Vectors, language: Language) -> Vectors:
    """Vectors from elsewhere, under our keys."""
    usable = np.flatnonzero(~np.isnan(vectors.matrix[:, 0]))
    chosen = key_rows(vectors.keys.gather(usable), language)
    return Vectors(chosen["key"], vectors.matrix[usable[chosen["row"].to_numpy()]])


def key_rows(spellings: pl.Series, language: Language) -> pl.DataFrame:
    """Each `key` and the `row` of the spelling that stands for it: the key's own if there is one,
    then one in lower case, then the first."""
    spelling, key = pl.col("spelling"), pl.col("key")
    return (
        pl.DataFrame({"spelling": spellings, "key": language.normalise(spellings)})
        .with_row_index("row")
        .filter(key != "")
        .sort(spelling != key, spelling != spelling.str.to_lowercase(), "row")
        .unique("key", keep="first")
        .sort("row")
    )


def vector_signals(
    parts: Parts, matrix: Floats, rows: list[Integers], head_weight: float
) -> pl.DataFrame:
    """`rows` of the matrix: for each pair that of its phrase, of its modifier and of its head."""
    pieces = []
    for part in blocks(len(parts.rows)):
        phrase, modifier, head = (take(matrix, ids[part]) for ids in rows)
        pieces.append(distributional_signals(phrase, modifier, head, head_weight))
    return parts.by_phrase(
        {name: np.concatenate([piece[name] for piece in pieces]) for name in pieces[0]}
    )


@dataclass(frozen=True)
class Targets:
    """Phrases to score: their keys, their parts, and the word keys that the parts index."""

    keys: pl.Series
    parts: Parts
    words: pl.Series

    @classmethod
    def of(cls, query: Query, store: Store) -> Targets:
        return cls(query.stored_keys, query.parts, store.space.table["key"])

    @property
    def terms(self) -> pl.Series:
        """The distinct keys of the phrases and of their words."""
        used = self.words.gather(np.concatenate([self.parts.modifiers, self.parts.heads]))
        return pl.concat([self.keys.alias("key"), used]).drop_nulls().unique(maintain_order=True)

    def word_keys(self, role: str) -> pl.Series:
        """Each phrase's head, or the last of its modifiers; null if it has no parts."""
        rows = np.full(len(self.keys), -1)
        rows[self.parts.rows] = self.parts.roles[role]
        return self.words.gather(nullable(rows))

    def distributional(self, vectors: Vectors, head_weight: float = 0.5) -> pl.DataFrame:
        """For each phrase, Eq. 1 and the other measures of `distributional_signals`."""
        parts, word_rows = self.parts, find_keys(self.words, vectors.keys)
        own_rows = find_keys(self.keys, vectors.keys)
        rows = [own_rows[parts.rows], word_rows[parts.modifiers], word_rows[parts.heads]]
        return vector_signals(parts, vectors.matrix, rows, head_weight)

    def hypernymy(self, sets: HypernymSets, *, as_published: bool) -> pl.DataFrame:
        """For each phrase, Eq. 6's maximum with its triple."""
        signals = hypernymy_signals(self.keys, self.parts, self.words, sets, plain_sum=as_published)
        return signals.cast({pl.Float64: pl.Float32})

    def features(self, vectors: Vectors, unjoined: Vectors | None = None) -> Floats:
        """The input of the papers' learners: the vectors of the modifier, the head and the phrase,
        side by side, with NaN for a missing one.

        Jana et al. scale the words to length one. Puzyrev et al. take them, as they are, from a
        second model in which no phrase is joined.
        """
        words = [(unjoined or vectors).lookup(self.word_keys(role)) for role in self.parts.roles]
        return np.hstack([*(words if unjoined else map(unit, words)), vectors.lookup(self.keys)])
