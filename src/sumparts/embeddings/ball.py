"""Geometry of the Poincare ball. Points lie along the last axis."""

import numpy as np

from sumparts.arrays import Floats

MAX_NORM = 1 - 1e-5


def _norm(points: Floats) -> Floats:
    norms: Floats = np.maximum(np.linalg.norm(points, axis=-1, keepdims=True), 1e-15)
    return norms


def clip(points: Floats) -> Floats:
    clipped: Floats = points * np.minimum(1, MAX_NORM / _norm(points))
    return clipped


def distance(first: Floats, second: Floats) -> Floats:
    """Eq. 4; NaN where a point lies outside the ball."""
    first_room, second_room = (1 - np.vecdot(points, points) for points in (first, second))
    room = np.where((first_room > 0) & (second_room > 0), first_room * second_room, np.nan)
    gap = first - second
    distances: Floats = np.arccosh(1 + 2 * np.vecdot(gap, gap) / room)
    return distances


def similarity(first: Floats, second: Floats) -> Floats:
    """Eq. 5."""
    return 1 / (1 + distance(first, second))


def log_origin(points: Floats) -> Floats:
    norms = _norm(points)
    return points * (np.arctanh(np.minimum(norms, MAX_NORM)) / norms)


def exp_origin(tangents: Floats) -> Floats:
    norms = _norm(tangents)
    return clip(tangents * (np.tanh(norms) / norms))


def tangent_sum(first: Floats, second: Floats) -> Floats:
    """A sum that stays in the ball, is symmetric, and equals the plain one near the centre."""
    return exp_origin(log_origin(first) + log_origin(second))


def to_disk(points: Floats) -> Floats:
    """Two dimensions for drawing. Each point keeps its norm, which is its depth in the hierarchy,
    and takes its direction from the two principal axes of the tangent vectors."""
    tangents = np.pad(log_origin(points), ((0, 2), (0, 2)))  # One point, or one axis, also works.
    flat = (tangents @ np.linalg.svd(tangents, full_matrices=False).Vh[:2].T)[:-2]
    disk: Floats = flat * (_norm(points) / _norm(flat))
    return disk
