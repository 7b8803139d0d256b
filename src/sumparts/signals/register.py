"""Whether a phrase appears in the kind of text that idioms do. A list of idioms is the guide."""

import numpy as np
import polars as pl

from sumparts.arrays import Flags, Floats
from sumparts.vectors import ridge, unit

_PENALTY = 10.0


def learn_register(contexts: Floats, listed: Flags, idioms: Flags) -> Floats:
    """The direction that separates the contexts of idioms from those of other listed phrases."""
    directions = unit(contexts[listed])
    seen = ~np.isnan(directions[:, 0])
    directions, labels = directions[seen], idioms[listed][seen].astype(np.float32)
    if not labels.any():
        return np.zeros(contexts.shape[1], np.float32)
    return unit(ridge(directions - directions.mean(axis=0), labels - labels.mean(), _PENALTY))


def register_signals(contexts: Floats, direction: Floats) -> pl.DataFrame:
    cosines = np.vecdot(unit(contexts), direction).astype(np.float32)
    return pl.DataFrame({"register": cosines}, nan_to_null=True)
