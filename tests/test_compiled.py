"""Kernels are compiled once, wherever the package is installed, and again when they change."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

import sumparts

SOURCES = {
    "__init__.py": "",
    "settings.py": "FACTOR = 2\n",
    "part.py": (
        "from sumparts import settings\nfrom sumparts.compiled import inlined\n"
        "@inlined\ndef scale(number):\n    return settings.FACTOR * number\n"
    ),
    "whole.py": (
        "from sumparts.compiled import kernel\nfrom sumparts.part import scale\n"
        "@kernel\ndef answer(number):\n    return scale(number) + 1\n"
    ),
}
# Root may write anywhere, so the program turns into nobody, after importing what nobody might not.
PROGRAM = """
import os, sys
import sumparts.compiled
if sys.argv[1:] and os.geteuid() == 0:
    from numba import njit
    njit(lambda: 1)()
    os.setuid(65534)
from sumparts.whole import answer
print(answer(10), "loaded" if answer.stats.cache_hits else "compiled")
"""
pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")


@pytest.fixture
def root():
    """A small package around the real `compiled`, and a home, in a folder that anyone can enter."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        for part in ("sumparts", "home"):
            (folder / part).mkdir()
        shutil.copy(Path(sumparts.__file__).with_name("compiled.py"), folder / "sumparts")
        for file, source in SOURCES.items():
            (folder / "sumparts" / file).write_text(source)
        yield folder


def run(root, *, read_only=False):
    for folder in (root / "sumparts").glob("**/"):
        folder.chmod(0o555 if read_only else 0o755)
    unset = ("NUMBA_CACHE_DIR", "XDG_CACHE_HOME")
    variables = {name: value for name, value in os.environ.items() if name not in unset}
    variables |= {"HOME": str(root / "home"), "PYTHONPATH": str(root)}
    command = [sys.executable, "-B", "-c", PROGRAM, *["unprivileged"] * read_only]
    return subprocess.check_output(command, env=variables, cwd=root, text=True).strip()


def test_a_cache_serves_with_nothing_writable_but_does_not_outlive_a_change_two_imports_away(root):
    (root / "home").chmod(0o555)
    assert run(root) == "21 compiled"
    assert run(root, read_only=True) == "21 loaded"
    (root / "sumparts/settings.py").write_text("FACTOR = 3\n")
    assert run(root, read_only=True) == "31 compiled"


def test_a_read_only_install_caches_in_the_home_folder(root):
    (root / "home").chmod(0o777)
    assert [run(root, read_only=True) for _ in range(2)] == ["21 compiled", "21 loaded"]
