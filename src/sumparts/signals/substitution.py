"""A phrase among those that share one of its words.

"Bus stop" has "tram stop" and "train stop" beside it, used in much the same way. There is no
"sofa potato", and "couch potato" is not used like "baked potato".
"""

import numpy as np
import polars as pl

from sumparts.arrays import Flags, Floats
from sumparts.phrases.parts import Parts
from sumparts.signals.catalogue import trust
from sumparts.signals.space import WordSpace
from sumparts.vectors import cosine, unit

_NEAREST = 5
_LARGEST_FAMILY = 1000
# How much more a close substitute counts than a distant one.
_SHARPNESS = 8


def substitution_signals(
    contexts: Floats, uses: Floats, parts: Parts, space: WordSpace, attested: Flags
) -> pl.DataFrame:
    """With one word kept (the suffix names it) and the other replaced:

    `substitutes_*`: how like the replaced word its nearest attested substitutes are;
    `rivals_*`: the log of their uses over the phrase's own;
    `analogy_*`: the cosine of the phrase's contexts with theirs.

    `attested` marks the phrases that may stand as substitutes.
    """
    signals: dict[str, Floats] = {}
    pair_uses = uses[parts.rows]
    weights = trust(pair_uses).astype(np.float32)
    for (role, kept), replaced in zip(
        parts.roles.items(), (parts.heads, parts.modifiers), strict=True
    ):
        nearest, rivals, analogy = np.full((3, len(kept)), np.nan, np.float32)
        order = np.lexsort((-pair_uses, kept))
        for family in np.split(order, np.flatnonzero(np.diff(kept[order])) + 1):
            others = family[attested[parts.rows[family]]][:_LARGEST_FAMILY]
            if not len(others):
                nearest[family] = 0
                continue
            likeness = space.vectors[replaced[family]] @ space.vectors[replaced[others]].T
            np.maximum(likeness, 0, out=likeness)
            itself = replaced[family, None] == replaced[others]
            likeness[itself] = 0
            nearest[family] = np.sort(likeness)[:, -_NEAREST:].sum(axis=1) / _NEAREST
            rival_uses = np.square(np.square(likeness)) @ pair_uses[others].astype(np.float32)
            rivals[family] = np.log((rival_uses + 0.1) / (pair_uses[family] + 1))
            votes = np.exp(_SHARPNESS * likeness) * weights[others]
            votes[itself] = 0
            expected = votes @ np.nan_to_num(unit(contexts[parts.rows[others]]))
            analogy[family] = cosine(expected, contexts[parts.rows[family]])
        signals |= {
            f"substitutes_{role}": nearest,
            f"rivals_{role}": rivals,
            f"analogy_{role}": analogy,
        }
    return parts.by_phrase(signals)
