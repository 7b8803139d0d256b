"""One map over shards or chunks, on threads: Polars and the kernels release the lock."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from sumparts.config import check_range

_SECONDS_DEAF = 0.2


def thread_count(requested: int | None) -> int:
    """The number asked for, or else every core that this process may use."""
    if requested is not None:
        check_range("threads", requested, 1, 1024)
        return requested
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def ordered_map[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item], threads: int
) -> Iterator[Result]:
    """Like `map`, reading only a few items ahead so that a stream is never held whole."""
    if threads == 1:
        yield from map(function, items)
        return
    with ThreadPoolExecutor(threads) as pool:
        yield from in_order(lambda item: pool.submit(function, item), items, threads)


def in_order[Item, Result](
    submit: Callable[[Item], Future[Result]],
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
                yield _result(running.popleft())
        while running:
            yield _result(running.popleft())
    finally:
        for future in running if cancel else ():
            future.cancel()


def _result[Result](future: Future[Result]) -> Result:
    """Once Polars is imported, Ctrl-C no longer breaks into a wait that has no time limit."""
    while not future.done():
        with suppress(TimeoutError):
            future.exception(_SECONDS_DEAF)
    return future.result()
