"""Scoring a list that may mix languages: each phrase goes to the bundled model for its script."""

from collections.abc import Callable, Iterable, Mapping

import numpy as np
import polars as pl

from sumparts.api.model import Model, load
from sumparts.arguments import phrases_and_sentences
from sumparts.languages.scripts import phrase_languages
from sumparts.records import Method
from sumparts.scoring.interface import PhraseScorer

_ROWS_AT_ONCE = 10_000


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
        return tables[0] if len(tables) == 1 else _interleave(tables, list(masks.values()))


def _interleave(tables: list[pl.DataFrame], masks: list[pl.Series]) -> pl.DataFrame:
    """Each table's rows at the places of its mask.

    A long list is mostly in one language, and a stretch that has no other needs no copy.
    """
    places = [mask.arg_true().to_numpy() for mask in masks]
    stretches = []
    for start in range(0, len(masks[0]), _ROWS_AT_ONCE):
        own = [slice(*p.searchsorted([start, start + _ROWS_AT_ONCE])) for p in places]
        rows = pl.concat([table[part] for table, part in zip(tables, own, strict=True)])
        order = np.concatenate([p[part] for p, part in zip(places, own, strict=True)])
        stretches.append(rows[order.argsort()] if (order[1:] < order[:-1]).any() else rows)
    return pl.concat(stretches)
