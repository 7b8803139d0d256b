"""Co-occurrence counts for GloVe and PPMI-SVD, which one pass gives with both their decays.

Memory follows the vocabulary: the text, its index and the counts are files. The matrix is cut into
bands of rows with a bounded number of cells, and each thread holds one band.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sumparts.arrays import Integers
from sumparts.config import VectorSettings
from sumparts.embeddings.kernels import cooccurrence as kernels
from sumparts.embeddings.kernels.sampling import random_state
from sumparts.embeddings.kernels.word2vec import subsample
from sumparts.embeddings.vocabulary import Vocabulary
from sumparts.errors import DataError
from sumparts.execution import ordered_map
from sumparts.execution.paging import passing_through
from sumparts.progress import progress_bar

Cells = NDArray[np.void]
"""Records of `kernels.CELL`."""
_BAND_CELLS = 1 << 22


@dataclass(frozen=True)
class Cooccurrences:
    files: list[Path]

    def bands(self) -> Iterator[Cells]:
        return map(np.load, self.files)

    def row_order(self, size: int) -> Integers:
        """The rows as the bands hold them, one band after another."""
        return np.argsort(np.arange(size) % len(self.files), kind="stable")


def count_cooccurrences(
    ids: Integers,
    vocabulary: Vocabulary,
    settings: VectorSettings,
    folder: Path,
    threads: int,
    seed: int,
) -> Cooccurrences:
    def on_disk(name: str, size: int, kind: type[np.integer]) -> Integers:
        with (folder / name).open("wb") as file:
            # Written out, because a mapped hole in a full disk would kill the process.
            for start in range(0, size + 1, _BAND_CELLS):
                np.zeros(min(_BAND_CELLS, size + 1 - start), kind).tofile(file)
        return np.asarray(np.memmap(folder / name, kind, "r+"))

    size, keep = len(vocabulary.keys), vocabulary.keep_thresholds(settings.sample)
    words = on_disk("words", len(ids), np.int32)
    with passing_through(ids, words):
        words = words[: subsample(ids, vocabulary.rows, keep, random_state(seed), words)]
    first, positions = np.zeros(size + 2, np.int64), on_disk("positions", len(words), np.int64)
    with passing_through(words, positions):
        kernels.index_words(words, first, positions)
    uses = np.diff(first[:-1])
    most_cells = np.minimum(2 * settings.window * uses, size)
    # Rows fall in frequency, so every n-th of them makes bands of nearly one size, and each
    # band is a fair sample for gradient descent.
    band_count = int(most_cells.sum()) // _BAND_CELLS + 1

    def count_band(band: int) -> int:
        rows = np.arange(band, size, band_count)
        cells = np.empty(most_cells[rows].sum() + 1, kernels.CELL)
        sums, touched = np.zeros((size, 2)), np.zeros(size + 1, np.int32)
        found = kernels.count_rows(
            words, first, positions, rows, settings.window, sums, touched, cells
        )
        np.save(folder / f"{band}.npy", cells[:found])
        advance(int(uses[rows].sum()))
        return found

    with (
        passing_through(words, positions),
        progress_bar("Counting co-occurrences", int(uses.sum()), "words") as advance,
    ):
        if not sum(ordered_map(count_band, range(band_count), threads)):
            remedy = "give more text, or --sample 0" if settings.sample else "give more text"
            raise DataError(f"no two frequent words share a sentence; {remedy}")
    return Cooccurrences([folder / f"{band}.npy" for band in range(band_count)])
