"""One step of negative sampling, on a group of examples that share their negatives.

Sharing turns the step into small matrix products (Ji et al. 2016), in which a line of a negative
is loaded once for the whole group, and the sums stay in registers. Fetching a negative's row from
memory still costs more than using it, so each serves several groups. These take turns among a few
sets of negatives, so that those which meet the same one have few context words in common.
"""

from typing import NamedTuple

import numpy as np

from sumparts.arrays import Floats, Integers
from sumparts.compiled import inlined
from sumparts.embeddings.kernels.fetching import Wanted, fetch, new_wanted, want
from sumparts.embeddings.kernels.sampling import draw
from sumparts.embeddings.kernels.sharing import Shared, own_row, trade
from sumparts.embeddings.kernels.simd import (
    aligned_rows,
    columns,
    dot,
    lane_sum,
    load,
    registers,
    repeat,
    store,
)

GROUP = 4
EXAMPLES_PER_NEGATIVE = 16
_GROUPS_PER_NEGATIVE = EXAMPLES_PER_NEGATIVE // GROUP
_SETS = 4
# A frequent word moves far more often as a negative than as a target, so draws trade it too.
_DRAWS_PER_TRADE = 3
Rows = tuple[int, int, int, int]


class Predictor(NamedTuple):
    """The output vectors, and one thread's means of training them."""

    outputs: Shared
    noise: Integers
    rate: float
    state: Integers
    negatives: Integers
    """A row for each set, of this thread's own rows of `outputs`."""
    groups_done: Integers
    wanted: Wanted
    rows: Integers
    targets: Integers
    hidden: Floats
    errors: Floats
    """These four are room for the arguments of `train_group`."""
    steps: Floats
    """rate * (label - prediction), by example: a row for each negative, and one for the targets."""


def new_predictor(
    outputs: Shared, noise: Integers, negative: int, rate: float, state: Integers
) -> Predictor:
    return Predictor(
        outputs, noise, rate, state,
        negatives=np.zeros((_SETS, negative), np.int32),
        groups_done=np.zeros(1, np.int64),
        wanted=new_wanted(),
        rows=np.arange(GROUP, dtype=np.int32),
        targets=np.zeros(GROUP, np.int32),
        hidden=aligned_rows(GROUP, outputs.matrix.shape[1], np.float32),
        errors=aligned_rows(GROUP, outputs.matrix.shape[1], np.float32),
        steps=np.zeros((negative + 1, GROUP), np.float32),
    )  # fmt: skip


@inlined
def draw_all_negatives(predictor: Predictor) -> None:
    for turn in range(_SETS):
        _redraw(predictor, predictor.negatives[turn], 0, 1)


@inlined
def _redraw(predictor: Predictor, negatives: Integers, first: int, stride: int) -> None:
    for slot in range(first, len(negatives), stride):
        shared, trades = predictor.outputs, slot % _DRAWS_PER_TRADE == 0
        if trades and negatives[slot] >= shared.first_copy:
            trade(shared, negatives[slot] - shared.first_copy)
        word = draw(predictor.noise, predictor.state)
        negatives[slot] = own_row(shared, word)
        want(predictor.wanted, shared, word, trades)


@inlined
def train_group(
    predictor: Predictor, hidden: Floats, errors: Floats, examples: Integers, targets: Integers
) -> None:
    """Teach the rows `examples` of `hidden` to predict their targets and none of the negatives.

    Each one's step is added to its row of `errors`, which may be `hidden` itself. With fewer
    targets than examples, the last examples take no part.
    """
    shared, steps, last = predictor.outputs, predictor.steps, len(targets) - 1
    rounds, turn = divmod(predictor.groups_done[0], _SETS)
    negatives = predictor.negatives[turn]
    # Unlike arrays, tuples stay in registers.
    rows = examples[0], examples[1], examples[2], examples[3]
    words = (
        own_row(shared, targets[0]), own_row(shared, targets[min(1, last)]),
        own_row(shared, targets[min(2, last)]), own_row(shared, targets[last]),
    )  # fmt: skip
    outputs, own = shared.matrix, len(negatives)
    for slot in range(own):
        _score(hidden, rows, outputs, negatives[slot], steps[slot])
    for example in range(GROUP):
        steps[own, example] = dot(hidden, rows[example], outputs, words[example])
    cells, rate = steps.reshape(-1), np.float32(predictor.rate)
    for cell in range(len(cells)):
        cells[cell] = -rate * sigmoid(cells[cell])
    for example in range(GROUP):
        steps[own, example] += rate
    for slot in range(own):  # An example's own target is no negative for it.
        for example in range(GROUP):
            if negatives[slot] == words[example]:
                steps[slot, example] = 0
    for example in range(len(targets), GROUP):
        steps[:, example] = 0
    _update(hidden, errors, rows, outputs, words, negatives, steps, predictor.wanted)
    predictor.wanted.size[0] = 0
    _redraw(predictor, negatives, rounds % _GROUPS_PER_NEGATIVE, _GROUPS_PER_NEGATIVE)
    predictor.groups_done[0] += 1


@inlined
def _score(hidden: Floats, rows: Rows, outputs: Floats, word: int, scores: Floats) -> None:
    sums = registers(hidden, GROUP)
    for column in columns(hidden):
        line = load(outputs, word, column)
        for example in range(GROUP):
            product = load(hidden, rows[example], column) * line
            store(sums, example, 0, load(sums, example, 0) + product)
    for example in range(GROUP):
        scores[example] = lane_sum(load(sums, example, 0))


@inlined
def _update(
    hidden: Floats, errors: Floats, rows: Rows, outputs: Floats, targets: Rows,
    negatives: Integers, steps: Floats, wanted: Wanted,
) -> None:  # fmt: skip
    """errors[rows] += steps.T @ outputs[words]; outputs[words] += steps @ hidden[rows]"""
    sums = registers(hidden, GROUP)
    for column in columns(hidden):
        fetch(wanted, column * hidden.itemsize)
        for example in range(GROUP):
            step = repeat(hidden, steps[len(negatives), example])
            line = load(outputs, targets[example], column)
            store(sums, example, 0, step * line)
            line = line + step * load(hidden, rows[example], column)
            store(outputs, targets[example], column, line)
        for slot in range(len(negatives)):
            line = moved = load(outputs, negatives[slot], column)
            for example in range(GROUP):
                step = repeat(hidden, steps[slot, example])
                store(sums, example, 0, load(sums, example, 0) + step * line)
                moved = moved + step * load(hidden, rows[example], column)
            store(outputs, negatives[slot], column, moved)
        for example in range(GROUP):
            error = load(errors, rows[example], column) + load(sums, example, 0)
            store(errors, rows[example], column, error)


@inlined
def sigmoid(score: np.float32) -> np.float32:
    """Lambert's continued fraction for tanh: within 1e-4, and it vectorises where exp does not."""
    x = min(max(score * np.float32(0.5), np.float32(-4.97)), np.float32(4.97))
    square = x * x
    above = np.float32(135135) + square * (np.float32(17325) + square * (np.float32(378) + square))
    below = np.float32(135135) + square * (
        np.float32(62370) + square * (np.float32(3150) + square * np.float32(28))
    )
    return np.float32(0.5) + np.float32(0.5) * x * above / below
