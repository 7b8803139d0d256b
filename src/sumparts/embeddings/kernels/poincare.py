"""Riemannian SGD in the Poincare ball (Nickel and Kiela 2017).

The loss of an edge (u, v) is d(u, v) + ln(sum of exp(-s d(u, z))) / s + l2 * |v|^2, where z runs
over v and the negatives, and the sharpness s is 1 in the papers. The gradient at each point is a
combination of the points involved, so a step is one pass over them to measure and one to move.
"""

import math
from typing import NamedTuple

import numpy as np

from sumparts.arrays import Floats, Integers
from sumparts.compiled import inlined, kernel
from sumparts.embeddings.ball import MAX_NORM
from sumparts.embeddings.kernels.graph import Graph, add_negatives, draw_candidates
from sumparts.embeddings.kernels.sampling import random_below
from sumparts.embeddings.kernels.simd import (
    columns,
    dot,
    lane_sum,
    load,
    prefetch,
    prefetch_cell,
    repeat,
    scale_row,
    store,
)

_EDGES_AT_ONCE = 128
_LOOK_AHEAD = 8
_ROOM, _GAP, _NEARNESS, _SLOPE = range(4)
_PULL, _PULLED, _SHRINK = range(3)


class Step(NamedTuple):
    """One thread's settings and working memory."""

    rate: float
    l2: float
    sharpness: int
    kin: int
    """How many of an edge's negatives are sought among its relatives."""
    candidates: Integers
    nodes: Integers
    """For each planned edge: its hyponym, its hypernym, then its negatives."""
    sizes: Integers
    terms: Floats
    moves: Floats
    """For each node: its pull on the hyponym, the hyponym's on it, and the centre's on it."""


def new_step(rate: float, l2: float, sharpness: int, negative: int, kin: int) -> Step:
    return Step(
        float(rate), float(l2), sharpness, kin,
        candidates=np.zeros((_EDGES_AT_ONCE, kin + negative), np.int32),
        nodes=np.zeros((_EDGES_AT_ONCE, negative + 2), np.int32),
        sizes=np.zeros(_EDGES_AT_ONCE, np.int32),
        terms=np.zeros((negative + 2, 4)),
        moves=np.zeros((negative + 2, 3), np.float32),
    )  # fmt: skip


@kernel
def train_edges(
    points: Floats, graph: Graph, edges: Integers, state: Integers, step: Step
) -> float:
    """Shuffle the edges, and take one step for each; returns the summed loss."""
    for edge in range(len(edges) - 1, 0, -1):
        other = random_below(state, edge + 1)
        for end in range(2):
            edges[edge, end], edges[other, end] = edges[other, end], edges[edge, end]
    loss, nodes, sizes = 0.0, step.nodes, step.sizes
    for start in range(0, len(edges), _EDGES_AT_ONCE):
        planned = edges[start : start + _EDGES_AT_ONCE]
        for edge in range(start + _EDGES_AT_ONCE, min(start + 2 * _EDGES_AT_ONCE, len(edges))):
            prefetch_cell(graph.first_hypernym, edges[edge, 0])
        for slot in range(len(planned)):
            nodes[slot, 0], nodes[slot, 1] = planned[slot, 0], planned[slot, 1]
            prefetch_cell(graph.neighbours, graph.first_hypernym[planned[slot, 0]])
        draw_candidates(graph, planned, step.kin, state, step.candidates)
        for slot in range(len(planned)):
            sizes[slot] = add_negatives(graph, nodes[slot], step.candidates[slot], state)
        for slot in range(-_LOOK_AHEAD, len(planned)):
            if slot + _LOOK_AHEAD < len(planned):
                for place in range(sizes[slot + _LOOK_AHEAD]):
                    prefetch(points, nodes[slot + _LOOK_AHEAD, place])
            if slot >= 0:
                loss += train_edge(points, nodes[slot, : sizes[slot]], step)
    return loss


