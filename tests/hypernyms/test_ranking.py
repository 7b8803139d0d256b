import math
import random
from collections import Counter

import polars as pl
import pytest

from sumparts.config import PairSettings
from sumparts.execution.workers import Workers
from sumparts.formats.pairs import NO_PAIRS, read_pairs
from sumparts.hypernyms.ranking import rank_pairs
from sumparts.hypernyms.selection import Hierarchy


@pytest.fixture
def rank(english, tmp_path):
    def ranked(*batches):
        tables = (pl.DataFrame(rows, schema=NO_PAIRS.schema, orient="row") for rows in batches)
        return rank_pairs(tables, english, Workers(), tmp_path / "it's [1]*.parquet")

    return ranked


def test_weights(rank, inputs):
    ranked = rank(read_pairs(inputs / "pairs/count-one.tsv").rows()).collect()
    assert ranked["weight"][0] == pytest.approx(5 / math.log(21))
    last = ranked.select("hyponym", "hypernym", "count", "weight").row(-1)
    assert last == ("swan song", "farewell", 1, pytest.approx(1 / math.log(2)))


def test_spellings_merge_and_self_pairs_go(rank):
    ranked = rank([("hot-dog", "snack", 1), ("snacks", "snack", 9)], [("hot dog", "snack", 3)])
    assert ranked.select("hyponym_text", "count").collect().rows() == [("hot dog", 4)]


def test_pairs_without_counts_stand_first_in_their_order(rank):
    ranked = rank(
        [("oak", "tree", 9)],
        [("yew", "tree", None)],
        [("ash", "tree", None), ("Yews", "tree", None)],
    )
    assert ranked.collect()["hyponym_text"].to_list() == ["yew", "ash", "oak"]


@pytest.mark.parametrize("seed", range(3))
def test_any_cut_into_batches_matches_plain_counting(rank, seed):
    chance = random.Random(seed)
    rows = [(f"x{chance.randrange(40)}", f"h{chance.randrange(9)}", 1) for _ in range(500)]
    counts, totals = Counter(row[:2] for row in rows), Counter(row[1] for row in rows)
    expected = sorted(counts, key=lambda pair: (-counts[pair] / math.log1p(totals[pair[1]]), pair))
    cut = chance.randrange(500)
    ranked = rank(rows[:cut], [], rows[cut:])
    assert ranked.select("hyponym", "hypernym").collect().rows() == expected

    top = Hierarchy.of(ranked, pl.Series(["x1"]), PairSettings(min_count=1, top_k=3)).top
    assert top["hypernym"].to_list() == [above for term, above in expected if term == "x1"][:3]


def test_selection_drops_the_top_but_never_a_target():
    ranked = pl.LazyFrame(
        {
            "hyponym": [f"x{n}" for n in range(200)],
            "hypernym": ["top" if n >= 100 else f"h{n}" for n in range(200)],
            "count": 2,
            "weight": 1.0,
        }
    )

    def chosen(targets, **settings):
        found = Hierarchy.of(ranked, pl.Series(targets, dtype=pl.String), PairSettings(**settings))
        return [int(name[1:]) for name in found.edges["hyponym"]]

    assert chosen([]) == list(range(2, 20))
    assert chosen([], drop_percent=0, top_pairs=3) == [0, 1, 2]
    assert chosen(["x0", "top"], top_percent=0, top_k=3) == [0, 100, 101, 102]
    assert chosen(["x0"], min_count=3) == []
