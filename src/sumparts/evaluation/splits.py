"""The papers' protocol for learners: many random splits into 75% to train on and 25% to test."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl
from sklearn.base import clone
from sklearn.model_selection import GroupShuffleSplit, ShuffleSplit, StratifiedShuffleSplit

from sumparts.arrays import Floats, Integers
from sumparts.errors import DataError
from sumparts.evaluation.metrics import detection, spearman
from sumparts.records import LITERAL_FROM

SPLITS = 25
Split = tuple[Integers, Integers]
_TEST_SHARE = 0.25
_FEWEST_GROUPS = 4


def random_splits(
    ratings: Floats, count: int = SPLITS, seed: int = 0, *, stratified: bool = False
) -> list[Split]:
    literal = ratings >= LITERAL_FROM
    if stratified and min(literal.sum(), (~literal).sum()) < 2:
        raise DataError("a classifier needs phrases of both classes; give more text or ratings")
    kind = StratifiedShuffleSplit if stratified else ShuffleSplit
    return list(kind(count, test_size=_TEST_SHARE, random_state=seed).split(ratings, literal))


def grouped_splits(words: pl.Series, count: int = SPLITS, seed: int = 0) -> list[Split]:
    """Splits in which phrases with the same word stay together, so that a learner gains nothing
    by memorising it. There are none if the words are too few."""
    groups = words.fill_null("").rank("dense").to_numpy()
    if words.n_unique() < _FEWEST_GROUPS:
        return []
    splitter = GroupShuffleSplit(count, test_size=_TEST_SHARE, random_state=seed)
    return list(splitter.split(groups, groups=groups))


def fit_splits(
    learner: Any, features: Floats, ratings: Floats, splits: list[Split]
) -> Iterator[tuple[Any, Floats, Floats]]:
    """For each split: the fitted learner, and the features and ratings that it has not seen."""
    for train, test in splits:
        yield clone(learner).fit(features[train], ratings[train]), features[test], ratings[test]


def split_figures(scores: Floats, ratings: Floats) -> dict[str, float]:
    """`spearman_labels` is that of Puzyrev et al., who correlate the two classes alone."""
    labels = [(values >= LITERAL_FROM).astype(float) for values in (scores, ratings)]
    return {
        "spearman": float(spearman(scores, ratings)),
        "spearman_labels": float(np.nan_to_num(spearman(*labels))),
        **detection(scores, ratings),
    }


def summarise(figures: list[dict[str, float]]) -> dict[str, float | None]:
    """Means over the splits. The splits overlap, so `spearman_sd` is no standard error."""
    table = pl.DataFrame(figures).fill_nan(None)
    spread = pl.col("spearman").std().alias("spearman_sd")
    means = table.select(pl.col("spearman").mean(), spread, pl.exclude("spearman").mean())
    return means.row(0, named=True)


def over_splits(
    learner: Any, features: Floats, ratings: Floats, splits: list[Split]
) -> dict[str, float | None]:
    fits = fit_splits(learner, features, ratings, splits)
    return summarise([split_figures(fitted.predict(x), y) for fitted, x, y in fits])
