"""Is a noun phrase the sum of its parts? "bus stop" scores near 1, "couch potato" near 0."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sumparts.errors import DataError, SumpartsError, UsageError
from sumparts.version import __version__ as __version__

if TYPE_CHECKING:
    from sumparts.api.build import build
    from sumparts.api.by_script import ByScript
    from sumparts.api.fit import fit
    from sumparts.api.model import Model, load
    from sumparts.api.reading import reading
    from sumparts.api.vectors import load_vectors
    from sumparts.encoders.encoder import load_encoder
    from sumparts.evaluation.evaluate import evaluate
    from sumparts.reproduction.reproduce import reproduce

__all__ = [
    "ByScript",
    "DataError",
    "Model",
    "SumpartsError",
    "UsageError",
    "build",
    "evaluate",
    "fit",
    "load",
    "load_encoder",
    "load_vectors",
    "reading",
    "reproduce",
]

# Imported on first use, so that scoring never waits for Numba or SciPy.
_HOMES = {
    "ByScript": "api.by_script",
    "Model": "api.model",
    "build": "api.build",
    "evaluate": "evaluation.evaluate",
    "fit": "api.fit",
    "load": "api.model",
    "load_encoder": "encoders.encoder",
    "load_vectors": "api.vectors",
    "reading": "api.reading",
    "reproduce": "reproduction.reproduce",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'sumparts' has no attribute {name!r}")
    return getattr(import_module(f"sumparts.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
