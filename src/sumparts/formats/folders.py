"""From the files and folders that a user names to the files to read."""

import logging
import os
from collections.abc import Callable, Container
from pathlib import Path

from sumparts.errors import DataError
from sumparts.formats.streams import STANDARD_INPUT, Source, Sources, format_suffix, source_list

# They hold other people's packages, each with its README.
_DEPENDENCY_FOLDERS = {"node_modules", "site-packages", "__pycache__"}

log = logging.getLogger(__name__)


def find_files(sources: Sources, suffixes: Container[str], kinds: str) -> list[Source]:
    """The files named, and those of these `kinds` under the folders named, each once."""
    return choose_files(sources, lambda files: [f for f in files if has_suffix(f, suffixes)], kinds)


def has_suffix(file: Path, suffixes: Container[str]) -> bool:
    # Numbered pieces ("news.00001") are as common as ".txt".
    return format_suffix(file).rstrip(".0123456789") in suffixes


def choose_files(
    sources: Sources, choose: Callable[[list[Path]], list[Path]], kinds: str
) -> list[Source]:
    """As `find_files`, with a function that picks among the files of each folder."""
    found: list[Source] = []
    for source in source_list(sources):
        if source == STANDARD_INPUT:
            found.append(source)
        elif not os.path.exists(source):  # noqa: PTH110 (pathlib raises where it may not look)
            raise DataError(f"{source}: no such file or folder; check the path")
        else:
            found += _chosen_in(Path(source), choose, kinds) if Path(source).is_dir() else [source]
    for file in found:
        if file != STANDARD_INPUT and not os.access(file, os.R_OK):
            raise DataError(f"{file}: Permission denied; make it readable, or leave it out")
    return list({os.path.realpath(file): file for file in found}.values())


def _chosen_in(folder: Path, choose: Callable[[list[Path]], list[Path]], kinds: str) -> list[Path]:
    files, unread = walk(folder)
    if unread:
        log.warning(
            f"{folder}: skipped {len(unread):,} folder(s) that are links, unreadable or installed "
            f"packages, such as {unread[0]}; name a folder to read it"
        )
    if not (chosen := choose(files)):
        raise DataError(f"{folder}: no {kinds} file here; name the files to read")
    if others := sorted(set(files) - set(chosen)):
        log.warning(
            f"{folder}: skipped {len(others):,} file(s) that are not {kinds}, "
            f"such as {others[0].name}; name a file to read it as text"
        )
    return chosen


def walk(folder: Path) -> tuple[list[Path], list[Path]]:
    """The files at any depth that are not hidden, and the folders that were not entered."""
    files: list[Path] = []
    unread: list[Path] = []
    for parent, folders, names in os.walk(
        folder, onerror=lambda e: unread.append(Path(e.filename))
    ):
        files += [Path(parent, name) for name in names if not name.startswith(".")]
        visible = [Path(parent, name) for name in folders if not name.startswith(".")]
        avoided = {f for f in visible if f.name in _DEPENDENCY_FOLDERS or f.is_symlink()}
        folders[:] = [f.name for f in visible if f not in avoided]
        unread.extend(avoided)
    return sorted(filter(os.path.isfile, files)), sorted(unread)
