"""Reading the files that a model keeps, which a copy may have cut short or left out."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError

import polars as pl

from sumparts.errors import DataError

# NumPy reads the header of an array as Python.
_FAULTS = (
    OSError, ValueError, KeyError, TypeError, EOFError, SyntaxError, TokenError,
    pl.exceptions.PolarsError, pl.exceptions.PanicException,
)  # fmt: skip


def damaged(path: Path) -> DataError:
    return DataError(f"{path}: missing or damaged; copy the model again or rebuild it")


@contextmanager
def reading(path: Path) -> Iterator[Path]:
    try:
        yield path
    except _FAULTS as error:
        raise damaged(path) from error
