"""What the benchmarks share. Each takes the data folder as its one argument."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import polars as pl

from sumparts.formats.records import render

Result = TypeVar("Result")


def data_folder() -> Path:
    if len(sys.argv) < 2:
        sys.exit(f"usage: python {sys.argv[0]} DATA")
    return Path(sys.argv[1])


def timed(function: Callable[[], Result]) -> tuple[float, Result]:
    start = time.perf_counter()
    result = function()
    return time.perf_counter() - start, result


def run_process(*command: str | Path) -> tuple[float, float]:
    """The seconds and the peak resident megabytes of a command."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6


def show(rows: list[dict[str, object]] | pl.DataFrame) -> None:
    print(render(pl.DataFrame(rows), "table", decimals=3), flush=True)
