"""What a model and an encoder share: `score`, and the checks on their arguments."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

import polars as pl

from sumparts.errors import UsageError
from sumparts.records import Method, Score


class Scoring(ABC):
    def score(
        self, phrase: str, method: Method = "default", *, sentences: Iterable[str] = ()
    ) -> Score:
        """Score one phrase. `sentences` that use it are added to the evidence."""
        given = [sentences] if isinstance(sentences, str) else list(sentences)
        scores = self.score_many([phrase] * (len(given) or 1), method, sentences=given or None)
        return Score(**scores.row(0, named=True))

    def caveat(self, method: Method) -> str | None:
        """Why a comparison with ratings might flatter this method."""
        return None

    @abstractmethod
    def score_many(
        self,
        phrases: Iterable[str | None],
        method: Method = "default",
        *,
        sentences: Iterable[str | None] | None = None,
    ) -> pl.DataFrame: ...


def rows_of(
    phrases: Iterable[str | None], sentences: Iterable[str | None] | None
) -> tuple[pl.Series, pl.Series | None]:
    return (strings(phrases, "phrases"), None) if sentences is None else paired(phrases, sentences)


def paired(
    phrases: Iterable[str | None], sentences: Iterable[str | None]
) -> tuple[pl.Series, pl.Series]:
    typed, given = strings(phrases, "phrases"), strings(sentences, "sentences")
    if len(given) != len(typed):
        raise UsageError(f"{len(typed)} phrases but {len(given)} sentences; give one for each")
    return typed, given


def one_or_many(phrases: str | Iterable[str | None]) -> pl.Series:
    return strings([phrases] if isinstance(phrases, str) else phrases, "phrases")


def strings(values: Iterable[str | None], name: str) -> pl.Series:
    if isinstance(values, str):
        raise UsageError(f"{name} must be a list of strings; for one phrase, call score")
    items = values if isinstance(values, pl.Series | list) else list(values)
    try:
        return pl.Series(name, items, dtype=pl.String)
    except (TypeError, UnicodeError) as error:
        raise UsageError(
            f"{name} must be valid text; one is of another type or encoding"
        ) from error
