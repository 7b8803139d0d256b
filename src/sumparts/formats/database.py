"""The workbench's project file: one SQLite database of review decisions and rating projects."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sumparts.errors import DataError

SCHEMA_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"smpt")
_MAGIC = b"SQLite format 3\0"
_SECONDS_TO_WAIT = 10
_NOW = "(strftime('%Y-%m-%dT%H:%M:%SZ'))"
_SCHEMA = f"""
CREATE TABLE decisions (
    lang TEXT NOT NULL, key TEXT NOT NULL, phrase TEXT NOT NULL,
    decision TEXT NOT NULL CHECK (decision IN ('idiom', 'fixed term', 'literal', 'not a phrase')),
    time TEXT NOT NULL DEFAULT {_NOW},
    PRIMARY KEY (lang, key)
);
CREATE VIEW rated_decisions AS SELECT
    phrase, decision, lang,
    CASE decision WHEN 'idiom' THEN 0 WHEN 'fixed term' THEN 0.5 WHEN 'literal' THEN 1 END AS score,
    0 AS scale_min, 1 AS scale_max
FROM decisions ORDER BY lang, key;
CREATE TABLE projects (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, lang TEXT NOT NULL,
    scheme TEXT NOT NULL, strategy TEXT NOT NULL, time TEXT NOT NULL DEFAULT {_NOW}
);
CREATE TABLE annotators (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
    name TEXT NOT NULL, secret TEXT NOT NULL UNIQUE,
    UNIQUE (project, name)
);
CREATE TABLE items (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
    key TEXT NOT NULL, phrase TEXT NOT NULL, modifier TEXT, head TEXT, pattern TEXT,
    contexts TEXT NOT NULL,
    UNIQUE (project, key)
);
CREATE TABLE labels (
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    annotator INTEGER NOT NULL REFERENCES annotators ON DELETE CASCADE,
    label INTEGER NOT NULL, modifier_label INTEGER, head_label INTEGER,
    time TEXT NOT NULL DEFAULT {_NOW},
    UNIQUE (annotator, item)
);
CREATE INDEX labels_by_item ON labels (item);
CREATE TABLE rulings (
    item INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE,
    label INTEGER NOT NULL, modifier_label INTEGER, head_label INTEGER,
    time TEXT NOT NULL DEFAULT {_NOW}
);
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {SCHEMA_VERSION}
"""


def is_database(path: Path) -> bool:
    try:
        if not path.is_file():  # Looking into a pipe would use up its first bytes.
            return False
        with path.open("rb") as file:
            return file.read(len(_MAGIC)) == _MAGIC
    except OSError:
        return False


class Database:
    """Threads take turns on one connection. SQLite's rollback journal is kept, and not its
    write-ahead log, so that the one file always holds everything and can be copied."""

    def __init__(self, path: Path, *, create: bool = True) -> None:
        self.path = path
        self._turn = threading.RLock()
        with self._reporting():
            if create and not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.touch(0o600)  # It holds the annotators' secret links.
            self._connection = sqlite3.connect(
                path, timeout=_SECONDS_TO_WAIT, isolation_level=None, check_same_thread=False
            )
            self._connection.row_factory = sqlite3.Row
            self._connection.executescript("PRAGMA synchronous = EXTRA; PRAGMA foreign_keys = ON")
        if create:
            with self.writing() as tables:
                if not tables.execute("SELECT 1 FROM sqlite_master").fetchone():
                    for statement in _SCHEMA.split(";"):
                        tables.execute(statement)
        application, version = self.read(
            "SELECT * FROM pragma_application_id, pragma_user_version"
        )[0]
        if application != _APPLICATION_ID:
            raise DataError(f"{path}: not a sumparts project file; choose another file")
        if version != SCHEMA_VERSION:
            raise DataError(
                f"{path}: schema version {version} is newer than this sumparts reads "
                f"({SCHEMA_VERSION}); upgrade sumparts"
            )

    def read(self, query: str, *values: object) -> list[sqlite3.Row]:
        with self._turn, self._reporting():
            return self._connection.execute(query, values).fetchall()

    def write(self, statement: str, *values: object) -> int:
        """The number of rows that the statement changed."""
        with self.writing() as tables:
            return tables.execute(statement, values).rowcount

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction, which is on the disk when the block ends."""
        with self._turn, self._reporting(), self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield self._connection

    def close(self) -> None:
        with self._turn:
            self._connection.close()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise DataError(
                f"{self.path}: {cause}; the project file must be one that sumparts made, on a "
                "writable disk with free space"
            ) from error


def decision_rows(database: Database) -> list[list[str]]:
    """A header and the review's decisions, with a `score` that makes them a rating table."""
    rows = database.read("SELECT * FROM rated_decisions")
    if not rows:
        raise DataError(
            f"{database.path}: no review decisions yet; make some on the Review page, or download "
            "a project's ratings from the Annotate page"
        )
    return [rows[0].keys(), *(["" if cell is None else str(cell) for cell in row] for row in rows)]
