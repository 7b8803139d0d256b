"""Correlations, their uncertainty, and how well idioms are told from the rest."""

import numpy as np
from scipy.stats import rankdata, wilcoxon
from sklearn.metrics import average_precision_score, roc_auc_score

from sumparts.arrays import Floats, Integers
from sumparts.records import LITERAL_FROM
from sumparts.vectors import cosine

DETECTION = ("auc", "average_precision", "precision", "recall", "f1")
_RESAMPLES = 1000
_CELLS_AT_ONCE = 50_000


def _centred_ranks(values: Floats) -> Floats:
    ranks: Floats = rankdata(values, axis=-1) - (values.shape[-1] + 1) / 2
    return ranks


def _resampled_ranks(levels: Integers, rows: Integers) -> Floats:
    """`_centred_ranks(levels[rows])` by counting, which is ten times as fast as sorting."""
    size = len(levels)
    cells = levels.take(rows) + size * np.arange(len(rows))[:, None]
    ties = np.bincount(cells.ravel(), minlength=rows.size).reshape(rows.shape)
    ranks: Floats = (ties.cumsum(axis=1) - (ties + size) / 2).take(cells)
    return ranks


def spearman(scores: Floats, ratings: Floats) -> Floats:
    """Signed; NaN where either side is constant, and without the warning of SciPy's."""
    if not scores.size:
        return np.full(scores.shape[:-1], np.nan)
    return cosine(_centred_ranks(scores), _centred_ranks(ratings))


def pearson(scores: Floats, ratings: Floats) -> float:
    """NaN where either side is constant."""
    if np.ptp(scores) == 0 or np.ptp(ratings) == 0:
        return np.nan
    return float(np.corrcoef(scores, ratings)[0, 1])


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
    """The correlation on resampled phrases. One seed gives every method the same resamples.

    A resample in which nothing varies counts as no correlation: without those, a score that
    tells one phrase from all the others would get an interval that excludes zero. SciPy's
    `bootstrap` gives NaN there.
    """
    random, size = np.random.default_rng(seed), len(ratings)
    if not size or np.isnan(scores + ratings).any():
        return np.full(_RESAMPLES, np.nan)
    sides = [np.unique(side, return_inverse=True)[1] for side in (scores, ratings)]
    count = min(_RESAMPLES * size // _CELLS_AT_ONCE + 1, _RESAMPLES)
    batches = np.array_split(np.arange(_RESAMPLES), count)
    draws = (random.integers(size, size=(len(batch), size)) for batch in batches)
    samples = np.concatenate(
        [cosine(*(_resampled_ranks(levels, rows) for levels in sides)) for rows in draws]
    )
    return samples if np.isnan(samples).all() else np.nan_to_num(samples)


def interval(samples: Floats) -> tuple[float, float]:
    """The central 95% of bootstrap samples."""
    defined = samples[~np.isnan(samples)]
    low, high = np.quantile(defined, [0.025, 0.975]) if len(defined) else (np.nan, np.nan)
    return float(low), float(high)


def compare(scores: Floats, others: Floats, ratings: Floats, seed: int = 0) -> dict[str, float]:
    """The lead of `scores` over `others` in Spearman's correlation, with two tests of it.

    The paired bootstrap resamples phrases. Wilcoxon's test, which Jana et al. use, never sees the
    ratings: it shows that two methods give different numbers, not that one is better.
    """
    gaps = bootstrap_spearman(scores, ratings, seed) - bootstrap_spearman(others, ratings, seed)
    low, high = interval(gaps)
    defined = gaps[~np.isnan(gaps)]
    rarer_side = min((defined <= 0).sum(), (defined >= 0).sum())
    return {
        "gap": float(spearman(scores, ratings) - spearman(others, ratings)),
        "gap_low": low,
        "gap_high": high,
        "p_bootstrap": min(1.0, 2 * (rarer_side + 1) / (len(defined) + 1)),
        "p_wilcoxon": float(wilcoxon(scores, others).pvalue) if (scores != others).any() else 1.0,
    }


def detection(scores: Floats, ratings: Floats, *, calibrated: bool = True) -> dict[str, float]:
    """How well low scores find the idiomatic phrases, which are those rated under 0.5.

    A `calibrated` score calls a phrase idiomatic under 0.5 too. Any other has no such point, and
    is cut where it calls as many phrases idiomatic as the raters did. Phrases that tie at that
    cut share the calls that are left, in fractions that scikit-learn's precision cannot take.
    """
    idiomatic = ratings < LITERAL_FROM
    if idiomatic.all() or not idiomatic.any():
        return dict.fromkeys(DETECTION, np.nan)
    if calibrated:
        called = (scores < LITERAL_FROM).astype(float)
    else:
        below, up_to = rankdata(scores, "min") - 1, rankdata(scores, "max")
        called = np.clip((idiomatic.sum() - below) / (up_to - below), 0, 1)
    hits, calls, idioms = called[idiomatic].sum(), called.sum(), idiomatic.sum()
    hard = [hits / calls if calls else 0, hits / idioms, 2 * hits / (calls + idioms)]
    ranked = [roc_auc_score(idiomatic, -scores), average_precision_score(idiomatic, -scores)]
    return dict(zip(DETECTION, map(float, [*ranked, *hard]), strict=True))


def worst_errors(scores: Floats, ratings: Floats, count: int) -> tuple[Integers, Integers]:
    """The rows that are ranked furthest above their rating, and furthest below it."""
    scored = np.flatnonzero(~np.isnan(scores))
    errors = _centred_ranks(scores[scored]) - _centred_ranks(ratings[scored])
    above, below = (np.argsort(-side * errors, kind="stable")[:count] for side in (1, -1))
    return scored[above[errors[above] > 0]], scored[below[errors[below] < 0]]
