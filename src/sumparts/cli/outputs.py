"""The checks on a place to write, made before a command does its work."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from sumparts.errors import DataError, UsageError


def check_output(output: Path | None, inputs: Iterable[str | Path | None]) -> None:
    """Refuse an output that cannot be written, that is an input or holds one, or that would
    replace a file in an input folder. Links are followed."""
    if output is None:
        return
    written = Path(os.path.realpath(output))
    if written.is_file() or written.is_dir():
        for source in _places(inputs):
            if _is_within(source, written) or (written.is_file() and _is_within(written, source)):
                raise UsageError(f"-o {output} would overwrite an input; choose another place")
    elif output.exists():
        return  # A device or a pipe.
    nearest = next(filter(os.path.lexists, written.parents), written)
    if written.is_symlink() or not nearest.is_dir():
        raise DataError(f"{output}: cannot write, as the path leads nowhere; choose another place")
    if not os.access(nearest, os.W_OK) or (written.exists() and not os.access(written, os.W_OK)):
        raise DataError(f"{output}: cannot write (Permission denied); choose another place")


def _places(inputs: Iterable[str | Path | None]) -> Iterator[Path]:
    """Where the inputs really lie, and the files that links in an input folder lead to."""
    from sumparts.formats.folders import walk

    for name in filter(None, inputs):
        if name == "-":
            with suppress(OSError):  # Standard input may be a file, or have no descriptor.
                yield Path(os.path.realpath(f"/dev/fd/{sys.stdin.fileno()}"))
            continue
        yield (place := Path(os.path.realpath(name)))
        if place.is_dir():
            yield from (file.resolve() for file in walk(place)[0] if file.is_symlink())


def _is_within(inner: Path, outer: Path) -> bool:
    """By identity, since a file system may ignore the case of names."""
    return inner.exists() and outer.exists() and any(map(outer.samefile, [inner, *inner.parents]))
