"""What the benchmarks share. Each takes the data folder as its one argument."""

import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import polars as pl

from sumparts.formats.output import render

# A child inherits the peak memory of its parent, so a small parent starts each command.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print(f"\\n{time.perf_counter() - start} {usage.ru_maxrss * 1024 / 1e6}", end="")
sys.exit(status != 0)
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of resident memory."""
    output: bytes


def data_folder() -> Path:
    if len(sys.argv) < 2:
        sys.exit(f"usage: python {sys.argv[0]} DATA")
    return Path(sys.argv[1])


def timed[Result](function: Callable[[], Result]) -> tuple[float, Result]:
    start = time.perf_counter()
    result = function()
    return time.perf_counter() - start, result


def run_process(*command: object) -> Run:
    launch = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)]
    done = subprocess.run(launch, capture_output=True)
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stderr.decode()}")
    output, _, figures = done.stdout.rpartition(b"\n")
    return Run(*map(float, figures.split()), output)


def show(rows: list[dict[str, object]] | pl.DataFrame) -> None:
    print(render(pl.DataFrame(rows, infer_schema_length=None), "table", decimals=3), flush=True)
