"""What a model, an encoder and plain vectors share: `score`, `score_many`, and their records."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import fields

import polars as pl

from sumparts.records import Method, Score

NUMBERS = ("score", "low", "high", "head_score", "modifier_score")
PLACES = 4
_OPTIONAL_FIELDS = {
    **dict.fromkeys(NUMBERS, pl.Float64()),
    "reason": pl.String(),
    "triple": pl.List(pl.String),
}


class PhraseScorer(ABC):
    def score(
        self, phrase: str, method: Method = "default", *, sentences: Iterable[str] = ()
    ) -> Score:
        """Score one phrase, from 0 (idiomatic) to 1 (literal).

        Args:
            phrase: In any case or inflection.
            method: "default", "unsupervised", or one of the papers' raw measures.
            sentences: Sentences that use the phrase, as added evidence.
        """
        given = [sentences] if isinstance(sentences, str) else list(sentences)
        scores = self.score_many([phrase] * (len(given) or 1), method, sentences=given or None)
        return Score(**scores.row(0, named=True))

    @abstractmethod
    def score_many(
        self,
        phrases: Iterable[str | None],
        method: Method = "default",
        *,
        sentences: Iterable[str | None] | None = None,
    ) -> pl.DataFrame:
        """A row for each phrase, in order, with the fields of `Score`."""

    def caveat(self, method: Method) -> str | None:
        """Why a comparison with ratings might flatter this method, for `evaluate` to report."""
        return None


def score_records(scores: pl.DataFrame, parts: pl.DataFrame, signals: pl.DataFrame) -> pl.DataFrame:
    """The fields of `Score` after `phrase`, from three tables with a row for each phrase.

    `scores` has `basis`, and any of `NUMBERS`, `reason` and `triple`. `parts` has `head`,
    `modifier` and a `reason` of its own, which comes first. A phrase with a reason gets no score.
    """
    complete = scores.with_columns(
        (pl.col(name) if name in scores else pl.lit(None)).cast(kind).alias(name)
        for name, kind in _OPTIONAL_FIELDS.items()
    )
    reason = pl.coalesce(parts["reason"], "reason")
    records = complete.with_columns(
        pl.when(reason.is_null()).then(pl.col(NUMBERS).round(PLACES)),
        pl.when(reason.is_null()).then("basis"),
        reason,
        parts["head"],
        parts["modifier"],
        signals.to_struct("signals"),
    )
    return records[[field.name for field in fields(Score)[1:]]]
