"""The forms in which an English noun phrase is written."""

import numpy as np
import polars as pl

from sumparts.languages.english.grammar import analyse_phrases
from sumparts.languages.english.keys import irregular_singulars, singular

_ABLAUT = "men|feet|teeth|mice|geese"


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
    """Only such as have the noun for their key, so none for a noun that is a plural already.

    Where there are two, both are given: a rule is better for a form too many than one too few.
    """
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
        # The table also maps slips such as "mens" and "bagses".
        .filter(~pl.col("word").str.contains(f"(?:{_ABLAUT}|children)s$"))
        .filter(~pl.col("word").is_in((pl.col("singular") + "ses").implode()))
        .filter(pl.col("word") != pl.col("singular"))
        .group_by(noun="singular")
        .agg(pl.col("word").sort())
    )
    table = nouns.to_frame("noun").join(listed, on="noun", how="left", maintain_order="left")
    made, irregular = table.select(regular).to_series(), pl.col("word").fill_null([])
    changes_vowel = irregular.list.join(" ").str.contains(f"^(?:{_ABLAUT}|women)$")
    fits = pl.lit((singular(made) == nouns) & (singular(nouns) == nouns)) & ~changes_vowel
    plurals = pl.concat_list(irregular, pl.when(fits).then(made)).list.drop_nulls()
    return table.select(plurals.list.unique(maintain_order=True)).to_series()
