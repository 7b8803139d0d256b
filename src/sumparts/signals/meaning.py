"""What a phrase is about, as a sketch: the sign of each coordinate of its meaning, in 16 bytes.

The sketch finds the phrase's neighbours, and tells the scorer what kind of thing it names.
"""

import numpy as np
import polars as pl

from sumparts.arrays import Floats, Integers
from sumparts.phrases.parts import signal_table
from sumparts.signals.catalogue import MEANING_AXES, SKETCH, trust
from sumparts.signals.space import DIM, WordSpace
from sumparts.vectors import blocks, unit

_FEWEST_USES = 5


def make_sketches(contexts: Floats, uses: Floats, definitions: Floats) -> pl.DataFrame:
    """From contexts and definitions together; null where both are too thin."""
    sketches = []
    for part in blocks(len(uses)):
        in_use = np.nan_to_num(unit(contexts[part])) * trust(uses[part, None])
        meaning = in_use + np.nan_to_num(definitions[part])
        sketches.append(np.packbits(meaning > 0, axis=1).view("<u8"))
    enough = pl.Series((uses >= _FEWEST_USES) | ~np.isnan(definitions[:, 0]))
    table = pl.DataFrame(np.vstack(sketches), schema=list(SKETCH), orient="row")
    return table.select(pl.when(enough).then(pl.all()))


def sketch_signs(stored: pl.DataFrame) -> Floats:
    """Each row's sketch as a vector of 1 and -1."""
    return _signs(_packed(stored))


def _packed(stored: pl.DataFrame) -> Integers:
    return np.ascontiguousarray(stored.select(pl.col(SKETCH).fill_null(0)).to_numpy(), "<u8")


def _signs(packed: Integers) -> Floats:
    return np.unpackbits(packed.view(np.uint8), axis=1).astype(np.float32) * 2 - 1


def signs_or_zeros(stored: pl.DataFrame) -> Floats:
    """`sketch_signs`, with zeros for a row that has no sketch."""
    signs: Floats = sketch_signs(stored) * stored[SKETCH[0]].is_not_null().to_numpy()[:, None]
    return signs


def meaning_signals(stored: pl.DataFrame, space: WordSpace) -> pl.DataFrame:
    """Where each sketch lies along the main axes of the word space."""
    rows = np.flatnonzero(stored[SKETCH[0]].is_not_null().to_numpy())
    packed = _packed(stored)[rows]
    axes = np.full((len(MEANING_AXES), len(stored)), np.nan, np.float32)
    for part in blocks(len(rows)):
        along = space.along_axes(_signs(packed[part]))
        axes[:, rows[part]] = along[:, : len(MEANING_AXES)].T / np.sqrt(DIM)
    return signal_table(dict(zip(MEANING_AXES, axes, strict=True)))
