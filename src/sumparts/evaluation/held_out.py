"""Scores that are fair to test: each comes from a fit that never saw its phrase's rating."""

import numpy as np
import polars as pl

from sumparts.api.by_script import ByScript
from sumparts.api.model import Model
from sumparts.model.learner import stored_learner
from sumparts.model.methods import score_query
from sumparts.model.queries import look_up
from sumparts.records import Method
from sumparts.scoring.interface import PhraseScorer
from sumparts.scoring.scorer import ALL_RATINGS


def held_out_scores(
    scorer: PhraseScorer | None, phrases: pl.Series, sentences: pl.Series | None, method: Method
) -> pl.DataFrame:
    """The fields of `Score`, and whether the scorer was `fitted` to each phrase.

    With no `scorer`, the script of a phrase picks a bundled model.
    """
    if scorer is None:

        def of_language(own: Model, rows: pl.Series) -> pl.DataFrame:
            given = None if sentences is None else sentences.filter(rows)
            return held_out_scores(own, phrases.filter(rows), given, method)

        return ByScript().apply(phrases, of_language)
    if not isinstance(scorer, Model):
        return scorer.score_many(phrases, method, sentences=sentences).with_columns(fitted=False)
    store, fitted = scorer.store, np.zeros(len(phrases), bool)
    query = look_up(store, phrases)
    if method == "default" and store.has_learner:
        fitted = stored_learner(store).has_seen(query.keys)
    elif method == "default" and store.scorer:
        fitted = store.scorer.held_out_fits(query.keys) != ALL_RATINGS
    return score_query(store, query, method, sentences, held_out=True).with_columns(fitted=fitted)
