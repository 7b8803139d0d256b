"""Word vectors in the place of a model: the papers' measures, with a weight between the words."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from sumparts.arguments import phrases_and_sentences
from sumparts.arrays import Integers
from sumparts.config import check_range
from sumparts.errors import UsageError
from sumparts.formats.streams import Source
from sumparts.formats.vectors import read_vectors
from sumparts.indexing import find_keys
from sumparts.languages import Language, get_language
from sumparts.model.methods import paper_records
from sumparts.model.paper import Targets, key_rows, vector_signals
from sumparts.model.queries import Query, look_up
from sumparts.model.store import Store
from sumparts.phrases.parts import find_parts
from sumparts.records import Method
from sumparts.scoring.blend import Blend
from sumparts.scoring.interface import PhraseScorer
from sumparts.signals.catalogue import TRIPLE
from sumparts.vectors import Vectors

_COSINE_ALONE = Blend(alpha=0, hypernymy=(0, 1), fallback=(0, 1))


def _measure(method: Method) -> Method:
    """Vectors alone have no scorer, so the default is Eq. 1."""
    return "cosine" if method in ("default", "unsupervised") else method


class FileVectors(PhraseScorer):
    """A term is looked up as typed, then in lower case, then in any spelling with its key."""

    def __init__(self, vectors: Vectors, language: Language, head_weight: float) -> None:
        self.vectors, self.language, self.head_weight = vectors, language, head_weight

    @cached_property
    def _words(self) -> pl.DataFrame:
        """The word table that `find_parts` needs. A file has no counts, but lists common words
        first, so they are guessed by Zipf's law."""
        count = len(self.vectors.keys) * 100 // (pl.col("row").cast(pl.Int64) + 1)
        return key_rows(self.vectors.keys, self.language).with_columns(count=count, capitalised=0)

    def _rows(self, terms: pl.Series) -> Integers:
        spaced = terms.str.replace_all(r"[\s_]+", " ").str.strip_chars()
        own = find_keys(self.language.normalise(terms), self._words["key"])
        rows: Integers = np.append(self._words["row"].to_numpy().astype(np.int64), -1)[own]
        for spelling in (spaced.str.to_lowercase(), spaced):
            found = find_keys(spelling, self.vectors.keys)
            rows = np.where(found >= 0, found, rows)
        return rows

    def score_many(
        self,
        phrases: Iterable[str | None],
        method: Method = "default",
        *,
        sentences: Iterable[str | None] | None = None,
    ) -> pl.DataFrame:
        """As `Model.score_many`, but `sentences` add nothing."""
        if method == "poincare":
            raise UsageError("--method poincare needs hypernyms; use 'sumparts build --vectors'")
        typed, _ = phrases_and_sentences(phrases, sentences)
        parts = find_parts(typed, self.language, self._words)
        pairs = parts.phrases.select("modifier", "head")[parts.rows]
        # The pairs of a phrase follow its modifiers in order.
        place = pl.int_range(pl.len()).over(pl.Series(parts.rows))
        modifiers = pairs.select(pl.col("modifier").str.split(" ").list.get(place)).to_series()
        own = self._rows(typed)
        rows = [own[parts.rows], self._rows(modifiers), self._rows(pairs["head"])]
        signals = vector_signals(parts, self.vectors.matrix, rows, self.head_weight).with_columns(
            *(pl.lit(None, pl.Float32).alias(name) for name in ("poincare", "poincare_head")),
            *(pl.lit(None, pl.String).alias(name) for name in TRIPLE),
            frequency=pl.lit(None, pl.Int64),
        )
        query = Query(self.language.normalise(typed), parts, signals)
        reason = (
            pl.when(pl.Series(own < 0))
            .then(pl.lit("no vector for the phrase"))
            .otherwise(pl.lit("the vector of the phrase or of a word is zero or not a number"))
        )
        records = paper_records(query, _measure(method), _COSINE_ALONE, reason)
        return typed.to_frame("phrase").hstack(records)


class ModelVectors(PhraseScorer):
    """A built model's own vectors, beside its hypernyms."""

    def __init__(self, store: Store, head_weight: float) -> None:
        store.require_vectors("--head-weight")
        self.store, self.head_weight = store, head_weight
        self.vectors = store.folder.read_vectors("vectors")

    def score_many(
        self,
        phrases: Iterable[str | None],
        method: Method = "default",
        *,
        sentences: Iterable[str | None] | None = None,
    ) -> pl.DataFrame:
        typed, _ = phrases_and_sentences(phrases, sentences)
        query = look_up(self.store, typed)
        signals = Targets.of(query, self.store).distributional(self.vectors, self.head_weight)
        query = replace(query, stored=query.stored.with_columns(signals))
        records = paper_records(query, _measure(method), self.store.blend)
        return typed.to_frame("phrase").hstack(records)


def load_vectors(
    source: Source, *, lang: str = "en", head_weight: float = 0.5, encoding: str | None = None
) -> PhraseScorer:
    """Score with a file of vectors, or with those of a model folder, and nothing else.

    Args:
        source: A word2vec, GloVe or fastText `.vec` file, or a folder that `build` made.
        lang: The language of a file's words.
        head_weight: The head's share in the sum of the two words, from 0 to 1.
        encoding: Of a text file; by default UTF-8.

    Returns:
        An object with the `score` and `score_many` of a model. Its default method is "cosine".
    """
    check_range("head-weight", head_weight, 0, 1)
    if Path(source).is_dir():
        return ModelVectors(Store(Path(source)), head_weight)
    language = get_language(lang)
    return FileVectors(read_vectors(source, encoding), language, head_weight)
