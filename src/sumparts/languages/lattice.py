"""The best reading of each token in its sentence: Viterbi's algorithm, for all sentences at once.

A token with one reading cuts its sentence in two, so only short runs of ambiguous tokens are left.
All the runs advance together, a token in each step, and NumPy does without a compiled loop.
"""

from dataclasses import dataclass

import numpy as np

from sumparts.arrays import Flags, Integers
from sumparts.indexing import spread

EDGE = 0
"""The state before and after a sentence."""
MOST_READINGS = 32
_LONGEST_RUN = 48


@dataclass(frozen=True)
class Lattice:
    """The readings of each word type: rows `bounds[n]` up to `bounds[n + 1]`, at least one."""

    bounds: Integers
    states: Integers
    scores: Integers
    transitions: Integers

    def best_path(self, ids: Integers, opens: Flags) -> Integers:
        """The chosen row for each token. `opens` marks those that open a sentence."""
        chosen, counts = self.bounds[ids], np.diff(self.bounds)[ids]
        tokens = np.flatnonzero(counts > 1)
        if not len(tokens):
            return chosen
        opens = np.append(opens, True)
        fixed = np.append(np.where(counts > 1, -1, self.states[chosen]), EDGE)
        before = np.where(opens[tokens], EDGE, fixed[tokens - 1])
        after = np.where(opens[tokens + 1], EDGE, fixed[tokens + 1])

        counts = counts[tokens]
        firsts, places = spread(counts)
        states = self.states[rows := np.repeat(chosen[tokens], counts) + places]
        # The added row and column of zeros stand for a neighbour that is still undecided.
        links = np.pad(self.transitions.astype(np.int32), (0, 1))
        totals = self.scores[rows] + links[np.repeat(before, counts), states]
        totals += links[states, np.repeat(after, counts)]

        order = np.arange(len(tokens))
        depths = (order - np.maximum.accumulate(np.where(before >= 0, order, 0))) % _LONGEST_RUN
        steps = [np.flatnonzero(depths == depth) for depth in range(1, depths.max() + 1)]
        came_from = np.zeros(len(rows), np.int8)
        for step in steps:
            nodes = np.repeat(firsts[step], counts[step]) + spread(counts[step])[1]
            widths = np.repeat(counts[step - 1], counts[step])
            starts, options = spread(widths)
            sources = np.repeat(np.repeat(firsts[step - 1], counts[step]), widths) + options
            gains = totals[sources] + links[states[sources], np.repeat(states[nodes], widths)]
            best, came_from[nodes] = _best_of_each(gains, options, starts)
            totals[nodes] += best

        picks = _best_of_each(totals, places, firsts)[1]
        for step in reversed(steps):
            picks[step - 1] = came_from[firsts[step] + picks[step]]
        chosen[tokens] += picks
        return chosen


def _best_of_each(
    values: Integers, places: Integers, starts: Integers
) -> tuple[Integers, Integers]:
    """Each group's maximum and its first place, in one pass: the place rides in the low bits."""
    last = MOST_READINGS - 1
    packed = np.maximum.reduceat(values * MOST_READINGS + (last - places), starts)
    return packed // MOST_READINGS, last - (packed & last)
