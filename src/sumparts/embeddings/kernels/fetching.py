"""Rows that will soon be changed, fetched a column at a time from within the arithmetic.

A row is in memory or in another core's cache, a few hundred cycles away, and a core can await only
about twenty lines. Asking for whole rows at once would stall it.
"""

from typing import NamedTuple

import numpy as np

from sumparts.arrays import Floats, Integers
from sumparts.compiled import inlined
from sumparts.embeddings.kernels.sharing import Shared, own_row
from sumparts.embeddings.kernels.simd import claim_line, row_address

_MOST_ROWS = 256


class Wanted(NamedTuple):
    addresses: Integers
    size: Integers


def new_wanted() -> Wanted:
    return Wanted(np.zeros(_MOST_ROWS, np.intp), np.zeros(1, np.intp))


@inlined
def want(wanted: Wanted, shared: Shared, row: int, to_trade: bool) -> None:
    own = own_row(shared, row)
    _note(wanted, shared.matrix, own)
    if to_trade and own != row:
        _note(wanted, shared.matrix, row)
        _note(wanted, shared.matrix, own + shared.copied)


@inlined
def _note(wanted: Wanted, matrix: Floats, row: int) -> None:
    """Only a hint, so a full list may forget a row."""
    slot = min(wanted.size[0], _MOST_ROWS - 1)
    wanted.addresses[slot] = row_address(matrix, row)
    wanted.size[0] = slot + 1


@inlined
def fetch(wanted: Wanted, offset: int) -> None:
    """Start fetching the line that lies so many bytes into each row."""
    for slot in range(wanted.size[0]):
        claim_line(wanted.addresses[slot] + offset)
