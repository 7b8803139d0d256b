"""The tagger's compiled loops, for training and for long texts."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from sumparts.arrays import Floats, Integers
from sumparts.compiled import kernel
from sumparts.languages.tagger import features
from sumparts.languages.tagger.features import FEATURES, TAGS

_features = kernel(features.features)
_weight_row = kernel(features.weight_row)
_remember = kernel(features.remember)


@intrinsic  # type: ignore[untyped-decorator]
def _add_rows(typing: Any, weights: Any, rows: Any, scores: Any) -> Any:
    """`scores[:] = weights[rows].sum(axis=0)` in vector instructions, which Numba does not choose
    for rows as short as these."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        table, numbers, sums = (
            context.make_array(kind)(context, builder, array).data
            for kind, array in zip(signature.args, arguments, strict=True)
        )
        stored = ir.VectorType(ir.IntType(weights.dtype.bitwidth), TAGS)
        summed = ir.VectorType(ir.IntType(scores.dtype.bitwidth), TAGS)
        total = summed(None)
        for feature in range(FEATURES):
            number = builder.load(builder.gep(numbers, [ir.IntType(32)(feature)]))
            row = builder.gep(table, [builder.mul(number, number.type(TAGS))])
            values = builder.load(builder.bitcast(row, stored.as_pointer()), align=1)
            total = builder.add(total, builder.sext(values, summed))
        builder.store(total, builder.bitcast(sums, summed.as_pointer()), align=1)

    # The addresses above hold only for rows that lie end to end.
    return (types.void(weights, rows, scores), generate) if weights.layout == "C" else None


@kernel
def _best_tag(
    weights: Integers, traits: Integers, ids: Integers, position: int, start: int, end: int,
    history: int, rows: Integers, scores: Integers,
) -> int:  # fmt: skip
    """The tag at `position` after the two tags in `history`; `rows` gets the features used."""
    edge = len(traits) - 1
    here = traits[ids[position]]
    before = traits[ids[position - 1] if position - 1 >= start else edge]
    after = traits[ids[position + 1] if position + 1 < end else edge]
    far_before = traits[ids[position - 2] if position - 2 >= start else edge]
    far_after = traits[ids[position + 2] if position + 2 < end else edge]
    hashes = _features(far_before, before, here, after, far_after, history)
    for feature in range(FEATURES):
        rows[feature] = _weight_row(hashes[feature], np.uint64(feature))
    _add_rows(weights, rows, scores)
    # The tag rides in the low bits, so that the maximum takes no branch.
    best = scores[0] << 5 | 31
    for tag in range(1, TAGS):
        best = max(best, scores[tag] << 5 | 31 - tag)
    return int(31 - (best & 31))


@kernel
def predict(
    weights: Integers, traits: Integers, ids: Integers, bounds: Integers, tags: Integers,
    rows: Integers, scores: Integers,
) -> None:  # fmt: skip
    for sentence in range(len(bounds) - 1):
        start, end, history = bounds[sentence], bounds[sentence + 1], 0
        for position in range(start, end):
            tag = _best_tag(weights, traits, ids, position, start, end, history, rows, scores)
            tags[position] = tag
            history = _remember(history, tag)


@kernel
def learn(
    weights: Integers, timed_changes: Floats, traits: Integers, ids: Integers, bounds: Integers,
    order: Integers, gold: Integers, rows: Integers, scores: Integers,
) -> None:  # fmt: skip
    for step, sentence in enumerate(order):
        start, end, history = bounds[sentence], bounds[sentence + 1], 0
        for position in range(start, end):
            tag = _best_tag(weights, traits, ids, position, start, end, history, rows, scores)
            if tag != gold[position]:
                for row in rows:
                    weights[row, gold[position]] += 1
                    weights[row, tag] -= 1
                    timed_changes[row, gold[position]] += step
                    timed_changes[row, tag] -= step
            history = _remember(history, tag)
