"""A reviewer's decisions, which choose the phrases of an export."""

import logging
from typing import get_args

import polars as pl

from sumparts.errors import DataError
from sumparts.formats.phrases import read_phrases
from sumparts.formats.streams import Source
from sumparts.languages import Language
from sumparts.records import Decision

log = logging.getLogger(__name__)


def read_decisions(source: Source, language: Language, encoding: str | None = None) -> pl.DataFrame:
    """`key`, `phrase` and `decision` from a project file or a table.

    Undecided rows and those of other languages are left out. A phrase's last decision counts.
    """
    table = read_phrases(source, encoding)
    typed, lang = table.column("decision", "label"), table.column("lang")
    if typed is None:
        raise DataError(f"{table.name}: no column named decision; add one beside the phrases")
    decisions = typed.str.to_lowercase().str.replace_all(r"[\s_-]+", " ").str.strip_chars()
    choices = get_args(Decision)
    table.require(decisions.is_in(["", *choices]), typed, f"one of {', '.join(choices)}")
    phrases = table.cells["phrase"]
    rows = pl.DataFrame(
        {"key": language.normalise(phrases), "phrase": phrases, "decision": decisions}
    )
    decided = own = rows.filter(decisions != "")
    if lang is not None:
        is_own = lang.str.strip_chars().str.to_lowercase().is_in(["", language.code])
        own = rows.filter(decisions != "", is_own)
    last = own.unique("key", keep="last", maintain_order=True)
    for before, after, kind in [
        (rows, decided, "with no decision"),
        (decided, own, f"of other languages than {language.code}"),
        (own, last, "whose phrase is decided again further down"),
    ]:
        if skipped := len(before) - len(after):
            log.warning(f"{table.name}: skipped {skipped:,} row(s) {kind}")
    return last
