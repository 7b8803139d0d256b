"""What the tagger knows of a word type: hashes of the word, its affixes and its shape."""

import numpy as np
import polars as pl

from sumparts.arrays import Integers

# FNV-1a. Library hashes may change between versions, and stored weights would not follow.
_FNV_START, _FNV_PRIME = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)
# Hashing takes a step for each byte of the longest word, and no word this long was learned.
_LONGEST_WORD = 500
_SUFFIX_LENGTHS, _PREFIX_LENGTH = (1, 2, 3, 4), 3


def describe_types(types: pl.DataFrame) -> Integers:
    """A row for each type, in the columns that `features.py` names, then a row of zeros that
    stands for the edge of a sentence."""
    forms = types["form"].str.replace_all("’", "'", literal=True)
    words = forms.str.to_lowercase()
    shapes = _shapes(forms) + (types["space"] == "").cast(pl.String)
    text, starts, ends = _end_to_end(words)
    columns = [
        _hash_spans(text, starts, ends),
        *(_hash_spans(text, ends - _sizes(words.str.tail(n)), ends) for n in _SUFFIX_LENGTHS),
        _hash_spans(text, starts, starts + _sizes(words.str.head(_PREFIX_LENGTH))),
        _hash_spans(*_end_to_end(shapes)),
    ]
    return np.pad(np.stack(columns, axis=1), ((0, 1), (0, 0)))


def _shapes(forms: pl.Series) -> pl.Series:
    """The shape of "Paris" is "Xx", and that of "HTML5" is "XXd"."""
    # Most words have one of two shapes, and skip the costly steps.
    usual = pl.Series(["x", "Xx"]).gather((forms < "a").cast(pl.UInt32))
    unusual = (~forms.str.contains("^[A-Z]?[a-z]+$")).arg_true()
    return usual.scatter(
        unusual,
        forms.gather(unusual)
        .str.replace_all(r"\p{Ll}+", "x")
        .str.replace_all(r"\p{Lu}", "X")
        .str.replace_all("XXX+", "XX")
        .str.replace_all(r"\p{N}+", "d"),
    )


def _sizes(strings: pl.Series) -> Integers:
    return strings.str.len_bytes().cast(pl.Int64).to_numpy()


def _end_to_end(strings: pl.Series) -> tuple[Integers, Integers, Integers]:
    """The bytes of all the strings, and where each starts and ends among them."""
    sizes = _sizes(strings)
    ends = np.cumsum(sizes)
    return np.frombuffer(strings.str.join("").item().encode(), np.uint8), ends - sizes, ends


def _hash_spans(text: Integers, starts: Integers, ends: Integers) -> Integers:
    """All spans advance together, a byte at a time. They are sorted so that those still running
    are a slice."""
    sizes = np.minimum(ends - starts, _LONGEST_WORD).astype(np.uint16)
    order = np.argsort(sizes, kind="stable")
    positions, states = starts[order], np.full(len(order), _FNV_START)
    for step, finished in enumerate(np.cumsum(np.bincount(sizes))[:-1]):
        running = states[finished:]
        running ^= text[step:].take(positions[finished:])
        running *= _FNV_PRIME
    hashes = np.empty_like(states)
    hashes[order] = states
    return hashes
