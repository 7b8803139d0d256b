"""`evaluate`: a method's agreement with human ratings, beside the baselines that it must beat."""

import logging
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from sumparts.api.model import load
from sumparts.arrays import Flags, Floats
from sumparts.config import check_range
from sumparts.errors import DataError
from sumparts.evaluation import metrics
from sumparts.evaluation.held_out import held_out_scores
from sumparts.evaluation.metrics import fill_gaps, spearman
from sumparts.formats.phrases import read_phrases
from sumparts.formats.rating_sets import named_set
from sumparts.formats.ratings import as_ratings
from sumparts.formats.streams import Source
from sumparts.records import Direction, Method
from sumparts.scoring.interface import PhraseScorer

_COUNTS = ("frequency", "uses")
_FROM_0_TO_1 = ("default", "unsupervised")
_FEWEST_REDUCED = 3
_USE_COLUMNS = ("phrase", "sentence")

log = logging.getLogger(__name__)


def evaluate(
    ratings: Source | pl.DataFrame,
    model: PhraseScorer | Source | None = None,
    method: Method = "default",
    *,
    against: Method | None = None,
    sentences: Source | pl.DataFrame | None = None,
    worst: int = 5,
    column: str | None = None,
    higher_is: Direction | None = None,
    data: Source | None = None,
    encoding: str | None = None,
    seed: int = 0,
) -> pl.DataFrame:
    """Compare a method's scores with human ratings, and with baselines.

    A phrase that the scorer was fitted on is scored by a fit that left it out.

    Args:
        ratings: A table file, the name of a published set such as "reddy", or a DataFrame of
            `phrase` and a `rating` from 0 (idiomatic) to 1.
        model: A model, encoder or vectors, a folder, or a language code. By default the script of
            each phrase picks a bundled model.
        method: As in `Model.score_many`.
        against: Another method, as one more baseline.
        sentences: A table of `phrase` and `sentence`, as added evidence.
        worst: How many errors to list in each direction, in the first row.
        column: The file's column of ratings, if it is not obvious.
        higher_is: What a high rating in the file means: "compositional" or "idiomatic".
        data: A folder that holds a published set, which is otherwise downloaded.

    Returns:
        A row for the method, for each baseline and, where the words are rated, for each word.
        `spearman` is signed and over every rated phrase; one without a score takes the median.
        `gap` is the method's lead over a baseline.
    """
    check_range("seed", seed, 0)
    check_range("worst", worst, 0)
    if model is None and (named := named_set(ratings)):
        model = named.lang
    scorer = model if model is None or isinstance(model, PhraseScorer) else load(model)
    ratings = as_ratings(ratings, column, higher_is, encoding, data)
    uses = _read_uses(sentences, encoding)
    # A scorer pools the sentences of a phrase from all its rows, so they can follow the rated ones.
    asked = pl.concat([ratings.select("phrase"), uses], how="diagonal")

    def scores_by(chosen: Method) -> pl.DataFrame:
        given = asked["sentence"] if len(uses) else None
        return held_out_scores(scorer, asked["phrase"], given, chosen).head(len(ratings))

    scores = scores_by(method)
    _warn_of_weaknesses(ratings, scores, scorer.caveat(method) if scorer else None)
    against = against or ("cosine" if method == "paper" else None)
    rival: dict[str, Floats] = {against: scores_by(against)["score"].to_numpy()} if against else {}
    rows = _report_rows(ratings, scores, method, rival, seed)
    if rows[0]["high"] < 0:
        log.warning("the scores run against the ratings; check what --higher-is should be")
    report = pl.DataFrame(rows).with_columns(pl.selectors.float().fill_nan(None).round(4))
    return report.with_columns(_worst_errors(ratings, scores, worst))


def _report_rows(
    ratings: pl.DataFrame, scores: pl.DataFrame, method: Method, rival: dict[str, Floats], seed: int
) -> list[dict[str, Any]]:
    """`rival` has the scores of the method to compare with, if there is one, under its name."""
    truth, own = ratings["rating"].to_numpy(), scores["score"].to_numpy()
    signals = scores["signals"].struct.unnest()
    frequency = signals["uses" if "uses" in signals else "frequency"].to_numpy()
    baselines = {"frequency": frequency} if np.ptp(np.nan_to_num(frequency)) else {}
    if (best := _best_signal(signals, own, truth)) and best not in rival:
        baselines[f"best signal: {best}"] = signals[best].to_numpy()

    on_scale = _FROM_0_TO_1 if scores["basis"].ne("vectors").any() else ()
    judge = _Judge(truth, frequency, on_scale, seed)
    rows = judge.rows(method, own, baselines | rival, np.ones(len(truth), bool), "full")
    inside = ((scores["low"] <= truth) & (scores["high"] >= truth)).mean()
    rows[0] |= {"interval_coverage": inside, "out_of_fold": int(scores["fitted"].sum())}

    # Jana et al. also report on the phrases that have both vectors and hypernyms.
    if method in ("paper", "poincare"):
        reduced = np.asarray(np.isfinite(signals["cosine", "poincare"].to_numpy()).all(axis=1))
        if reduced.sum() >= _FEWEST_REDUCED:
            others = rival or {"cosine": signals["cosine"].to_numpy()}
            rows += judge.rows(method, own, others, reduced, "reduced")

    for role in ("head", "modifier"):
        rated = ratings.get_column(f"{role}_rating", default=pl.Series([None], dtype=pl.Float64))
        if rated.count() > 1 and scores[f"{role}_score"].count():
            by_word, known = replace(judge, truth=rated.to_numpy()), rated.is_not_null().to_numpy()
            [row] = by_word.rows(method, scores[f"{role}_score"].to_numpy(), {}, known, "full")
            rows.append(row | {"target": role})
    return rows


