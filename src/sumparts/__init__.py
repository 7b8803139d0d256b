"""Is a noun phrase the sum of its parts? "bus stop" scores near 1, "couch potato" near 0."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sumparts.errors import DataError, SumpartsError, UsageError

if TYPE_CHECKING:
    from sumparts.discovery.direct import reading
    from sumparts.encoders.model import load_encoder
    from sumparts.evaluation.report import evaluate
    from sumparts.model.building import build
    from sumparts.model.choosing import ByScript
    from sumparts.model.model import Model, load
    from sumparts.model.training import fit
    from sumparts.model.vector_model import load_vectors
    from sumparts.reproduction.running import reproduce

__version__ = "0.1.0"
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
    "ByScript": "model.choosing",
    "Model": "model.model",
    "load": "model.model",
    "load_encoder": "encoders.model",
    "load_vectors": "model.vector_model",
    "reproduce": "reproduction.running",
    "build": "model.building",
    "reading": "discovery.direct",
    "fit": "model.training",
    "evaluate": "evaluation.report",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'sumparts' has no attribute {name!r}")
    return getattr(import_module(f"sumparts.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
