"""Finding the phrases of an inventory in text, by their keys."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from sumparts.arrays import Flags, Floats, Integers
from sumparts.corpus.words import Words
from sumparts.indexing import find_keys, intern

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
"""2**64 over the golden ratio. The top bits of a product with it are well mixed (Knuth)."""
_SHARED = -1
"""In a slot to which several numbers hash."""


@dataclass(frozen=True)
class Matches:
    """Spans of words, which may overlap, and the inventory row of each."""

    starts: Integers
    ends: Integers
    phrases: Integers

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, chosen: Flags | Integers | slice) -> Matches:
        return Matches(self.starts[chosen], self.ends[chosen], self.phrases[chosen])


class _Edges:
    """Sorted numbers under a hash table. It is made once, and not again for every shard."""

    def __init__(self, edges: Integers) -> None:
        self._edges, self._bits = edges, len(edges).bit_length() + 2
        slots = self._slots(edges)
        self._table = np.zeros(1 << self._bits, np.int32)
        self._table[slots] = np.arange(len(edges))
        self._table[slots[self._table[slots] != np.arange(len(edges))]] = _SHARED

    def _slots(self, edges: Integers) -> Integers:
        return ((edges.view(np.uint64) * _GOLDEN) >> np.uint64(64 - self._bits)).view(np.int64)

    def positions(self, wanted: Integers) -> Integers:
        """-1 for a number that is not among them."""
        rows = self._table[self._slots(wanted)].astype(np.int64)
        shared = np.flatnonzero(rows == _SHARED)
        rows[shared] = self._edges[:-1].searchsorted(wanted[shared])
        return np.where(self._edges[rows] == wanted, rows, -1)


class PhraseMatcher:
    """A trie that advances from every position of a shard at once, one word in each step."""

    def __init__(self, keys: pl.Series) -> None:
        words = keys.str.split(" ")
        lengths = words.list.len().to_numpy()
        self._vocabulary = words.explode(empty_as_null=False).unique(maintain_order=True)
        # For each depth: its sorted edges, and the phrase that ends at each edge, if any.
        self._levels: list[tuple[_Edges, Integers]] = []
        rows, nodes = np.arange(len(keys)), np.zeros(len(keys), np.int64)
        while len(rows):
            depth = len(self._levels)
            next_words = find_keys(words.gather(rows).list.get(depth), self._vocabulary)
            edges, nodes = np.unique(nodes << 32 | next_words, return_inverse=True)
            ending = lengths[rows] == depth + 1
            phrases = np.full(len(edges), -1, np.int32)
            phrases[nodes[ending]] = rows[ending]
            self._levels.append((_Edges(edges), phrases))
            rows, nodes = rows[~ending], nodes[~ending]

    def find(self, words: Words) -> Matches:
        ids = np.append(words.lookup(self._vocabulary), -1)
        starts = np.flatnonzero(ids >= 0)
        nodes: Integers = np.zeros(len(starts), np.int64)
        found = [np.zeros((3, 0), np.int64)]
        for depth, (edges, phrases) in enumerate(self._levels):
            wanted = nodes << 32 | ids[starts + depth]
            nodes = edges.positions(wanted)
            known = np.flatnonzero(nodes >= 0)
            starts, nodes = starts[known], nodes[known]
            ends = starts + depth + 1
            whole = np.flatnonzero(phrases[nodes] >= 0)
            whole = whole[words.stand_alone(starts[whole], ends[whole])]
            found.append(np.stack([starts[whole], ends[whole], phrases[nodes[whole]]]))
            goes_on = np.flatnonzero((ids[ends] >= 0) & ~words.opens_sentence[ends])
            starts, nodes = starts[goes_on], nodes[goes_on]
        return Matches(*np.concatenate(found, axis=1))


def possible_rows(sorted_keys: pl.Series, words: Words, openers: Flags) -> Integers:
    """The rows of the phrases that may be in the text: their first two words occur side by side,
    at a place that `openers` marks.

    A matcher for these alone is far quicker to make than one for a whole inventory.
    """
    keys, of_type = intern(words.tokens.types["key"])
    ids = of_type[words.tokens.ids[words.positions]].astype(np.int64)
    starts = np.flatnonzero(openers & ~words.opens_sentence[1:])
    pairs = pl.Series(ids[starts] << 32 | ids[starts + 1]).unique().to_numpy()
    openings = (keys.gather(pairs >> 32) + " " + keys.gather(pairs & 0xFFFFFFFF)).sort()
    # "!" sorts just after the space, so each range holds a pair and the keys that start with it.
    ranges = pl.int_ranges(*map(sorted_keys.search_sorted, (openings, openings + "!")), eager=True)
    return ranges.explode(empty_as_null=False).unique().sort().to_numpy()


def without_overlaps(found: Matches, *preferences: Integers | Floats) -> Integers:
    """The matches to keep, in text order. Of two that overlap the longer wins, and then the one
    that is lower in `preferences`."""
    order = np.lexsort((found.starts, *reversed(preferences), found.starts - found.ends))
    taken, kept = bytearray(int(found.ends.max(initial=0))), []
    for match, start, end in np.stack([order, found.starts[order], found.ends[order]]).T.tolist():
        if not any(taken[start:end]):
            taken[start:end] = b"\1" * (end - start)
            kept.append(match)
    matches = np.array(kept, np.int64)
    return matches[found.starts[matches].argsort()]
