"""How every Numba kernel is compiled: cached on disk, and free of the interpreter lock."""

import hashlib
import inspect
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, cast

import numba
from numba.core import caching
from numba.extending import register_jitable

# Reference counting is off, because its atomic writes to shared arrays stall the threads.
_OPTIONS = {"forceinline": True, "error_model": "numpy", "_nrt": False}
_PACKAGE = Path(__file__).parent
_IMPORT = re.compile(rb"^from sumparts\b([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that allocates nothing."""
    compiled = numba.njit(nogil=True, no_cfunc_wrapper=True, **_OPTIONS)(function)
    compiled._cache = _KernelCache(function)
    return cast(Function, compiled)


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """A part of kernels. It compiles in half the time of one, since Python has no way into it."""
    return cast(Function, register_jitable(**_OPTIONS)(function))


class _ReadOnlyLocator(caching.InTreeCacheLocator):  # type: ignore[misc]
    """The last resort, where nothing is writable: whatever was compiled at install time."""

    def ensure_cache_path(self) -> None:
        pass


class _Places(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (*caching.CacheImpl._locator_classes, _ReadOnlyLocator)


class _KernelCache(caching.FunctionCache):  # type: ignore[misc]
    """Numba's own cache outlives a change to a kernel or a constant that another file holds, and
    stops the program where it cannot write."""

    _impl_class = _Places

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = caching.IndexDataCacheFile(
            self.cache_path, self._impl.filename_base, _stamp(Path(inspect.getfile(function)))
        )

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba would first import all that it needs for compiling, which takes half a second.
        with suppress(OSError):
            return self._load_overload(signature, context)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, compiled)


@cache
def _stamp(module: Path) -> str:
    """A hash of a module and of all in this package that it imports, directly or not."""
    digest, files = hashlib.sha256(), [module]
    for file in files:
        source = file.read_bytes()
        digest.update(source)
        files += [found for found in _imported_files(source) if found not in files]
    return digest.hexdigest()


@cache
def _imported_files(source: bytes) -> list[Path]:
    files = []
    for dotted, names in _IMPORT.findall(source):
        origin = _PACKAGE.joinpath(*dotted.decode().split("."))
        if origin.is_dir():
            files += [origin / f"{n}.py" for n in ["__init__", *re.findall(r"\w+", names.decode())]]
        else:
            files.append(origin.with_suffix(".py"))
    return list(filter(Path.is_file, files))
