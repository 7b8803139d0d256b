import sqlite3

import pytest

import sumparts
from sumparts.formats.database import Database


def test_only_a_project_file_of_this_version_is_opened(tmp_path):
    notes, foreign, newer = (tmp_path / name for name in ("notes.txt", "foreign.db", "newer.db"))
    notes.write_text("red tape\n" * 100)
    Database(newer).close()
    for path, statement in [(foreign, "CREATE TABLE t (x)"), (newer, "PRAGMA user_version = 99")]:
        sqlite3.connect(path).executescript(statement).connection.close()
    for path, message in [(notes, "not a database"), (foreign, "not a sumparts"), (newer, "newer")]:
        before = path.read_bytes()
        with pytest.raises(sumparts.DataError, match=message):
            Database(path)
        assert path.read_bytes() == before
