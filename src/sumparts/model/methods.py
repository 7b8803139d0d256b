"""Each method's scores for a query, in the one record layout that they all share."""

from functools import cache

import polars as pl

from sumparts.config import check_choice
from sumparts.execution import ordered_map, thread_count
from sumparts.model.nesting import heed_inner_phrases
from sumparts.model.queries import Query, all_signals, look_up
from sumparts.model.store import Store
from sumparts.records import Method
from sumparts.scoring.blend import Blend
from sumparts.scoring.interface import PLACES, score_records
from sumparts.scoring.unsupervised import unsupervised_scores
from sumparts.signals.catalogue import AXES, KINDS, LISTED, PAPER, TRIPLE

_PHRASES_AT_ONCE = 50_000
_SIGNALS = [*PAPER, *(name for names in KINDS.values() for name in names if name not in AXES)]


def score_phrases(
    store: Store, phrases: pl.Series, method: Method = "default", sentences: pl.Series | None = None
) -> pl.DataFrame:
    """A record for each phrase as typed. A long list is scored in batches, on every core."""

    def score_batch(batch: pl.Series) -> pl.DataFrame:
        scores = score_query(store, look_up(store, batch), method, sentences)
        return batch.to_frame("phrase").hstack(scores)

    # A phrase's sentences may stand anywhere in the input, so they are read in one batch.
    if sentences is not None or len(phrases) <= _PHRASES_AT_ONCE:
        return score_batch(phrases)
    from threadpoolctl import threadpool_limits

    store.preload()
    starts = range(0, len(phrases), _PHRASES_AT_ONCE)
    batches = (phrases.slice(start, _PHRASES_AT_ONCE) for start in starts)
    # Our threads fill the cores, and the linear algebra library's would only wait on them.
    with threadpool_limits(1, "blas"):
        return pl.concat(ordered_map(score_batch, batches, thread_count(None)))


def score_query(
    store: Store,
    query: Query,
    method: Method,
    sentences: pl.Series | None = None,
    *,
    held_out: bool = False,
) -> pl.DataFrame:
    """The fields of `Score` after `phrase`.

    With `held_out`, a phrase that the scorer was fitted on is scored by a fit without it.
    """
    if method not in ("default", "unsupervised"):
        return paper_records(query, method, store.blend)
    signals = all_signals(store, query, sentences)
    scores = evidence_scores(store, query, signals, method, held_out=held_out)

    def score_inner(inner: Query) -> pl.DataFrame:
        return evidence_scores(store, inner, all_signals(store, inner), method, held_out=held_out)

    scores = heed_inner_phrases(store, query, scores, score_inner)
    if method == "default" and store.has_learner:
        from sumparts.model.learner import stored_learner

        learned = stored_learner(store).scores(query, signals, held_out=held_out)
        scores = scores.drop("low", "high", strict=False).with_columns(learned)
    return _records(query, scores, signals, [*_SIGNALS, "uses"])


def paper_records(
    query: Query, method: Method, blend: Blend, no_vector: pl.Expr | None = None
) -> pl.DataFrame:
    """The records of one of the papers' measures. `no_vector` is the reason for a missing one."""
    check_choice("method", method, Method)
    reason = _why_no_vector() if no_vector is None else no_vector
    scores = _paper_scores(blend, query.stored, method, reason)
    return _records(query, scores, query.stored, list(PAPER))


def _records(
    query: Query, scores: pl.DataFrame, signals: pl.DataFrame, shown: list[str]
) -> pl.DataFrame:
    triple = pl.when(pl.col("poincare").is_not_null()).then(pl.concat_list(TRIPLE))
    values = signals.select(
        pl.col(shown).cast(pl.Float64).round(PLACES), pl.col("frequency").fill_null(0)
    )
    scores = scores.hstack(query.stored.select(triple=triple))
    return score_records(scores, query.parts.phrases, values)


def evidence_scores(
    store: Store, query: Query, signals: pl.DataFrame, method: Method, *, held_out: bool = False
) -> pl.DataFrame:
    """Scores and their `basis` from signals alone, before inner phrases and learners count."""
    if method == "default" and store.scorer:
        scores = store.scorer.predict(
            signals, store.scorer.held_out_fits(query.keys) if held_out else None
        )
    else:
        scores = unsupervised_scores(signals, store.manifest["norms"])
    return scores.hstack(signals.select(basis=_basis()))


@cache
def _basis() -> pl.Expr:
    """Such as "contexts+listing". Each combination is joined once, and not once for each row."""
    present = {
        "contexts": pl.col("uses") > 0,
        "definitions": pl.col("has_definition"),
        "taxonomy": pl.col("class_head").is_not_null(),
        "listing": LISTED,
    }
    labels = [
        "+".join(name for bit, name in enumerate(present) if code >> bit & 1) or "words"
        for code in range(1 << len(present))
    ]
    codes = pl.sum_horizontal(
        flag.cast(pl.UInt32) * (1 << bit) for bit, flag in enumerate(present.values())
    )
    return pl.lit(pl.Series(labels)).gather(codes)


def _why_no_vector() -> pl.Expr:
    return (
        pl.when(pl.col("frequency").fill_null(0) == 0)
        .then(pl.lit("no vector: the phrase is absent from the corpus, or too rare to be mined"))
        .otherwise(
            pl.lit("no vector for the phrase or a word: see --phrases and --min-count of build")
        )
    )


def _paper_scores(
    blend: Blend, signals: pl.DataFrame, method: Method, no_vector: pl.Expr
) -> pl.DataFrame:
    cosine, hypernymy = pl.col("cosine").cast(pl.Float64), pl.col("poincare").cast(pl.Float64)
    by_word = {"head_score": pl.col("cosine_head"), "modifier_score": pl.col("cosine_modifier")}
    if method == "poincare":
        score, basis = hypernymy, pl.lit("hypernyms")
        by_word = {"head_score": pl.col("poincare_head")}
        reason = pl.lit("no hypernyms for the phrase or for one of its words")
    elif method == "paper":
        score = blend.score(cosine, hypernymy)
        blended = hypernymy.is_not_null() & (blend.alpha > 0)
        basis = (
            pl.when(blended).then(pl.lit("cosine+hypernyms")).otherwise(pl.lit("cosine fallback"))
        )
        no_fallback = pl.lit("no hypernyms, and no phrase with them from which to scale a fallback")
        reason = pl.when(cosine.is_null()).then(no_vector).otherwise(no_fallback)
    else:
        score, basis, reason = pl.col(method), pl.lit("vectors"), no_vector
        by_word = by_word if method == "cosine" else {}
    return signals.select(
        score=score, **by_word, basis=basis, reason=pl.when(score.is_null()).then(reason)
    )
