"""Training Poincare embeddings of a hypernym graph."""

import logging

import numpy as np
import polars as pl
from scipy.sparse import csr_array, eye_array

from sumparts.arrays import Floats, Integers
from sumparts.config import PoincareSettings
from sumparts.embeddings import ball
from sumparts.embeddings.kernels import poincare as kernels
from sumparts.embeddings.kernels.sampling import alias_table, random_state
from sumparts.embeddings.kernels.simd import aligned_rows
from sumparts.execution import ordered_map
from sumparts.indexing import intern
from sumparts.progress import progress_bar
from sumparts.vectors import Vectors, unit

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
    points = aligned_rows(len(terms), settings.dim, np.float64)
    if pairs.is_empty():
        return Vectors(terms, points[:, : settings.dim])
    kin_negatives = round(settings.kin_share * settings.negative)
    graph = make_graph(ids.reshape(2, -1).T, len(terms), kin_negatives)
    random = np.random.default_rng(seed)
    points[:, : settings.dim] = random.uniform(
        -_INITIAL_RANGE, _INITIAL_RANGE, (len(terms), settings.dim)
    )
    if settings.laid_out:
        points[:, : settings.dim] = lay_out(graph.edges, points[:, : settings.dim])
    edges = graph.edges.copy()
    epochs = settings.burn_in + settings.epochs
    jobs = range(0, len(edges), _EDGES_PER_JOB)
    with progress_bar("Training the ball", epochs * len(edges), "edges", quiet=quiet) as advance:
        for epoch in range(epochs):
            done = (epoch - settings.burn_in) / settings.epochs
            rate = settings.rate * (_BURN_IN_RATE_SHARE if done < 0 else 1 - settings.decay * done)
            random.shuffle(edges.view(np.int64)[:, 0])  # Each edge moves as one number.

            def run(first: int, epoch: int = epoch, rate: float = rate) -> float:
                job = edges[first : first + _EDGES_PER_JOB]
                step = kernels.new_step(settings.dim, settings.negative, settings.sharpness)
                state = random_state(seed, epoch, first + 1)
                loss = kernels.train_edges(points, graph, job, rate, settings.l2, state, step)
                advance(len(job))
                return loss

            loss = sum(ordered_map(run, jobs, min(threads, len(jobs)))) / len(edges)
    # Two threads that write one row at the same moment can leave it just outside.
    matrix = ball.clip(points[:, : settings.dim])
    norms = np.linalg.norm(matrix, axis=1)
    log.log(
        logging.DEBUG if quiet else logging.INFO,
        f"Poincare: {len(terms):,} terms, {len(edges):,} edges, final loss {loss:.3f}, "
        f"norms {norms.min():.2f} to {norms.max():.2f} (median {np.median(norms):.2f})",
    )
    return Vectors(terms, matrix)


def lay_out(edges: Integers, noise: Floats) -> Floats:
    """The more hyponyms a term has, the nearer the centre it lies. Its direction is a sum of
    random ones, its own and its hypernyms', in which the broader terms weigh more."""
    size = len(noise)
    lineage = csr_array((np.ones(len(edges)), tuple(edges.T)), shape=(size, size)) + eye_array(size)
    breadth = lineage.sum(axis=0)[:, None]
    # A root above everything would turn every term the same way.
    weights = np.where(breadth < size, breadth**_BREADTH_POWER, 1e-3)
    directions = unit(lineage @ (unit(noise) * weights))
    depths = _DEPTH_PER_LOG_SIZE * np.log((size + 1) / breadth)
    return ball.exp_origin(directions * depths / 2)


def make_graph(edges: Integers, size: int, kin_negatives: int = 0) -> kernels.Graph:
    """Distinct edges in order, with negatives drawn in proportion to degree."""
    codes = pl.Series(edges[:, 0].astype(np.int64) * size + edges[:, 1]).unique().sort().to_numpy()
    distinct = np.stack(np.divmod(codes, size), axis=1).astype(np.int32)
    degrees = np.bincount(distinct.ravel(), minlength=size).astype(np.float64)
    first_edge = np.searchsorted(distinct[:, 0], np.arange(size + 1)).astype(np.int32)
    by_hypernym = distinct[np.argsort(distinct[:, 1], kind="stable")]
    first_hyponym = np.searchsorted(by_hypernym[:, 1], np.arange(size + 1)).astype(np.int32)
    return kernels.Graph(
        distinct, first_edge, alias_table(degrees), by_hypernym[:, 0].copy(), first_hyponym,
        kin_negatives,
    )  # fmt: skip
