"""The whole build: its time by stage, its peak memory, and the paper's method on its result."""

import sys
import tempfile
from pathlib import Path

import polars as pl
from measuring import data_folder, run_process, show

import sumparts
from sumparts.formats.ratings import read_ratings

if __name__ == "__main__":
    data = data_folder()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(sys.argv[2] if sys.argv[2:] else Path(scratch, "model"))
        corpus = data / "en/corpus", data / "en/extra-sentences"
        seconds, megabytes, _ = run_process(
            sys.executable, "-m", "sumparts", "build", *corpus, "-o", folder
        )
        model = sumparts.load(folder)
        show([{**model.store.manifest["seconds"], "all": seconds, "peak MB": round(megabytes)}])
        for name in ("reddy", "reddy-plus-plus", "farahmand"):
            ratings = read_ratings(data / f"ratings/en-{name}.tsv")
            reports = [
                sumparts.evaluate(ratings, model, m) for m in ("paper", "cosine", "poincare")
            ]
            rows = pl.concat(
                [*(report[0] for report in reports), reports[0][1]], how="diagonal_relaxed"
            )
            show(
                rows.select(
                    pl.lit(name).alias("set"),
                    "method",
                    "spearman",
                    "low",
                    "high",
                    "covered",
                    "spearman_covered",
                )
            )
