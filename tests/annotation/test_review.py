import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sumparts
from sumparts.annotation.review import Review
from sumparts.formats.database import Database


def discovered(phrases):
    place = pl.int_range(pl.len())
    return pl.DataFrame({"phrase": phrases}).with_columns(
        score=place / 100, low=0.0, high=1.0, frequency=place % 3, documents=1,
        kind=pl.lit("phrases"), listed=place % 2 == 0,
    )  # fmt: skip


def phrases_of(page):
    return [row["phrase"] for row in page.rows]


@pytest.fixture(scope="module")
def fifty(tmp_path_factory, english):
    database = Database(tmp_path_factory.mktemp("review") / "project.sqlite")
    return Review(database, english, discovered([f"phrase {n}" for n in range(50)]))


@settings(max_examples=20)
@given(st.sampled_from(["phrase", "score", "frequency"]), st.booleans(), st.integers(7, 60))
def test_pages_hold_every_row_once_and_in_order(fifty, order, descending, limit):
    pages = (
        fifty.page(order=order, descending=descending, offset=offset, limit=limit)
        for offset in range(0, 50, limit)
    )
    rows = [row for page in pages for row in page.rows]
    assert rows == sorted(fifty.page().rows, key=lambda row: row[order], reverse=descending)


def test_search_is_literal_and_knows_plurals(tmp_path, english):
    review = Review(Database(tmp_path / "p"), english, discovered(["cold feet", "100% cotton"]))
    for typed, found in [("Cold  FOOT", ["cold feet"]), ("%", ["100% cotton"]), (".*", [])]:
        assert phrases_of(review.page(search=typed)) == found


def test_decisions_outlive_the_model(tmp_path, english):
    path = tmp_path / "project.sqlite"
    review = Review(Database(path), english, discovered(["red tape", "night owl", "bus stop"]))
    review.decide("red tape", "idiom")
    review.decide("night owl", "fixed term")
    review.decide("bus stop", "literal")
    assert review.decide("bus stop", None) == {"idiom": 1, "fixed term": 1}

    rebuilt = Review(Database(path), english, discovered(["bus stop", "Red tapes"]))
    assert phrases_of(rebuilt.page(shown="idiom")) == ["Red tapes"]
    assert phrases_of(rebuilt.page(shown="undecided")) == ["bus stop"]
    assert phrases_of(rebuilt.page(kind="earlier")) == ["night owl"]


def test_decisions_serve_as_ratings(tmp_path, bundled, english):
    path = tmp_path / "project.sqlite"
    stored = bundled.store.phrases.filter(pl.col("key").str.contains("^[a-z]+ stop$"))
    phrases = stored["key"].head(25).to_list()
    review = Review(Database(path), english, discovered(phrases))
    with pytest.raises(sumparts.DataError, match="no review decisions yet"):
        sumparts.fit(path, tmp_path / "tuned")
    decisions = ["idiom", "fixed term", "not a phrase", *["literal"] * 22]
    for phrase, decision in zip(phrases, decisions, strict=True):
        review.decide(phrase, decision)
    assert len(sumparts.fit(path, tmp_path / "tuned").store.scorer.fitted) == 24
