"""Riemannian SGD in the Poincare ball (Nickel and Kiela 2017).

The loss of an edge (u, v) is d(u, v) + ln(sum of exp(-s d(u, z))) / s + l2 * |v|^2, where z runs
over v and the negatives, and the sharpness s is 1 in the papers. The gradient at each point is a
combination of the points involved, so a step is a few dot products and one blend for each.
"""

import math
from typing import NamedTuple

import numpy as np

from sumparts.arrays import Floats, Integers
from sumparts.compiled import kernel
from sumparts.embeddings.ball import MAX_NORM
from sumparts.embeddings.kernels.sampling import draw, random_below
from sumparts.embeddings.kernels.simd import (
    aligned_rows,
    blend_rows,
    dot,
    prefetch,
    prefetch_cell,
    squared_distance,
)

# A node related to nearly all others has few negatives or none, so the search for one must end.
_DRAWS_PER_NEGATIVE = 8
_LOOK_AHEAD = 8


class Graph(NamedTuple):
    edges: Integers
    """Sorted rows of (hyponym, hypernym)."""
    first_edge: Integers
    noise: Integers
    hyponyms: Integers
    """The first column of `edges`, sorted by the second."""
    first_hyponym: Integers
    kin_negatives: int
    """How many of an edge's negatives are sought among its relatives."""


class Step(NamedTuple):
    """One thread's working memory."""

    nodes: Integers
    """For each planned edge: its hyponym, its hypernym, then its negatives."""
    sizes: Integers
    terms: Floats
    pulls: Floats
    before: Floats
    zero: Integers
    sharpness: int


def new_step(dim: int, negative: int, sharpness: int = 1) -> Step:
    return Step(
        nodes=np.zeros((_LOOK_AHEAD, negative + 2), np.int32),
        sizes=np.zeros(_LOOK_AHEAD, np.int32),
        terms=np.zeros((negative + 2, 4)),
        pulls=np.zeros(negative + 2),
        before=aligned_rows(1, dim, np.float64),
        zero=np.zeros(1, np.int32),
        sharpness=sharpness,
    )


@kernel
def train_edges(
    points: Floats, graph: Graph, edges: Integers, rate: float, l2: float, state: Integers,
    step: Step,
) -> float:  # fmt: skip
    """One step for each edge; returns the summed loss.

    Edges are planned a few at a time, so that their rows arrive from memory together.
    """
    loss = 0.0
    for start in range(0, len(edges), _LOOK_AHEAD):
        planned = min(_LOOK_AHEAD, len(edges) - start)
        for slot in range(start + planned, min(start + 2 * planned, len(edges))):
            prefetch_cell(graph.edges, graph.first_edge[edges[slot, 0]], 0)
        for slot in range(planned):
            nodes = step.nodes[slot]
            nodes[0], nodes[1] = edges[start + slot, 0], edges[start + slot, 1]
            step.sizes[slot] = add_negatives(graph, nodes, state)
            for node in nodes[: step.sizes[slot]]:
                prefetch(points, node)
        for slot in range(planned):
            loss += train_edge(points, step.nodes[slot, : step.sizes[slot]], rate, l2, step)
    return loss


@kernel
def add_negatives(graph: Graph, nodes: Integers, state: Integers) -> int:
    """Fill `nodes` after its edge with distinct nodes that are no hypernym of the first."""
    size = 2
    for attempt in range(_DRAWS_PER_NEGATIVE * (len(nodes) - 2)):
        is_kin = attempt < graph.kin_negatives
        node = _draw_kin(graph, nodes[0], state) if is_kin else draw(graph.noise, state)
        unusable = _is_edge(graph, nodes[0], node)
        for earlier in range(size):
            unusable |= nodes[earlier] == node
        if not unusable:
            nodes[size] = node
            size += 1
            if size == len(nodes):
                break
    return size


