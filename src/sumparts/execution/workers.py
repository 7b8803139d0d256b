"""The cores, memory and disk that a job may use. Every stage maps its work through `Workers`."""

import itertools
import logging
import os
import signal
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from logging.handlers import BufferingHandler
from pathlib import Path

from sumparts.config import DEFAULT_MEMORY, check_range
from sumparts.errors import DataError
from sumparts.execution.threads import in_order, ordered_map

type Reported[Result] = tuple[Result, list[tuple[int, str]]]
"""A result from another process, with the level and the text of each message logged on the way."""

_LEAST_MEMORY = 0.25
_IDLE_SECONDS = 20
_MOST_MESSAGES = 1000


@dataclass(frozen=True)
class Workers:
    """The workers of this machine; `Cluster` has those of Ray.

    A function that is mapped may run in another process, so it must pickle and change nothing.
    """

    threads: int = 1
    memory: float = DEFAULT_MEMORY
    """The gigabytes that counts may take before they spill to disk."""
    scratch: Path | None = None
    """Where working files go; None is the system's temporary folder."""

    def __post_init__(self) -> None:
        check_range("memory", self.memory, _LEAST_MEMORY, 1e6)

    @property
    def repeats(self) -> bool:
        """Whether a seed fixes a training. One that it did not fix must not stand in for one."""
        return self.threads == 1

    def map[Item, Result](
        self, function: Callable[[Item], Result], items: Iterable[Item]
    ) -> Iterator[Result]:
        """For jobs that take one core each. Results come in order."""
        return ordered_map(function, items, self.threads)

    def map_python[Item, Result](
        self, function: Callable[[Item], Result], items: Iterable[Item]
    ) -> Iterator[Result]:
        """Like `map`, for jobs that hold the interpreter lock and so need a process each."""
        from joblib.externals.loky import ProcessPoolExecutor

        items = iter(items)
        first = list(itertools.islice(items, self.threads))
        items = itertools.chain(first, items)
        if len(first) < 2:
            yield from map(function, items)
            return
        # The time limit ends the processes of a build that was killed.
        pool = ProcessPoolExecutor(
            len(first), timeout=_IDLE_SECONDS,
            initializer=partial(signal.signal, signal.SIGINT, signal.SIG_IGN),
        )  # fmt: skip
        newest: deque[Future[Reported[Result]]] = deque(maxlen=1)

        def submit(item: Item) -> Future[Reported[Result]]:
            newest.append(pool.submit(call_elsewhere, function, item))
            return newest[0]

        try:
            yield from map(relay, in_order(submit, items, len(first), cancel=False))
        except BrokenExecutor as error:
            raise DataError(
                "a worker process was ended, perhaps for lack of memory; lower --threads"
            ) from error
        except BaseException:
            # The jobs that were handed out could run on for minutes. loky fails to end them if it
            # meets one that was cancelled, or that it has not yet queued, which takes a moment.
            while not all(future.running() or future.done() for future in newest):
                time.sleep(0.001)
            pool.shutdown(kill_workers=True)
            raise
        pool.shutdown()

    def map_trainings[Item, Result](
        self, function: Callable[[Item, int], Result], items: Iterable[Item]
    ) -> Iterator[Result]:
        """For jobs that each fill a machine. The function is told how many threads it has."""
        return (function(item, self.threads) for item in items)

    def check_shared(self, folder: Path) -> None:
        """Fail unless all workers see this folder, as those of one machine do."""

    @contextmanager
    def temporary_folder(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(prefix="sumparts-", dir=self.scratch) as folder:
            yield Path(folder).absolute()


def call_elsewhere[Item, Result](
    function: Callable[[Item], Result], item: Item
) -> Reported[Result]:
    """What a worker process runs. It has one core, and no terminal for its messages."""
    os.environ.setdefault("POLARS_MAX_THREADS", "1")
    log, messages = logging.getLogger("sumparts"), BufferingHandler(_MOST_MESSAGES)
    log.handlers, log.propagate = [messages], False
    log.setLevel(logging.INFO)
    return function(item), [(record.levelno, record.getMessage()) for record in messages.buffer]


def relay[Result](reported: Reported[Result]) -> Result:
    """Log here what another process logged, and return its result."""
    result, messages = reported
    for level, text in messages:
        logging.getLogger(__name__).log(level, text)
    return result