def _best_signal(signals: pl.DataFrame, own: Floats, truth: Floats) -> str | None:
    """The signal that agrees best with the ratings, unless it is the method's `own` score."""
    values = {signal.name: signal.to_numpy() for signal in signals if signal.name not in _COUNTS}
    return max(
        (name for name in values if not np.array_equal(values[name], own, equal_nan=True)),
        key=lambda name: np.nan_to_num(spearman(fill_gaps(values[name]), truth), nan=-1),
        default=None,
    )


def _worst_errors(ratings: pl.DataFrame, scores: pl.DataFrame, count: int) -> list[pl.Expr]:
    """Two columns, each with a list of phrases in its first row."""
    phrases = ratings.select("phrase", pl.col("rating").round(4), scores["score"]).to_struct()
    errors = metrics.worst_errors(scores["score"].to_numpy(), ratings["rating"].to_numpy(), count)
    return [
        pl.when(pl.int_range(pl.len()) == 0).then(phrases.gather(rows).implode()).alias(name)
        for name, rows in zip(["too_literal", "too_idiomatic"], errors, strict=True)
    ]


def _read_uses(source: Source | pl.DataFrame | None, encoding: str | None) -> pl.DataFrame:
    if source is None:
        return pl.DataFrame(schema={"phrase": pl.String, "sentence": pl.String})
    if isinstance(source, pl.DataFrame):
        name, cells = "sentences", [source.get_column(c, default=None) for c in _USE_COLUMNS]
    else:
        table = read_phrases(source, encoding)
        name, cells = table.name, [table.cells["phrase"], table.column("sentence")]
    if any(column is None for column in cells):
        raise DataError(f"{name}: no sentences; give a phrase column and a sentence column")
    return pl.DataFrame(dict(zip(_USE_COLUMNS, cells, strict=True)))


def _warn_of_weaknesses(ratings: pl.DataFrame, scores: pl.DataFrame, caveat: str | None) -> None:
    """Whatever makes the figures mean less than they seem to."""
    phrases = ratings["phrase"].str.strip_chars().str.to_lowercase()
    if len(repeated := phrases.filter(~phrases.is_first_distinct())):
        log.warning(
            f"{len(repeated):,} row(s) repeat a phrase, first {repeated[0]!r}; each counts as a "
            "new one, so intervals and p-values are too small; give one mean rating for each phrase"
        )
    unscored = ratings.select("phrase", scores["reason"]).filter(scores["score"].is_null())
    if 2 * len(unscored) > len(ratings):
        phrase, reason = unscored.row(0)
        log.warning(
            f"{len(unscored):,} of {len(ratings):,} phrases have no score and take the median, "
            f"first {phrase!r} ({reason})"
        )
    if caveat:
        log.warning(caveat)
    if fitted := int(scores["fitted"].sum()):
        log.warning(
            f"the scorer was fitted on {fitted:,} of these {len(ratings):,} phrases; their scores "
            "here are out of fold, from fits that did not see their ratings"
        )


@dataclass(frozen=True)
class _Judge:
    """Measures any scores against one column of ratings."""

    truth: Floats
    frequency: Floats
    on_scale: tuple[str, ...]
    """The methods whose scores are on the scale of the ratings."""
    seed: int

    def rows(
        self, method: str, scores: Floats, baselines: dict[str, Floats], among: Flags, subset: str
    ) -> list[dict[str, Any]]:
        """The method's row, then each baseline's, on the phrases `among`."""
        truth, own = self.truth[among], fill_gaps(scores[among].astype(np.float64))
        rows: list[dict[str, Any]] = []
        for name, values in [(method, scores), *baselines.items()]:
            found = values[among].astype(np.float64)
            covered, filled = ~np.isnan(found), fill_gaps(found)
            low, high = metrics.interval(metrics.bootstrap_spearman(filled, truth, self.seed))
            frequency = np.nan_to_num(self.frequency[among])
            row = {
                "method": name,
                "target": "phrase",
                "set": subset,
                "spearman": float(spearman(filled, truth)),
                "low": low,
                "high": high,
                "n": len(truth),
                "covered": int(covered.sum()),
                "coverage": float(covered.mean()),
                "spearman_covered": float(spearman(found[covered], truth[covered])),
                "without_frequency": metrics.partial_spearman(filled, truth, frequency),
                "pearson": metrics.pearson(filled, truth),
                **metrics.detection(filled, truth, calibrated=name in self.on_scale),
            }
            rows.append(row | metrics.compare(own, filled, truth, self.seed) if rows else row)
        return rows
