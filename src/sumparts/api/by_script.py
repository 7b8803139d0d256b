"""Scoring a list that may mix languages: each phrase goes to the bundled model for its script."""

from collections.abc import Callable, Iterable, Mapping

import numpy as np
import polars as pl

from sumparts.api.model import Model, load
from sumparts.arguments import phrases_and_sentences
from sumparts.languages.scripts import phrase_languages
from sumparts.records import Method
from sumparts.scoring.interface import PhraseScorer


class ByScript(PhraseScorer):
    """Scores Cyrillic phrases as Russian and others as English, loading each model if needed."""

    def __init__(self, loaded: Mapping[str, Model] | None = None) -> None:
        self._models = dict(loaded or {})

    def score_many(
        self,
        phrases: Iterable[str | None],
        method: Method = "default",
        *,
        sentences: Iterable[str | None] | None = None,
    ) -> pl.DataFrame:
        """As `Model.score_many`."""
        typed, given = phrases_and_sentences(phrases, sentences)

        def score(model: Model, rows: pl.Series) -> pl.DataFrame:
            own = None if given is None else given.filter(rows)
            return model.score_many(typed.filter(rows), method, sentences=own)

        return self.apply(typed, score)

    def apply(
        self, phrases: pl.Series, function: Callable[[Model, pl.Series], pl.DataFrame]
    ) -> pl.DataFrame:
        """Call `function` once for each language, with its model and a mask of its phrases.

        The rows that the calls return are put back in the order of `phrases`.
        """
        languages = phrase_languages(phrases)
        masks = {code: languages == code for code in sorted(languages.unique()) or ["en"]}
        for code in masks.keys() - self._models.keys():
            self._models[code] = load(code)
        tables = [function(self._models[code], mask) for code, mask in masks.items()]
        if len(tables) == 1:
            return tables[0]
        places = np.concatenate([mask.arg_true() for mask in masks.values()])
        return pl.concat(tables)[places.argsort()]
