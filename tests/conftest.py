import io
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import sumparts
from sumparts.config import BuildSettings, PairSettings, PoincareSettings, VectorSettings
from sumparts.languages import get_language

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

TOPICS = {
    "road": "bus train tram driver station ticket route passenger stop road journey",
    "food": "potato carrot onion soup kitchen recipe oven dinner salad garden harvest",
    "room": "couch chair table carpet lamp curtain cushion shelf cabinet mirror rug",
    "idle": "television laziness remote snack evening boredom habit weekend screen nap sloth",
}
PHRASES = {
    "road": ["bus stop", "train station", "tram ticket", "zorblat route"],
    "food": ["potato soup", "carrot salad", "onion harvest"],
    "room": ["table lamp", "chair cushion"],
    "idle": ["couch potato"],
}
HEARST = """\
They built facilities such as bus stops, train stations and stops.
They bought vehicles such as buses, trains and trams.
She grows vegetables such as potatoes, carrots and onions.
He sells furniture such as couches, chairs and tables.
We met idlers such as couch potatoes and sloths.
"""


def pytest_configure(config):
    """Workers fill the cores, where the threads of linear algebra would spin as they wait."""
    if config.getoption("numprocesses", None):
        os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1")


def toy_text():
    """Four topics. "couch potato" keeps company with neither couches nor potatoes."""
    chance = random.Random(0)
    lines = []
    for _ in range(600):
        topic = chance.choice(list(TOPICS))
        words = [*TOPICS[topic].split(), *PHRASES[topic]]
        for _ in range(5):
            lines.append(
                "The {} and the {} were near the {} with a {}.".format(*chance.sample(words, 4))
            )
        lines.append("")
    return "\n".join(lines) + HEARST * 3


@pytest.fixture(scope="session")
def inputs():
    return Path(__file__).parent / "inputs"


@pytest.fixture(scope="session")
def gensim():
    return pytest.importorskip("gensim", reason="needs gensim, from conda-forge")


@pytest.fixture(scope="session")
def english():
    return get_language("en")


@pytest.fixture(scope="session")
def toy_corpus(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "toy.txt"
    path.write_text(toy_text())
    return path


@pytest.fixture(scope="session")
def toy_settings():
    return BuildSettings(
        vectors=VectorSettings(dim=16, epochs=10, sample=0.01),
        pairs=PairSettings(),
        poincare=PoincareSettings(dim=5),
    )


@pytest.fixture(scope="session")
def toy_model(toy_corpus, toy_settings, tmp_path_factory):
    target = tmp_path_factory.mktemp("models") / "toy"
    return sumparts.build(toy_corpus, target, settings=toy_settings, threads=1)


@pytest.fixture(scope="session")
def bundled():
    return sumparts.load("en")


@pytest.fixture
def run(tmp_path):
    """Run the real command in a folder of its own."""

    def command(*arguments, stdin=b"", start=("-m", "sumparts")):
        done = subprocess.run(
            [sys.executable, *start, *map(str, arguments)],
            input=stdin,
            capture_output=True,
            cwd=tmp_path,
        )
        return done.returncode, done.stdout.decode(), done.stderr.decode()

    return command


# Each thread reserves memory, so their number is fixed. CPU time, unlike the clock, does not
# depend on what else the machine is doing.
CAPPED = """
import os, resource
os.environ.update(POLARS_MAX_THREADS="2", OPENBLAS_NUM_THREADS="1", NUMBA_NUM_THREADS="2")
resource.setrlimit(resource.RLIMIT_DATA, ({megabytes} << 20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, ({seconds},) * 2)
"""
MAIN = "from sumparts.cli import main; main()"


@pytest.fixture
def capped(run):
    """As `run`, but the test fails if the command needs more memory or CPU time than this."""

    def command(*arguments, stdin=b"", megabytes=1500, seconds=30, program=MAIN):
        start = "-c", CAPPED.format(megabytes=megabytes, seconds=seconds) + program
        code, printed, said = run(*arguments, stdin=stdin, start=start)
        assert code >= 0, f"killed by signal {-code}, at a cap on memory or time: {said[-500:]}"
        assert "out of memory" not in said
        assert "Traceback" not in said
        return code, printed, said

    return command


@pytest.fixture
def call(tmp_path, monkeypatch, capfd):
    """As `run`, but in this process, which saves half a second."""
    from sumparts.cli import run_command

    monkeypatch.chdir(tmp_path)

    def command(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin))))
        capfd.readouterr()
        code = run_command(list(map(str, arguments)))
        return code, *capfd.readouterr()

    return command
