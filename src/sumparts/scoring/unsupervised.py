"""One fixed formula that uses no rating.

A word is literal as far as the phrase's definition and its contexts lead back to that word. The
phrase is as literal as its two words, less a step for each dictionary that lists it.
"""

from collections.abc import Mapping

import polars as pl

Norms = Mapping[str, tuple[float, float]]

_DEFINED = ("nearest_word_{role}", "definition_{role}", "class_{role}")
_USED = ("context_{role}", "analogy_{role}", "echo_{role}", "substitutes_{role}")
_ROLES = ("modifier", "head")
_LISTING_STEP = 0.4
_SLOPE, _INTERCEPT = 2.5, 1.5


def measure_norms(signals: pl.DataFrame) -> Norms:
    """Each signal's mean and spread over the phrases of a model, fixed when it is built."""
    names = [name.format(role=role) for name in (*_DEFINED, *_USED) for role in _ROLES]
    rows = zip(names, signals[names].mean().row(0), signals[names].std().row(0), strict=True)
    return {name: (mean or 0.0, spread or 1.0) for name, mean, spread in rows}


def literalness(norms: Norms) -> dict[str, pl.Expr]:
    """For the phrase and each word, in standard deviations; missing evidence counts as average."""

    def mean_of(names: tuple[str, ...], role: str) -> pl.Expr:
        columns = [name.format(role=role) for name in names]
        standard = ((pl.col(c) - norms[c][0]) / norms[c][1] for c in columns)
        return pl.sum_horizontal(standard) / len(names)

    listing = _LISTING_STEP * pl.sum_horizontal("in_dictionary", "listed_idiom")
    modifier, head = (
        (mean_of(_DEFINED, role) + mean_of(_USED, role)) / 2 - listing for role in _ROLES
    )
    return {"score": (modifier + head) / 2, "head_score": head, "modifier_score": modifier}


def unsupervised_scores(signals: pl.DataFrame, norms: Norms) -> pl.DataFrame:
    """`literalness` on the scale from 0 to 1, on which an average phrase is fairly literal."""
    logits = {name: _SLOPE * value + _INTERCEPT for name, value in literalness(norms).items()}
    return signals.select(**{name: 1 / (1 + (-logit).exp()) for name, logit in logits.items()})
