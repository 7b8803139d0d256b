"""A word's rows as it comes within reach of a window, and as it falls out of reach.

In fastText a word's input vector is a mean of about twenty rows, which that tool reads and writes
for every window that the word is in. Here they are read once and written once.
"""

from typing import NamedTuple

from sumparts.arrays import Floats, Integers
from sumparts.compiled import inlined
from sumparts.embeddings.kernels.fetching import want
from sumparts.embeddings.kernels.negative_sampling import Predictor
from sumparts.embeddings.kernels.sharing import Shared, own_row, trade
from sumparts.embeddings.kernels.simd import add_row, columns, load, repeat, store


class Subwords(NamedTuple):
    """For each word, the input rows that it is a weighted sum of. All empty for word2vec."""

    first: Integers
    rows: Integers
    weights: Floats


class Inputs(NamedTuple):
    shared: Shared
    subwords: Subwords
    trade_period: int


@inlined
def _parts(inputs: Inputs, word: int) -> range:
    first, rows, _ = inputs.subwords
    return range(first[word], first[word + 1]) if len(rows) else range(word, word + 1)


@inlined
def _row(inputs: Inputs, part: int) -> int:
    return int(inputs.subwords.rows[part]) if len(inputs.subwords.rows) else part


@inlined
def approach(
    inputs: Inputs, predictor: Predictor, words: Integers, position: int, ahead: int
) -> None:
    """Ask for the rows of a word `ahead`, and trade this word's if its turn has come."""
    coming, turn = words[min(position + ahead, len(words) - 1)], inputs.trade_period - 1
    will_trade = (position + ahead) & turn == 0
    for part in _parts(inputs, coming):
        want(predictor.wanted, inputs.shared, _row(inputs, part), will_trade)
    want(predictor.wanted, predictor.outputs, coming, will_trade)
    if position & turn == 0:
        for part in _parts(inputs, words[position]):
            trade(inputs.shared, _row(inputs, part))
        trade(predictor.outputs, words[position])


@inlined
def read_word(inputs: Inputs, word: int, target: Floats, row: int, base: int) -> None:
    """target[row] = target[base] + the word's vector"""
    shared, (_, rows, weights), _ = inputs
    for part in _parts(inputs, word):
        source = own_row(shared, _row(inputs, part))
        weight = repeat(target, weights[part] if len(rows) else 1)
        for column in columns(target):
            line = load(target, base, column) + weight * load(shared.matrix, source, column)
            store(target, row, column, line)
        base = row


@inlined
def move_word(inputs: Inputs, word: int, errors: Floats, row: int) -> None:
    """As in fastText, each of the word's rows takes the whole of errors[row]."""
    for part in _parts(inputs, word):
        add_row(inputs.shared.matrix, own_row(inputs.shared, _row(inputs, part)), errors, row, 1)
