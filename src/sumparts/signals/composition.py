"""How well a composition function, learned on all phrases, predicts this phrase's contexts."""

import numpy as np
import polars as pl

from sumparts.arrays import Floats, Integers
from sumparts.phrases.parts import Parts
from sumparts.signals.space import WordSpace
from sumparts.vectors import blocks, cosine, ridge, unit

_TRAINING_USES = 10
_MOST_EXAMPLES = 100_000
_PENALTY = 10.0


def composition_signals(
    contexts: Floats, uses: Floats, parts: Parts, space: WordSpace
) -> pl.DataFrame:
    """Most phrases are literal, so what is learned is literal composition (Yazdani et al. 2015)."""

    def inputs(pairs: Integers | slice) -> Floats:
        modifier, head = (space.vectors[ids[pairs]] for ids in parts.roles.values())
        return np.hstack([modifier, head, modifier * head * np.float32(np.sqrt(head.shape[1]))])

    examples = np.flatnonzero(uses[parts.rows] >= _TRAINING_USES)
    examples = examples[:: len(examples) // _MOST_EXAMPLES + 1]
    function = ridge(
        inputs(examples), np.nan_to_num(unit(contexts[parts.rows[examples]])), _PENALTY
    )
    fit = [
        cosine(inputs(part) @ function, contexts[parts.rows[part]])
        for part in blocks(len(parts.rows))
    ]
    return parts.by_phrase({"composition": np.concatenate(fit)})
