"""A rating project: a sample of phrases, its annotators, their labels and a moderator's rulings."""

import json
import secrets
import sqlite3
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass
from typing import Literal

import polars as pl

from sumparts.annotation.schemes import HIGHEST, LABELS, LITERAL, Scheme, parse_labels
from sumparts.errors import DataError, UsageError
from sumparts.formats.database import Database
from sumparts.formats.labels import without_repeats
from sumparts.formats.tables import Table
from sumparts.languages import Language

Strategy = Literal["random", "idiomatic", "uncertain"]
MOST_ITEMS = 20_000
MOST_ANNOTATORS = 50
LONGEST_NAME = 80
_ITEM_FIELDS = ("key", "phrase", "modifier", "head", "pattern")
_NUMBERS = dict.fromkeys(LABELS, pl.Int64)


@dataclass(frozen=True)
class Label:
    label: int
    """A class, or how literal the phrase is from 0 to 5."""
    modifier_label: int | None = None
    head_label: int | None = None


@dataclass(frozen=True)
class Item:
    id: int
    phrase: str
    modifier: str | None
    head: str | None
    contexts: list[list[str]]
    """Each is the text before the phrase, the phrase as it stands there, and the text after."""


@dataclass(frozen=True)
class Annotator:
    id: int
    project: int
    name: str
    secret: str


@dataclass(frozen=True)
class Project:
    database: Database
    id: int
    name: str
    lang: str
    scheme: Scheme
    strategy: Strategy

    def annotators(self) -> list[Annotator]:
        rows = self.database.read("SELECT * FROM annotators WHERE project = ? ORDER BY id", self.id)
        return [Annotator(*row) for row in rows]

    def add_annotators(self, names: Iterable[str]) -> None:
        with self.database.writing() as tables:
            _add_annotators(tables, self.id, names)

    def renew_secret(self, annotator: int) -> None:
        """The annotator's old link stops working."""
        statement = "UPDATE annotators SET secret = ? WHERE id = ? AND project = ?"
        if not self.database.write(statement, new_secret(), annotator, self.id):
            raise UsageError(f"{self.name} has no annotator {annotator}; reload the page")

    def items(self) -> pl.DataFrame:
        """In the order of the sample, without their contexts."""
        schema = {"item": pl.Int64, **dict.fromkeys(_ITEM_FIELDS, pl.String)}
        fields = ", ".join(_ITEM_FIELDS)
        return self._table(f"SELECT id, {fields} FROM items WHERE project = ? ORDER BY id", schema)

    def item(self, number: int) -> Item:
        rows = self.database.read(
            "SELECT id, phrase, modifier, head, contexts FROM items WHERE id = ? AND project = ?",
            *(number, self.id),
        )
        if not rows:
            raise UsageError(f"{self.name} has no item {number}; reload the page")
        return Item(**{**rows[0], "contexts": json.loads(rows[0]["contexts"])})

    def contexts(self) -> pl.DataFrame:
        """A row for each context: `phrase`, `sentence`, and the sentence's three parts."""
        parts = ("left", "match", "right")
        rows = self.database.read(
            "SELECT phrase, contexts FROM items WHERE project = ? ORDER BY id", self.id
        )
        lines = [(phrase, "".join(c), *c) for phrase, stored in rows for c in json.loads(stored)]
        schema = dict.fromkeys(["phrase", "sentence", *parts], pl.String)
        return pl.DataFrame(lines, schema, orient="row")

    def item_ids(self) -> pl.Series:
        query = "SELECT id FROM items WHERE project = ? ORDER BY id"
        return self._table(query, {"item": pl.Int64})["item"]

    def labels(self, annotator: Annotator | None = None) -> pl.DataFrame:
        """`item`, `annotator` and the `LABELS`, in the order in which they were first given."""
        return self._table(
            "SELECT item, name, label, modifier_label, head_label FROM labels "
            "JOIN annotators ON id = annotator "
            "WHERE project = ? AND id = coalesce(?, id) ORDER BY labels.rowid",
            {"item": pl.Int64, "annotator": pl.String, **_NUMBERS},
            annotator and annotator.id,
        )

    def mean_labels(self) -> pl.DataFrame:
        """Each labelled `item` with its mean `rating`, from 0 (idiomatic) to 1.

        An ambiguous phrase is literal in some contexts, and stands halfway.
        """
        return self._table(
            "SELECT item, avg(iif(label > ?2, 0.5, 1.0 * label / ?2)) FROM items "
            "JOIN labels ON id = item WHERE project = ?1 GROUP BY item ORDER BY item",
            {"item": pl.Int64, "rating": pl.Float64},
            LITERAL[self.scheme],
        )

    def rulings(self) -> pl.DataFrame:
        return self._table(
            "SELECT item, label, modifier_label, head_label FROM rulings "
            "JOIN items ON id = item WHERE project = ?",
            {"item": pl.Int64, **_NUMBERS},
        )

    def label(self, annotator: Annotator, item: int, label: Label | None) -> None:
        """None takes a label back."""
        self._check(item, label)
        with self.database.writing() as tables:
            if label is None:
                statement = "DELETE FROM labels WHERE item = ? AND annotator = ?"
                tables.execute(statement, (item, annotator.id))
            else:
                _write_labels(tables, [(item, annotator.id, *astuple(label))])

    def rule(self, item: int, label: Label | None) -> None:
        """The moderator's ruling outranks the labels, and leaves them as they are."""
        self._check(item, label)
        if label is None:
            self.database.write("DELETE FROM rulings WHERE item = ?", item)
        else:
            self.database.write(
                "REPLACE INTO rulings (item, label, modifier_label, head_label) "
                "VALUES (?, ?, ?, ?)",
                *(item, *astuple(label)),
            )

    def import_labels(self, table: Table, language: Language) -> int:
        """Add all the labels of a table from `read_labels`, or none. New names join the project."""
        items, phrases = self.items(), table.cells["phrase"]
        numbers = language.normalise(phrases).replace_strict(
            items["key"], items["item"], default=None
        )
        table.require(numbers.is_not_null(), phrases, "a phrase of this project")
        rows = table.cells.select(numbers.alias("item"), pl.col("annotator").str.to_lowercase())
        rows = without_repeats(table, rows.hstack(parse_labels(table, self.scheme)))
        with self.database.writing() as tables:
            _add_annotators(tables, self.id, table.cells["annotator"].unique(maintain_order=True))
            ids = {annotator.name.lower(): annotator.id for annotator in self.annotators()}
            _write_labels(tables, [(item, ids[who], *rest) for item, who, *rest in rows.rows()])
        return len(rows)

    def delete(self) -> None:
        self.database.write("DELETE FROM projects WHERE id = ?", self.id)

    def _check(self, item: int, label: Label | None) -> None:
        self.item(item)
        values = [] if label is None else [v for v in astuple(label) if v is not None]
        if not all(0 <= value <= HIGHEST[self.scheme] for value in values):
            raise UsageError(f"labels in {self.name} run from 0 to {HIGHEST[self.scheme]}")
        if self.scheme == "classes" and len(values) > 1:
            raise UsageError(f"{self.name} has no labels for single words; give only label")

    def _table(
        self, query: str, schema: dict[str, type[pl.DataType]], *values: object
    ) -> pl.DataFrame:
        return pl.DataFrame(
            list(map(tuple, self.database.read(query, self.id, *values))), schema, orient="row"
        )


