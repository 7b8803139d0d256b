"""Corpus files and folders, streamed as blocks of a bounded size."""

import itertools
import logging
import os
import re
from collections.abc import Container, Iterable, Iterator, Sequence
from pathlib import Path

import polars as pl

from sumparts.errors import DataError
from sumparts.formats import conllu
from sumparts.formats.streams import (
    STANDARD_INPUT,
    Source,
    Sources,
    format_suffix,
    read_json_lines,
    read_text,
    source_list,
    source_name,
    split_lines,
)
from sumparts.progress import Advance

# Raw text in which a blank line opens a document, or the words of a treebank.
Block = str | pl.DataFrame

BLOCK_CHARACTERS = 4_000_000
_JSONL_SUFFIXES = {".jsonl", ".ndjson"}
_FOLDER_SUFFIXES = {"", ".txt", ".text", ".md"} | _JSONL_SUFFIXES | conllu.SUFFIXES
_BINARY_STARTS = ("%PDF-", "PK\x03\x04", "PAR1\x15", "\ufffdPNG", "{\\rtf")
_BLANK_LINES = re.compile(r"\n\s+")
_SURROGATE = re.compile("[\ud800-\udfff]")

log = logging.getLogger(__name__)


def corpus_files(sources: Sources) -> list[Source]:
    return find_files(sources, _FOLDER_SUFFIXES, ".txt, .md, .jsonl or .conllu")


def find_files(sources: Sources, suffixes: Container[str], kinds: str) -> list[Source]:
    """The files named, and those of these `kinds` under the folders named, each once."""
    found: list[Source] = []
    for source in source_list(sources):
        if source != STANDARD_INPUT and not Path(source).exists():
            raise DataError(f"{source}: no such file or folder; check the path")
        found += _folder_files(Path(source), suffixes, kinds) if Path(source).is_dir() else [source]
    return list({os.path.realpath(file): file for file in found}.values())


def _folder_files(folder: Path, suffixes: Container[str], kinds: str) -> list[Path]:
    files = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not any(part[0] == "." for part in path.relative_to(folder).parts)
    ]
    # Numbered pieces ("news.00001") are as common as ".txt".
    texts = [f for f in files if format_suffix(f).rstrip(".0123456789") in suffixes]
    if not texts:
        raise DataError(f"{folder}: no {kinds} file here; name the files to read")
    if others := sorted(set(files) - set(texts)):
        log.warning(
            f"{folder}: skipped {len(others):,} file(s) that are not {kinds}, "
            f"such as {others[0].name}; name a file to read it as text"
        )
    return texts


def read_blocks(
    files: Sequence[Source], encoding: str | None = None, advance: Advance | None = None
) -> Iterator[Block]:
    """Small files share a block, and a large one is cut between lines."""
    pieces = (piece for file in files for piece in _read_file(file, encoding, advance))
    pending: list[str] = []
    size = 0
    for piece in pieces:
        if isinstance(piece, pl.DataFrame):
            yield from filter(str.strip, ["".join(pending)])
            yield piece
            pending, size = [], 0
            continue
        size += len(piece)
        # The line break goes to the next block, which needs it to tell where documents open.
        cut = len(piece[: piece.rfind("\n") + 1].rstrip()) if size >= BLOCK_CHARACTERS else 0
        if cut:
            yield "".join([*pending, piece[:cut]])
            pending, size = [], len(piece) - cut
        pending.append(piece[cut:])
    yield from filter(str.strip, ["".join(pending)])


def _read_file(file: Source, encoding: str | None, advance: Advance | None) -> Iterator[Block]:
    name = source_name(file)
    chunks = read_text(file, encoding, repair=True, advance=advance)
    start = next(chunks, "")
    chunks = itertools.chain([start], chunks)
    suffix = format_suffix(file) or _suffix_of_content(start)
    check_is_text(start, name)
    if suffix in conllu.SUFFIXES:
        yield from conllu.read_conllu(split_lines(chunks), name)
    elif suffix in _JSONL_SUFFIXES or suffix == ".json":
        yield from _read_jsonl(split_lines(chunks), name)
    else:
        yield "\n\n"
        yield from chunks


def check_is_text(start: str, name: str) -> None:
    if start.startswith(_BINARY_STARTS):
        raise DataError(f"{name}: not a text file; save it as plain text")
    if start.count("\0") > len(start) / 10:
        raise DataError(f"{name}: not UTF-8 text; if it is UTF-16, add --encoding utf-16-le")


def _suffix_of_content(start: str) -> str:
    """Standard input has no name to tell its format."""
    if re.match(r'\s*\{\s*"', start):
        return ".jsonl"
    return ".conllu" if re.match(r"(?:\s*#.*\n)*+\s*1(?:-\d+)?(?:\t[^\t\n]+){3}", start) else ".txt"


def _read_jsonl(lines: Iterable[str], name: str) -> Iterator[str]:
    without_text = 0
    for _, record in read_json_lines(lines, name):
        if isinstance(text := record.get("text"), str):
            yield "\n\n" + _SURROGATE.sub(
                "\ufffd", _BLANK_LINES.sub("\n", text.replace("\r", "\n"))
            )
        else:
            without_text += 1
    if without_text:
        log.warning(f'{name}: skipped {without_text:,} record(s) without a "text" field')
