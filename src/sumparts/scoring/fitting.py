"""Fitting the default scorer to ratings. Each fold's settings are chosen without that fold."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from scipy.linalg import block_diag, cho_factor, cho_solve
from sklearn.cluster import KMeans
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from sumparts.arrays import Flags, Floats, Integers
from sumparts.scoring.scorer import (
    FOLDS,
    STEPS_PER_DEVIATION,
    Basis,
    Scorer,
    checksums,
    interval_shape,
    squash,
    thinness,
)
from sumparts.signals.catalogue import AXES, KINDS

# Each feature's emphasis: how much a standard deviation of it counts.
FEATURES = {
    **{name: 1.0 for names in KINDS.values() for name in names},
    **dict.fromkeys(AXES, 0.6),
    "familiarity": 1.0,
    "has_definition": 1.0,
    "closed": 3.0,
    "formula": 3.0,
}
_TARGETS = ("target", "head_rating", "modifier_rating")
_LANDMARKS = 256
_GAMMA = 0.7
_LINEAR_PENALTIES = (300.0, 3000.0)
_KERNEL_PENALTIES = (0.3, 1.0, 3.0, 10.0)
_SETTINGS_AVERAGED = 4
_STAND_IN_WEIGHT = 0.2
_COVERAGE = 0.8
_FEWEST_ERRORS = 30


def fit_scorer(
    signals: pl.DataFrame,
    ratings: pl.DataFrame,
    features: Mapping[str, float] = FEATURES,
    seed: int = 0,
) -> Scorer:
    """`ratings` has a row for each row of `signals`: its `key`, `weight`, the three ratings, and
    the `target` to learn for the phrase. `features` gives each one's emphasis."""
    weights = ratings["weight"].to_numpy().astype(np.float64)
    values = signals.select(list(features)).cast(pl.Float32).to_numpy(order="c")
    sums = checksums(ratings["key"])
    targets, target_weights = _targets(ratings, weights, signals["formula_lean"].to_numpy())
    # The thousands of small solves are quicker on one thread, and far quicker on a busy machine.
    # The result then does not depend on the number of cores either.
    with threadpool_limits(1):
        basis = _make_basis(values, weights, np.array([*features.values()]), seed)
        design = basis.expand(basis.standardise(values)).astype(np.float64)
        ridge = _NestedRidge(basis, design, sums % FOLDS, list(features).index("formula"))
        fits = [ridge.fit(*column) for column in zip(targets.T, target_weights.T, strict=True)]
    rated, thin = ratings["rating"].to_numpy(), thinness(signals)
    errors = [np.abs(rated - inner) / interval_shape(inner, thin) for _, inner in fits[0]]
    closed = signals["closed"].to_numpy()
    widths = [[_calibrate(e, weights, among) for among in (~closed, closed)] for e in errors]
    matrices = np.array([[coefficients for coefficients, _ in fit] for fit in fits])
    return Scorer(
        list(features),
        basis,
        matrices.transpose(1, 0, 2).astype(np.float32, order="C"),
        np.array(widths),
        np.unique(sums),
    )


