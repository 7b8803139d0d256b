"""One letter for each token: the string on which Hearst patterns are matched."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from sumparts.arrays import Integers
from sumparts.languages.tokens import Tokens


def classify(tokens: Tokens, rules: Sequence[tuple[pl.Expr, str]]) -> Integers:
    """The letter of the first rule that fits each token's type, or else a full stop."""
    letter = pl.coalesce(*[pl.when(fits).then(ord(name)) for fits, name in rules], ord("."))
    return tokens.column(letter.cast(pl.UInt8))


def mark_cues(
    letters: Integers, tokens: Tokens, word: pl.Expr, cues: Sequence[tuple[list[str], str]]
) -> None:
    """Give the first word of each cue its letter, and the others "_". The longest cue wins."""
    numbers = {name: n for n, name in enumerate({name for words, _ in cues for name in words})}
    ids = tokens.column(word.replace_strict(numbers, default=-1, return_dtype=pl.Int16))
    ids = np.append(ids, -1)
    possible = np.flatnonzero(ids >= 0)
    for words, letter in sorted(cues, key=lambda cue: -len(cue[0])):
        starts = possible
        for place, name in enumerate(words):
            starts = starts[ids[starts + place] == numbers[name]]
        for place in range(len(words)):
            letters[starts + place] = ord("_" if place else letter)
            ids[starts + place] = -1
