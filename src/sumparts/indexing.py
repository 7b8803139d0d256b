"""Row numbers: of strings, and of the members of groups."""

from bisect import bisect_left
from collections.abc import Callable
from functools import lru_cache, wraps

import numpy as np
import polars as pl

from sumparts.arrays import Integers

# Up to this many keys are searched for one by one: a Polars join costs 0.1 ms, however small.
_FEW = 32
OfStrings = Callable[[pl.Series], pl.Series]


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
    if len(missing) and len(rows) <= _FEW:
        return pl.Series([None if row < 0 else row for row in rows.tolist()], dtype=pl.Int64)
    return pl.Series(rows).scatter(missing, None) if len(missing) else pl.Series(rows)


def remembered_for_few(function: OfStrings) -> OfStrings:
    """A query takes the same few strings through the same steps twice, at 0.1 ms for each."""

    @lru_cache(maxsize=256)
    def of_few(strings: tuple[str | None, ...]) -> pl.Series:
        return function(pl.Series(strings, dtype=pl.String))

    @wraps(function)
    def of_any(strings: pl.Series) -> pl.Series:
        if len(strings) > _FEW:
            return function(strings)
        return of_few(tuple(strings.to_list())).alias(strings.name)

    return of_any


def spread(counts: Integers) -> tuple[Integers, Integers]:
    """For groups of these sizes laid end to end: where each starts, and each member's place."""
    starts = np.cumsum(counts, dtype=np.int32) - counts
    return starts, np.arange(counts.sum(), dtype=np.int32) - np.repeat(starts, counts)


def _bisect(keys: pl.Series, key: str | None) -> int:
    if key is None:
        return -1
    place = bisect_left(range(len(keys)), key, key=keys.item)
    return place if place < len(keys) and keys.item(place) == key else -1
