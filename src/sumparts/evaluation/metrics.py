"""Rank correlations and their uncertainty."""

import numpy as np
from scipy.stats import rankdata

from sumparts.arrays import Floats
from sumparts.vectors import cosine

_RESAMPLES = 1000
_CELLS_AT_ONCE = 2_000_000


def _centred_ranks(values: Floats) -> Floats:
    ranks: Floats = rankdata(values, axis=-1) - (values.shape[-1] + 1) / 2
    return ranks


def spearman(scores: Floats, ratings: Floats) -> Floats:
    """Signed, along the last axis; NaN where either side is constant."""
    if not scores.size:
        return np.full(scores.shape[:-1], np.nan)
    return cosine(_centred_ranks(scores), _centred_ranks(ratings))


def partial_spearman(scores: Floats, ratings: Floats, control: Floats) -> float:
    """The correlation that is left once the ranks of `control` are regressed out of both."""
    basis = _centred_ranks(control)[:, None]
    ranks = np.stack([_centred_ranks(scores), _centred_ranks(ratings)], axis=1)
    residuals = ranks - basis @ np.linalg.lstsq(basis, ranks)[0]
    return float(cosine(*np.round(residuals, 6).T))


def fill_gaps(scores: Floats) -> Floats:
    """Give unscored phrases the median, so that a method gains nothing by passing on hard ones."""
    known = scores[~np.isnan(scores)]
    return np.nan_to_num(scores, nan=float(np.median(known)) if len(known) else 0.0)


def bootstrap_spearman(scores: Floats, ratings: Floats, seed: int = 0) -> Floats:
    """The correlation on resampled phrases. One seed gives every method the same resamples."""
    random, size = np.random.default_rng(seed), len(ratings)
    batches = np.array_split(np.arange(_RESAMPLES), _RESAMPLES * size // _CELLS_AT_ONCE + 1)
    draws = (random.integers(size, size=(len(batch), size)) for batch in batches)
    return np.concatenate([spearman(scores[rows], ratings[rows]) for rows in draws])


def interval(samples: Floats) -> tuple[float, float]:
    """The central 95% of bootstrap samples."""
    defined = samples[~np.isnan(samples)]
    low, high = np.quantile(defined, [0.025, 0.975]) if len(defined) else (np.nan, np.nan)
    return float(low), float(high)
