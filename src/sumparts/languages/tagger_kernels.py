"""The tagger's compiled loops, for training and for long texts."""

import numpy as np

from sumparts.arrays import Floats, Integers
from sumparts.compiled import kernel
from sumparts.languages import tagger_features
from sumparts.languages.tagger_features import FEATURES, FNV_PRIME, FNV_START, TAGS

_features = kernel(tagger_features.features)
_weight_row = kernel(tagger_features.weight_row)
_remember = kernel(tagger_features.remember)


@kernel
def hash_lines(text: Integers, hashes: Integers) -> None:
    line, state = 0, np.uint64(FNV_START)
    for byte in text:
        if byte == 10:
            hashes[line] = state
            line, state = line + 1, np.uint64(FNV_START)
        else:
            state = (state ^ np.uint64(byte)) * np.uint64(FNV_PRIME)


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
    features = _features(far_before, before, here, after, far_after, history)
    scores[:] = 0
    for feature in range(FEATURES):
        row = _weight_row(features[feature], np.uint64(feature))
        rows[feature] = row
        for tag in range(TAGS):
            scores[tag] += weights[row, tag]
    best = 0
    for tag in range(1, TAGS):
        if scores[tag] > scores[best]:
            best = tag
    return best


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
