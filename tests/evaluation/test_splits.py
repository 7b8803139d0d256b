import numpy as np
import polars as pl

from sumparts.evaluation.splits import grouped_splits, random_splits


def test_splits_are_three_to_one_and_can_keep_words_apart():
    ratings, heads = np.linspace(0, 1, 120), pl.Series([f"w{n % 17}" for n in range(120)])
    splits = random_splits(ratings)
    assert [(len(train), len(test)) for train, test in splits] == [(90, 30)] * 25
    assert len({tuple(sorted(test)) for _, test in splits}) == 25
    assert len(by_head := grouped_splits(heads)) == 25
    assert not any(set(heads[train]) & set(heads[test]) for train, test in by_head)
