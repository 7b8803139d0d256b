"""The JSON API on loopback, with the client on the same cores. No phrase is asked twice."""

import itertools
import json
import multiprocessing
import subprocess
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import numpy as np
import polars as pl
import uvicorn
from measuring import timed

import sumparts
from sumparts.annotation.review import Review
from sumparts.web.access import Access
from sumparts.web.app import create_app
from sumparts.web.limits import LONGEST_TEXT, MOST_PHRASES
from sumparts.web.server import listen
from sumparts.web.workbench import Workbench
from timing.inputs import Inputs
from timing.running import SUMPARTS, Row

Request = tuple[str, str, dict | None]
"""A method, a path and a body."""
_WARM_UP = 5
_REQUESTS = 200 + _WARM_UP


def _ask_all(port: int, requests: list[Request]) -> list[float]:
    connection = HTTPConnection("127.0.0.1", port)

    def ask(method: str, path: str, body: dict | None) -> None:
        sent = {"Content-Type": "application/json"}
        connection.request(method, f"/api/{path}", body and json.dumps(body), sent)
        answer = connection.getresponse()
        content = answer.read()
        assert answer.status < 300, content

    return [timed(lambda request=request: ask(*request))[0] for request in requests]


def _measure(feature: str, size: str, port: int, requests: list[Request], clients: int = 1) -> Row:
    """The median time of a request."""
    _ask_all(port, requests[:_WARM_UP])
    shares = [requests[_WARM_UP + first :: clients] for first in range(clients)]
    with ThreadPoolExecutor(clients) as pool:
        wall, each = timed(lambda: list(pool.map(_ask_all, itertools.repeat(port), shares)))
    median, worst = np.percentile(seconds := np.concatenate(each), [50, 99])
    note = f"99% within {worst * 1000:.0f} ms; {len(seconds) / wall:.0f} a second"
    return Row(feature, f"HTTP, {clients} client(s)", size, median, note=note)


def _gets(path: str, phrases: Iterable[str]) -> list[Request]:
    return [("GET", f"{path}?{urlencode({'phrase': phrase})}", None) for phrase in phrases]


def _single_requests(inputs: Inputs, port: int) -> Iterator[Row]:
    english, russian = (sumparts.load(lang).store for lang in ("en", "ru"))
    keys, words = english.phrases["key"].shuffle(0), english.space.table["key"].shuffle(0)
    spaces = keys.str.count_matches(" ")
    known = keys.filter(spaces == 1)
    pairs = pl.concat([known[:1000], words[:1000] + " " + words[1000:2000]]).shuffle(0)
    lists = {
        "two words, half unseen": pairs,
        "a closed compound": keys.filter(spaces == 0),
        "three words": known[1000:2000] + " " + words[-1000:],
        "two Russian words": russian.phrases["phrase"].drop_nulls().shuffle(0),
    }
    for size, phrases in lists.items():
        yield _measure("score", size, port, _gets("score", phrases[:_REQUESTS]))
    yield _measure("score", "two words", port, _gets("score", pairs[_REQUESTS:]), clients=32)
    yield _measure("explain", "bundled model", port, _gets("explain", known[-35:]))


def http(inputs: Inputs) -> Iterator[Row]:
    phrases = inputs.phrases("en").read_text(encoding="utf-8").splitlines()[:MOST_PHRASES]
    text = inputs.document("text").read_text(encoding="utf-8")[:LONGEST_TEXT]
    command = [*SUMPARTS, "serve", "--port", "0", "--project", inputs.file("scores.sqlite")]
    repeats, start = _WARM_UP + inputs.choose(30, 3), time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            port = urlsplit(server.stdout.readline().strip()).port
            _ask_all(port, _gets("score", ["couch potato"]))
            if inputs.size == "small":
                yield Row("serve", "command", "to the first score", time.perf_counter() - start)
                yield from _single_requests(inputs, port)
            batch = ("POST", "score", {"phrases": phrases})
            yield _measure("score", f"{len(phrases):,} phrases", port, [batch] * repeats)
            scan = ("POST", "scan", {"text": text})
            yield _measure("scan", f"{len(text.split()):,} words", port, [scan] * repeats)
        finally:
            server.terminate()


def _serve_list(project: Path, size: int, ports: multiprocessing.Queue) -> None:
    """`discover` keeps a shorter list, so this one is made from the model's stored phrases."""
    bench = Workbench(None, project)
    model = bench.model("en")
    phrases = model.store.phrases.sample(size, seed=0)["key"]
    frequency = pl.col("signals").struct["frequency"]
    rows = model.score_many(phrases).with_columns(
        frequency, documents=frequency, kind=pl.lit("phrases"), listed=True
    )
    listed = Review(bench.database, model.store.language, rows)
    bench.review = lambda _: listed
    listener = listen("127.0.0.1", 0)
    ports.put((listener.getsockname()[1], listed.table["phrase"][:_REQUESTS].to_list()))
    app = create_app(bench, Access.of("127.0.0.1"))
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])


def review(inputs: Inputs) -> Iterator[Row]:
    context, size = multiprocessing.get_context("spawn"), inputs.choose(1_000, 100_000)
    ports, random = context.Queue(), np.random.default_rng(0)
    arguments = inputs.file("review.sqlite"), size, ports
    server = context.Process(target=_serve_list, args=arguments, daemon=True)
    server.start()
    port, phrases = ports.get(timeout=60)
    verdicts = [("PUT", "review/decision", {"phrase": p, "decision": "idiom"}) for p in phrases]
    yield _measure("save a decision", f"{size:,} rows", port, verdicts)
    pages = (
        {
            "order": random.choice(["phrase", "score", "frequency", "decision"]),
            "descending": random.choice(["true", "false"]),
            **({"search": phrase[:3]} if turn % 2 else {"offset": random.integers(size)}),
        }
        for turn, phrase in enumerate(phrases)
    )
    requests = [("GET", f"review?{urlencode(page)}", None) for page in pages]
    yield _measure("a review page", f"{size:,} rows", port, requests)
    server.terminate()