def _make_basis(values: Floats, weights: Floats, emphasis: Floats, seed: int) -> Basis:
    scaler = StandardScaler()
    with np.errstate(invalid="ignore"):  # A feature may be missing throughout.
        scaler.fit(values.astype(np.float64), sample_weight=weights)
    plain = Basis(
        centres=np.nan_to_num(scaler.mean_).astype(np.float32),
        # A feature that never varies in the ratings has no say.
        spreads=np.where(scaler.var_ > 1e-12, scaler.scale_, np.inf).astype(np.float32),
        steps=(emphasis * STEPS_PER_DEVIATION).astype(np.float32),
        landmarks=values[:0],
        gamma=_GAMMA,
    )
    steps = plain.standardise(values)
    count = min(_LANDMARKS, max(1, len(np.unique(steps, axis=0)) // 4))
    clusters = KMeans(count, n_init=1, random_state=seed).fit(steps, sample_weight=weights)
    return replace(plain, landmarks=np.rint(clusters.cluster_centers_).astype(np.float32))


def _targets(ratings: pl.DataFrame, weights: Floats, lean: Floats) -> tuple[Floats, Floats]:
    """Where a word has no rating, the phrase's stands in, at a low weight.

    In mid-scale it is tilted towards the word that the unsupervised formula finds more literal.
    """
    targets = ratings.select(_TARGETS).to_numpy()
    whole, missing = targets[:, :1], np.isnan(targets)
    stand_in = whole + whole * (1 - whole) * np.tanh(lean)[:, None] * [0, 1, -1]
    trust = np.where(missing, _STAND_IN_WEIGHT, 1)
    return np.where(missing, stand_in, targets), weights[:, None] * trust


@dataclass(frozen=True)
class _NestedRidge:
    """Ridge regression under nested cross-validation, with a penalty for each block of inputs.

    The Gram matrix of each fold is made once, and subtracted to leave that fold out. scikit-learn
    would start from the rows for each of the thousands of fits, and takes no penalty matrix.
    """

    basis: Basis
    design: Floats
    folds: Integers
    formula: int
    """The place of the unsupervised formula among the features."""

    def fit(self, target: Floats, weights: Floats) -> list[tuple[Floats, Floats]]:
        """For each fold left out, and for none: coefficients, and predictions from an inner
        cross-validation (NaN in the fold left out)."""
        members = [self.folds == fold for fold in range(FOLDS)]
        designs = [self.design[rows] for rows in members]
        weighted = [design.T * weights[rows] for design, rows in zip(designs, members, strict=True)]
        grams = [w @ design for w, design in zip(weighted, designs, strict=True)]
        moments = np.array([w @ target[rows] for w, rows in zip(weighted, members, strict=True)])
        penalties = itertools.product(_LINEAR_PENALTIES, _KERNEL_PENALTIES)
        systems = [sum(grams, self._penalty(*pair)) for pair in penalties]
        system = np.empty_like(systems[0])
        solutions: dict[tuple[int, frozenset[int]], Floats] = {}

        def solved(setting: int, *left_out: int) -> Floats:
            name = setting, frozenset(left_out)
            if name not in solutions:
                out = [fold for fold in name[1] if fold < FOLDS]
                system[:] = systems[setting]
                for fold in out:
                    np.subtract(system, grams[fold], out=system)
                known = moments.sum(axis=0) - moments[out].sum(axis=0)
                # It is symmetric, and LAPACK takes its transpose without a copy.
                factor = cho_factor(system.T, lower=True, overwrite_a=True, check_finite=False)
                solutions[name] = cho_solve(factor, known, check_finite=False)
            return solutions[name]

        fits = []
        for outer in range(FOLDS + 1):
            inner = np.full((len(systems), len(target)), np.nan)
            for setting, fold in itertools.product(range(len(systems)), range(FOLDS)):
                if fold != outer:
                    raw = designs[fold] @ solved(setting, outer, fold)
                    inner[setting, members[fold]] = squash(raw)
            errors = np.nansum(weights * (inner - target) ** 2, axis=1)
            # The best settings differ by less than chance, so their mean is steadier than any one.
            best = errors.argsort()[:_SETTINGS_AVERAGED].tolist()
            coefficients = np.mean([solved(setting, outer) for setting in best], axis=0)
            fits.append((coefficients, inner[best].mean(axis=0)))
        return fits

    def _penalty(self, linear: float, kernel: float) -> Floats:
        """The intercept and the unsupervised formula are nearly free, so that with few ratings
        the scorer falls back on that formula and not on a constant."""
        size = len(self.basis.centres)
        ridge = np.full(size, linear * STEPS_PER_DEVIATION**2)
        ridge[self.formula] = STEPS_PER_DEVIATION**2
        between = self.basis.nearness(self.basis.landmarks).astype(np.float64)
        return block_diag(
            [[1e-6]], np.diag(ridge), kernel * (between + 1e-3 * np.eye(len(between)))
        )


def _calibrate(errors: Floats, weights: Floats, among: Flags) -> float:
    """The error that 80% of the unseen ratings `among` stay within, or of all if those are few."""
    known = ~np.isnan(errors)
    chosen = known & among if np.count_nonzero(known & among) >= _FEWEST_ERRORS else known
    return float(
        np.quantile(errors[chosen], _COVERAGE, weights=weights[chosen], method="inverted_cdf")
    )
