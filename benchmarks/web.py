"""Latency and throughput of the workbench's API on loopback, with the client on the same machine.

No phrase is asked twice. Takes no data folder.
"""

import http.client
import itertools
import json
import multiprocessing
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import numpy as np
import polars as pl
import uvicorn
from measuring import show, timed

import sumparts
from sumparts.annotation.review import Review
from sumparts.web.access import Access
from sumparts.web.app import create_app
from sumparts.web.server import listen
from sumparts.web.workbench import Workbench

ROWS = 100_000
TEXT = "After months of red tape, the think tank published its report on the bus stop. " * 35


def measure(name, port, requests, clients=1):
    """Each request is a method, a path and a body. The first few only warm up."""

    def client(share):
        connection, seconds = http.client.HTTPConnection("127.0.0.1", port), []
        for method, path, body in share:

            def ask(method=method, path=path, body=body):
                sent = {"Content-Type": "application/json"}
                connection.request(method, f"/api/{path}", body and json.dumps(body), sent)
                answer = connection.getresponse()
                assert answer.status < 300, answer.read()
                return answer.read()

            seconds.append(timed(ask)[0])
        return seconds

    client(requests[:3])
    shares = [requests[3 + first :: clients] for first in range(clients)]
    with ThreadPoolExecutor(clients) as pool:
        wall, seconds = timed(lambda: [*itertools.chain(*pool.map(client, shares))])
    median, worst = np.percentile(seconds, [50, 99]) * 1000
    figures = {"median_ms": median, "p99_ms": worst, "per_second": len(seconds) / wall}
    return {"request": name, "clients": clients, "n": len(seconds), **figures}


def gets(path, queries):
    return [("GET", f"{path}?{urlencode(query)}", None) for query in queries]


def scoring(port, store):
    keys = store.phrases["key"].shuffle(0)
    spaces = keys.str.count_matches(" ")
    words = store.space.table.filter(pl.col("key").str.contains("^[a-z]+$"))["key"].shuffle(0)
    known, new = keys.filter(spaces == 1), words[:5000] + " " + words[5000:10_000]
    pairs = pl.concat([known[:3000], new[:3000]]).shuffle(0)
    lists = {
        "score, two words": (pairs[:1003], 1),
        "score, closed compound": (keys.filter(spaces == 0)[:203], 1),
        "score, three words": (known[3000:3203] + " " + words[-203:], 1),
        "score, two words ": (pairs[1003:], 32),
    }
    for name, (phrases, clients) in lists.items():
        yield measure(name.strip(), port, gets("score", ({"phrase": p} for p in phrases)), clients)
    batches = [known[n : n + 1000].to_list() for n in range(10_000, 33_000, 1000)]
    yield measure(
        "score, 1,000 phrases", port, [("POST", "score", {"phrases": b}) for b in batches]
    )
    yield measure("explain", port, gets("explain", ({"phrase": p} for p in known[-53:])))
    yield measure("scan, 525 words", port, [("POST", "scan", {"text": TEXT})] * 53)


def serve_long_list(project_file, ports):
    """`discover` keeps a shorter list, so this one is made from the model's stored phrases."""
    bench = Workbench(None, project_file)
    model = bench.model("en")
    phrases = model.store.phrases.sample(ROWS, seed=0)["key"]
    frequency = pl.col("signals").struct["frequency"]
    rows = model.score_many(phrases).with_columns(
        frequency, documents=frequency, kind=pl.lit("phrases"), listed=True
    )
    review = Review(bench.database, model.store.language, rows)
    bench.review = lambda _: review
    listener = listen("127.0.0.1", 0)
    ports.put((listener.getsockname()[1], review.table["phrase"][:203].to_list()))
    app = create_app(bench, Access.of("127.0.0.1"))
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])


def reviewing(project_file):
    context = multiprocessing.get_context("spawn")
    ports = context.Queue()
    server = context.Process(target=serve_long_list, args=(project_file, ports), daemon=True)
    server.start()
    port, phrases = ports.get()
    verdicts = [("PUT", "review/decision", {"phrase": p, "decision": "idiom"}) for p in phrases]
    yield measure("save a decision", port, verdicts)
    random = np.random.default_rng(0)
    pages = (
        {
            "order": random.choice(["phrase", "score", "frequency", "decision"]),
            "descending": random.choice(["true", "false"]),
            **({"search": phrases[n // 3][:3]} if n % 2 else {"offset": random.integers(ROWS)}),
        }
        for n in range(503)
    )
    yield measure(f"a page of {ROWS:,} rows", port, gets("review", pages))
    server.terminate()


@contextmanager
def serving(project_file):
    command = [sys.executable, "-m", "sumparts", "serve", "--port", "0", "--project", project_file]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield urlsplit(server.stdout.readline().strip()).port
        finally:
            server.terminate()


def main():
    with tempfile.TemporaryDirectory() as folder:
        with serving(Path(folder, "scores.sqlite")) as port:
            results = [*scoring(port, sumparts.load("en").store)]
        show([*results, *reviewing(Path(folder, "review.sqlite"))])


if __name__ == "__main__":
    main()
