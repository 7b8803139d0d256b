"""Opening a file or standard input as text, whatever it is compressed with."""

import codecs
import io
import json
import logging
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import BinaryIO, cast

from sumparts.errors import DataError, UsageError
from sumparts.progress import Advance

Source = str | os.PathLike[str]
Sources = Source | Sequence[Source]
STANDARD_INPUT = "-"
ENCODING_REMEDY = (
    "save it as UTF-8, or name its encoding with --encoding (cp1252, or cp1251 for Russian)"
)
# U+FFFD cannot mark what failed to decode, since a sound file can hold it. A lone surrogate can.
_DAMAGE, _MARK_DAMAGE = "\udfff", "sumparts.mark_damage"
_COMPRESSION_SUFFIXES = {".gz", ".bz2", ".xz", ".zst"}
_CHUNK_BYTES = 1 << 20
_LARGE_BZIP2_BYTES = 1 << 20
_BZIP2_TRAILER_BYTES = 11

log = logging.getLogger(__name__)


def source_list(sources: Sources) -> list[Source]:
    return [sources] if isinstance(sources, str | os.PathLike) else list(sources)


def source_name(source: Source) -> str:
    return "standard input" if source == STANDARD_INPUT else os.fspath(source)


def format_suffix(source: Source) -> str:
    """The suffix that tells the format: ".tsv" for "pairs.TSV.gz"."""
    path = Path(os.fspath(source).lower())
    return (path.with_suffix("") if path.suffix in _COMPRESSION_SUFFIXES else path).suffix


def read_bytes(source: Source, advance: Advance | None = None, threads: int = 1) -> Iterator[bytes]:
    """Decompressed chunks. `advance` is told how many stored bytes each one took."""
    name = source_name(source)
    opened: AbstractContextManager[BinaryIO]
    try:
        if source == STANDARD_INPUT:
            opened = nullcontext(sys.stdin.buffer)
        else:
            opened = Path(name).open("rb")  # noqa: SIM115
    except OSError as error:
        raise DataError(f"{name}: {error.strerror}; check the path") from error
    with opened as stored:
        reported = 0
        try:
            chunks = _bunzip(stored, threads) if _is_large_bzip2(source) else _decompress(stored)
            for chunk, position in chunks:
                if advance:
                    advance(position - reported)
                    reported = position
                yield chunk
        # Each decompressor has an error class of its own, with no common base.
        except Exception as error:
            raise DataError(
                f"{name}: the file is truncated or damaged ({error}); copy or download it again"
            ) from error


class _Watched(io.BufferedReader):
    """Remembers the last block that was read, which is empty if the reader came to the end."""

    last = b""

    def read(self, size: int | None = -1, /) -> bytes:
        self.last = super().read(size)
        return self.last

    def close(self) -> None:
        """The file beneath is its opener's to close."""


def _decompress(stored: BinaryIO) -> Iterator[tuple[bytes, int]]:
    """Each chunk, and how far into the stored bytes it reaches."""
    from xopen import xopen

    watched = _Watched(cast(io.RawIOBase, stored))
    stream, position = xopen(watched, "rb", threads=0), 0
    while chunk := stream.read(_CHUNK_BYTES):
        position = stored.tell() if stored.seekable() else position + len(chunk)
        yield chunk, position
    if stream is not watched:
        _check_is_finished(watched, watched.last)


def _check_is_finished(stored: BinaryIO, last_block: bytes = b"") -> None:
    """Decompressors take a damaged header between two streams for the end of the file, and drop
    the rest of the block that it is in. Only zeros may follow the last stream."""
    if (last_block[-1:] + stored.read(_CHUNK_BYTES)).strip(b"\0"):
        raise ValueError("one of its streams does not open")


def _is_large_bzip2(source: Source) -> bool:
    path = Path(source)
    return path.suffix == ".bz2" and path.is_file() and path.stat().st_size >= _LARGE_BZIP2_BYTES


def _bunzip(stored: BinaryIO, threads: int) -> Iterator[tuple[bytes, int]]:
    """The standard library's bzip2 is too slow to feed more than three cores."""
    import indexed_bzip2

    with indexed_bzip2.open(stored.name, parallelization=threads) as stream:
        while chunk := stream.read(_CHUNK_BYTES):
            yield chunk, stream.tell_compressed() // 8
        stored.seek(stream.tell_compressed() // 8 + _BZIP2_TRAILER_BYTES)
    _check_is_finished(stored)


def read_text(
    source: Source,
    encoding: str | None = None,
    *,
    repair: bool = False,
    keep_line_ends: bool = False,
    advance: Advance | None = None,
    threads: int = 1,
) -> Iterator[str]:
    """Chunks of text with "\\n" line ends, unless kept. A byte-order mark outranks `encoding`.

    Bytes that do not decode are an error. With `repair` they become U+FFFD and are reported,
    so that one stray byte does not stop the reading of a large corpus.
    """
    import webencodings

    name, encoding = source_name(source), encoding or "utf-8"
    try:
        b"".decode(encoding), "".encode(encoding)
        fallback = webencodings.Encoding(encoding, codecs.lookup(encoding))
    except LookupError as error:
        raise UsageError(f"--encoding {encoding} is unknown; try utf-8 or cp1252") from error
    codecs.register_error(
        _MARK_DAMAGE, lambda error: (_DAMAGE, cast(UnicodeDecodeError, error).end)
    )
    chunks, _ = webencodings.iter_decode(
        read_bytes(source, advance, threads), fallback, _MARK_DAMAGE
    )
    newlines = io.IncrementalNewlineDecoder(None, translate=not keep_line_ends)
    line = 1
    damaged = first = last = 0
    for chunk in map(newlines.decode, chunks):
        if _DAMAGE in chunk:
            numbers = [n for n, text in enumerate(chunk.split("\n"), line) if _DAMAGE in text]
            if not repair:
                raise DataError(
                    f"{name}, line {numbers[0]}: not valid {encoding}; {ENCODING_REMEDY}"
                )
            damaged += len(numbers) - (numbers[0] == last)
            first, last = first or numbers[0], numbers[-1]
            chunk = chunk.replace(_DAMAGE, "\ufffd")
        line += chunk.count("\n")
        yield chunk
    if damaged:
        log.warning(
            f"{name}: {damaged:,} line(s) hold bytes that are not valid {encoding}, "
            f"first line {first}; if the file has another encoding, name it with --encoding"
        )


def split_lines(chunks: Iterable[str]) -> Iterator[str]:
    """Lines without their ends. Only "\\n" ends one: U+2028 and its kin can be data."""
    unfinished: list[str] = []
    for chunk in chunks:
        first, *others = chunk.split("\n")
        unfinished.append(first)
        if others:
            yield "".join(unfinished)
            yield from others[:-1]
            unfinished = [others[-1]]
    if last := "".join(unfinished):
        yield last


def read_json_lines(lines: Iterable[str], name: str) -> Iterator[tuple[int, dict[str, object]]]:
    """Each line's number and object."""
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except ValueError, RecursionError:
            record = None
        if not isinstance(record, dict):
            raise DataError(f"{name}, line {number}: not a JSON object; write one on each line")
        yield number, record
