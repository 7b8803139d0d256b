"""A reviewer's decisions. They are kept by key, apart from any model, and so outlive a rebuild."""

from typing import Literal, get_args

import polars as pl

from sumparts.errors import DataError
from sumparts.formats.database import Database
from sumparts.formats.phrases import read_phrases
from sumparts.formats.streams import Source
from sumparts.languages import Language

Decision = Literal["idiom", "fixed term", "literal", "not a phrase"]


def decide(database: Database, lang: str, key: str, phrase: str, decision: Decision | None) -> None:
    """None takes a decision back."""
    if decision is None:
        database.write("DELETE FROM decisions WHERE lang = ? AND key = ?", lang, key)
    else:
        database.write(
            "REPLACE INTO decisions (lang, key, phrase, decision) VALUES (?, ?, ?, ?)",
            *(lang, key, phrase, decision),
        )


def stored_decisions(database: Database, lang: str) -> pl.DataFrame:
    rows = database.read("SELECT key, phrase, decision FROM decisions WHERE lang = ?", lang)
    schema = dict.fromkeys(["key", "phrase", "decision"], pl.String)
    return pl.DataFrame(list(map(tuple, rows)), schema, orient="row")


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
    if lang is not None:
        rows = rows.filter(lang.str.strip_chars().str.to_lowercase().is_in(["", language.code]))
    return rows.filter(pl.col("decision") != "").unique("key", keep="last", maintain_order=True)
