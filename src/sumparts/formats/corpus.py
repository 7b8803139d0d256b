"""Corpus files and folders, streamed as blocks of a bounded size."""

import itertools
import logging
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from sumparts.errors import DataError
from sumparts.formats import conllu, text_fields, wiki
from sumparts.formats.blocks import LONGEST_UNCUT_LINE, TextBlocks
from sumparts.formats.folders import choose_files, has_suffix
from sumparts.formats.limits import bounded_lines
from sumparts.formats.streams import (
    ENCODING_REMEDY,
    Source,
    Sources,
    format_suffix,
    read_text,
    source_name,
)
from sumparts.progress import Advance

# Raw text in which a blank line opens a document, the words of a treebank, or wiki pages.
Block = str | pl.DataFrame | wiki.Wikitext

BLOCK_CHARACTERS = 4_000_000
_JSONL_SUFFIXES = {".jsonl", ".ndjson"}
_JSON_SUFFIXES = _JSONL_SUFFIXES | {".json"}
_TEXT_SUFFIXES = {"", ".txt", ".text", ".md"}
_FOLDER_SUFFIXES = _TEXT_SUFFIXES | _JSONL_SUFFIXES | text_fields.PARQUET_SUFFIXES | conllu.SUFFIXES
_NOTES = {"readme", "license", "licence"}
_REFUSED_STARTS = {
    r"%PDF-|\ufffdPNG|\{\\rtf": "not a text file; save it as plain text",
    r"PK\x03\x04": "not a text file; unpack it, or if it is a document, save it as plain text",
    r"7z.{0,2}'\x1c|Rar!\x1a|.{150,257}\0ustar[\0 ]": "an archive; unpack it, and name its folder",
    r"PAR1\x15": "Parquet is not read from a pipe or compressed as a whole; name the plain file",
}
_FEW_STRAY_BYTES = 5
_BINARY_SAMPLE = 50_000
_WIKI_PAGE = re.compile(r"<text[^<>]*>([^<]*)")
_CONLLU_FORM = re.compile(r"^\d+\t([^\t\n]*)", re.MULTILINE)

log = logging.getLogger(__name__)


def corpus_files(sources: Sources, text_field: str | None = None) -> list[Source]:
    """With `text_field`, a folder's files of records that lack it are taken for metadata."""

    def is_corpus(file: Path) -> bool:
        # A multistream dump comes with a list of its titles, named ".txt".
        is_index = "-multistream-index" in file.name
        return (has_suffix(file, _FOLDER_SUFFIXES) and not is_index) or holds_wikitext(file)

    def choose(files: list[Path]) -> list[Path]:
        files = list(filter(is_corpus, files))
        return files if text_field is None else _without_metadata(files, text_field)

    return choose_files(sources, choose, "text, JSONL, Parquet, CoNLL-U or a MediaWiki dump")


def _without_metadata(files: list[Path], text_field: str) -> list[Path]:
    texts, errors = [], []
    for file in files:
        try:
            if has_suffix(file, _JSONL_SUFFIXES | text_fields.PARQUET_SUFFIXES):
                next(_read_file(file, None, None, text_field, 1), None)
        except text_fields.NoTextFieldError as error:
            errors.append(error)
            continue
        except DataError:  # It is reported when the file is read, in its own encoding.
            pass
        texts.append(file)
    if errors and all(file.stem.lower() in _NOTES for file in texts):
        raise errors[0]
    if errors:
        log.warning(f"skipped {len(errors):,} file(s) of records; the first is {errors[0]}")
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
    for file in files:
        for piece in _read_file(file, encoding, advance, text_field, threads):
            if isinstance(piece, str):
                yield from blocks.add(piece, source_name(file))
            else:
                yield from blocks.finish()
                yield piece
    yield from blocks.finish()


def _read_file(
    file: Source, encoding: str | None, advance: Advance | None, text_field: str, threads: int
) -> Iterator[Block]:
    name = source_name(file)
    if text_fields.is_parquet(file):
        yield from text_fields.read_parquet(file, text_field, advance)
        return
    chunks = read_text(file, encoding, repair=True, advance=advance, threads=threads)
    start = next(chunks, "")
    chunks = itertools.chain([start], chunks)
    suffix = _format(file, start)
    check_is_text(start, name)
    if wiki.is_dump(start):
        # About half of an article is markup.
        yield from wiki.read_dump(chunks, name, 2 * BLOCK_CHARACTERS)
    elif suffix in conllu.SUFFIXES:
        yield from conllu.read_conllu(bounded_lines(chunks, name), name)
    elif suffix in _JSON_SUFFIXES:
        records = bounded_lines(chunks, name, LONGEST_UNCUT_LINE)
        yield from text_fields.read_jsonl(records, name, text_field)
    else:
        yield "\n\n"
        yield from chunks


def opening(file: Source, encoding: str | None, text_field: str) -> str:
    """Some of a file's words, without most of its annotation; nothing if it cannot be read."""
    if text_fields.is_parquet(file):
        return text_fields.parquet_opening(file, text_field)
    chunks = read_text(file, encoding, repair=True)
    try:
        start = next(chunks, "")
    except DataError:
        return ""
    suffix = _format(file, start)
    if wiki.is_dump(start):
        return " ".join(_WIKI_PAGE.findall(start))
    if suffix in conllu.SUFFIXES:
        return " ".join(_CONLLU_FORM.findall(start))
    if suffix in _JSON_SUFFIXES:
        # Only a long first record needs more than the first chunk.
        lines = start.split("\n")[:-1] or bounded_lines(itertools.chain([start], chunks), "")
        return text_fields.jsonl_opening(lines, text_field)
    return "" if "\0" in start[:_BINARY_SAMPLE] else start


def check_is_text(start: str, name: str) -> None:
    for pattern, problem in _REFUSED_STARTS.items():
        if re.match(pattern, start, re.DOTALL):
            raise DataError(f"{name}: {problem}")
    if start.count("\0") > len(start) / 10:
        raise DataError(f"{name}: not UTF-8 text; if it is UTF-16, add --encoding utf-16-le")
    # A stray byte can be passed over, but not every letter of another alphabet.
    if start.count("\ufffd") > _FEW_STRAY_BYTES + len(start) / 20:
        raise DataError(f"{name}: much of it does not decode; {ENCODING_REMEDY}")


def _format(file: Source, start: str) -> str:
    """The file's suffix, or where it has none, the one that its content calls for."""
    if suffix := format_suffix(file).rstrip(".0123456789"):
        return suffix
    if re.match(r'\s*\{\s*"', start):
        return ".jsonl"
    return ".conllu" if re.match(r"(?:\s*#.*\n)*+\s*1(?:-\d+)?(?:\t[^\t\n]+){3}", start) else ".txt"
