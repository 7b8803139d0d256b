"""A real cluster of two nodes, on loopback."""

import os
import secrets
import socket
import threading
import time
from dataclasses import replace
from pathlib import Path

import pytest

import sumparts
from sumparts import DataError, UsageError, stages
from sumparts.corpus import intake
from sumparts.evaluation.experiments import search_grid
from sumparts.execution.starting import start_workers
from sumparts.formats import corpus as corpus_format

ray = pytest.importorskip("ray")

# By default Ray waits a quarter of a minute before it takes a silent node for dead.
QUICK_TO_NOTICE = {"health_check_period_ms": 500, "health_check_initial_delay_ms": 0}
MEGABYTE = 1 << 20


@pytest.fixture(scope="module", autouse=True)
def _small_shards_and_a_token_outside_the_home_folder():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_AUTH_TOKEN", secrets.token_hex())
        patch.setattr(corpus_format, "BLOCK_CHARACTERS", 40_000)
        yield


@pytest.fixture(scope="class")
def cluster():
    from ray.cluster_utils import Cluster

    from sumparts.execution.cluster import private_ray

    node = {"num_cpus": 1, "object_store_memory": 200 * MEGABYTE}
    with private_ray():
        head = {**node, "include_dashboard": False, "_system_config": QUICK_TO_NOTICE}
        nodes = Cluster(initialize_head=True, head_node_args=head)
        nodes.add_node(**node)
        with start_workers(1, nodes.address):
            yield nodes
        nodes.shutdown()


def wait_for(file):
    deadline = time.monotonic() + 300
    while not file.exists():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class TestTwoNodes:
    """The last test kills a node."""

    def test_counts_candidates_and_pairs_equal_the_local_ones(self, cluster, toy_corpus):
        for stage in (stages.candidates, stages.hearst_pairs):
            local = stage(toy_corpus, min_count=1)
            assert len(local) > 5
            assert stage(toy_corpus, min_count=1, ray=cluster.address).equals(local)

    def test_a_grid_equals_the_local_one(self, cluster, toy_model):
        rated = toy_model.store.phrases.drop_nulls("cosine").select(phrase="key", rating="cosine")
        rated = rated.with_columns(rated["rating"].abs())
        local = search_grid(rated, toy_model, threads=1)
        assert search_grid(rated, toy_model, ray=cluster.address).equals(local)

    def test_errors_and_warnings_arrive_as_they_would_here(self, cluster, caplog):
        def complain(name):
            import logging

            logging.getLogger("sumparts.formats").warning(f"{name}: skipped 1 page")
            if name == "b":
                raise DataError("b: damaged")

        with start_workers(ray=cluster.address) as workers, pytest.raises(DataError) as raised:
            list(workers.map(complain, "ab"))
        assert (str(raised.value), caplog.messages) == ("b: damaged", ["a: skipped 1 page"])

    @pytest.mark.skipif(not Path("/proc/self/cwd").exists(), reason="needs Linux's /proc")
    def test_a_folder_that_nodes_do_not_share_is_named(self, cluster, tmp_path):
        (tmp_path / "only here").mkdir()
        descriptor = os.open(tmp_path, os.O_RDONLY)
        with start_workers(ray=cluster.address) as workers:
            workers.check_shared(tmp_path)
            with pytest.raises(UsageError, match="cannot see"):
                workers.check_shared(Path(f"/proc/self/fd/{descriptor}/only here"))
        os.close(descriptor)

    def test_a_build_that_loses_a_node_equals_the_local_one(
        self, cluster, toy_corpus, toy_settings, tmp_path, monkeypatch
    ):
        settings = replace(
            toy_settings, standalone=True, vectors=replace(toy_settings.vectors, runs=2)
        )
        local = sumparts.build(toy_corpus, tmp_path / "local", settings=settings, threads=1)
        (doomed,), busy, write_shard = cluster.worker_nodes, tmp_path / "busy", intake.write_shard
        doomed_id = doomed.node_id

        def write_or_hang(tokens, folder):
            write_shard(tokens, folder)
            if ray.get_runtime_context().get_node_id() == doomed_id:
                busy.touch()
                time.sleep(600)
            wait_for(busy)

        def kill():
            wait_for(busy)
            cluster.remove_node(doomed, allow_graceful=False)

        monkeypatch.setattr(intake, "write_shard", write_or_hang)
        (killer := threading.Thread(target=kill)).start()
        model = sumparts.build(
            toy_corpus, tmp_path / "ray", settings=settings, threads=1, ray=cluster.address
        )
        killer.join()
        assert sorted(node["Alive"] for node in ray.nodes()) == [False, True]
        for name in ("phrases", "pairs", "words"):
            assert model.store.folder.read_table(name).equals(local.store.folder.read_table(name))
        for name in ("vectors", "ball", "words"):
            assert (
                model.store.folder.read_array(name) == local.store.folder.read_array(name)
            ).all()


def test_without_an_address_ray_is_private_and_ends_with_the_command(call, toy_corpus, monkeypatch):
    seen, shut_down = {}, ray.shutdown

    def look_and_shut_down():
        seen["addresses"] = {node["NodeManagerAddress"] for node in ray.nodes()}
        seen["processes"] = set(ray._private.worker._global_node.all_processes)
        shut_down()

    monkeypatch.setattr(ray, "shutdown", look_and_shut_down)
    code, printed, said = call("hypernyms", "--ray", toy_corpus, "--threads", 1)
    assert (code, printed) == call("hypernyms", toy_corpus)[:2]
    assert "Ray: 1 core(s) on 1 node(s)" in said
    assert seen["addresses"] == {"127.0.0.1"}
    assert "raylet" in seen["processes"]
    assert "dashboard" not in seen["processes"]
    assert not ray.is_initialized()


def test_an_address_where_nothing_listens_is_refused(call, toy_corpus):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        code, _, said = call("candidates", toy_corpus, "--ray", address)
    assert (code, f"--ray {address}: cannot join" in said) == (2, True)
