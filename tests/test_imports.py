"""Quick jobs must not wait for libraries that only training and evaluation need."""

import subprocess
import sys

import pytest

HEAVY = {
    *("numba", "scipy", "sklearn", "simplemma", "nltk", "matplotlib"),
    *("torch", "transformers", "spacy", "ray", "duckdb", "fastapi"),
}


def loaded_by(statement):
    program = f"import sys, sumparts\n{statement}\nprint(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", program], text=True).split())


def test_the_package_alone_loads_not_even_polars():
    assert not loaded_by("") & {*HEAVY, "numpy", "polars"}


@pytest.mark.parametrize(
    "statement",
    [
        "from sumparts.cli import run_command; assert not run_command(['score', 'bus stop'])",
        "assert sumparts.load('ru').score('белая ворона').score",
        "assert len(sumparts.load().scan('We hate red tape.')) == 1",
    ],
    ids=["the score command", "Russian", "a page"],
)
def test_scoring_and_scanning_load_no_heavy_library(statement):
    modules = loaded_by(statement)
    assert "polars" in modules
    assert not modules & HEAVY
