"""PPMI-SVD: positive pointwise mutual information with contexts, reduced to a few dimensions."""

import numpy as np
from scipy.sparse import csr_array
from sklearn.utils.extmath import randomized_svd

from sumparts.arrays import Flags, Floats
from sumparts.config import VectorSettings
from sumparts.embeddings.cooccurrence import Cooccurrences
from sumparts.errors import DataError
from sumparts.progress import progress_bar

# Both from Levy et al. 2015: smoothing keeps rare contexts from having the highest PMI.
_CONTEXT_POWER = 0.75
_SINGULAR_VALUE_POWER = 0.5
_POWER_ITERATIONS = 3


def ppmi_matrix(counts: Cooccurrences, is_context: Flags) -> csr_array:
    """A row for each word and a column for each context."""
    size, columns = len(is_context), np.cumsum(is_context, dtype=np.int32) - 1
    of_words, of_contexts = np.zeros((2, size))
    for band in counts.bands():
        weights = band["linear"] * is_context[band["column"]]
        of_words += np.bincount(band["row"], weights, size)
        of_contexts += np.bincount(band["column"], weights, size)
    if not of_words.any():
        raise DataError("no word is frequent enough to be a context; lower --min-context-count")
    shares = of_contexts**_CONTEXT_POWER / (of_contexts**_CONTEXT_POWER).sum()
    pieces = []
    for band in counts.bands():
        expected = of_words[band["row"]] * shares[band["column"]]
        positive = np.flatnonzero(is_context[band["column"]] & (band["linear"] > expected))
        cells = band[positive]
        values = np.log(cells["linear"] / expected[positive], dtype=np.float32)
        pieces.append((values, cells["row"].copy(), columns[cells["column"]]))
    values, rows, places = map(np.concatenate, zip(*pieces, strict=True))
    del pieces
    return csr_array((values, (rows, places)), shape=(size, columns[-1] + 1))


def train_ppmi_svd(
    counts: Cooccurrences,
    is_context: Flags,
    settings: VectorSettings,
    random: np.random.Generator,
) -> Floats:
    """Dimensions past the rank of the matrix are zero."""
    with progress_bar("Factorising", None, "steps"):
        left, singular, _ = randomized_svd(
            ppmi_matrix(counts, is_context),
            settings.dim,
            n_iter=_POWER_ITERATIONS,
            random_state=int(random.integers(1 << 32)),
        )
    left *= singular**_SINGULAR_VALUE_POWER
    return np.pad(left, ((0, 0), (0, settings.dim - left.shape[1])))
