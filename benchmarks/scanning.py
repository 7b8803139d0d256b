"""How well `scan` judges a use: python benchmarks/scanning.py DATA"""

from pathlib import Path

import numpy as np
import polars as pl
from measuring import data_folder, show
from sklearn.metrics import f1_score
from sklearn.model_selection import GroupKFold

import sumparts
from sumparts.formats.phrases import read_phrases
from sumparts.scanning.sentences import sentence_cues
from sumparts.scoring.logistic import fit_weights, probability


def accuracy(data: Path, model: sumparts.Model) -> list[dict[str, object]]:
    """No fold's weights saw its phrases, and no score its phrase's rating. A row in which the
    phrase is not found counts as an error."""
    table = read_phrases(data / "ratings/en-astitch-in-context.tsv").cells
    _, cues = sentence_cues(model.store, table["phrase"], table["sentence"], held_out=True)
    literal, found = table["label"] != "idiomatic", cues["score"].is_not_null()
    groups = table["phrase"].rank("dense").to_numpy()

    def out_of_fold(features: pl.DataFrame) -> np.ndarray:
        judged = np.empty(len(table))
        for train, test in GroupKFold(10).split(groups, groups=groups):
            train = train[found[train]]
            judged[test] = probability(features[test], fit_weights(features[train], literal[train]))
        return judged

    def row(name: str, judged: np.ndarray, among: np.ndarray) -> dict[str, object]:
        truth = literal.to_numpy()
        said = np.where(np.isnan(judged), ~truth, judged >= 0.5)
        random, phrases = np.random.default_rng(0), np.unique(groups)

        def f1(rows: np.ndarray, weights: np.ndarray | None = None) -> float:
            return f1_score(truth[rows], said[rows], average="macro", sample_weight=weights)

        draws = (
            np.bincount(random.choice(phrases, len(phrases)), minlength=groups.max() + 1)
            for _ in range(200)
        )
        low, high = np.quantile([f1(among, draw[groups[among]]) for draw in draws], [0.025, 0.975])
        return {
            "cues": name, "rows": among.sum(), "macro F1": f1(among), "low": low, "high": high,
            "where found": f1(among & found.to_numpy()),
            "idioms judged literal": (judged >= 0.5)[among & found.to_numpy() & ~truth].mean(),
        }  # fmt: skip

    every, plain = np.ones(len(table), bool), (cues["capitalised"] != 1).fill_null(True).to_numpy()
    judged = out_of_fold(cues)
    print(f"found in {found.sum():,} of {len(found):,} sentences")
    return [
        row("all", judged, every),
        row("all, uses in lower case", judged, plain),
        row("score alone", out_of_fold(cues.select("score", "plainness")), every),
        row(
            "score, capitals",
            out_of_fold(cues.select("score", "plainness", "capitalised", "in_longer_name")),
            every,
        ),
    ]


if __name__ == "__main__":
    show(accuracy(data_folder(), sumparts.load("en")))