def new_secret() -> str:
    return secrets.token_urlsafe(24)


def projects(database: Database) -> dict[int, Project]:
    rows = database.read("SELECT id, name, lang, scheme, strategy FROM projects ORDER BY id")
    return {row["id"]: Project(database, *row) for row in rows}


def find_annotator(database: Database, secret: str) -> Annotator | None:
    rows = database.read("SELECT * FROM annotators WHERE secret = ?", secret)
    return Annotator(*rows[0]) if rows else None


def check_new_name(database: Database, name: str) -> None:
    if database.read("SELECT 1 FROM projects WHERE name = ?", name):
        raise UsageError(f"there is already a project named {name}; choose another name")


def create_project(
    database: Database,
    name: str,
    sample: pl.DataFrame,
    annotators: Sequence[str],
    *,
    lang: str,
    scheme: Scheme = "classes",
    strategy: Strategy = "random",
) -> Project:
    """`sample` is as `annotation.samples` makes it."""
    with database.writing() as tables:
        check_new_name(database, name)
        number = tables.execute(
            "INSERT INTO projects (name, lang, scheme, strategy) VALUES (?, ?, ?, ?)",
            (name, lang, scheme, strategy),
        ).lastrowid
        assert number is not None
        _add_annotators(tables, number, annotators)
        tables.executemany(
            f"INSERT INTO items (project, {', '.join(_ITEM_FIELDS)}, contexts) "
            "VALUES (?, ?, ?, ?, ?, ?, ?)",
            [
                (number, *fields, json.dumps(contexts or [], ensure_ascii=False))
                for *fields, contexts in sample.select(*_ITEM_FIELDS, "contexts").iter_rows()
            ],
        )
    return Project(database, number, name, lang, scheme, strategy)


def _add_annotators(tables: sqlite3.Connection, project: int, names: Iterable[str]) -> None:
    """Names that differ only in case or spacing are one annotator."""
    present = tables.execute("SELECT name FROM annotators WHERE project = ?", (project,))
    known = {name.lower() for (name,) in present}
    for name in (" ".join(unicodedata.normalize("NFKC", name).split()) for name in names):
        if not 0 < len(name) <= LONGEST_NAME:
            raise DataError(f"an annotator's name must have 1 to {LONGEST_NAME} characters")
        if name.lower() not in known:
            known.add(name.lower())
            tables.execute(
                "INSERT INTO annotators (project, name, secret) VALUES (?, ?, ?)",
                (project, name, new_secret()),
            )
        if len(known) > MOST_ANNOTATORS:
            raise DataError(f"a project has {MOST_ANNOTATORS} annotators at most; start another")


def _write_labels(tables: sqlite3.Connection, rows: list[tuple[int | None, ...]]) -> None:
    tables.executemany(
        "INSERT INTO labels (item, annotator, label, modifier_label, head_label) "
        "VALUES (?, ?, ?, ?, ?) ON CONFLICT (annotator, item) DO UPDATE SET "
        "(label, modifier_label, head_label, time) = "
        "(excluded.label, excluded.modifier_label, excluded.head_label, excluded.time)",
        rows,
    )
