"""Our signals under Jana et al.'s protocol: all of Farahmand, 25 random 75/25 splits.

A name after DATA adds a run with that Hugging Face encoder's states.
"""

import sys
import tempfile
from pathlib import Path

import polars as pl
from measuring import data_folder, show

import sumparts
from sumparts.evaluation.experiments import cross_validate

if __name__ == "__main__":
    for encoder in [None, *sys.argv[2:]]:
        with tempfile.TemporaryDirectory() as folder:
            model = sumparts.fit(
                "farahmand", Path(folder, "model"), learner="signals", encoder=encoder,
                data=data_folder(),
            )  # fmt: skip
            show(cross_validate(model).with_columns(encoder=pl.lit(encoder)))
