"""A discovered list with its reviewer's decisions, to be searched, sorted and read by the page.

Decisions are stored by key, apart from any model, and so outlive a rebuild.
"""

import threading
from dataclasses import dataclass
from typing import Literal

import polars as pl

from sumparts.errors import UsageError
from sumparts.formats.database import Database
from sumparts.languages import Language
from sumparts.records import Decision

Order = Literal["phrase", "score", "frequency", "documents", "decision"]
Shown = Literal["all", "undecided", Decision]
FIELDS = ("phrase", "score", "low", "high", "frequency", "documents", "kind", "listed")
# The list of the phrases that were decided under another model, and that this one does not find.
EARLIER = "earlier"


@dataclass(frozen=True)
class Page:
    total: int
    """The rows that match, on all pages."""
    rows: list[dict[str, object]]
    kinds: dict[str, int]
    """The size of each list."""
    decided: dict[str, int]


class Review:
    """Holds the list in memory, and writes each decision through to the project file."""

    def __init__(self, database: Database, language: Language, discovered: pl.DataFrame) -> None:
        self._database, self._language = database, language
        self._lock = threading.Lock()
        found = discovered.select(*FIELDS, key=language.normalise(discovered["phrase"]))
        decisions = _stored_decisions(database, language.code)
        self.table = (
            found.unique("key", keep="first", maintain_order=True)
            .join(decisions, on="key", how="full", coalesce=True, maintain_order="left_right")
            .with_columns(
                pl.coalesce("phrase", "phrase_right"),
                pl.col("kind").cast(pl.String).fill_null(EARLIER),
            )
            .drop("phrase_right")
            .with_columns(lower_case=pl.col("phrase").str.to_lowercase())
            .rechunk()
        )
        self._kinds = _counts(self.table["kind"])
        self._orders: dict[tuple[Order, bool], pl.Series] = {}

    def page(
        self,
        *,
        kind: str = "phrases",
        shown: Shown = "all",
        search: str = "",
        unlisted: bool = False,
        order: Order = "score",
        descending: bool = False,
        offset: int = 0,
        limit: int = 50,
    ) -> Page:
        """The rows that pass the filters, from `offset` on.

        Ties keep the order of discovery, so that no row is on two pages.
        """
        table, decision = self.table, pl.col("decision")
        tests = [pl.col("kind").is_not_null() if kind == "all" else pl.col("kind") == kind]
        if shown != "all":
            tests.append(decision.is_null() if shown == "undecided" else decision == shown)
        if unlisted:
            tests.append(~pl.col("listed"))
        if typed := " ".join(search.lower().split()):
            key = self._key(typed) or typed
            as_typed = pl.col("lower_case").str.contains(typed, literal=True)
            tests.append(as_typed | pl.col("key").str.contains(key, literal=True))
        matches = table.select(pl.all_horizontal(tests).fill_null(False)).to_series().to_numpy()
        rows = self._order(table, order, descending).to_numpy()
        rows = rows[matches[rows]]
        chosen = table[rows[offset : offset + limit]].select(*FIELDS, decision)
        return Page(len(rows), chosen.to_dicts(), self._kinds, _counts(table["decision"]))

    def decide(self, phrase: str, decision: Decision | None) -> dict[str, int]:
        """Returns how many phrases now have each decision."""
        key = self._key(phrase)
        with self._lock:
            if (row := self.table["key"].index_of(key)) is None:
                raise UsageError(f"{phrase[:40]!r} is not in the discovered list; reload the page")
            spelling = self.table["phrase"][row]
            save_decision(self._database, self._language.code, key, spelling, decision)
            decisions = self.table["decision"].clone().scatter(row, decision)
            self.table = self.table.with_columns(decisions)
        return _counts(decisions)

    def _key(self, phrase: str) -> str:
        key: str = self._language.normalise(pl.Series([phrase]))[0]
        return key

    def _order(self, table: pl.DataFrame, order: Order, descending: bool) -> pl.Series:
        """Row numbers in that order. Only decisions change, so the other orders are kept."""
        if order == "decision" or (order, descending) not in self._orders:
            column = pl.col("lower_case" if order == "phrase" else order)
            rows = pl.arg_sort_by(
                column, descending=descending, nulls_last=True, maintain_order=True
            )
            self._orders[order, descending] = table.select(rows).to_series()
        return self._orders[order, descending]


def save_decision(
    database: Database, lang: str, key: str, phrase: str, decision: Decision | None
) -> None:
    """None takes a decision back."""
    if decision is None:
        database.write("DELETE FROM decisions WHERE lang = ? AND key = ?", lang, key)
    else:
        database.write(
            "REPLACE INTO decisions (lang, key, phrase, decision) VALUES (?, ?, ?, ?)",
            *(lang, key, phrase, decision),
        )


def _stored_decisions(database: Database, lang: str) -> pl.DataFrame:
    rows = database.read("SELECT key, phrase, decision FROM decisions WHERE lang = ?", lang)
    schema = dict.fromkeys(["key", "phrase", "decision"], pl.String)
    return pl.DataFrame(list(map(tuple, rows)), schema, orient="row")


def _counts(values: pl.Series) -> dict[str, int]:
    return dict(values.drop_nulls().value_counts().sort(values.name).iter_rows())
