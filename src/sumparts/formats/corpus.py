"""Corpus files and folders, streamed as blocks of a bounded size."""

import itertools
import logging
import os
import re
from collections.abc import Callable, Container, Iterator, Sequence
from pathlib import Path

import polars as pl

from sumparts.errors import DataError
from sumparts.formats import conllu, text_fields, wiki
from sumparts.formats.blocks import TextBlocks
from sumparts.formats.streams import (
    STANDARD_INPUT,
    Source,
    Sources,
    format_suffix,
    read_text,
    source_list,
    source_name,
    split_lines,
)
from sumparts.progress import Advance

# Raw text in which a blank line opens a document, the words of a treebank, or wiki pages.
Block = str | pl.DataFrame | wiki.Wikitext

BLOCK_CHARACTERS = 4_000_000
_JSONL_SUFFIXES = {".jsonl", ".ndjson"}
_TEXT_SUFFIXES = {"", ".txt", ".text", ".md"}
_FOLDER_SUFFIXES = _TEXT_SUFFIXES | _JSONL_SUFFIXES | text_fields.PARQUET_SUFFIXES | conllu.SUFFIXES
_BINARY_STARTS = ("%PDF-", "PK\x03\x04", "PAR1\x15", "\ufffdPNG", "{\\rtf")

log = logging.getLogger(__name__)


def corpus_files(sources: Sources) -> list[Source]:
    def is_corpus(file: Path) -> bool:
        # A multistream dump comes with a list of its titles, named ".txt".
        is_index = "-multistream-index" in file.name
        return (_has_suffix(file, _FOLDER_SUFFIXES) and not is_index) or holds_wikitext(file)

    return _find(sources, is_corpus, ".txt, .md, .jsonl, .parquet, .conllu or MediaWiki .xml")


def find_files(sources: Sources, suffixes: Container[str], kinds: str) -> list[Source]:
    """The files named, and those of these `kinds` under the folders named, each once."""
    return _find(sources, lambda file: _has_suffix(file, suffixes), kinds)


def _has_suffix(file: Path, suffixes: Container[str]) -> bool:
    # Numbered pieces ("news.00001") are as common as ".txt".
    return format_suffix(file).rstrip(".0123456789") in suffixes


def _find(sources: Sources, wanted: Callable[[Path], bool], kinds: str) -> list[Source]:
    found: list[Source] = []
    for source in source_list(sources):
        if source != STANDARD_INPUT and not Path(source).exists():
            raise DataError(f"{source}: no such file or folder; check the path")
        found += _folder_files(Path(source), wanted, kinds) if Path(source).is_dir() else [source]
    return list({os.path.realpath(file): file for file in found}.values())


def _folder_files(folder: Path, wanted: Callable[[Path], bool], kinds: str) -> list[Path]:
    files = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not any(part[0] == "." for part in path.relative_to(folder).parts)
    ]
    texts = list(filter(wanted, files))
    if not texts:
        raise DataError(f"{folder}: no {kinds} file here; name the files to read")
    if others := sorted(set(files) - set(texts)):
        log.warning(
            f"{folder}: skipped {len(others):,} file(s) that are not {kinds}, "
            f"such as {others[0].name}; name a file to read it as text"
        )
    return texts


def holds_wikitext(file: Source) -> bool:
    """Whether this is a MediaWiki dump. A pipe cannot be read twice, and is not looked at."""
    # Wikimedia numbers its pieces after the suffix: "pages-articles1.xml-p1p41242.bz2".
    if not format_suffix(file).startswith(".xml") or not Path(file).is_file():
        return False
    return wiki.is_dump(next(read_text(file, repair=True), ""))


def read_blocks(
    files: Sequence[Source],
    encoding: str | None = None,
    advance: Advance | None = None,
    *,
    text_field: str = "text",
    threads: int = 1,
) -> Iterator[Block]:
    """Small files share a block, and a large one is cut between lines.

    The blocks depend on the text alone: not on its compression, nor on `threads`.
    """
    blocks = TextBlocks(BLOCK_CHARACTERS)
    sizes = [Path(file).stat().st_size if Path(file).is_file() else 0 for file in files]
    unread = 0
    for file, size in zip(files, sizes, strict=True):
        try:
            for piece in _read_file(file, encoding, advance, text_field, threads):
                if isinstance(piece, str):
                    yield from blocks.add(piece, source_name(file))
                else:
                    yield from blocks.finish()
                    yield piece
        except text_fields.NoTextFieldError as error:
            # Texts often come with a file of metadata, which is no reason to stop.
            unread += size
            if 2 * unread >= sum(sizes):
                raise
            log.warning(f"skipped {error}")
    yield from blocks.finish()


def _read_file(
    file: Source, encoding: str | None, advance: Advance | None, text_field: str, threads: int
) -> Iterator[Block]:
    name = source_name(file)
    if format_suffix(file) in text_fields.PARQUET_SUFFIXES:
        yield from text_fields.read_parquet(file, text_field, advance)
        return
    chunks = read_text(file, encoding, repair=True, advance=advance, threads=threads)
    start = next(chunks, "")
    chunks = itertools.chain([start], chunks)
    suffix = format_suffix(file) or _suffix_of_content(start)
    check_is_text(start, name)
    if wiki.is_dump(start):
        # About half of an article is markup.
        yield from wiki.read_dump(chunks, name, 2 * BLOCK_CHARACTERS)
    elif suffix in conllu.SUFFIXES:
        yield from conllu.read_conllu(split_lines(chunks), name)
    elif suffix in _JSONL_SUFFIXES or suffix == ".json":
        yield from text_fields.read_jsonl(split_lines(chunks), name, text_field)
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
