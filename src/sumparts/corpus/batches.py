"""Which files are read together, and which of them were tagged before."""

import json
import secrets
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sumparts.execution import ordered_map
from sumparts.execution.cache import Cache
from sumparts.execution.fingerprints import file_digest
from sumparts.formats.streams import Source, format_suffix

# Small files share a shard, because every stage spends some milliseconds on each.
_BATCH_BYTES = 3_500_000
_RECORD = "batch.json"


@dataclass
class Batch:
    """One large file, or several small ones."""

    files: list[Source]
    identities: list[str]
    """What each file holds, whatever its name."""
    shards: list[Path] | None = None
    """Entries of the cache; None until the files are tagged."""

    def remember(self, cache: Cache) -> None:
        assert self.shards is not None
        record = {"files": self.identities, "shards": [shard.name for shard in self.shards]}
        text = json.dumps(record)
        entry = cache.entry("files", self.identities, lambda at: (at / _RECORD).write_text(text))
        for kept in (entry, *self.shards):
            cache.keep(kept)


def plan_batches(files: Sequence[Source], cache: Cache, threads: int) -> list[Batch]:
    """In the order of their first files. An earlier batch stands if all its files are still here,
    so a file that is added never makes another be tagged again."""
    identities = _identities(files, threads)
    place = {identity: number for number, identity in enumerate(identities)}
    waiting = dict(zip(identities, files, strict=True))
    batches = []
    for entry in cache.all_of("files"):
        record = json.loads((entry / _RECORD).read_bytes())
        members = record["files"]
        if entry.name == cache.name("files", members) and waiting.keys() >= set(members):
            shards = list(filter(None, ordered_map(cache.find, record["shards"], threads)))
            if len(shards) == len(record["shards"]):
                batches.append(Batch([waiting.pop(member) for member in members], members, shards))
    room = -1
    for identity, file in waiting.items():
        size = Path(file).stat().st_size if Path(file).is_file() else _BATCH_BYTES
        if size > room:
            batches.append(Batch([], []))
            room = _BATCH_BYTES
        batches[-1].files.append(file)
        batches[-1].identities.append(identity)
        room -= size
    return sorted(batches, key=lambda batch: place[batch.identities[0]])


def _identities(files: Sequence[Source], threads: int) -> list[str]:
    """A pipe is new every time. Its shards are still known by their text."""
    copies: Counter[str] = Counter()
    identities = []
    for file, digest in zip(files, ordered_map(file_digest, files, threads), strict=True):
        content = f"{digest or secrets.token_hex()}{format_suffix(file)}"
        copies[content] += 1
        identities.append(f"{content} {copies[content]}")
    return identities