@inlined
def train_edge(points: Floats, nodes: Integers, step: Step) -> float:
    """Step on the edge nodes[0] -> nodes[1] against the other nodes; returns the loss before."""
    terms, moves, hyponym = step.terms, step.moves, nodes[0]
    room, total = _room(dot(points, hyponym, points, hyponym)), 0.0
    for other in range(1, len(nodes)):
        square, gap = _measure(points, nodes[other], hyponym)
        stretch = 2 / (room * _room(square))
        excess = gap * stretch  # cosh d - 1, Eq. 4
        sinh = math.sqrt(excess * (excess + 2))
        nearness = falloff = 1 / (1 + excess + sinh)  # exp(-d)
        for _ in range(1, step.sharpness):
            nearness *= falloff
        terms[other, _ROOM], terms[other, _GAP] = _room(square), gap
        # The distance has no gradient where two points coincide.
        terms[other, _SLOPE] = 2 * stretch / sinh if sinh > 1e-12 else 0.0
        terms[other, _NEARNESS] = nearness
        total += nearness

    shrink = pulls = reach = 0.0
    for other in range(1, len(nodes)):
        other_room, gap = terms[other, _ROOM], terms[other, _GAP]
        slope = ((other == 1) - terms[other, _NEARNESS] * (1 / total)) * terms[other, _SLOPE]
        # The metric scales the gradient at a point by a quarter of its room squared.
        own, others = step.rate * room / 4, step.rate * other_room / 4
        moves[other, _PULL] = pull = own * room * slope
        moves[other, _PULLED] = others * other_room * slope
        moves[other, _SHRINK] = others * (slope * gap + (other == 1) * 2 * step.l2 * other_room)
        shrink, pulls, reach = shrink + own * slope * gap, pulls + pull, reach + abs(pull)
    _move(points, nodes, moves, shrink)
    _clip(points, hyponym, room, pulls + shrink, reach)
    for other in range(1, len(nodes)):
        pulled, lost = moves[other, _PULLED], moves[other, _PULLED] + moves[other, _SHRINK]
        _clip(points, nodes[other], terms[other, _ROOM], lost, abs(pulled))
    surprise = math.log(total / terms[1, _NEARNESS]) / step.sharpness
    return float(surprise + step.l2 * (1 - terms[1, _ROOM]))


@inlined
def _room(square: float) -> float:
    """A thread may read a row that another is writing, and see it outside the ball."""
    return max(1 - square, 1 - MAX_NORM * MAX_NORM)


@inlined
def _measure(points: Floats, node: int, other: int) -> tuple[float, float]:
    """The squares of the node's Euclidean distances from the centre and from the other."""
    squares = gaps = repeat(points, 0)
    for column in columns(points):
        line = load(points, node, column)
        gap = line - load(points, other, column)
        squares, gaps = squares + line * line, gaps + gap * gap
    return lane_sum(squares), lane_sum(gaps)


@inlined
def _move(points: Floats, nodes: Integers, moves: Floats, shrink: float) -> None:
    """Changes are summed before they are added, since near the edge they are a few last digits."""
    for column in columns(points):
        own = load(points, nodes[0], column)
        own_change = repeat(points, -shrink) * own
        for other in range(1, len(nodes)):
            line = load(points, nodes[other], column)
            gap = line - own
            own_change = own_change + repeat(points, moves[other, _PULL]) * gap
            drawn = repeat(points, moves[other, _PULLED]) * gap
            change = drawn + repeat(points, moves[other, _SHRINK]) * line
            store(points, nodes[other], column, line - change)
        store(points, nodes[0], column, own + own_change)


@inlined
def _clip(points: Floats, node: int, room: float, lost: float, gained: float) -> None:
    """The point had this `room`, then `lost` a share of itself and `gained` shares of others.
    That bounds its norm, which nearly always spares measuring it."""
    if abs(1 - lost) * (1 - room / 2) + gained < MAX_NORM:
        return
    square = dot(points, node, points, node)
    if square > MAX_NORM * MAX_NORM:
        scale_row(points, node, MAX_NORM / math.sqrt(square))
