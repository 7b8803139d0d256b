"""Finished work, kept in folders that are named for a fingerprint of all it was made from."""

import json
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from sumparts.execution.fingerprints import code_fingerprint, file_digest, fingerprint

_CHECKSUMS = "checksums.json"


@dataclass(frozen=True)
class Cache:
    """An entry appears only whole, so any process may be killed, and two may make the same one."""

    folder: Path
    earlier: Path | None = None
    """Entries that an earlier run kept. They are only read."""
    kept: Path | None = None
    """Where `keep` gathers the entries that a later run may want."""
    origin: str = ""
    """A fingerprint of what all entries depend on."""

    def within(self, *inputs: object) -> Cache:
        """The same cache, for entries that also depend on `inputs`."""
        return replace(self, origin=fingerprint(self.origin, inputs))

    def name(self, kind: str, inputs: object) -> str:
        return f"{kind}-{fingerprint(code_fingerprint(), self.origin, inputs)}"

    def find(self, name: str) -> Path | None:
        places = (folder / name for folder in (self.folder, self.earlier) if folder)
        return next(filter(_is_whole, places), None)

    def all_of(self, kind: str) -> Iterator[Path]:
        for folder in filter(None, (self.folder, self.earlier)):
            yield from filter(_is_whole, sorted(folder.glob(f"{kind}-*")))

    def entry(self, kind: str, inputs: object, fill: Callable[[Path], object]) -> Path:
        """The folder for these inputs. Unless there is one, `fill` writes its files."""
        name = self.name(kind, inputs)
        if found := self.find(name):
            return found
        self.folder.mkdir(parents=True, exist_ok=True)
        final = self.folder / name
        with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=self.folder) as scratch:
            (draft := Path(scratch, name)).mkdir()
            fill(draft)
            (draft / _CHECKSUMS).write_text(json.dumps(_checksums(draft)))
            if not _is_whole(final):
                shutil.rmtree(final, ignore_errors=True)
            try:
                draft.rename(final)
            except OSError:
                if not _is_whole(final):
                    raise
        return final

    def keep(self, entry: Path) -> None:
        if self.kept:
            with suppress(FileExistsError):
                shutil.copytree(entry, self.kept / entry.name, copy_function=link_or_copy)

    def drop_unfinished(self) -> None:
        for left in self.folder.glob(".unfinished-*"):
            shutil.rmtree(left, ignore_errors=True)


def entry_files(entry: Path) -> list[Path]:
    return sorted(file for file in entry.iterdir() if file.name != _CHECKSUMS)


def link_or_copy(source: Path | str, target: Path | str) -> None:
    """A hard link, which takes no room; a copy where the file system has none."""
    try:
        Path(target).hardlink_to(source)
    except OSError:
        shutil.copyfile(source, target)


def _checksums(entry: Path) -> dict[str, str | None]:
    return {file.name: file_digest(file) for file in entry_files(entry)}


def _is_whole(entry: Path) -> bool:
    """Checked by content: entries are hard links to a model's files, and share any damage."""
    try:
        return bool(json.loads((entry / _CHECKSUMS).read_bytes()) == _checksums(entry))
    except OSError, ValueError:
        return False
