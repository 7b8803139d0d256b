"""Timing one job, in a new process for each interface and for its peer."""

import multiprocessing
import os
import statistics
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

from measuring import Run, run_process

SUMPARTS = (sys.executable, "-m", "sumparts")
THREADS = 2
# A command this short is run again, since the first run may compile kernels, and noise is large.
_SHORT_SECONDS = 2
_REPEATS = 3


@dataclass(frozen=True)
class Peer:
    name: str
    seconds: float


@dataclass(frozen=True)
class Row:
    feature: str
    interface: str
    input: str
    seconds: float
    megabytes: float | None = None
    peer: Peer | None = None
    note: str = ""

    def record(self) -> dict[str, object]:
        return {
            "feature": self.feature,
            "interface": self.interface,
            "input": self.input,
            "seconds": self.seconds,
            "MB": self.megabytes and round(self.megabytes),
            "peer": self.peer and self.peer.name,
            "its seconds": self.peer and self.peer.seconds,
            "ratio": self.peer and self.peer.seconds / self.seconds,
            "note": self.note,
        }


def typical(*command: object, repeats: int = _REPEATS) -> Run:
    runs = [run_process(*command)]
    if runs[0].seconds < _SHORT_SECONDS:
        runs += [run_process(*command) for _ in range(repeats - 1)]
    return statistics.median_low(runs)


def best_in_turns(seconds_on: Callable[[int], float], turns: int) -> tuple[float, float]:
    """The least seconds on all threads and on one, in turns, as a shared machine's speed drifts."""
    runs = [[seconds_on(threads) for threads in (THREADS, 1)] for _ in range(turns)]
    shared, alone = map(min, zip(*runs, strict=True))
    return shared, alone


def peer(name: str, function: str, *arguments: object) -> Peer:
    """Run one of peers.py. A name with a star marks a time that is partly extrapolated."""
    run = run_process(sys.executable, Path(__file__).with_name("peers.py"), function, *arguments)
    unmeasured = float(run.output)
    return Peer(name + "*" * bool(unmeasured), run.seconds + unmeasured)


def time_job(
    feature: str,
    described: str,
    *,
    api: str | None = None,
    command: Sequence[object] | None = None,
    against: Peer | None = None,
) -> Iterator[Row]:
    """`api` is Python source, to which `sumparts` is known."""
    programs = {
        "API": api and (sys.executable, "-c", f"import sumparts\n{api}"),
        "command": command and (*SUMPARTS, *command),
    }
    for interface, program in programs.items():
        if program:
            run = typical(*program)
            yield Row(feature, interface, described, run.seconds, run.megabytes, against)


def pinned(cores: int, function: Callable[..., float], *arguments: object) -> float:
    """Call a function in a new process that has so many cores, as Polars would use them all."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[:cores])
    with (
        mock.patch.dict(os.environ, POLARS_MAX_THREADS=str(cores), OMP_NUM_THREADS=str(cores)),
        multiprocessing.get_context("spawn").Pool(1) as process,
    ):
        os.sched_setaffinity(0, allowed)
        return process.apply(function, arguments)


def quoted(path: Path) -> str:
    return repr(str(path))


def text_of(path: Path) -> str:
    """Python source that reads a file."""
    return f"open({quoted(path)}, encoding='utf-8').read()"
