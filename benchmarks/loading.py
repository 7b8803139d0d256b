"""Reading a 1 GB text file of vectors, against gensim. It takes no data folder."""

import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from measuring import run_process, show

ROWS, DIM, BLOCKS = 10_000, 300, 36
PROGRAMS = {
    "sumparts": "from sumparts.formats.vectors import read_vectors as read",
    "gensim": "from gensim.models import KeyedVectors; read = KeyedVectors.load_word2vec_format",
}


def write_file(path: Path) -> None:
    """Six decimals, as the word2vec tool writes."""
    random = np.random.default_rng(0)
    with path.open("wb") as file:
        file.write(f"{ROWS * BLOCKS} {DIM}\n".encode())
        for block in range(BLOCKS):
            words = pl.DataFrame({"word": [f"word{block}x{row}" for row in range(ROWS)]})
            table = words.hstack(pl.DataFrame(random.normal(0, 0.3, (ROWS, DIM))))
            table.write_csv(file, include_header=False, separator=" ", float_precision=6)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "vectors.txt")
        write_file(path)
        runs = {
            name: run_process(sys.executable, "-c", f"{program}; read({str(path)!r})")
            for name, program in PROGRAMS.items()
        }
        size = round(path.stat().st_size / 1e6)
    show(
        [
            {"tool": name, "file MB": size, "seconds": seconds, "peak MB": round(megabytes)}
            | {"ratio": runs["gensim"][0] / seconds}
            for name, (seconds, megabytes) in runs.items()
        ]
    )
