"""Which dictionaries list a phrase. They seldom list one whose meaning is obvious."""

import polars as pl

from sumparts.lexicon import Lexicon


def listing_signals(keys: pl.Series, senses: pl.DataFrame, lexicon: Lexicon) -> pl.DataFrame:
    """1 or 0 for each kind of entry. `senses` are the phrases' own."""
    entries = lexicon.senses.drop_nulls("key")
    outside_wordnet = entries.filter(pl.col("synset").is_null())
    # A capitalised entry is a name or a title that happens to have the same words.
    common = outside_wordnet.filter(~pl.col("headword").str.contains(r"\s\p{Lu}"))
    rows = pl.int_range(len(keys), dtype=pl.UInt32, eager=True)
    flags = {
        "in_wordnet": rows.is_in(senses.drop_nulls("synset")["row"].implode()),
        "in_dictionary": keys.is_in(common["key"].implode()),
        "defined": keys.is_in(outside_wordnet.drop_nulls("definition")["key"].implode()),
        "listed_idiom": keys.is_in(entries.filter("is_idiom")["key"].implode()),
    }
    return pl.DataFrame(flags).cast(pl.Float32)
