"""Poincare training against gensim on one thread, and how well the defaults rebuild a taxonomy."""

from dataclasses import replace

import numpy as np
import polars as pl
from gensim.models.poincare import PoincareModel
from measuring import data_folder, show, timed
from sklearn.metrics import average_precision_score

from sumparts.config import TAXONOMY, PoincareSettings
from sumparts.embeddings import ball
from sumparts.embeddings.poincare import train_poincare
from sumparts.formats.pairs import read_pairs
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
    terms, hypernyms = (find_keys(pairs[side], vectors.keys) for side in ("hyponym", "hypernym"))
    precisions = []
    for term in np.unique(terms):
        related = np.isin(np.arange(len(vectors.keys)), hypernyms[terms == term])
        distances = ball.distance(vectors.matrix[term], vectors.matrix)
        precisions.append(
            average_precision_score(np.delete(related, term), -np.delete(distances, term))
        )
    return float(np.mean(precisions))


if __name__ == "__main__":
    checks = data_folder() / "checks"
    mammals, nouns = (read_pairs(checks / f) for f in ("mammal_closure.tsv", "noun_closure.tsv.xz"))
    vectors = train_poincare(mammals, replace(TAXONOMY, dim=10))
    show([{"mammals, 10-d, embed's defaults: MAP": reconstruction(mammals, vectors)}])
    show([compare("mammals", mammals, 50), compare("nouns", nouns, 3)])