@kernel
def _draw_kin(graph: Graph, node: int, state: Integers) -> int:
    """Another hyponym of one of the node's hypernyms, or one of that cousin's own hypernyms."""
    shared = _draw_hypernym(graph, node, state)
    first, last = graph.first_hyponym[shared], graph.first_hyponym[shared + 1]
    cousin = graph.hyponyms[first + random_below(state, last - first)]
    return _draw_hypernym(graph, cousin, state) if random_below(state, 2) else int(cousin)


@kernel
def _draw_hypernym(graph: Graph, node: int, state: Integers) -> int:
    first, last = graph.first_edge[node], graph.first_edge[node + 1]
    return int(graph.edges[first + random_below(state, last - first), 1])


@kernel
def _is_edge(graph: Graph, hyponym: int, hypernym: int) -> bool:
    low = graph.first_edge[hyponym]
    span = graph.first_edge[hyponym + 1] - low
    while span > 1:
        half = span // 2
        low += half * (graph.edges[low + half, 1] <= hypernym)
        span -= half
    return bool(graph.edges[low, 1] == hypernym)


@kernel
def train_edge(points: Floats, nodes: Integers, rate: float, l2: float, step: Step) -> float:
    """Step on the edge nodes[0] -> nodes[1] against the other nodes; returns the loss before."""
    terms, pulls, hyponym = step.terms, step.pulls, nodes[0]
    # A thread may read a row that another is writing, and see it outside the ball.
    least_room = 1 - MAX_NORM * MAX_NORM
    room = max(1 - dot(points, hyponym, points, hyponym), least_room)
    total = 0.0
    for other in range(1, len(nodes)):
        other_room = max(1 - dot(points, nodes[other], points, nodes[other]), least_room)
        gap = squared_distance(points, hyponym, nodes[other])
        excess = 2 * gap / (room * other_room)  # cosh d - 1, Eq. 4
        sinh = math.sqrt(excess * (excess + 2))
        nearness = (1 / (1 + excess + sinh)) ** step.sharpness  # exp(-s d)
        terms[other, 0], terms[other, 1], terms[other, 2] = other_room, gap, nearness
        # The distance has no gradient where two points coincide.
        terms[other, 3] = 4 / (room * other_room * sinh) if sinh > 1e-12 else 0.0
        total += nearness
    loss = math.log(total / terms[1, 2]) / step.sharpness + l2 * (1 - terms[1, 0])

    pulls[0] = 1
    blend_rows(step.before, 0, 0, points, nodes[:1], pulls)
    own_rate, keep, pulled = rate * room * room / 4, 1.0, 0.0
    for other in range(1, len(nodes)):
        terms[other, 3] *= (other == 1) - terms[other, 2] / total
        pulls[other] = own_rate * terms[other, 3]
        keep -= pulls[other] * (1 + terms[other, 1] / room)
        pulled += abs(pulls[other])
    blend_rows(points, hyponym, keep, points, nodes[1:], pulls[1:])
    _clip(points, hyponym, abs(keep) * (1 - room / 2) + pulled, step)
    for other in range(1, len(nodes)):
        other_room = terms[other, 0]
        other_rate = rate * other_room * other_room / 4
        pulls[0] = other_rate * terms[other, 3]
        keep = (
            1 - pulls[0] * (1 + terms[other, 1] / other_room) - (other == 1) * other_rate * 2 * l2
        )
        blend_rows(points, nodes[other], keep, step.before, step.zero, pulls)
        _clip(points, nodes[other], abs(keep) * (1 - other_room / 2) + abs(pulls[0]), step)
    return float(loss)


@kernel
def _clip(points: Floats, node: int, bound: float, step: Step) -> None:
    """`bound` is at least the point's norm, and nearly always spares measuring it."""
    if bound < MAX_NORM:
        return
    square = dot(points, node, points, node)
    if square > MAX_NORM * MAX_NORM:
        blend_rows(points, node, MAX_NORM / math.sqrt(square), points, step.zero[:0], step.pulls)
