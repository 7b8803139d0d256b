"""Training Poincare embeddings of a hypernym graph."""

import logging
from functools import partial

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from sumparts.arrays import Floats, Integers
from sumparts.config import PoincareSettings
from sumparts.embeddings import ball
from sumparts.embeddings.initial import randomise
from sumparts.embeddings.kernels.graph import Graph
from sumparts.embeddings.kernels.poincare import new_step, train_edges
from sumparts.embeddings.kernels.sampling import random_state
from sumparts.embeddings.kernels.simd import aligned_rows
from sumparts.execution import ordered_map
from sumparts.indexing import intern
from sumparts.progress import progress_bar
from sumparts.vectors import Vectors, blocks, unit

_INITIAL_RANGE = 0.001
_BURN_IN_RATE_SHARE = 0.1
_BREADTH_POWER = 0.3
_DEPTH_PER_LOG_SIZE = 0.85
_EDGES_PER_JOB = 1 << 16

log = logging.getLogger(__name__)


def train_poincare(
    pairs: pl.DataFrame,
    settings: PoincareSettings,
    *,
    threads: int = 1,
    seed: int = 0,
    quiet: bool = False,
) -> Vectors:
    """A point for each term of the `hyponym` and `hypernym` columns. Edges are not weighted."""
    terms, ids = intern(pl.concat([pairs["hyponym"], pairs["hypernym"]]))
    padded = aligned_rows(len(terms), settings.dim, np.float32)
    points = padded[:, : settings.dim]
    if pairs.is_empty():
        return Vectors(terms, points)
    graph = make_graph(ids[: len(pairs)], ids[len(pairs) :], len(terms))
    del ids
    random = np.random.default_rng(seed)
    randomise(points, _INITIAL_RANGE, random, threads)
    if settings.laid_out:
        lay_out(graph, points, threads)
    edges = _shuffled_edges(graph, random)
    epochs, kin = settings.burn_in + settings.epochs, round(settings.kin_share * settings.negative)
    starts = np.arange(0, len(edges), _EDGES_PER_JOB)

    def run(epoch: int, start: int) -> float:
        done = (epoch - settings.burn_in) / settings.epochs
        rate = settings.rate * (_BURN_IN_RATE_SHARE if done < 0 else 1 - settings.decay * done)
        step = new_step(rate, settings.l2, settings.sharpness, settings.negative, kin)
        job = edges[start : start + _EDGES_PER_JOB]
        loss = train_edges(padded, graph, job, random_state(seed, epoch, start + 1), step)
        advance(len(job))
        return loss

    with progress_bar("Training the ball", epochs * len(edges), "edges", quiet=quiet) as advance:
        for epoch in range(epochs):
            jobs = random.permutation(starts).tolist()
            loss = sum(ordered_map(partial(run, epoch), jobs, min(threads, len(jobs))))
    norms = np.sqrt(np.vecdot(points, points))
    # Two threads that write one row at the same moment can leave it just outside.
    outside = norms > ball.MAX_NORM
    points[outside], norms[outside] = ball.clip(points[outside]), ball.MAX_NORM
    log.log(
        logging.DEBUG if quiet else logging.INFO,
        f"Poincare: {len(terms):,} terms, {len(edges):,} edges, final loss "
        f"{loss / len(edges):.3f}, norms {norms.min():.2f} to {norms.max():.2f} "
        f"(median {np.median(norms):.2f})",
    )
    return Vectors(terms, points)


def make_graph(hyponyms: Integers, hypernyms: Integers, size: int) -> Graph:
    """Of the distinct edges, by counting sorts."""
    upward = csr_array((np.ones(len(hyponyms), bool), (hyponyms, hypernyms)), shape=(size, size))
    downward = upward.tocsc()
    neighbours = np.concatenate([upward.indices, downward.indices])
    return Graph(neighbours, upward.indptr, downward.indptr + upward.nnz)


def _shuffled_edges(graph: Graph, random: np.random.Generator) -> Integers:
    sizes = np.diff(graph.first_hypernym)
    hyponyms = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
    edges = np.stack([hyponyms, graph.neighbours[: len(hyponyms)]], axis=1, dtype=np.int32)
    random.shuffle(edges.view(np.int64)[:, 0])  # Each edge moves as one number.
    return edges


def lay_out(graph: Graph, points: Floats, threads: int) -> None:
    """The more hyponyms a term has, the nearer the centre it goes. Its direction is a sum of
    random ones, its own and its hypernyms', in which the broader terms weigh more."""
    size, hypernyms = len(points), graph.neighbours[: graph.first_hypernym[-1]]
    ones = np.ones(len(hypernyms), np.float32)
    upward = csr_array((ones, hypernyms, graph.first_hypernym), shape=(size, size))
    breadth = 1 + np.diff(graph.first_hyponym)[:, None]
    # A root above everything would turn every term the same way.
    weights = np.where(breadth < size, breadth**_BREADTH_POWER, 1e-3)
    own = unit(points)
    own *= weights
    norms = np.tanh(_DEPTH_PER_LOG_SIZE * np.log((size + 1) / breadth) / 2)

    def place(part: slice) -> None:
        directions = unit(upward[part] @ own + own[part])
        points[part] = directions * np.minimum(norms[part], ball.MAX_NORM).astype(np.float32)

    list(ordered_map(place, blocks(size), threads))
