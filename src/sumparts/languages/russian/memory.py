"""What is known of the words met so far, so that each is analysed once in a process."""

import threading
from collections.abc import Callable

import numpy as np
import polars as pl

from sumparts.indexing import spread

# Common words come early in any text, so a full memory keeps what it has. This takes 100 MB.
_MOST_WORDS = 300_000
_MOST_CHUNKS = 32


class WordMemory:
    """Stands in for `analyse`, which gives rows in the order of their `word` number."""

    def __init__(self, analyse: Callable[[pl.Series], pl.DataFrame]) -> None:
        self._analyse = analyse
        self._lock = threading.Lock()
        self._numbers: dict[str, int] = {}
        self._rows = pl.DataFrame()
        self._bounds = np.zeros(1, np.int64)

    def __call__(self, words: pl.Series, *columns: str) -> pl.DataFrame:
        """With `columns`, only those are fetched."""
        with self._lock:
            numbers = np.array([self._numbers.get(word, -1) for word in words.to_list()], np.int64)
            rows, bounds = self._rows, self._bounds
        if len(new := np.flatnonzero(numbers < 0)) or rows.is_empty():
            found = self._analyse(words.gather(new))
            counts = np.bincount(found["word"].to_numpy())
            self._keep(words.gather(new), found, counts)
            numbers[new] = len(bounds) - 1 + np.arange(len(new))
            rows, bounds = _joined(rows, bounds, found, counts)
        rows = rows.select(columns) if columns else rows
        counts = bounds[numbers + 1] - bounds[numbers]
        owners = np.repeat(np.arange(len(words), dtype=np.int32), counts)
        return rows[bounds[numbers][owners] + spread(counts)[1]].with_columns(word=owners)

    def _keep(self, words: pl.Series, found: pl.DataFrame, counts: np.ndarray) -> None:
        with self._lock:
            if (size := len(self._bounds) - 1) < _MOST_WORDS:
                self._numbers.update(
                    zip(words.to_list(), range(size, size + len(words)), strict=True)
                )
                rows, self._bounds = _joined(self._rows, self._bounds, found, counts)
                self._rows = rows.rechunk() if rows.n_chunks() > _MOST_CHUNKS else rows


def _joined(
    rows: pl.DataFrame, bounds: np.ndarray, found: pl.DataFrame, counts: np.ndarray
) -> tuple[pl.DataFrame, np.ndarray]:
    table = rows.vstack(found) if len(rows) else found
    return table, np.append(bounds, bounds[-1] + np.cumsum(counts))
