"""PPMI-SVD: positive pointwise mutual information with contexts, reduced to a few dimensions."""

import tempfile
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array, get_index_dtype
from sklearn.utils.extmath import randomized_svd

from sumparts.arrays import Flags, Floats
from sumparts.config import VectorSettings
from sumparts.embeddings.cooccurrence import Cooccurrences
from sumparts.errors import DataError
from sumparts.execution.paging import passing_through
from sumparts.progress import progress_bar

# Both from Levy et al. 2015: smoothing keeps rare contexts from having the highest PMI.
_CONTEXT_POWER = 0.75
_SINGULAR_VALUE_POWER = 0.5
_POWER_ITERATIONS = 3


def ppmi_matrix(counts: Cooccurrences, is_context: Flags, folder: Path) -> csr_array:
    """A column for each context, and a row for each word in `counts.row_order`. The cells are
    mapped from files in `folder`."""
    size, columns = len(is_context), np.cumsum(is_context, dtype=np.int32) - 1
    of_words, of_contexts = np.zeros((2, size))
    cell_count = 0
    for band in counts.bands():
        cell_count += len(band)
        weights = band["linear"] * is_context[band["column"]]
        of_words += np.bincount(band["row"], weights, size)
        of_contexts += np.bincount(band["column"], weights, size)
    if not of_words.any():
        raise DataError("no word is frequent enough to be a context; lower --min-context-count")
    shares = of_contexts**_CONTEXT_POWER / (of_contexts**_CONTEXT_POWER).sum()
    # SciPy would copy the indices into memory if they were not of the type that it wants.
    index_type = get_index_dtype(maxval=max(cell_count, size))
    row_sizes = np.zeros(size, index_type)
    with (folder / "values").open("wb") as values, (folder / "columns").open("wb") as places:
        for band in counts.bands():
            expected = of_words[band["row"]] * shares[band["column"]]
            positive = np.flatnonzero(is_context[band["column"]] & (band["linear"] > expected))
            cells = band[positive]
            np.log(cells["linear"] / expected[positive], dtype=np.float32).tofile(values)
            columns[cells["column"]].astype(index_type).tofile(places)
            row_sizes += np.bincount(cells["row"], minlength=size)
    bounds = np.append(0, np.cumsum(row_sizes[counts.row_order(size)])).astype(index_type)
    shape = size, int(columns[-1]) + 1
    if not bounds[-1]:  # An empty file cannot be mapped.
        return csr_array((np.zeros(0, np.float32), bounds[:0], bounds), shape=shape)
    mapped = np.memmap(values.name, np.float32, "r"), np.memmap(places.name, index_type, "r")
    return csr_array((*mapped, bounds), shape=shape)


def train_ppmi_svd(
    counts: Cooccurrences,
    is_context: Flags,
    settings: VectorSettings,
    random: np.random.Generator,
) -> Floats:
    """Dimensions past the rank of the matrix are zero."""
    with (
        progress_bar("Factorising", None, "steps"),
        tempfile.TemporaryDirectory(dir=counts.files[0].parent) as folder,
    ):
        matrix = ppmi_matrix(counts, is_context, Path(folder))
        with passing_through(matrix.data, matrix.indices):
            left, singular, _ = randomized_svd(
                matrix,
                settings.dim,
                n_iter=_POWER_ITERATIONS,
                random_state=int(random.integers(1 << 32)),
            )
        del matrix
    vectors = np.zeros((len(left), settings.dim), np.float32)
    vectors[counts.row_order(len(left)), : len(singular)] = left * singular**_SINGULAR_VALUE_POWER
    return vectors
