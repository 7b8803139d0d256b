"""The same maps on Ray. Shards travel through a shared folder, and all else through Ray."""

import logging
import os
import socket
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path
from typing import Any
from unittest.mock import patch
from urllib.parse import urlsplit

from sumparts.errors import DataError, UsageError, import_extra
from sumparts.execution.fingerprints import code_fingerprint
from sumparts.execution.threads import in_order
from sumparts.execution.workers import Reported, Workers, call_elsewhere, relay

ray = import_extra("ray", "ray", "--ray")

_CONNECT_SECONDS = 5
# Ray would reserve a third of the machine's memory, and only a stage's own inputs are stored.
_OBJECT_STORE_BYTES = 2 << 30

log = logging.getLogger(__name__)


class Cluster(Workers):
    """Ray runs a job again if its node dies, which is safe because jobs write only whole files."""

    def map[Item, Result](
        self, function: Callable[[Item], Result], items: Iterable[Item]
    ) -> Iterator[Result]:
        return _run(function, items, cores=1)

    map_python = map

    def map_trainings[Item, Result](
        self, function: Callable[[Item, int], Result], items: Iterable[Item]
    ) -> Iterator[Result]:
        threads = min(self.threads, max(_cores().values()))
        return _run(lambda item: function(item, threads), items, cores=threads)

    def check_shared(self, folder: Path) -> None:
        from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

        with _plain_errors():
            look = ray.remote(lambda path: (path.is_dir(), code_fingerprint()))
            answers = [
                look.options(
                    num_cpus=0, scheduling_strategy=NodeAffinitySchedulingStrategy(node, soft=True)
                ).remote(folder.absolute())
                for node in _cores()
            ]
            sees_folder, versions = zip(*ray.get(answers), strict=True)
        if set(versions) != {code_fingerprint()}:
            raise UsageError(
                "a Ray node differs in sumparts or its libraries; install the same on all"
            )
        if not all(sees_folder):
            raise UsageError(
                f"a Ray node cannot see {folder}; put the model, --work or else TMPDIR on storage "
                "that all nodes mount at the same path"
            )


def _cores() -> dict[str, int]:
    """The cores of each living node that has any."""
    nodes = (node for node in ray.nodes() if node["Alive"])
    cores = {node["NodeID"]: int(node["Resources"].get("CPU", 0)) for node in nodes}
    if not any(cores.values()):
        raise UsageError("the Ray cluster has no cores; start a worker node")
    return {node: count for node, count in cores.items() if count}


def _run[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item], cores: int
) -> Iterator[Result]:
    # In a list, Ray passes the reference on, and each worker unpacks the function only once.
    submit = partial(_call.options(num_cpus=cores).remote, [ray.put(function)])

    def start(item: Item) -> Future[Reported[Result]]:
        task = submit(item)
        future: Future[Reported[Result]] = task.future()
        future.add_done_callback(partial(_stop_if_cancelled, task))
        return future

    at_once = sum(count // cores for count in _cores().values())
    with _plain_errors():
        yield from map(relay, in_order(start, items, at_once))


def _stop_if_cancelled(task: object, future: Future[Any]) -> None:
    # After a shutdown, any call to Ray would start a new one.
    if future.cancelled() and ray.is_initialized():
        ray.cancel(task)


def _call_stored(function: list[Any], item: object) -> Reported[object]:
    return call_elsewhere(_fetch(function[0]), item)


@lru_cache(maxsize=1)
def _fetch(reference: object) -> Any:
    return ray.get(reference)


_call = ray.remote(_call_stored)


@contextmanager
def _plain_errors() -> Iterator[None]:
    """A job's own error is raised as it would be here, without Ray's report around it."""
    try:
        yield
    except ray.exceptions.RayError as error:
        cause = getattr(error, "cause", None)
        if isinstance(cause, Exception) and not isinstance(cause, ImportError):
            raise cause from error
        reason = str(cause or error).strip().splitlines()[-1]
        raise DataError(
            f"Ray could not finish a job ({reason}); check that its nodes are up and have "
            "sumparts, and run this again"
        ) from error


@contextmanager
def ray_session(address: str | bool, threads: int) -> Iterator[None]:
    """Join the cluster at `address`. True is the caller's own session, or else a private one."""
    if ray.is_initialized():
        yield
        return
    quiet = {"logging_level": logging.ERROR, "log_to_driver": False}
    try:
        if isinstance(address, str) and address != "local":
            _join(address, quiet)
        else:
            with private_ray():
                ray.init(
                    "local", num_cpus=threads, num_gpus=0, include_dashboard=False,
                    object_store_memory=_OBJECT_STORE_BYTES, **quiet,
                )  # fmt: skip
        log.info(f"Ray: {sum(_cores().values())} core(s) on {len(_cores())} node(s)")
        yield
    finally:
        ray.shutdown()


def _join(address: str, options: dict[str, Any]) -> None:
    try:
        if address != "auto":
            # Ray itself keeps trying for minutes.
            place = urlsplit(address if "://" in address else f"//{address}")
            socket.create_connection((place.hostname, place.port or 0), _CONNECT_SECONDS).close()
        ray.init(address, **options)
    except (OSError, ValueError, RuntimeError, ImportError, ray.exceptions.RayError) as error:
        raise UsageError(
            f"--ray {address}: cannot join ({str(error).strip().splitlines()[0]}); give the "
            "HOST:PORT of a running head node, or no address to start Ray here"
        ) from error


@contextmanager
def private_ray() -> Iterator[None]:
    """Nodes started in this block listen on loopback alone, and contact no other host."""
    environment = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    with (
        patch.dict(os.environ, environment),
        # Ray read that variable when it was imported.
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        # With the dashboard and reporting both off, Ray still starts this process, and it asks
        # the metadata addresses of three clouds where it is running. No option stops that.
        patch("ray._private.node.Node.start_api_server"),
    ):
        yield
