"""What the tagger looks at. Each function takes one token in a kernel, or arrays in NumPy."""

from typing import Any

import numpy as np

from sumparts.arrays import Integers
from sumparts.languages.tokens import Tag

ROW_BITS = 18
TAGS = len(Tag)
FEATURES = 22
_WORD, _SUFFIX1, _SUFFIX2, _SUFFIX3, _SUFFIX4, _PREFIX, _SHAPE = range(7)


def features(
    far_before: Integers, before: Integers, here: Integers, after: Integers, far_after: Integers,
    history: Any,
) -> tuple[Any, ...]:  # fmt: skip
    last_tag, three, five = np.uint64(history & 31), np.uint64(3), np.uint64(5)
    return (
        here[_WORD], here[_SUFFIX1], here[_SUFFIX2], here[_SUFFIX3], here[_SUFFIX4], here[_PREFIX],
        before[_WORD], before[_SUFFIX3], far_before[_WORD],
        after[_WORD], after[_SUFFIX3], after[_SUFFIX1] + last_tag, far_after[_WORD],
        last_tag, np.uint64(history), here[_WORD] + last_tag, here[_SUFFIX2] + last_tag,
        here[_SHAPE] + last_tag, before[_SHAPE] + three * here[_SHAPE] + five * after[_SHAPE],
        here[_WORD] + three * after[_WORD], here[_WORD] + three * before[_WORD],
        here[_WORD] + three * after[_SHAPE],
    )  # fmt: skip


def weight_row(value: Any, feature: Any) -> Any:
    salted = value + feature * np.uint64(0xD1B54A32D192ED03)
    return (salted * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(64 - ROW_BITS)


def remember(history: Any, tag: Any) -> Any:
    """The last two tags, in five bits each."""
    return (history & 31) << 5 | (tag + 1)
