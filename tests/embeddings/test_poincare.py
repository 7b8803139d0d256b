from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from sumparts.compiled import kernel
from sumparts.config import TAXONOMY, PoincareSettings
from sumparts.embeddings import ball
from sumparts.embeddings.kernels import poincare as kernels
from sumparts.embeddings.kernels.graph import add_negatives, draw_candidates
from sumparts.embeddings.kernels.sampling import random_state
from sumparts.embeddings.kernels.simd import aligned_rows
from sumparts.embeddings.poincare import make_graph, train_poincare
from sumparts.formats.pairs import read_pairs

train_edge = kernel(kernels.train_edge)
points = arrays(np.float64, 4, elements=st.floats(-0.49, 0.49))


@pytest.fixture(scope="module")
def gensim_poincare():
    return pytest.importorskip("gensim.models.poincare")


def edge_table(edges):
    return pl.DataFrame(edges, schema=["hyponym", "hypernym"], orient="row")


def tree():
    names = [f"{a}{b}{c}" for a in "abc" for b in "def" for c in "ghi"]
    nodes = {name[:depth] for name in names for depth in (1, 2, 3)}
    return sorted((node, node[:depth] or "root") for node in nodes for depth in range(len(node)))


@pytest.mark.parametrize(("dim", "l2", "sharpness"), [(2, 0.0, 1), (11, 1.0, 1), (5, 0.5, 4)])
def test_a_step_is_the_riemannian_gradient_by_finite_differences(dim, l2, sharpness):
    def loss(matrix):
        distances = ball.distance(matrix[0], matrix[1:])
        nearest = np.log(np.exp(-sharpness * distances).sum()) / sharpness
        return distances[0] + nearest + l2 * matrix[1] @ matrix[1]

    before = np.random.default_rng(dim).uniform(-0.8, 0.8, (4, dim)) / np.sqrt(dim)
    gradient = np.zeros_like(before)
    for index in np.ndindex(before.shape):
        shift = np.zeros_like(before)
        shift[index] = 1e-6
        gradient[index] = (loss(before + shift) - loss(before - shift)) / 2e-6
    matrix = aligned_rows(4, dim, np.float32)
    matrix[:, :dim] = before
    step = kernels.new_step(0.1, l2, sharpness, 2, 0)
    reported = train_edge(matrix, np.arange(4, dtype=np.int32), step)
    metric = (1 - np.vecdot(before, before))[:, None] ** 2 / 4
    assert reported == pytest.approx(loss(before), rel=1e-5)
    np.testing.assert_allclose(matrix[:, :dim], before - 0.1 * metric * gradient, atol=2e-7)


def test_coinciding_points_stay_put():
    matrix = aligned_rows(3, 2, np.float32)
    matrix[:, :2] = 0.3
    train_edge(matrix, np.arange(3, dtype=np.int32), kernels.new_step(0.1, 0, 1, 1, 0))
    np.testing.assert_array_equal(matrix[:, :2], np.float32(0.3))


def small_graph():
    edges = np.array([[0, 1], [0, 2], [0, 4], [3, 5], [6, 5], [6, 4], [0, 4]], np.int32)
    return make_graph(*edges.T, 7)


def test_negatives_are_distinct_strangers():
    graph, state, seen, add = small_graph(), random_state(0), set(), kernel(add_negatives)
    for _ in range(100):
        nodes = np.array([0, 1, -1, -1], np.int32)
        negatives = nodes[2 : add(graph, nodes, np.array([0, 2], np.int32), state)].tolist()
        assert len(set(negatives)) == len(negatives)
        seen.update(negatives)
    assert seen == {3, 5, 6}


def test_candidates_are_kin_and_then_follow_the_degrees():
    edges, candidates = np.tile(np.int32([3, 5]), (6000, 1)), np.zeros((6000, 2), np.int32)
    kernel(draw_candidates)(small_graph(), edges, 1, random_state(0), candidates)
    assert set(candidates[:, 0]) == {3, 6, 5, 4}
    np.testing.assert_allclose(np.bincount(candidates[:, 1]) / 500, [3, 1, 1, 1, 2, 2, 2], atol=0.2)


