"""Tables that grow with the corpus. DuckDB sums and sorts them, on disk where memory runs out."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from sumparts.errors import UsageError
from sumparts.execution.workers import Workers

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

# With less, DuckDB's threads fill the budget with pages that cannot be written out.
_GIGABYTES_PER_THREAD = 0.25
# Sorting and grouping a part takes several times its size.
_PART_SHARE = 1 / 8


@dataclass(frozen=True)
class LargeTables:
    _database: DuckDBPyConnection
    _gigabytes: float
    _sizes: dict[str, float] = field(default_factory=dict)

    def append(self, name: str, rows: pl.DataFrame) -> None:
        relation = self._database.from_arrow(rows.__arrow_c_stream__())
        (relation.insert_into if name in self._sizes else relation.create)(name)
        self._sizes[name] = self._sizes.get(name, 0) + rows.estimated_size()

    def execute(self, statement: str, **values: object) -> None:
        self._database.execute(statement, values)

    def read(self, query: str, **values: object) -> pl.DataFrame:
        return pl.DataFrame(self._database.sql(query, params=values or None))

    def parts(self, name: str, column: str) -> Iterator[pl.DataFrame]:
        """A table in parts that fit the budget, each with all rows for some values of `column`."""
        count = int(self._sizes[name] / (self._gigabytes * 1e9 * _PART_SHARE)) + 1
        for part in range(count):
            yield self.read(f'FROM {name} WHERE hash("{column}") % {count} = {part}')

    def write(self, query: str, file: Path) -> None:
        self._database.sql(query).write_parquet(str(file), compression="zstd")


@contextmanager
def large_tables(workers: Workers) -> Iterator[LargeTables]:
    import duckdb

    with workers.temporary_folder() as folder:
        settings: dict[str, str | bool | int | float | list[str]] = {
            "memory_limit": f"{workers.memory}GB",
            "temp_directory": str(folder),
            "threads": min(workers.threads, int(workers.memory / _GIGABYTES_PER_THREAD)),
            "autoinstall_known_extensions": False,
        }
        try:
            with duckdb.connect(config=settings) as database:
                database.execute("SET enable_progress_bar = false")
                yield LargeTables(database, workers.memory)
        except duckdb.OutOfMemoryException as error:
            raise UsageError(
                f"the counts fit neither in --memory {workers.memory:g} nor on the disk of "
                f"{folder.parent}; raise the one, or free some of the other"
            ) from error
        except duckdb.IOException as error:
            raise OSError(str(error)) from error
