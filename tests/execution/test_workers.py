import logging
import os
import subprocess
import sys
import time

import numpy as np
import polars as pl
import pytest

from sumparts import DataError, UsageError
from sumparts.execution.cache import Cache
from sumparts.execution.fingerprints import files_fingerprint, fingerprint
from sumparts.execution.spilling import large_tables
from sumparts.execution.workers import Workers


@pytest.mark.parametrize("method", ["map", "map_python"])
def test_a_map_keeps_order_reads_little_ahead_and_passes_on_errors(method, caplog):
    taken = []

    def square(number):
        if number == 3:
            logging.getLogger("sumparts.formats").warning("skipped 1 page")
        if number == 20:
            raise DataError("damaged")
        return number**2, os.getpid()

    results = getattr(Workers(2), method)(square, (taken.append(n) or n for n in range(1000)))
    squares, processes = zip(*(next(results) for _ in range(20)), strict=True)
    assert squares == tuple(number**2 for number in range(20))
    assert (os.getpid() in processes) == (method == "map")
    assert len(taken) < 30
    assert caplog.messages == ["skipped 1 page"]
    with pytest.raises(DataError, match=r"^damaged$"):
        next(results)


def test_a_process_that_the_system_ends_gives_a_plain_error():
    with pytest.raises(DataError, match="lower --threads"):
        list(Workers(2).map_python(os._exit, [1, 1]))


def test_a_map_that_is_abandoned_does_not_finish_its_jobs(tmp_path):
    def job(seconds):
        time.sleep(seconds)
        (tmp_path / str(seconds)).touch()

    results = Workers(2).map_python(job, [0, 60, 60])
    next(results)
    results.close()
    assert [file.name for file in tmp_path.iterdir()] == ["0"]


NEVER_DONE = """
import signal, threading
from concurrent.futures import Future
signal.signal(signal.SIGINT, signal.default_int_handler)
import polars
from sumparts.execution.threads import in_order

threading.Timer(0.3, signal.pthread_kill, [threading.get_ident(), signal.SIGINT]).start()
next(in_order(lambda _: Future(), [1], 1))
"""


def test_control_c_ends_the_wait_for_a_job():
    done = subprocess.run([sys.executable, "-c", NEVER_DONE], capture_output=True, timeout=60)
    assert b"KeyboardInterrupt" in done.stderr


def test_tables_larger_than_the_budget_spill_and_sum_right(tmp_path):
    keys = pl.select(key=pl.int_range(100_000).cast(pl.String).str.pad_end(200, "x"))
    with large_tables(Workers(memory=0.25, scratch=tmp_path)) as tables:
        for number in range(16):
            tables.append(
                "counts", keys.with_columns(pl.col("key") + "ab"[number % 2], count=number)
            )
        assert any(file.stat().st_size for file in tmp_path.glob("*/*"))
        sums = tables.read("SELECT sum(count)::INT AS total FROM counts GROUP BY key")
        parts = [(len(part), part["key"].n_unique()) for part in tables.parts("counts", "key")]
    assert len(parts) > 5
    assert tuple(map(sum, zip(*parts, strict=True))) == (1_600_000, 200_000)
    assert dict(sums["total"].value_counts().rows()) == {56: 100_000, 64: 100_000}
    assert not list(tmp_path.iterdir())


def test_too_small_a_budget_is_refused():
    with pytest.raises(UsageError, match=r"--memory 0\.01"):
        Workers(memory=0.01)


def test_a_fingerprint_follows_content_and_nothing_else(tmp_path):
    long = pl.Series("key", map(str, range(1000)))
    assert fingerprint(long) == fingerprint(pl.concat([long[:10], long[10:]]))
    matrix = np.arange(6.0).reshape(2, 3)
    assert fingerprint(matrix) == fingerprint(np.asfortranarray(matrix))
    different = [long, long.clone().scatter(500, "x"), long.reverse(), matrix, matrix.reshape(3, 2)]
    assert len(set(map(fingerprint, different))) == len(different)

    (tmp_path / "a").write_text("one")
    before = files_fingerprint([tmp_path])
    (tmp_path / "a").rename(tmp_path / "b")
    assert files_fingerprint([tmp_path]) == before
    (tmp_path / "b").write_text("two")
    assert files_fingerprint([tmp_path]) != before


def test_two_workers_may_make_one_entry(tmp_path):
    cache = Cache(tmp_path)

    def overtaken(folder):
        cache.entry("part", 1, lambda other: (other / "file").write_text("first"))
        (folder / "file").write_text("second")

    entry = cache.entry("part", 1, overtaken)
    assert (entry / "file").read_text() == "first"
    assert list(tmp_path.iterdir()) == [entry]
