"""Merging and weighting hypernym pairs, of which there may be far more than memory holds."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

import polars as pl

from sumparts.execution.spilling import large_tables
from sumparts.execution.workers import Workers
from sumparts.formats.pairs import NO_PAIRS
from sumparts.languages import Language

TERMS = ["hyponym", "hypernym"]

_MERGE = """
CREATE TABLE spellings AS
SELECT key, first(text ORDER BY uses DESC, text) AS text
FROM (
    SELECT key, text, sum(count) AS uses
    FROM (
        SELECT hyponym AS key, hyponym_text AS text, count FROM counted
        UNION ALL SELECT hypernym, hypernym_text, count FROM counted
    )
    GROUP BY ALL
)
GROUP BY key;
CREATE TABLE merged AS
SELECT hyponym, hypernym, sum(count)::BIGINT AS count FROM counted GROUP BY ALL;
DROP TABLE counted;
CREATE TABLE hypernyms AS
SELECT hypernym, text AS hypernym_text, total
FROM (SELECT hypernym, sum(count)::DOUBLE AS total FROM merged GROUP BY hypernym)
JOIN spellings ON key = hypernym;
CREATE TABLE ranked AS
SELECT hyponym, hypernym, text AS hyponym_text, hypernym_text, count,
    count / ln(1 + total) AS weight, NULL::BIGINT AS place
FROM merged JOIN hypernyms USING (hypernym) JOIN spellings ON key = hyponym;
DROP TABLE merged;
DROP TABLE spellings;
INSERT INTO ranked BY NAME
SELECT hyponym, hypernym, min(place) AS place, arg_min(hyponym_text, place) AS hyponym_text,
    arg_min(hypernym_text, place) AS hypernym_text
FROM trusted GROUP BY ALL;
"""
_BEST_FIRST = """
SELECT * EXCLUDE (place) FROM ranked
ORDER BY place NULLS LAST, weight DESC, count DESC, hyponym, hypernym
"""


def rank_pairs(
    batches: Iterable[pl.DataFrame], language: Language, workers: Workers, file: Path
) -> pl.LazyFrame:
    """Write the distinct pairs to a Parquet `file`, the best first.

    The terms become keys, with their commonest spellings in `hyponym_text` and `hypernym_text`.
    Pairs without a `count` come from a lexicon. They are trusted, and stand first in their given
    order. The others have the `weight` n(x, h) / ln(1 + N(h)): the paper's ln N(h) is zero for a
    hypernym seen once.
    """
    rows_before = 0
    with large_tables(workers) as tables:
        keyed = partial(_keyed, language=language)
        for pairs in workers.map(keyed, _at_least_one(batches)):
            listed = pairs.filter(pl.col("count").is_null()).drop("count")
            place = pl.int_range(rows_before, rows_before + len(listed))
            tables.append("trusted", listed.with_columns(place=place))
            tables.append("counted", pairs.drop_nulls("count"))
            rows_before += len(listed)
        tables.execute(_MERGE)
        tables.write(_BEST_FIRST, file)
    return pl.scan_parquet(file, glob=False)


def _at_least_one(batches: Iterable[pl.DataFrame]) -> Iterable[pl.DataFrame]:
    """The empty batch makes the tables, even where there are no others."""
    yield NO_PAIRS
    yield from (pl.concat([NO_PAIRS, batch], how="diagonal_relaxed") for batch in batches)


def _keyed(pairs: pl.DataFrame, language: Language) -> pl.DataFrame:
    spellings = pl.concat(pairs[term] for term in TERMS).unique()
    keys = language.normalise(spellings)
    return pairs.with_columns(
        *(pl.col(term).replace_strict(spellings, keys, return_dtype=pl.String) for term in TERMS),
        *(pl.col(term).alias(f"{term}_text") for term in TERMS),
    ).filter(pl.col("hyponym") != pl.col("hypernym"), *(pl.col(term) != "" for term in TERMS))
