import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from sumparts.indexing import find_keys

KEYS = st.text("aéя 𐐷\uffff", max_size=3)


@given(st.sets(KEYS), st.lists(KEYS | st.none(), max_size=40), st.booleans())
def test_sorted_and_unsorted_keys_are_found_alike(keys, wanted, sort):
    series = pl.Series(sorted(keys, reverse=True), dtype=pl.String)
    series = series.sort() if sort else series
    places = {key: place for place, key in enumerate(series)}
    found = find_keys(pl.Series(wanted, dtype=pl.String), series)
    assert found.tolist() == [places.get(key, -1) for key in wanted]
