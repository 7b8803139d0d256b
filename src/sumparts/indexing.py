"""Row numbers: of strings, and of the members of groups."""

from bisect import bisect_left

import numpy as np
import polars as pl

from sumparts.arrays import Integers

# Up to this many keys are searched for one by one: a Polars join costs 0.1 ms, however small.
_FEW = 32


def intern(values: pl.Series) -> tuple[pl.Series, Integers]:
    """The distinct strings in order of first use, and each value's position among them."""
    categories = pl.Categories.random()
    ids = values.cast(pl.Categorical(categories)).to_physical().to_numpy()
    # Category numbers depend on thread timing; the order of first use does not.
    first_use = pl.Series(ids).arg_unique().to_numpy()
    position = np.zeros(int(ids.max(initial=0)) + 1, np.int32)
    position[ids[first_use]] = np.arange(len(first_use))
    return values.gather(first_use), position[ids]


def find_keys(wanted: pl.Series, keys: pl.Series) -> Integers:
    """The position in `keys`, which are distinct, of each wanted key, or -1."""
    if len(wanted) <= _FEW and keys.flags["SORTED_ASC"] and not keys.has_nulls():
        return np.array([_bisect(keys, key) for key in wanted.to_list()], np.int32)
    rows = keys.to_frame("key").with_row_index("row")
    if 5 * len(wanted) < len(keys):  # Scanning many keys is cheaper than hashing them.
        rows = rows.filter(pl.col("key").is_in(wanted.implode()))
    found = wanted.to_frame("key").join(rows, on="key", how="left", maintain_order="left")
    return found["row"].cast(pl.Int32).fill_null(-1).to_numpy(writable=True)


def nullable(rows: Integers) -> pl.Series:
    """The rows with null in place of -1, which Polars' `gather` would take for the last row."""
    missing = np.flatnonzero(rows < 0)
    return pl.Series(rows).scatter(missing, None) if len(missing) else pl.Series(rows)


def spread(counts: Integers) -> tuple[Integers, Integers]:
    """For groups of these sizes laid end to end: where each starts, and each member's place."""
    starts = np.cumsum(counts, dtype=np.int32) - counts
    return starts, np.arange(counts.sum(), dtype=np.int32) - np.repeat(starts, counts)


def _bisect(keys: pl.Series, key: str | None) -> int:
    if key is None:
        return -1
    place = bisect_left(range(len(keys)), key, key=keys.item)
    return place if place < len(keys) and keys.item(place) == key else -1
