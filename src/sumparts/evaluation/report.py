"""`evaluate`: a method's agreement with human ratings, beside the baselines that it must beat."""

import logging
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from sumparts.api.by_script import ByScript
from sumparts.api.model import Model, load
from sumparts.arrays import Flags, Floats
from sumparts.config import check_range
from sumparts.errors import DataError
from sumparts.evaluation import metrics
from sumparts.evaluation.metrics import fill_gaps, spearman
from sumparts.formats.phrases import Direction, as_ratings, read_phrases
from sumparts.formats.rating_sets import named_set
from sumparts.formats.streams import Source
from sumparts.model.learner import stored_learner
from sumparts.model.methods import score_query
from sumparts.model.queries import look_up
from sumparts.records import Method
from sumparts.scoring.interface import PhraseScorer
from sumparts.scoring.scorer import ALL_RATINGS

_NO_SIGNALS = ("frequency", "uses")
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
    """A row for the method, for each baseline and, where the words are rated, for each word.

    `spearman` is signed and over every rated phrase; one without a score takes the median. `gap`
    is the method's lead over a baseline, such as the method `against`. The first row lists the
    `worst` errors in each direction. With no `model`, the script of a phrase picks a bundled one.
    `sentences` has a `phrase` and a `sentence` column, and adds to the evidence as in `score`.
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
        return _held_out(scorer, asked["phrase"], given, chosen).head(len(ratings))

    scores = scores_by(method)
    _warn_of_weak_ground(ratings, scores)
    if scorer and (caveat := scorer.caveat(method)):
        log.warning(caveat)
    if fitted := int(scores["fitted"].sum()):
        log.warning(
            f"the scorer was fitted on {fitted:,} of these {len(ratings):,} phrases; their scores "
            "here are out of fold, from fits that did not see their ratings"
        )

    truth, signals = ratings["rating"].to_numpy(), scores["signals"].struct.unnest()
    own = scores["score"].to_numpy()
    frequency = signals["uses" if "uses" in signals.columns else "frequency"].to_numpy()
    values = {name: signals[name].to_numpy() for name in signals.columns if name not in _NO_SIGNALS}
    best = max(
        (name for name in values if not np.array_equal(values[name], own, equal_nan=True)),
        key=lambda name: np.nan_to_num(spearman(fill_gaps(values[name]), truth), nan=-1),
        default=None,
    )
    baselines = {"frequency": frequency} if np.ptp(np.nan_to_num(frequency)) else {}
    against = against or ("cosine" if method == "paper" else None)
    if best and best != against:
        baselines[f"best signal: {best}"] = values[best]
    if against:
        baselines[against] = scores_by(against)["score"].to_numpy()

    on_scale = _FROM_0_TO_1 if scores["basis"].ne("vectors").any() else ()
    judge = _Judge(truth, frequency, on_scale, seed)
    rows = judge.rows(method, own, baselines, np.ones(len(truth), bool), "full")
    inside = ((scores["low"] <= truth) & (scores["high"] >= truth)).mean()
    rows[0] |= {"interval_coverage": inside, "out_of_fold": fitted}
    if rows[0]["high"] < 0:
        log.warning("the scores run against the ratings; check what --higher-is should be")
    if method in ("paper", "poincare"):
        reduced = np.isfinite([values["cosine"], values["poincare"]]).all(axis=0)
        if reduced.sum() >= _FEWEST_REDUCED:
            rival = against or "cosine"
            others: dict[str, Floats] = {rival: baselines.get(rival, values["cosine"])}
            rows += judge.rows(method, own, others, np.asarray(reduced), "reduced")

    for role in ("head", "modifier"):
        rated = ratings.get_column(f"{role}_rating", default=pl.Series([None], dtype=pl.Float64))
        if rated.count() > 1 and scores[f"{role}_score"].count():
            by_word = _Judge(rated.to_numpy(), frequency, on_scale, seed)
            known = rated.is_not_null().to_numpy()
            row = by_word.rows(method, scores[f"{role}_score"].to_numpy(), {}, known, "full")[0]
            rows.append(row | {"target": role})

    listed = ratings.select("phrase", pl.col("rating").round(4), scores["score"]).to_struct()
    above, below = (
        listed.gather(found).implode() for found in metrics.worst_errors(own, truth, worst)
    )
    first = pl.int_range(pl.len()) == 0
    return pl.DataFrame(rows).with_columns(
        pl.selectors.float().fill_nan(None).round(4),
        too_literal=pl.when(first).then(above),
        too_idiomatic=pl.when(first).then(below),
    )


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


def _warn_of_weak_ground(ratings: pl.DataFrame, scores: pl.DataFrame) -> None:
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


def _held_out(
    scorer: PhraseScorer | None, phrases: pl.Series, sentences: pl.Series | None, method: Method
) -> pl.DataFrame:
    """Scores from fits that never saw the phrase, and whether the scorer was `fitted` to it."""
    if scorer is None:

        def of_language(own: Model, rows: pl.Series) -> pl.DataFrame:
            given = None if sentences is None else sentences.filter(rows)
            return _held_out(own, phrases.filter(rows), given, method)

        return ByScript().apply(phrases, of_language)
    if not isinstance(scorer, Model):
        return scorer.score_many(phrases, method, sentences=sentences).with_columns(fitted=False)
    store, fitted = scorer.store, np.zeros(len(phrases), bool)
    query = look_up(store, phrases)
    if method == "default" and store.manifest.get("learner"):
        fitted = stored_learner(store).has_seen(query.keys)
    elif method == "default" and store.scorer:
        fitted = store.scorer.held_out_fits(query.keys) != ALL_RATINGS
    return score_query(store, query, method, sentences, held_out=True).with_columns(fitted=fitted)


@dataclass(frozen=True)
class _Judge:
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
