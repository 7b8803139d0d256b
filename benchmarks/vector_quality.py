"""How good the vectors of `embed` are with its defaults.

python benchmarks/vector_quality.py DATA [cbow|glove|ppmi-svd|...|mammal|noun]...
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from measuring import data_folder, run_process, show

from sumparts.evaluation.metrics import spearman
from sumparts.formats.pairs import read_pairs
from sumparts.formats.vectors import read_vectors
from sumparts.indexing import find_keys
from sumparts.vectors import Vectors, cosine

GRAPHS = {"mammal": "mammal_closure.tsv", "noun": "noun_closure.tsv.xz"}


def similarity(vectors: Vectors, data: Path) -> dict[str, float]:
    figures = {}
    for name, file in {"MEN": "EN-MEN-TR-3k.txt", "SimLex": "EN-SIMLEX-999.txt"}.items():
        rows = [line.split() for line in (data / "checks" / file).read_text().splitlines()]
        first, second, human = pl.DataFrame(rows, orient="row")
        pairs = pl.DataFrame({"ours": cosine(vectors.lookup(first), vectors.lookup(second))})
        known = pairs.with_columns(human=human.cast(pl.Float64)).drop_nans().to_numpy()
        figures[name] = float(spearman(*known.T))
    return figures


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


def with_defaults(name: str, data: Path) -> dict[str, object]:
    graph = data / "checks" / GRAPHS[name] if name in GRAPHS else None
    arguments = ["poincare", graph, "--dim", 10] if graph else [name, data / "en/corpus"]
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "vectors.bin")
        run = run_process(sys.executable, "-m", "sumparts", "embed", *arguments, "-o", output)
        vectors = read_vectors(output, keep_underscores=bool(graph))
    cost = {"model": name, "seconds": run.seconds, "peak MB": round(run.megabytes)}
    if graph:
        return cost | {"MAP": reconstruction(read_pairs(graph), vectors)}
    return cost | similarity(vectors, data)


if __name__ == "__main__":
    for name in sys.argv[2:] or ["cbow", "glove", "ppmi-svd", *GRAPHS]:
        show([with_defaults(name, data_folder())])
