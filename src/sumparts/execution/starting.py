"""From the options `--threads`, `--memory` and `--ray` to the workers that they describe."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sumparts.config import DEFAULT_MEMORY, Ray
from sumparts.execution.threads import thread_count
from sumparts.execution.workers import Workers


@contextmanager
def start_workers(
    threads: int | None = None,
    ray: Ray = False,
    memory: float = DEFAULT_MEMORY,
    scratch: Path | None = None,
) -> Iterator[Workers]:
    workers = Workers(thread_count(threads), memory, scratch)
    if not ray:
        yield workers
        return
    from sumparts.execution.cluster import Cluster, ray_session

    with ray_session(ray, workers.threads):
        yield Cluster(workers.threads, memory, scratch)
