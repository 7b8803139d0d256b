"""The word2vec text and binary formats."""

from pathlib import Path

import numpy as np
import polars as pl

from sumparts.errors import DataError, UsageError
from sumparts.formats.atomic import replacing
from sumparts.vectors import Vectors

_ROWS_AT_ONCE = 20_000


def check_vector_path(path: Path) -> None:
    if path.suffix.lower() not in (".txt", ".vec", ".bin") or path.is_dir():
        raise UsageError(
            f"-o {path}: name a file that ends in .txt or .vec (text) or .bin (binary)"
        )


def write_vectors(vectors: Vectors, path: Path) -> None:
    """Spaces in a key are written as underscores, since a space ends the key in both formats."""
    check_vector_path(path)
    keys = vectors.keys.str.replace_all(r"[ \t\r\n]", "_")
    if keys.is_duplicated().any():
        clash = keys.filter(keys.is_duplicated())[0]
        raise DataError(f"two terms would both be written as {clash!r}; spell them alike")
    with replacing(path) as draft, draft.open("wb") as file:
        file.write("{} {}\n".format(*vectors.matrix.shape).encode())
        for start in range(0, len(keys), _ROWS_AT_ONCE):
            names = keys.slice(start, _ROWS_AT_ONCE)
            rows = np.ascontiguousarray(vectors.matrix[start : start + _ROWS_AT_ONCE], "<f4")
            if path.suffix.lower() == ".bin":
                file.writelines(
                    b"%b %b\n" % (name.encode(), row.tobytes())
                    for name, row in zip(names, rows, strict=True)
                )
            else:
                table = names.to_frame("key").hstack(pl.DataFrame(rows, orient="row"))
                table.write_csv(file, include_header=False, separator=" ", quote_style="never")
