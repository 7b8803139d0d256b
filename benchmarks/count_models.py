"""`embed` with its defaults on the whole English corpus: GloVe and PPMI-SVD beside CBOW."""

import sys
import tempfile
from pathlib import Path

from measuring import data_folder, run_process, show
from word2vec import quality

from sumparts.formats.vectors import read_vectors


def measure(kind: str, data: Path) -> dict[str, object]:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "vectors.bin")
        command = ["embed", kind, data / "en/corpus", "-o", output]
        seconds, megabytes = run_process(sys.executable, "-m", "sumparts", *command)
        figures = quality(read_vectors(output), data)
    return {"model": kind, "seconds": seconds, "peak MB": round(megabytes), **figures}


if __name__ == "__main__":
    for kind in sys.argv[2:] or ["cbow", "glove", "ppmi-svd"]:
        show([measure(kind, data_folder())])
