"""Where a model is made: a locked folder beside its target, from which it is renamed into place."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from sumparts.errors import DataError, SumpartsError
from sumparts.execution.cache import Cache
from sumparts.formats.atomic import copy_permissions
from sumparts.model.folder import CACHE, Folder

# After a mistake in the input, fewer bytes than this are not worth a folder left behind.
_WORTH_KEEPING = 5_000_000

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Draft:
    folder: Folder
    """Empty at first. It becomes the model."""
    cache: Cache
    """What the present model was made from, and what interrupted builds have finished."""
    scratch: Path


@contextmanager
def new_model(target: Path) -> Iterator[Draft]:
    """The model at `target`, if there is one, stays whole until the draft is complete."""
    final = target.resolve()
    work = final.with_name(f".{final.name}.building")
    draft, scratch, previous = (work / name for name in ("draft", "scratch", "previous"))
    cache = Cache(work / CACHE, earlier=final / CACHE, kept=draft / CACHE)

    def tidy() -> None:
        if previous.exists() and not final.exists():
            previous.rename(final)
        for folder in (draft, scratch, previous):
            shutil.rmtree(folder, ignore_errors=True)
        cache.drop_unfinished()

    Folder(target).check_replaceable()
    with _disk_errors(target), _locked(work, target):
        try:
            tidy()  # After a build that was killed.
            draft.mkdir()
            scratch.mkdir()
            copy_permissions(final, work)
            copy_permissions(final, draft)
            yield Draft(Folder(draft), cache, scratch)
            Folder(target).check_replaceable()
            if final.exists():
                final.rename(previous)
            draft.rename(final)
        except BaseException as error:
            tidy()
            finished = sum(file.stat().st_size for file in cache.folder.glob("*/*"))
            if finished > (_WORTH_KEEPING if isinstance(error, SumpartsError) else 0):
                log.warning(f"stopped; the same command goes on from what is finished in {work}")
            else:
                shutil.rmtree(work, ignore_errors=True)
            raise
        shutil.rmtree(work, ignore_errors=True)


@contextmanager
def _locked(work: Path, target: Path) -> Iterator[None]:
    """The system releases the lock when its process ends, however that happens."""
    from filelock import FileLock, Timeout

    work.mkdir(parents=True, exist_ok=True)
    lock = FileLock(work / "lock")
    try:
        lock.acquire(blocking=False)
    except Timeout as error:
        raise DataError(
            f"{target}: another command is writing this model; wait for it, or choose another -o"
        ) from error
    try:
        yield
    finally:
        lock.release()


@contextmanager
def _disk_errors(target: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, pl.exceptions.PolarsError) as error:
        # Polars passes on some of the system's errors as its own.
        if not (isinstance(error, OSError) or "(os error " in str(error)):
            raise
        reason = getattr(error, "strerror", None) or str(error).splitlines()[0]
        raise DataError(
            f"{target}: cannot write ({reason}); free some space or choose another place"
        ) from error
