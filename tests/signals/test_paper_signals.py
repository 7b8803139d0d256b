import itertools

import numpy as np
import polars as pl
import pytest

from sumparts.embeddings import ball
from sumparts.phrases.parts import Parts
from sumparts.signals.distributional import distributional_signals
from sumparts.signals.hypernymy import HypernymSets, hypernymy_signals
from sumparts.vectors import Vectors


def test_equation_1_and_the_distances():
    signals = distributional_signals(*np.array([[[3.0, 4, 12]], [[2, 0, 0]], [[0, 1, 0]]]))
    expected = {
        "cosine": 0.3807,
        "cosine_head": 4 / 13,
        "l1": -17.5,
        "l2": -(160.25**0.5),
        "linf": -12,
    }
    assert {name: signals[name][0] for name in expected} == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("plain_sum", [False, True])
@pytest.mark.parametrize("seed", range(5))
def test_equation_6_against_three_loops(plain_sum, seed):
    random = np.random.default_rng(seed)
    names = [f"h{n}" for n in range(9)]
    points = dict(zip(names, random.uniform(-0.55, 0.55, (9, 3)), strict=True))
    sets = {"a b": names[:3], "a": names[3:5], "b": names[5:]}
    rows = [(term, name, name) for term, members in sets.items() for name in [*members, "unplaced"]]
    top = pl.DataFrame(rows, schema=["hyponym", "hypernym", "hypernym_text"], orient="row")
    embedding = Vectors(pl.Series(names), np.array([*points.values()]))
    parts = Parts(pl.DataFrame({"n": [0, 1]}), np.array([0, 1]), np.array([0, 1]), np.array([1, 0]))
    signals = hypernymy_signals(
        pl.Series(["a b", "b a"]),
        parts,
        pl.Series(["a", "b"]),
        HypernymSets.of(top, embedding),
        plain_sum=plain_sum,
    )

    def similarity(triple):
        a, b, c = (points[name] for name in triple)
        total = b + c if plain_sum else ball.tangent_sum(b, c)
        if total @ total >= 1:
            return -1
        return 1 / (
            1 + np.arccosh(1 + 2 * ((a - total) ** 2).sum() / (1 - a @ a) / (1 - total @ total))
        )

    best = max(itertools.product(*sets.values()), key=similarity)
    assert signals["poincare"].to_list() == [pytest.approx(similarity(best)), None]
    assert signals.select("^.*_hypernym$").rows() == [best, (None, None, None)]
