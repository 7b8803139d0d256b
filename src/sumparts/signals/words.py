"""Signals that need only the words of a phrase, and so exist for a phrase never seen."""

import numpy as np
import polars as pl

from sumparts.arrays import Floats, Integers
from sumparts.phrases.parts import Parts
from sumparts.signals.catalogue import FAMILY_TRAITS, WORD_AXES, WORD_TRAITS, from_stored
from sumparts.signals.space import WordSpace, encode
from sumparts.vectors import blocks


def word_signals(parts: Parts, space: WordSpace, partners: Integers) -> pl.DataFrame:
    """Each word's traits in its role, and two signals of the pair: `word_similarity`, the words'
    cosine, and `word_fit`, how usual such a modifier is for this head."""
    signals: dict[str, Floats] = {}
    codes, lengths, places = {}, {}, {}
    for role, ids in parts.roles.items():
        words, places[role] = _distinct(ids, len(space.codes))
        codes[role] = space.codes[words]
        vectors = codes[role].astype(np.float32)
        lengths[role] = _lengths(vectors)
        stored = (*WORD_TRAITS, *(f"{trait}_{role}" for trait in FAMILY_TRAITS))
        traits = space.table[list(stored)][words].select(from_stored(stored)).to_numpy().T
        axes = space.along_axes(vectors)[:, : len(WORD_AXES)].T / lengths[role]
        for name, values in zip(
            (*WORD_TRAITS, *FAMILY_TRAITS, *WORD_AXES), (*traits, *axes), strict=True
        ):
            signals[f"{name}_{role}"] = np.ascontiguousarray(values)[places[role]]

    expected = encode(codes["head"].astype(np.float32) @ partners.astype(np.float32))
    modifiers, heads = places.values()
    for name, other in {"word_similarity": codes["head"], "word_fit": expected}.items():
        dots = [
            np.vecdot(
                codes["modifier"][modifiers[part]].astype(np.float32),
                other[heads[part]].astype(np.float32),
            )
            for part in blocks(len(heads))
        ]
        both = lengths["modifier"][modifiers] * _lengths(other.astype(np.float32))[heads]
        signals[name] = np.concatenate(dots) / both
    return parts.by_phrase(signals)


def _lengths(codes: Floats) -> Floats:
    lengths: Floats = np.sqrt(np.maximum(np.vecdot(codes, codes), 1))
    return lengths


def _distinct(ids: Integers, size: int) -> tuple[Integers, Integers]:
    """The ids that occur, and the place of each among them."""
    if 100 * len(ids) < size:
        return np.unique(ids, return_inverse=True)
    # For many ids, marking them in a table is quicker than the sort in `np.unique`.
    used = np.zeros(size, bool)
    used[ids] = True
    return np.flatnonzero(used), (np.cumsum(used) - 1)[ids]
