"""The phrase's own vector against those of its words: Eq. 1 and the distances of Puzyrev et al."""

import numpy as np

from sumparts.arrays import Floats
from sumparts.vectors import cosine, unit


def distributional_signals(
    phrase: Floats, modifier: Floats, head: Floats, head_weight: float = 0.5
) -> dict[str, Floats]:
    """Rows of one space, as trained. Distances are negated, so that higher is more literal."""
    modifier_weight = 1 - head_weight
    gap = np.abs(phrase - (modifier_weight * modifier + head_weight * head))
    return {
        "cosine": cosine(phrase, modifier_weight * unit(modifier) + head_weight * unit(head)),
        "cosine_modifier": cosine(phrase, modifier),
        "cosine_head": cosine(phrase, head),
        "l1": -gap.sum(axis=1),
        "l2": -np.sqrt(np.vecdot(gap, gap)),
        "linf": -gap.max(axis=1),
    }
