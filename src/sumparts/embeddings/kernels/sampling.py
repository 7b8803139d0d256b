"""Random draws inside kernels. The state is explicit, so a seed fixes every draw."""

import numpy as np

from sumparts.arrays import Floats, Integers
from sumparts.compiled import inlined, kernel

_WORD = 1 << 32


def random_state(*seeds: int) -> Integers:
    return np.random.SeedSequence(seeds).generate_state(1, np.uint64)


@inlined
def random_word(state: Integers) -> int:
    """32 random bits: the high half of a 64-bit linear congruential generator (Knuth's MMIX)."""
    state[0] = state[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return int(np.int64(state[0] >> np.uint64(32)))


@inlined
def random_below(state: Integers, limit: int) -> int:
    return (random_word(state) * limit) >> 32


def as_threshold(probabilities: Floats) -> Integers:
    """Numbers that `random_word` stays at or under with these probabilities."""
    return np.minimum(probabilities * _WORD, _WORD - 1).astype(np.uint32)


def alias_table(weights: Floats) -> Integers:
    """Walker's table for `draw`: in each row a threshold, and the row to take above it."""
    shares = weights * (len(weights) / weights.sum())
    aliases = np.arange(len(weights))
    _pair_up(shares, aliases, np.argsort(shares, kind="stable"))
    return np.stack([as_threshold(shares), aliases.astype(np.uint32)], axis=1)


@kernel
def _pair_up(shares: Floats, aliases: Integers, ascending: Integers) -> None:
    """Fill each short row from the largest, which takes its turn when it falls short itself."""
    low, high = 0, len(shares) - 1
    while low < high:
        if shares[ascending[high]] < 1:
            short, high = ascending[high], high - 1
        else:
            short, low = ascending[low], low + 1
        aliases[short] = ascending[high]
        shares[ascending[high]] -= max(0.0, 1 - shares[short])


@kernel
def draw(table: Integers, state: Integers) -> int:
    row = random_below(state, len(table))
    # Arithmetic in place of a branch that could not be predicted.
    return int(row + (random_word(state) > table[row, 0]) * (np.int64(table[row, 1]) - row))
