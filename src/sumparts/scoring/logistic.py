"""Small logistic regressions whose weights ship as JSON. Applying one needs no scikit-learn."""

import json
from functools import cache
from pathlib import Path

import polars as pl

from sumparts.arrays import Floats

Weights = dict[str, float]
"""An `intercept`, and a slope for each feature by name."""
_PLACES = 4


@cache
def read_weights(path: Path) -> Weights:
    weights: Weights = json.loads(path.read_bytes())
    return weights


def write_weights(weights: Weights, path: Path) -> None:
    path.write_text(json.dumps(weights, indent=1) + "\n", encoding="utf-8")


def log_odds(features: pl.DataFrame, weights: Weights) -> pl.Series:
    terms = (pl.col(name) * weights[name] for name in features.columns)
    total = weights["intercept"] + pl.sum_horizontal(terms, ignore_nulls=False)
    return features.select(total).to_series()


def probability(features: pl.DataFrame, weights: Weights) -> pl.Series:
    return (1 / (1 + (-log_odds(features, weights)).exp())).round(_PLACES)


def fit_weights(features: pl.DataFrame, labels: pl.Series, counts: Floats | None = None) -> Weights:
    """For the recipes. The scaling is folded into the weights, so they apply to raw features."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.preprocessing import StandardScaler

    scaler = StandardScaler().fit(features.to_numpy())
    fitted = LogisticRegression(C=0.1, max_iter=1000)
    fitted.fit(scaler.transform(features.to_numpy()), labels.to_numpy(), counts)
    slopes = fitted.coef_[0] / scaler.scale_
    values = [fitted.intercept_[0] - slopes @ scaler.mean_, *slopes]
    return {
        name: round(float(value), _PLACES)
        for name, value in zip(["intercept", *features.columns], values, strict=True)
    }
