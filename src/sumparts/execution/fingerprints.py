"""Short names for inputs, settings and code, which change whenever those do."""

import dataclasses
import hashlib
import json
import os
import secrets
from collections.abc import Iterable
from functools import cache
from importlib import metadata
from pathlib import Path

import numpy as np
import polars as pl

_PACKAGE = Path(__file__).parents[1]
# Those whose upgrade can change the tokens or the lemmas of a text.
_TEXT_LIBRARIES = ("mwparserfromhell", "polars", "pymorphy3-dicts-ru", "simplemma")


def fingerprint(*inputs: object) -> str:
    """Of JSON values, dataclasses, arrays and tables, by their content."""
    return hashlib.sha256(json.dumps(inputs, default=_content).encode()).hexdigest()[:24]


def _content(value: object) -> object:
    if isinstance(value, pl.DataFrame | pl.Series):
        table = pl.DataFrame(value)
        return table.columns, table.hash_rows().to_numpy() if len(table) else None
    if isinstance(value, np.ndarray):
        return value.shape, hashlib.sha256(np.ascontiguousarray(value).data).hexdigest()
    if isinstance(value, bytes):
        return hashlib.sha256(value).hexdigest()
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    raise TypeError(f"no fingerprint for {type(value)}")


def file_digest(source: str | os.PathLike[str]) -> str | None:
    """The SHA-256 of a file; None for a folder or a pipe."""
    if not Path(source).is_file():
        return None
    with Path(source).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def files_fingerprint(sources: Iterable[str | os.PathLike[str]]) -> str:
    """Of files and of all that folders hold. A pipe can be read only once, and is new each time."""
    paths = (file for path in map(Path, sources) for file in [path, *sorted(path.rglob("*"))])
    return fingerprint([file_digest(f) or secrets.token_hex() for f in paths if not f.is_dir()])


@cache
def code_fingerprint() -> str:
    """The version number is not enough: a clone keeps it from one commit to the next."""
    files = sorted({*_PACKAGE.rglob("*.py"), *_PACKAGE.glob("languages/**/*.*")})
    code = files_fingerprint(file for file in files if "__pycache__" not in file.parts)
    return fingerprint(code, [metadata.version(name) for name in _TEXT_LIBRARIES])
