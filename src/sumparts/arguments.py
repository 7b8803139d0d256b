"""Lists of phrases and sentences from a caller, checked and turned into Polars series."""

from collections.abc import Iterable

import polars as pl

from sumparts.errors import UsageError


def phrases_and_sentences(
    phrases: Iterable[str | None], sentences: Iterable[str | None] | None
) -> tuple[pl.Series, pl.Series | None]:
    """As `paired`, where the sentences are optional."""
    return (strings(phrases, "phrases"), None) if sentences is None else paired(phrases, sentences)


def paired(
    phrases: Iterable[str | None], sentences: Iterable[str | None]
) -> tuple[pl.Series, pl.Series]:
    """Phrases with one sentence each."""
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


def single_spaced(sentences: pl.Series) -> pl.Series:
    """With one space for each run of white space, control characters and zero-width spaces."""
    return sentences.str.replace_all(r"[\s\p{Cc}\u200b\ufeff]+", " ")
