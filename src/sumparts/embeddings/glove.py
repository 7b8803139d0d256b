"""GloVe (Pennington et al. 2014): vectors whose dot products fit the log co-occurrence counts."""

from pathlib import Path

import numpy as np

from sumparts.arrays import Floats
from sumparts.config import VectorSettings
from sumparts.embeddings.cooccurrence import Cooccurrences
from sumparts.embeddings.initial import random_rows
from sumparts.embeddings.kernels import glove as kernels
from sumparts.embeddings.kernels.sampling import random_state
from sumparts.execution import ordered_map
from sumparts.progress import progress_bar


def train_glove(
    counts: Cooccurrences,
    size: int,
    settings: VectorSettings,
    threads: int,
    random: np.random.Generator,
) -> Floats:
    dim, seed = settings.dim, int(random.integers(1 << 32))
    words, contexts = (
        kernels.Side(random_rows(size, dim, 0.5 / dim**0.5, random), kernels.new_scalars(size))
        for _ in range(2)
    )
    bands = len(counts.files)
    schedule = np.concatenate([random.permutation(bands) for _ in range(settings.epochs)])

    def run(job: tuple[int, Path]) -> None:
        cells, state = np.load(job[1], mmap_mode="c"), random_state(seed, job[0])
        chosen = np.empty(len(cells) + 1, cells.dtype)
        chosen = chosen[: kernels.choose_cells(np.asarray(cells), state, chosen)]
        kernels.train_cells(chosen, words, contexts, settings.x_max, settings.rate)

    jobs = enumerate(counts.files[band] for band in schedule)
    with progress_bar("Training vectors", len(schedule), "bands") as advance:
        for _ in ordered_map(run, jobs, threads):
            advance(1)
    vectors: Floats = (words.vectors + contexts.vectors)[:, :dim]
    return vectors
