"""Drawing the negatives of edges of a hypernym graph.

Every draw misses the cache. So each kind is made for many edges in a row, and the processor awaits
them together.
"""

from typing import NamedTuple

from sumparts.arrays import Integers
from sumparts.compiled import inlined
from sumparts.embeddings.kernels.sampling import random_below

# A node related to nearly all others has few negatives or none, so the search for one must end.
_DRAWS_PER_NEGATIVE = 8


class Graph(NamedTuple):
    """Two compressed sparse rows for each node."""

    neighbours: Integers
    """The sorted hypernyms of each node in turn, and then the hyponyms of each."""
    first_hypernym: Integers
    first_hyponym: Integers


@inlined
def draw_candidates(
    graph: Graph, edges: Integers, kin: int, state: Integers, candidates: Integers
) -> None:
    """Fill a row for each edge: `kin` relatives of its hyponym, then nodes drawn by degree.

    A relative is another hyponym of one of its hypernyms, or one of that cousin's own hypernyms.
    """
    for edge in range(len(edges)):
        for slot in range(kin):
            candidates[edge, slot] = _neighbour(graph, graph.first_hypernym, edges[edge, 0], state)
    for edge in range(len(edges)):
        for slot in range(kin):
            shared = candidates[edge, slot]
            candidates[edge, slot] = _neighbour(graph, graph.first_hyponym, shared, state)
    for edge in range(len(edges)):
        for slot in range(kin):
            cousin = candidates[edge, slot]
            above = _neighbour(graph, graph.first_hypernym, cousin, state)
            candidates[edge, slot] += random_below(state, 2) * (above - cousin)
    for edge in range(len(edges)):
        for slot in range(kin, candidates.shape[1]):
            candidates[edge, slot] = _by_degree(graph, state)


@inlined
def add_negatives(graph: Graph, nodes: Integers, candidates: Integers, state: Integers) -> int:
    """Fill `nodes` after its edge with distinct nodes that are no hypernym of the first."""
    size = 2
    for attempt in range(_DRAWS_PER_NEGATIVE * (len(nodes) - 2)):
        node = candidates[attempt] if attempt < len(candidates) else _by_degree(graph, state)
        unusable = _is_edge(graph, nodes[0], node)
        for earlier in range(size):
            unusable |= nodes[earlier] == node
        nodes[size] = node
        size += not unusable
        if size == len(nodes):
            break
    return size


@inlined
def _by_degree(graph: Graph, state: Integers) -> int:
    return int(graph.neighbours[random_below(state, len(graph.neighbours))])


@inlined
def _neighbour(graph: Graph, first: Integers, node: int, state: Integers) -> int:
    return int(graph.neighbours[first[node] + random_below(state, first[node + 1] - first[node])])


@inlined
def _is_edge(graph: Graph, hyponym: int, hypernym: int) -> bool:
    low = graph.first_hypernym[hyponym]
    span = graph.first_hypernym[hyponym + 1] - low
    while span > 1:
        half = span // 2
        low += half * (graph.neighbours[low + half] <= hypernym)
        span -= half
    return bool(graph.neighbours[low] == hypernym)
