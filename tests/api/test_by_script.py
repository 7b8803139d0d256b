import polars as pl

import sumparts


def test_a_mixed_list_keeps_its_order(bundled):
    russian = sumparts.load("ru")
    phrases = ["горячая точка", "couch potato", None, "атом водорода", "bus stop"]
    own = [russian, bundled, bundled, russian, bundled]
    expected = pl.concat(m.score_many([phrase]) for m, phrase in zip(own, phrases, strict=True))
    assert sumparts.ByScript().score_many(phrases).equals(expected)
    assert sumparts.ByScript().score_many([]).is_empty()


def test_a_long_list_with_mixed_and_unmixed_stretches_keeps_its_order():
    phrases = [f"bus {number}" for number in range(32_000)]
    for row in [0, 9_999, *range(20_000, 30_000), 31_999]:
        phrases[row] = f"атом {row}"
    assert sumparts.ByScript().score_many(phrases)["phrase"].to_list() == phrases
