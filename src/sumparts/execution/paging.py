"""Reading a mapped file that is as large as the corpus."""

import mmap
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

_SECONDS_RESIDENT = 1.0


@contextmanager
def passing_through(*arrays: np.ndarray) -> Iterator[None]:
    """Keep handing the pages of mapped arrays back to the system, which may still cache them.

    Otherwise every page that was ever read counts as this process's memory, and a job scheduler
    ends the process for it.
    """
    maps = [found for array in arrays if (found := _map_of(array)) is not None]
    finished = threading.Event()

    def release() -> None:
        while hasattr(mmap, "MADV_DONTNEED") and not finished.wait(_SECONDS_RESIDENT):
            for mapped in maps:
                mapped.madvise(mmap.MADV_DONTNEED)

    threading.Thread(target=release, daemon=True).start()
    try:
        yield
    finally:
        finished.set()


def _map_of(array: object) -> mmap.mmap | None:
    while isinstance(array, np.ndarray):
        array = array.base
    return array if isinstance(array, mmap.mmap) else None
