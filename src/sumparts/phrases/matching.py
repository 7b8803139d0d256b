"""Finding the phrases of an inventory in text, by their keys."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from sumparts.arrays import Flags, Floats, Integers
from sumparts.corpus.words import Words
from sumparts.indexing import find_keys, intern


@dataclass(frozen=True)
class Matches:
    """Spans of words, which may overlap, and the inventory row of each."""

    starts: Integers
    ends: Integers
    phrases: Integers

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, chosen: Flags | Integers | slice) -> "Matches":
        return Matches(self.starts[chosen], self.ends[chosen], self.phrases[chosen])


class PhraseMatcher:
    """A trie that advances from every position of a shard at once, one word in each step."""

    def __init__(self, keys: pl.Series) -> None:
        words = keys.str.split(" ")
        lengths = words.list.len().to_numpy()
        self._vocabulary = words.explode(empty_as_null=False).unique(maintain_order=True)
        # For each depth: its sorted edges, and the phrase that ends at each edge, if any.
        self._levels: list[tuple[Integers, Integers]] = []
        rows, nodes = np.arange(len(keys)), np.zeros(len(keys), np.int64)
        while len(rows):
            depth = len(self._levels)
            next_words = find_keys(words.gather(rows).list.get(depth), self._vocabulary)
            edges, nodes = np.unique(nodes << 32 | next_words, return_inverse=True)
            ending = lengths[rows] == depth + 1
            phrases = np.full(len(edges), -1, np.int32)
            phrases[nodes[ending]] = rows[ending]
            self._levels.append((edges, phrases))
            rows, nodes = rows[~ending], nodes[~ending]

    def find(self, words: Words) -> Matches:
        ids = np.append(words.lookup(self._vocabulary), -1)
        starts = np.flatnonzero(ids >= 0)
        nodes: Integers = np.zeros(len(starts), np.int64)
        found = [np.zeros((3, 0), np.int64)]
        for depth, (edges, phrases) in enumerate(self._levels):
            wanted = nodes << 32 | ids[starts + depth]
            nodes = _positions(wanted, edges)
            starts, nodes = starts[nodes >= 0], nodes[nodes >= 0]
            ends = starts + depth + 1
            whole = (phrases[nodes] >= 0) & words.stand_alone(starts, ends)
            found.append(np.stack([starts[whole], ends[whole], phrases[nodes[whole]]]))
            goes_on = (ids[ends] >= 0) & ~words.opens_sentence[ends]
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


def _positions(wanted: Integers, edges: Integers) -> Integers:
    rows = pl.Series(wanted).replace_strict(edges, np.arange(len(edges)), default=-1)
    return rows.cast(pl.Int64).to_numpy()
