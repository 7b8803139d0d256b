"""Exceptions whose message is one line that names the cause and the remedy."""

from importlib import import_module
from types import ModuleType


class SumpartsError(Exception):
    """Base of every error that sumparts raises on purpose."""

    def __str__(self) -> str:
        """One line, even if it quotes a name that holds a line break."""
        return " ".join(super().__str__().splitlines())


class DataError(SumpartsError, ValueError):
    """A file or a model is missing, damaged or holds nothing usable."""


class UsageError(SumpartsError, ValueError):
    """A setting is out of range, or does not go with another one."""


def import_extra(module: str, extra: str, needed_by: str) -> ModuleType:
    """A module that an extra installs, or an error that gives the install command."""
    try:
        return import_module(module)
    except ImportError as error:
        raise UsageError(
            f'{needed_by} needs {module}; in a clone of sumparts, run: pip install ".[{extra}]"'
        ) from error
