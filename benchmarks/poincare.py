"""Poincare training against gensim on one thread, and how well the defaults rebuild a taxonomy."""

import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from gensim.models.poincare import PoincareModel
from measuring import data_folder, run_process, show, timed

from sumparts.config import PoincareSettings
from sumparts.embeddings.poincare import train_poincare
from sumparts.formats.pairs import read_pairs
from sumparts.formats.vectors import read_vectors
from sumparts.indexing import find_keys
from sumparts.vectors import Vectors


def compare(name: str, pairs: pl.DataFrame, epochs: int) -> dict[str, object]:
    """Our time includes indexing the graph; gensim's does not."""
    peer = PoincareModel(pairs.select("hyponym", "hypernym").rows(), size=50, negative=2, burn_in=0)
    theirs, _ = timed(lambda: peer.train(epochs=epochs))
    ours, _ = timed(lambda: train_poincare(pairs, PoincareSettings(epochs=epochs, burn_in=0)))
    steps = len(pairs) * epochs
    speeds = {"edges/s": round(steps / ours), "gensim edges/s": round(steps / theirs)}
    return {"graph": name, "edges": len(pairs), "epochs": epochs, **speeds, "ratio": theirs / ours}


def reconstruction(pairs: pl.DataFrame, vectors: Vectors) -> float:
    """The mean average precision of each term's hypernyms among its nearest points."""
    ids = pl.DataFrame({side: find_keys(pairs[side], vectors.keys) for side in pairs.columns[:2]})
    points = vectors.matrix.astype(np.float64)
    squares, precisions = np.vecdot(points, points), []
    for term, hypernyms in ids.group_by("hyponym").all().iter_rows():
        # The part of Eq. 4 that changes from one point to the next.
        remoteness = (squares + squares[term] - 2 * (points @ points[term])) / (1 - squares)
        remoteness[term] = np.inf
        wanted = np.sort(remoteness[hypernyms])
        ranks = np.searchsorted(np.sort(remoteness[remoteness <= wanted[-1]]), wanted, "right")
        precisions.append(np.mean(np.arange(1, len(wanted) + 1) / ranks))
    return float(np.mean(precisions))


def with_defaults(file: Path) -> dict[str, object]:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "ball.txt")
        command = ["embed", "poincare", file, "--dim", "10", "-o", output]
        seconds, _ = run_process(sys.executable, "-m", "sumparts", *command)
        precision = reconstruction(read_pairs(file), read_vectors(output, keep_underscores=True))
    return {"graph": file.name, "seconds": seconds, "MAP": precision}


if __name__ == "__main__":
    files = [data_folder() / "checks" / f for f in ("mammal_closure.tsv", "noun_closure.tsv.xz")]
    show([with_defaults(file) for file in files])
    mammals, nouns = map(read_pairs, files)
    train_poincare(mammals, PoincareSettings(epochs=1))  # Loads the kernels.
    show([compare("mammals", mammals, 50), compare("nouns", nouns, 3)])
