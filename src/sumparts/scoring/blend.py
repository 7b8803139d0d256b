"""Eq. 6, the blend of the cosine with hypernymy, and its fallback for phrases without hypernyms.

The constants are fixed when a model is built, so a score never depends on its batch.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl

from sumparts.arrays import Floats

Line = tuple[float, float]
_FEWEST_COVERED = 20
_SMALLEST_MEAN = 1e-3


@dataclass(frozen=True)
class Blend:
    alpha: float
    hypernymy: Line
    """The offset and scale applied to the hypernymy score before it is blended."""
    fallback: Line | None
    """The offset and scale that turn a lone cosine into a score; None if there are none."""

    def score(self, cosine: pl.Expr, hypernymy: pl.Expr) -> pl.Expr:
        offset, scale = self.hypernymy
        blended = (1 - self.alpha) * cosine + self.alpha * (offset + scale * hypernymy)
        if self.fallback is None:
            return blended
        return blended.fill_null(self.fallback[0] + self.fallback[1] * cosine)


def fit_blend(cosine: Floats, hypernymy: Floats, alpha: float, *, as_published: bool) -> Blend:
    """Fix the constants on the phrases that have both signals. No rating is used.

    `as_published` blends the raw values, and scales a lone cosine by the ratio of the means.
    """
    covered = np.isfinite(cosine) & np.isfinite(hypernymy)
    cosine, hypernymy = cosine[covered].astype(float), hypernymy[covered].astype(float)
    if as_published:
        if not len(cosine) or abs(cosine.mean()) < _SMALLEST_MEAN:
            return Blend(alpha, (0, 1), None)
        return Blend(
            alpha, (0, 1), (0, float(1 - alpha + alpha * hypernymy.mean() / cosine.mean()))
        )
    if len(cosine) < _FEWEST_COVERED or min(cosine.std(), hypernymy.std()) < 1e-6:
        return Blend(0, (0, 1), (0, 1))
    # Hypernymy is given the cosine's mean and spread, so that alpha means the same in any model.
    scale = float(cosine.std() / hypernymy.std())
    offset = float(cosine.mean() - scale * hypernymy.mean())
    slope, intercept = np.polyfit(cosine, offset + scale * hypernymy, 1)
    fallback = (float(alpha * intercept), float(1 - alpha + alpha * slope))
    return Blend(alpha, (offset, scale), fallback)
