"""The phrase's own vector against those of its words: Eq. 1 and the distances of Puzyrev et al."""

import numpy as np

from sumparts.arrays import Floats
from sumparts.vectors import cosine, unit


def distributional_signals(phrase: Floats, modifier: Floats, head: Floats) -> dict[str, Floats]:
    """Rows of one space, as trained. Distances are negated, so that higher is more literal."""
    gap = np.abs(phrase - (modifier + head) / 2)
    return {
        "cosine": cosine(phrase, unit(modifier) + unit(head)),
        "cosine_modifier": cosine(phrase, modifier),
        "cosine_head": cosine(phrase, head),
        "l1": -gap.sum(axis=1),
        "l2": -np.sqrt(np.vecdot(gap, gap)),
        "linf": -gap.max(axis=1),
    }
