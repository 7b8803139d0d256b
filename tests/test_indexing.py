import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from sumparts.indexing import find_keys, remembered_for_few

KEYS = st.text("aéя 𐐷\uffff", max_size=3)


@given(st.sets(KEYS), st.lists(KEYS | st.none(), max_size=40), st.booleans())
def test_sorted_and_unsorted_keys_are_found_alike(keys, wanted, sort):
    series = pl.Series(sorted(keys, reverse=True), dtype=pl.String)
    series = series.sort() if sort else series
    places = {key: place for place, key in enumerate(series)}
    found = find_keys(pl.Series(wanted, dtype=pl.String), series)
    assert found.tolist() == [places.get(key, -1) for key in wanted]


def test_a_remembered_answer_keeps_its_name_and_is_safe_from_its_caller():
    upper = remembered_for_few(lambda strings: strings.str.to_uppercase())
    upper(pl.Series("first", ["a", None])).scatter(0, "spoilt")
    assert upper(pl.Series("next", ["a", None])).to_frame().to_dicts() == [
        {"next": "A"},
        {"next": None},
    ]
