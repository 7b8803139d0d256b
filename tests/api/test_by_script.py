import polars as pl

import sumparts


def test_a_mixed_list_keeps_its_order(bundled):
    russian = sumparts.load("ru")
    phrases = ["горячая точка", "couch potato", None, "атом водорода", "bus stop"]
    own = [russian, bundled, bundled, russian, bundled]
    expected = pl.concat(m.score_many([phrase]) for m, phrase in zip(own, phrases, strict=True))
    assert sumparts.ByScript().score_many(phrases).equals(expected)
    assert sumparts.ByScript().score_many([]).is_empty()
