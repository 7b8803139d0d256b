"""Scanning documents: many small ones at a time, a large one in pieces."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl

from sumparts.execution import ordered_map
from sumparts.formats.documents import Document
from sumparts.formats.documents.prose import BREAK, line_starts
from sumparts.languages import Language
from sumparts.languages.scripts import text_language
from sumparts.scanning.finding import USE_FIELDS, Finder

FINDING_FIELDS = {
    "file": pl.String,
    **dict.fromkeys(["line", "column", "start", "end"], pl.Int64),
    **dict.fromkeys(["text", "phrase"], pl.String),
    **dict.fromkeys(["score", "literal_here"], pl.Float64),
}
_BLOCK_CHARACTERS = 4_000_000
# Where a text can be cut safely, even if it is one line. So long a word is no abbreviation.
_SENTENCE_END = re.compile(r"\n|\. (?<=[a-zа-я]{9}\. )(?=[A-ZА-Я])")
_SCRIPT_SAMPLE = 5000


@dataclass(frozen=True)
class Scanned:
    document: Document
    language: Language
    uses: pl.DataFrame
    """`USE_FIELDS`, with offsets into the prose."""

    def findings(self) -> pl.DataFrame:
        """`FINDING_FIELDS`, with offsets into the source."""
        if self.uses.is_empty():
            return _no_findings().clone()
        source = self.document.source
        starts, ends = self.document.prose.locate(*self.uses["start", "end"].to_numpy().T)
        openings = np.array(line_starts(source))
        lines = openings.searchsorted(starts, "right")
        texts = [source[start:end] for start, end in zip(starts, ends, strict=True)]
        places = [lines, starts - openings[lines - 1] + 1, starts, ends]
        columns = [
            [self.document.name] * len(texts),
            *places,
            texts,
            *self.uses.drop("start", "end"),
        ]
        return pl.DataFrame(dict(zip(FINDING_FIELDS, columns, strict=True)), schema=FINDING_FIELDS)


@cache
def _no_findings() -> pl.DataFrame:
    """Most short texts have none, and making this takes as long as scanning one."""
    return pl.DataFrame(schema=FINDING_FIELDS)


def all_findings(scanned: Iterable[Scanned]) -> pl.DataFrame:
    return pl.concat([_no_findings(), *(each.findings() for each in scanned)])


def scan_documents(
    finder: Finder, documents: Iterable[Document], threads: int = 1
) -> Iterator[Scanned]:
    for batch in _batches(documents, threads * _BLOCK_CHARACTERS):
        text = BREAK.join(document.prose.text for document in batch)
        uses = _find_in_blocks(finder, text, threads)
        offsets = np.cumsum([0, *(len(document.prose.text) + len(BREAK) for document in batch)])
        rows = uses["start"].to_numpy().searchsorted(offsets)
        owners = np.repeat(offsets[:-1], np.diff(rows))
        uses = uses.with_columns(pl.col("start", "end") - owners)
        for document, first, end in zip(batch, rows, rows[1:], strict=False):
            yield Scanned(document, finder.store.language, uses[int(first) : int(end)])


def scan_by_script(
    finder_for: Callable[[str], Finder], documents: Iterable[Document], threads: int = 1
) -> Iterator[Scanned]:
    """Each document in the language of its prose. The file as a whole would mislead: markup is in
    Latin letters, and a translation file holds two languages."""
    for batch in _batches(documents, threads * _BLOCK_CHARACTERS):
        codes = [text_language(document.prose.text[:_SCRIPT_SAMPLE]) for document in batch]
        groups: dict[str, list[Document]] = {}
        for code, document in zip(codes, batch, strict=True):
            groups.setdefault(code, []).append(document)
        scans = {code: scan_documents(finder_for(code), groups[code], threads) for code in groups}
        yield from (next(scans[code]) for code in codes)


def _batches(documents: Iterable[Document], characters: int) -> Iterator[list[Document]]:
    batch, size = [], 0
    for document in documents:
        batch.append(document)
        size += len(document.prose.text)
        if size >= characters:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _find_in_blocks(finder: Finder, text: str, threads: int) -> pl.DataFrame:
    count = max(round(len(text) / _BLOCK_CHARACTERS), 1)
    size = len(text) // count
    ends = (_SENTENCE_END.search(text, n * size, (n + 1) * size) for n in range(1, count))
    cuts = {0, *(end.end() for end in ends if end)}
    bounds = [*sorted(cuts), len(text)]
    if count > 1:
        finder.store.preload()

    def find(block: int) -> pl.DataFrame:
        start, end = bounds[block : block + 2]
        return finder.find(text[start:end]).with_columns(pl.col("start", "end") + start)

    found = ordered_map(find, range(len(cuts)), min(threads, count))
    return pl.concat([pl.DataFrame(schema=USE_FIELDS), *found])
