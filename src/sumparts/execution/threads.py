"""One map over shards or chunks, on threads: Polars and the kernels release the lock."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from sumparts.config import check_range

Item = TypeVar("Item")
Result = TypeVar("Result")


def thread_count(requested: int | None) -> int:
    """The number asked for, or else every core that this process may use."""
    if requested is not None:
        check_range("threads", requested, 1, 1024)
        return requested
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def ordered_map(
    function: Callable[[Item], Result], items: Iterable[Item], threads: int
) -> Iterator[Result]:
    """Like `map`, reading only a few items ahead so that a stream is never held whole."""
    if threads == 1:
        yield from map(function, items)
        return
    with ThreadPoolExecutor(threads) as pool:
        yield from in_order(lambda item: pool.submit(function, item), items, threads)


def in_order(
    submit: Callable[[Item], "Future[Result]"],
    items: Iterable[Item],
    at_once: int,
    *,
    cancel: bool = True,
) -> Iterator[Result]:
    """The results of jobs, of which enough are submitted to keep `at_once` of them running.
    With `cancel`, those that still wait are dropped if the results are abandoned."""
    running: deque[Future[Result]] = deque()
    try:
        for item in items:
            running.append(submit(item))
            if len(running) > 2 * at_once:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        for future in running if cancel else ():
            future.cancel()
