"""How many idioms the first 100 labels find on Farahmand, in each order of labelling; and the
agreement of its four judges."""

import tempfile
from dataclasses import asdict
from pathlib import Path

import numpy as np
from measuring import data_folder, show

import sumparts
from sumparts.annotation.agreement import agreement
from sumparts.annotation.next_item import Pool
from sumparts.formats.ratings import read_ratings

LABELS = 100
# Three or four of the judges.
IDIOM = 0.25


def simulate(pool, strategy, truth):
    """The rows labelled, when each label is the judges' majority."""
    rows = np.array([], np.int64)
    for _ in range(LABELS):
        rows = np.append(rows, pool.choose(strategy, rows, truth[rows]))
    return rows


def main():
    folder = data_folder() / "ratings"
    rated = read_ratings(folder / "en-farahmand.tsv")
    idiom = rated["rating"].to_numpy() <= IDIOM
    truth, by_chance = 1.0 - idiom, LABELS * idiom.mean()

    bundled = sumparts.load("en")
    keys = bundled.store.language.normalise
    others = read_ratings(folder / "en-reddy-plus-plus.tsv")
    others = others.filter(~keys(others["phrase"]).is_in(keys(rated["phrase"]).implode()))
    with tempfile.TemporaryDirectory() as scratch:
        unseen = sumparts.fit(others, Path(scratch, "model"))
        pools = {
            "fitted on Reddy++ alone": Pool.of(unseen.store, rated["phrase"]),
            "unsupervised": Pool.of(bundled.store, rated["phrase"], "unsupervised"),
        }

    results = []
    for scorer, pool in pools.items():
        orders = {
            "random (mean of 200)": [
                np.random.default_rng(seed).permutation(len(truth))[:LABELS] for seed in range(200)
            ],
            "idiomatic, never refitted": [pool.scores.argsort()[:LABELS]],
            "idiomatic": [simulate(pool, "idiomatic", truth)],
            "uncertain": [simulate(pool, "uncertain", truth)],
        }
        for order, runs in orders.items():
            found = np.mean([idiom[rows].sum() for rows in runs])
            results.append(
                {
                    "scorer": scorer,
                    "order": order,
                    "idioms": found,
                    "times_random": found / by_chance,
                }
            )
    print(f"{idiom.sum()} idioms among {len(idiom)} phrases")
    show(results)
    figures = asdict(agreement(folder / "en-farahmand.tsv"))
    show([{name: value for name, value in figures.items() if name != "pairs"}])


if __name__ == "__main__":
    main()
