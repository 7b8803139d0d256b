"""Writing beside the target and renaming into place, so that a failure leaves nothing half-done."""

import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sumparts.errors import DataError


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a path at which to write a file; on success it becomes `target`."""
    if target.exists() and not (target.is_file() or target.is_dir()):
        yield target  # A device or a pipe, such as /dev/stdout.
        return
    final = target.resolve()
    try:
        final.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=f".{final.name}.", dir=final.parent) as scratch:
            yield (draft := Path(scratch, final.name))
            copy_permissions(final, draft)
            draft.replace(final)
    except OSError as error:
        raise DataError(
            f"{target}: cannot write ({error.strerror or error}); free some space or choose "
            "another place"
        ) from error


def copy_permissions(old: Path, new: Path) -> None:
    """What replaces a private file or folder is private too. Its owner can always write to it."""
    with suppress(OSError):  # `old` may not exist, and some file systems have no permissions.
        new.chmod(old.stat().st_mode | stat.S_IWUSR)
