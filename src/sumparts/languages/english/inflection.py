"""The forms in which an English noun phrase is written."""

import numpy as np
import polars as pl

from sumparts.languages.english.grammar import analyse_phrases
from sumparts.languages.english.keys import irregular_singulars, singular


def inflections(phrases: pl.Series) -> pl.Series:
    """A phrase that is cited in the plural, as "cold feet" is, gets no singular."""
    lower = phrases.str.to_lowercase()
    words = lower.str.extract_all(r"\p{L}[\p{L}\p{M}]*|\d+")
    lengths = words.list.len().cast(pl.Int64).to_numpy()
    spelled = words.filter(lengths > 0).explode(empty_as_null=False)
    places = np.zeros(len(phrases), np.int64)
    places[lengths > 0] = analyse_phrases(spelled, lengths[lengths > 0])[1]
    heads = words.list.get(pl.Series(places), null_on_oob=True).fill_null("")
    # Each word with what stands before it, so that the pieces join up to the phrase again.
    pieces = lower.str.extract_all(r"[^\p{L}\d]*(?:\p{L}[\p{L}\p{M}]*|\d+)|[^\p{L}\d]+")
    forms = []
    for phrase, parts, place, head, plurals in zip(
        lower, pieces.to_list(), places, heads, _plurals(heads).to_list(), strict=True
    ):
        before, after = "".join(parts[: place + 1]).removesuffix(head), "".join(parts[place + 1 :])
        forms.append([phrase, *(before + plural + after for plural in plurals)])
    return pl.Series(forms, dtype=pl.List(pl.String))


def _plurals(nouns: pl.Series) -> pl.Series:
    """Only such as have the noun for their key, so none for a noun that is a plural already."""
    noun = pl.col("noun")
    regular = (
        pl.when(noun.str.ends_with("child"))
        .then(noun + "ren")
        .when(noun.str.contains("[^aeiou]y$"))
        .then(noun.str.head(-1) + "ies")
        .when(noun.str.contains("(?:s|x|z|ch|sh)$"))
        .then(noun + "es")
        .otherwise(noun + "s")
    )
    listed = (
        irregular_singulars()
        .filter(pl.col("word") != pl.col("singular"))
        # The table also maps slips such as "mens".
        .filter(~pl.col("word").str.head(-1).is_in(pl.col("word").implode()))
        .group_by(noun="singular")
        .agg(pl.col("word").sort())
    )
    table = nouns.to_frame("noun").join(listed, on="noun", how="left", maintain_order="left")
    made = table.select(regular).to_series()
    fits = (singular(made) == nouns) & (singular(nouns) == nouns)
    made_list = pl.concat_list(pl.when(fits).then(made)).list.drop_nulls()
    return table.select(pl.coalesce("word", made_list)).to_series()
