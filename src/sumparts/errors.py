"""Exceptions whose message is one line that names the cause and the remedy."""


class SumpartsError(Exception):
    """Base of every error that sumparts raises on purpose."""


class DataError(SumpartsError, ValueError):
    """A file or a model is missing, damaged or holds nothing usable."""


class UsageError(SumpartsError, ValueError):
    """A setting is out of range, or does not go with another one."""