@pytest.mark.parametrize(
    "name",
    [
        "plain",
        "cycles",
        "related-to-all",
        "related-to-all-and-self",
        "root-of-all",
        "tiny",
        "skewed-counts",
    ],
)
@pytest.mark.parametrize("settings", [PoincareSettings(), TAXONOMY])
def test_degenerate_graphs_train(inputs, name, settings):
    matrix = train_poincare(read_pairs(inputs / f"pairs/{name}.tsv"), settings, threads=2).matrix
    assert (np.linalg.norm(matrix, axis=1) < 1).all()


nodes = st.sampled_from("abcde")


@given(
    st.lists(st.tuples(nodes, nodes).filter(lambda edge: edge[0] != edge[1]), min_size=1),
    st.sampled_from([0.1, 100.0]),
    st.sampled_from([0.0, 1000.0]),
    st.integers(1, 3),
)
def test_any_graph_at_any_rate_stays_in_the_ball(edges, rate, l2, dim):
    settings = PoincareSettings(dim=dim, epochs=10, negative=7, rate=rate, l2=l2, burn_in=1)
    assert (np.linalg.norm(train_poincare(edge_table(edges), settings).matrix, axis=1) < 1).all()


def test_norms_agree_with_gensim(gensim_poincare):
    ours = train_poincare(edge_table(tree()), PoincareSettings())
    peer = gensim_poincare.PoincareModel(tree(), size=50, negative=2)
    peer.train(epochs=50)
    norms = np.linalg.norm([ours.matrix, peer.kv[ours.keys.to_list()]], axis=2)
    depths = ours.keys.str.len_chars().to_numpy()
    for depth in range(1, 4):
        assert norms[0, depths == depth].mean() == pytest.approx(
            norms[1, depths == depth].mean(), abs=0.06
        )
    assert ours.keys[int(norms[0].argmin())] == "root"


def test_the_defaults_of_embed_rebuild_a_tree():
    vectors = train_poincare(edge_table(tree()), replace(TAXONOMY, dim=10))
    for leaf in (key for key in vectors.keys if len(key) == 3):
        distances = ball.distance(vectors.lookup(pl.Series([leaf])), vectors.matrix)
        assert set(vectors.keys[np.argsort(distances)[1:4]]) == {leaf[:2], leaf[:1], "root"}


def test_the_disk_keeps_depth_and_a_flat_drawing():
    flat = np.random.default_rng(0).uniform(-0.6, 0.6, (8, 2))
    turned = np.pad(flat, ((0, 0), (0, 3))) @ np.linalg.qr(np.arange(25.0).reshape(5, 5) ** 0.5).Q
    drawn = ball.to_disk(turned)
    np.testing.assert_allclose(drawn @ drawn.T, flat @ flat.T, atol=1e-9)
    assert np.linalg.norm(ball.to_disk(np.array([[0.5]]))) == pytest.approx(0.5)


def test_the_seed_fixes_the_result():
    first, again = (
        train_poincare(edge_table(tree()), PoincareSettings(), seed=3) for _ in range(2)
    )
    np.testing.assert_array_equal(first.matrix, again.matrix)


@given(points, points, points)
def test_geometry(gensim_poincare, a, b, c):
    assert ball.distance(a, b) == pytest.approx(
        gensim_poincare.PoincareKeyedVectors.vector_distance(a, b), abs=1e-6
    )
    assert ball.distance(a, c) <= ball.distance(a, b) + ball.distance(b, c) + 1e-6
    np.testing.assert_allclose(ball.exp_origin(ball.log_origin(a)), a, atol=1e-9)
    np.testing.assert_array_equal(ball.tangent_sum(a, b), ball.tangent_sum(b, a))
    assert np.linalg.norm(ball.tangent_sum(a, b)) < 1


def test_no_distance_outside_the_ball():
    assert np.isnan(ball.distance(np.array([1.5, 0.0]), np.array([0.0, 1.5])))
