"""`build` on copies of the English corpus: its time and peak memory by stage, at two sizes.

    python benchmarks/scale.py DATA WORK [COPIES...]

Ten copies are about 800M words, and come with 27.6M pairs. They need 25 GB in WORK, and Linux.
The text is synthetic past the first copy: each further one respells three in ten of the rare words,
so that the vocabulary grows as a real one does. The pairs are random, with Zipf's law.
"""

import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import polars as pl
from measuring import data_folder, show
from xopen import xopen

import sumparts
from sumparts.indexing import intern

PAIRS_PER_COPY = 2_760_000
PAIRS_PER_TERM = 4
RARE_USES = 100
RESPELLED_SHARE = 0.3
PIECE_WORDS = 2_000_000


def read_words(data: Path) -> tuple[pl.Series, np.ndarray]:
    """The distinct pieces of the corpus, each a word and what follows it, and their sequence."""
    files = [*data.glob("en/corpus/*.xz"), *data.glob("en/extra-sentences/*.xz")]
    texts = pl.Series([xopen(file, threads=0).read() + "\n\n" for file in sorted(files)])
    return intern(texts.str.extract_all(r"\w+\W*|\W+").explode())


def write_text(pieces: pl.Series, ids: np.ndarray, copies: int, file: Path) -> int:
    table = pl.DataFrame({"piece": pieces, "uses": np.bincount(ids)})
    word = pl.col("piece").str.extract(r"^[A-Za-z]{4,}", 0).str.to_lowercase()
    table = table.with_columns(word=word).with_columns(pl.col("uses").sum().over("word"))
    with xopen(file, "wb", compresslevel=1, threads=0) as output:
        for copy in range(copies):
            is_chosen = pl.col("word").hash(copy) % 100 < 100 * RESPELLED_SHARE
            # Letters go after the first, so capitals and endings still guide the tagger.
            respelled = pl.col("piece").str.replace("^.", "${0}q" + chr(ord("a") + copy % 26))
            changes = is_chosen & (pl.col("uses") < RARE_USES) & (copy > 0)
            own = table.select(pl.when(changes).then(respelled).otherwise("piece")).to_series()
            for part in np.array_split(ids, len(ids) // PIECE_WORDS + 1):
                output.write(own.gather(part).str.join("").item().encode())
    return copies * int(pieces.str.count_matches(r"\s+").to_numpy()[ids].sum())


def write_pairs(size: int, file: Path) -> None:
    """`size` distinct pairs. The commonest terms are words, and the others two-word phrases."""
    random = np.random.default_rng(0)
    table = sumparts.load("en").store.space.table
    words = table.filter(pl.col("key").str.contains("^[a-z]{3,}$")).top_k(30_000, by="count")["key"]
    halves = random.integers(len(words), size=(2, size // PAIRS_PER_TERM))
    terms = pl.concat([words, words.gather(halves[0]) + " " + words.gather(halves[1])]).unique(
        maintain_order=True
    )
    below, above = (
        (len(terms) * random.random(size * 5 // 4) ** skew).astype(np.uint32) for skew in (3, 6)
    )
    pairs = pl.DataFrame({"below": below, "above": above}).filter(below != above)
    pairs = pairs.unique(maintain_order=True).head(size)
    assert len(pairs) == size
    pairs.select(
        hyponym=terms.gather(pairs["below"]),
        hypernym=terms.gather(pairs["above"]),
        count=random.zipf(2.5, size),
    ).write_csv(file, separator="\t")


def measure_build(*arguments: str | Path) -> dict[str, tuple[float, float]]:
    """The seconds and the peak resident gigabytes of each stage, and of `all`."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "sumparts", "build", *arguments]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    assert process.stderr
    status, stages = Path(f"/proc/{process.pid}/status"), {}
    for line in process.stderr:
        print(line, end="", file=sys.stderr, flush=True)
        if stage := re.fullmatch(r"sumparts: (\w+): ([\d.]+) s\n", line):
            peak = re.search(r"VmHWM:\s*(\d+)", status.read_text())
            stages[stage[1]] = float(stage[2]), int(peak[1]) * 1024 / 1e9 if peak else np.nan
            status.with_name("clear_refs").write_text("5")  # The next stage has a peak of its own.
    if process.wait():
        sys.exit("the build failed")
    return stages | {"all": (time.perf_counter() - start, max(peak for _, peak in stages.values()))}


def prepare(data: Path, work: Path, sizes: list[int]) -> None:
    work.mkdir(parents=True, exist_ok=True)
    missing = [copies for copies in sizes if not (work / f"pairs-{copies}.tsv").exists()]
    corpus = read_words(data) if missing else None
    for copies in missing:
        assert corpus
        words = write_text(*corpus, copies, work / f"text-{copies}.txt.zst")
        print(f"{copies} copies: {words:,} words", flush=True)
        write_pairs(copies * PAIRS_PER_COPY, work / f"pairs-{copies}.tsv")


if __name__ == "__main__":
    work, sizes = Path(sys.argv[2]), [int(copies) for copies in sys.argv[3:]] or [1, 10]
    prepare(data_folder(), work, sizes)
    columns = {}
    for copies in sizes:
        text, pairs, model = (
            work / n for n in (f"text-{copies}.txt.zst", f"pairs-{copies}.tsv", "model")
        )
        shutil.rmtree(model, ignore_errors=True)
        stages = measure_build(text, "--pairs", pairs, "-o", model)
        store = sumparts.load(model).store
        stored = sum({f.stat().st_ino: f.stat().st_size for f in model.rglob("*")}.values())
        sizes_built = {
            "vectors": len(store.folder.read_table("vectors")),
            "GB on disk": stored / 1e9,
        }
        show([store.manifest["corpus"] | sizes_built])
        seconds, peaks = zip(*stages.values(), strict=True)
        columns |= {"stage": list(stages), f"s x{copies}": seconds, f"GB x{copies}": peaks}
        show(pl.DataFrame(columns))
