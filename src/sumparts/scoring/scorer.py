"""The default scorer: kernel ridge regression from signals to ratings, with an interval.

It is applied in plain NumPy, because importing scikit-learn takes longer than `score` does.
"""

import zlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from sumparts.arrays import Floats, Integers
from sumparts.vectors import blocks

TARGETS = ("score", "head_score", "modifier_score")
FOLDS = 20
ALL_RATINGS = FOLDS
"""The number of the fit that leaves no fold out."""
# Features are whole numbers of these steps, so that their products are exact in float32 and a
# score cannot depend on the size or order of its batch.
STEPS_PER_DEVIATION = 16
_MOST_DEVIATIONS = 3
_EDGE = 0.05


@dataclass(frozen=True)
class Basis:
    """Standardised features, and their nearness to a few landmarks (a Nystrom approximation)."""

    centres: Floats
    spreads: Floats
    steps: Floats
    """Each feature's steps in one standard deviation: more where it should count more."""
    landmarks: Floats
    gamma: float

    def standardise(self, features: Floats) -> Floats:
        """A missing feature counts as average."""
        steps = (features - self.centres) / self.spreads
        np.clip(steps, -_MOST_DEVIATIONS, _MOST_DEVIATIONS, out=steps)
        steps *= self.steps
        np.rint(steps, out=steps)
        np.copyto(steps, 0, where=np.isnan(steps))
        return steps

    @cached_property
    def _landmark_squares(self) -> Floats:
        squares: Floats = np.vecdot(self.landmarks, self.landmarks)
        return squares

    def nearness(self, steps: Floats) -> Floats:
        """The Gaussian kernel between each row and each landmark."""
        exponents = steps @ (2 * self.landmarks.T)
        exponents -= self._landmark_squares
        exponents -= np.vecdot(steps, steps)[:, None]
        exponents *= np.float32(self.gamma / STEPS_PER_DEVIATION**2 / steps.shape[1])
        return np.exp(exponents, out=exponents)

    def expand(self, steps: Floats) -> Floats:
        """The inputs of the regression: a constant, the features, and their `nearness`."""
        parts = [np.ones((len(steps), 1), np.float32), steps, self.nearness(steps)]
        return np.concatenate(
            parts, axis=1, out=np.empty((len(steps), sum(p.shape[1] for p in parts)), np.float32)
        )


@dataclass(frozen=True)
class Scorer:
    """One fit to all ratings, and one without each fold of them, so that it can be tested."""

    features: list[str]
    """The names of the signals that it reads."""
    basis: Basis
    weights: Floats
    """A matrix from the basis to `TARGETS` for each fold left out, and last for all ratings."""
    widths: Floats
    """For each of those fits, the scale of `interval_shape`: for open phrases, then closed ones."""
    fitted: Integers
    """Checksums of the rated phrases' keys, by which `evaluate` knows them."""

    def predict(self, signals: pl.DataFrame, fits: Integers | None = None) -> pl.DataFrame:
        """The three scores with `low` and `high`. `fits` chooses a fit for each row."""
        features = signals[self.features]
        others = [column.name for column in features.iter_columns() if column.dtype != pl.Float32]
        matrix = features.with_columns(pl.col(others).cast(pl.Float32)).to_numpy()
        fits = np.full(len(signals), ALL_RATINGS) if fits is None else fits
        raw = np.empty((len(signals), len(TARGETS)))
        for part in blocks(len(signals)):
            steps = self.basis.standardise(matrix[part])
            expanded = self.basis.expand(steps)
            for fit in np.unique(fits[part]):
                rows = fits[part] == fit
                # One dot product for each row, which rounds alike in any batch; matmul does not.
                chosen = expanded if rows.all() else expanded[rows]
                raw[part][rows] = np.vecdot(chosen[:, None], self.weights[fit])
        scores = squash(raw)
        widths = self.widths[fits, signals["closed"].cast(pl.UInt8).to_numpy()]
        reach = interval_shape(scores[:, 0], thinness(signals)) * widths
        low, high = np.clip(scores[:, 0] + [-reach, reach], 0, 1)
        columns = zip([*TARGETS, "low", "high"], [*scores.T, low, high], strict=True)
        return pl.DataFrame([pl.Series(*column) for column in columns])

    def held_out_fits(self, keys: pl.Series) -> Integers:
        """For each phrase, a fit that never saw its rating."""
        sums = checksums(keys)
        return np.where(np.isin(sums, self.fitted), sums % FOLDS, ALL_RATINGS)


def checksums(keys: pl.Series) -> Integers:
    """A number for each phrase, which fixes its fold. "nut case" and "nutcase" get the same."""
    return np.array([zlib.crc32(key.replace(" ", "").encode()) for key in keys], np.int64)


def squash(values: Floats) -> Floats:
    """Clip to between 0 and 1 with rounded corners, which keeps the order at both ends."""
    squashed: Floats = _EDGE * (
        np.logaddexp(0, values / _EDGE) - np.logaddexp(0, (values - 1) / _EDGE)
    )
    return squashed


def thinness(signals: pl.DataFrame) -> Floats:
    """0 for a phrase that is defined and often seen, 1 for one that is neither."""
    evidence = (signals["familiarity"].to_numpy() + signals["has_definition"].to_numpy()) / 2
    thin: Floats = 1 - evidence.astype(np.float64)
    return thin


def interval_shape(scores: Floats, thin: Floats) -> Floats:
    """Errors are largest in mid-scale, and on thin evidence."""
    shape: Floats = 1 + 2 * scores * (1 - scores) + thin
    return shape
