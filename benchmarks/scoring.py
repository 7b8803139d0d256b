"""The speed of scoring: one command against NumPy's import, and a batch against a gensim loop.

python benchmarks/scoring.py [ru]
"""

import shutil
import statistics
import subprocess
import sys

import numpy as np
import polars as pl
from gensim.models import KeyedVectors
from measuring import show, timed

import sumparts

SIZE = 1_000_000
CODE = sys.argv[1] if sys.argv[1:] else "en"
PHRASES = {"en": ["couch potato", "bus stop"], "ru": ["горячая точка", "атом водорода"]}[CODE]
# A child inherits the peak memory of its parent, so a small parent starts the command.
LAUNCHER = """
import os, sys, time
start = time.perf_counter()
silent = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=silent)
_, status, usage = os.wait4(child, 0)
print(time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6)
sys.exit(status != 0)
"""


def one_call() -> dict[str, object]:
    commands = [
        [sys.executable, "-c", "import numpy"],
        [shutil.which("sumparts"), "score", *PHRASES],
    ]
    runs = [
        [
            subprocess.check_output([sys.executable, "-c", LAUNCHER, *command]).split()
            for command in commands
        ]
        for _ in range(15)
    ]
    (numpy, _), (ours, megabytes) = np.median(np.array(runs, float), axis=0)
    return {
        "score s": ours,
        "import numpy s": numpy,
        "ratio": ours / numpy,
        "peak MB": round(megabytes),
    }


def batch() -> dict[str, object]:
    """Half known phrases, half random pairs of words. gensim gets 128-d vectors of the same keys,
    and computes only Eq. 1, or the words' cosine for a phrase that it lacks."""
    store = sumparts.load(CODE).store
    # A Russian key is a pair of lemmas, which nobody would type.
    known = store.phrases["key" if CODE == "en" else "phrase"].fill_null(store.phrases["key"])
    known = known.filter(known.str.count_matches(" ") == 1).unique(maintain_order=True)
    words = store.space.table.filter(pl.col("count") > 100)["key"]
    first, second = (words.sample(SIZE // 2, with_replacement=True, seed=seed) for seed in (1, 2))
    mixed = pl.concat(
        [known.sample(SIZE // 2, with_replacement=True, seed=0), first + " " + second]
    )
    phrases = mixed.shuffle(seed=0).to_list()
    spelled = known.str.split(" ").explode()
    keys = pl.concat([store.space.table["key"], spelled, known]).unique().to_list()
    peer = KeyedVectors(128)
    peer.add_vectors(keys, np.random.default_rng(0).random((len(keys), 128), np.float32))

    def loop() -> None:
        for phrase in phrases:
            parts = phrase.split()
            if phrase not in peer:
                peer.similarity(*parts)
            elif all(part in peer for part in parts):
                peer.cosine_similarities(peer.get_mean_vector(parts), peer[phrase][None])

    theirs, _ = timed(loop)
    ours = statistics.median(
        timed(lambda: sumparts.load(CODE).score_many(phrases))[0] for _ in range(3)
    )
    model = sumparts.load(CODE)
    single = statistics.median(timed(lambda p=p: model.score(p))[0] for p in phrases[:50])
    speeds = {"phrases/s": round(SIZE / ours), "gensim phrases/s": round(SIZE / theirs)}
    return {**speeds, "ratio": theirs / ours, "one score() ms": 1000 * single}


if __name__ == "__main__":
    show([one_call()])
    show([batch()])
