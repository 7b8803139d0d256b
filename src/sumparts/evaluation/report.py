"""`evaluate`: a method's agreement with human ratings, beside the baselines that it must beat."""

import logging

import numpy as np
import polars as pl

from sumparts.arrays import Floats
from sumparts.config import check_range
from sumparts.evaluation.metrics import (
    bootstrap_spearman,
    fill_gaps,
    interval,
    partial_spearman,
    spearman,
)
from sumparts.formats.phrases import Direction, as_ratings
from sumparts.formats.streams import Source
from sumparts.model.choosing import ByScript
from sumparts.model.methods import score_query
from sumparts.model.model import Model, load
from sumparts.model.queries import look_up
from sumparts.records import Method
from sumparts.scoring.scorer import ALL_RATINGS

_NO_SIGNALS = ("frequency", "uses")

log = logging.getLogger(__name__)


def evaluate(
    ratings: Source | pl.DataFrame,
    model: Model | Source | None = None,
    method: Method = "default",
    *,
    column: str | None = None,
    higher_is: Direction | None = None,
    encoding: str | None = None,
    seed: int = 0,
) -> pl.DataFrame:
    """A row for the method, its baselines and, where the words are rated, each word.

    `spearman` is signed and over every rated phrase; one without a score takes the median.
    `gap_low` and `gap_high` bound the method's lead over a baseline, by a paired bootstrap.
    With no `model`, the script of each phrase picks a bundled one.
    """
    check_range("seed", seed, 0)
    ratings = as_ratings(ratings, column, higher_is, encoding)
    if model is None:
        scores = ByScript().apply(
            ratings["phrase"],
            lambda own, rows: _held_out(own, ratings["phrase"].filter(rows), method),
        )
    else:
        scores = _held_out(
            model if isinstance(model, Model) else load(model), ratings["phrase"], method
        )
    fitted = int(scores["fitted"].sum())
    if fitted:
        log.warning(
            f"the scorer was fitted on {fitted:,} of these {len(ratings):,} phrases; their scores "
            "here are out of fold, from fits that did not see their ratings"
        )

    truth, signals = ratings["rating"].to_numpy(), scores["signals"].struct.unnest()
    frequency = signals["uses" if "uses" in signals.columns else "frequency"].to_numpy()
    own = scores["score"].to_numpy()
    main, samples = _agreement(own, truth, frequency, seed)
    inside = ((scores["low"] <= truth) & (scores["high"] >= truth)).mean()
    rows = [
        {
            "method": method,
            "target": "phrase",
            **main,
            "interval_coverage": inside,
            "out_of_fold": fitted,
        }
    ]

    values = {name: signals[name].to_numpy() for name in signals.columns if name not in _NO_SIGNALS}
    best = max(
        values, key=lambda name: np.nan_to_num(spearman(fill_gaps(values[name]), truth), nan=-1)
    )
    for name, baseline in {"frequency": frequency, f"best signal: {best}": values[best]}.items():
        row, others = _agreement(baseline, truth, frequency, seed)
        low, high = interval(samples - others)
        rows.append({"method": name, "target": "phrase", **row, "gap_low": low, "gap_high": high})

    for role in ("head", "modifier"):
        rated = ratings.get_column(f"{role}_rating", default=pl.Series([None], dtype=pl.Float64))
        if rated.count() > 1 and scores[f"{role}_score"].count():
            known = rated.is_not_null().to_numpy()
            word_scores = scores[f"{role}_score"].to_numpy()[known]
            row, _ = _agreement(word_scores, rated.to_numpy()[known], frequency[known], seed)
            rows.append({"method": method, "target": role, **row})
    return pl.DataFrame(rows).with_columns(pl.selectors.float().fill_nan(None).round(4))


def _held_out(model: Model, phrases: pl.Series, method: Method) -> pl.DataFrame:
    """Scores from fits that never saw the phrase, and whether the scorer was `fitted` to it."""
    store, fitted = model.store, np.zeros(len(phrases), bool)
    query = look_up(store, phrases)
    if method == "default" and store.scorer:
        fitted = store.scorer.held_out_fits(query.keys) != ALL_RATINGS
    return score_query(store, query, method, held_out=True).with_columns(fitted=fitted)


def _agreement(
    scores: Floats, truth: Floats, frequency: Floats, seed: int
) -> tuple[dict[str, float], Floats]:
    scores = scores.astype(np.float64)
    covered, filled = ~np.isnan(scores), fill_gaps(scores)
    samples = bootstrap_spearman(filled, truth, seed)
    low, high = interval(samples)
    row = {
        "spearman": float(spearman(filled, truth)),
        "low": low,
        "high": high,
        "n": len(truth),
        "covered": int(covered.sum()),
        "coverage": float(covered.mean()),
        "spearman_covered": float(spearman(scores[covered], truth[covered])),
        "without_frequency": partial_spearman(filled, truth, frequency),
    }
    return row, samples
