"""Word vectors in the text formats of word2vec, GloVe and fastText, and in word2vec's binary one.

A space ends a key in these formats, so a phrase is written with underscores and read back with
spaces.
"""

import io
import itertools
import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import polars as pl

from sumparts.arrays import Floats
from sumparts.config import MAX_DIMENSION
from sumparts.errors import DataError, UsageError
from sumparts.execution import ordered_map, thread_count
from sumparts.formats.atomic import replacing
from sumparts.formats.limits import line_blocks
from sumparts.formats.streams import Source, format_suffix, read_bytes, read_text, source_name
from sumparts.vectors import Vectors

Rows = tuple[pl.Series, Floats]
_ROWS_AT_ONCE = 20_000
_LONGEST_KEY = 10_000
_LONGEST_LINE = 40 * MAX_DIMENSION + _LONGEST_KEY
_HEADER = r"[ \t]*(\d{1,12})[ \t]+(\d{1,12})[ \t\r]*\n"
_FASTTEXT_MODEL = (793712314).to_bytes(4, "little")
_SAMPLE_LINES = 100
_OTHER_FILES = {
    _FASTTEXT_MODEL: "a whole fastText model; give the .vec file that goes with it",
    b"PK\x03\x04": "a zip archive; unpack it, and give the file of vectors in it",
    b"\x93NUMPY": "a NumPy array, which has no words; give vectors in word2vec's format",
    **dict.fromkeys(
        [b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05"],
        "a pickle, such as a gensim model; write it with save_word2vec_format first",
    ),
}
_WORD_CLASS = r"_(?:ADJ|ADP|ADV|AUX|[CS]CONJ|DET|INTJ|NOUN|NUM|PART|PRON|PROPN|PUNCT|SYM|VERB|X)\b"

log = logging.getLogger(__name__)


def check_vector_path(path: Path) -> None:
    if path.suffix.lower() not in (".txt", ".vec", ".bin") or path.is_dir():
        raise UsageError(
            f"-o {path}: name a file that ends in .txt or .vec (text) or .bin (binary)"
        )


def write_vectors(vectors: Vectors, path: Path) -> None:
    check_vector_path(path)
    keys = vectors.keys.str.replace_all(r"[ \t\r\n]", "_")
    if keys.is_duplicated().any():
        clash = keys.filter(keys.is_duplicated())[0]
        raise DataError(f"two terms would both be written as {clash!r}; spell them alike")
    with replacing(path) as draft, draft.open("wb") as file:
        file.write("{} {}\n".format(*vectors.matrix.shape).encode())
        for start in range(0, len(keys), _ROWS_AT_ONCE):
            names = keys.slice(start, _ROWS_AT_ONCE)
            rows = np.ascontiguousarray(vectors.matrix[start : start + _ROWS_AT_ONCE], "<f4")
            if path.suffix.lower() == ".bin":
                file.writelines(
                    b"%b %b\n" % (name.encode(), row.tobytes())
                    for name, row in zip(names, rows, strict=True)
                )
            else:
                table = names.to_frame("key").hstack(pl.DataFrame(rows, orient="row"))
                table.write_csv(file, include_header=False, separator=" ", quote_style="never")


def read_vectors(
    source: Source, encoding: str | None = None, *, keep_underscores: bool = False
) -> Vectors:
    """The first vector of each key. One that is all zeros, or not finite, becomes NaN."""
    name = source_name(source)
    keys, numbers, dim, unusable = [], io.BytesIO(), 0, 0
    for names, rows in _read_rows(source, encoding):
        usable = np.isfinite(rows).all(axis=1, keepdims=True) & rows.any(axis=1, keepdims=True)
        # The buffer grows in place, where joining arrays would need the memory twice.
        numbers.write(np.where(usable, rows, np.nan).tobytes())
        keys.append(names)
        dim, unusable = rows.shape[1], unusable + int((~usable).sum())
    if not numbers.tell():
        raise DataError(f"{name}: no vectors; write a word and its numbers on each line")
    if unusable:
        log.warning(f"{name}: {unusable:,} vector(s) are zero or not finite, and count as missing")
    matrix = np.frombuffer(numbers.getbuffer(), np.float32).reshape(-1, dim)
    spelled = pl.concat(keys, rechunk=True).alias("key")
    if not keep_underscores:
        spelled = _as_text(spelled)
    first = spelled.is_first_distinct()
    if first.all():
        return Vectors(spelled, matrix)
    log.warning(
        f"{name}: skipped {(~first).sum():,} repeated key(s), first {spelled.filter(~first)[0]!r}"
    )
    return Vectors(spelled.filter(first), matrix[first.to_numpy()])


def _read_rows(source: Source, encoding: str | None) -> Iterator[Rows]:
    name, chunks = source_name(source), read_bytes(source)
    opening = next(chunks, b"")
    if not Path(source).is_file():
        raise DataError(f"{name}: vectors are read from a file, not from a pipe; save them first")
    for magic, remedy in _OTHER_FILES.items():
        if opening.startswith(magic):
            raise DataError(f"{name}: {remedy}")
    header = re.match(_HEADER.encode(), opening)
    if header and _is_binary(opening[header.end() :], format_suffix(source)):
        body = itertools.chain([opening[header.end() :]], chunks)
        return _read_binary(body, int(header[1]), _dimension(int(header[2]), name), name)
    return _read_text(read_text(source, encoding, repair=True), name)


def _as_text(keys: pl.Series) -> pl.Series:
    """An underscore is a space, except in a key that begins or ends with one, like "__label__"."""
    if 2 * keys.str.contains(_WORD_CLASS).sum() > len(keys):
        # RusVectores and the NLPL repository write "горячий::точка_NOUN".
        keys = keys.str.replace_all(_WORD_CLASS, "").str.replace_all("::", "_", literal=True)
    return keys.zip_with(keys.str.contains("^_|_$"), keys.str.replace_all("_", " ", literal=True))


def _is_binary(body: bytes, suffix: str) -> bool:
    """word2vec's own examples name text files .bin, and binary ones go by many names."""
    if re.match(rb"[^ \n]+(?: [-+.\deE]+){2,} *\r?\n", body):
        return False
    return suffix == ".bin" or b"\0" in body


def _dimension(dim: int, name: str) -> int:
    if not 1 <= dim <= MAX_DIMENSION:
        raise DataError(
            f"{name}, line 1: {dim:,} numbers a word; give word2vec, GloVe or fastText vectors of "
            f"1 to {MAX_DIMENSION:,} dimensions"
        )
    return dim


def _check_count(name: str, stated: int, found: int) -> None:
    if stated != found:
        log.warning(f"{name}: the header says {stated:,} vectors, but the file holds {found:,}")


def _read_binary(chunks: Iterable[bytes], stated: int, dim: int, name: str) -> Iterator[Rows]:
    size, rest, found, undecodable = 4 * dim, b"", 0, 0
    for chunk in chunks:
        data, start, keys, rows = rest + chunk, 0, [], []
        while 0 <= (space := data.find(b" ", start, start + _LONGEST_KEY)) < len(data) - size:
            keys.append(data[start:space].lstrip(b"\n").decode(errors="replace"))
            start = space + 1 + size
            rows.append(data[space + 1 : start])
        names, rest = pl.Series(keys, dtype=pl.String), data[start:]
        # With a wrong dimension in the header, numbers are read as keys.
        if (garbled := names.str.contains(r"[\x00-\x08\n]")).any():
            raise DataError(
                f"{name}, entry {found + garbled.arg_true()[0] + 1:,}: not a word and {dim} "
                "numbers; download the file again"
            )
        found += len(keys)
        undecodable += int(names.str.contains("\ufffd").sum())
        yield names, np.frombuffer(b"".join(rows), "<f4").reshape(-1, dim)
        if len(rest) > _LONGEST_KEY + size:
            break
    if rest.strip() or found < stated:
        raise DataError(
            f"{name}, entry {found + 1:,} of {stated:,}: the file is truncated or damaged; "
            "download it again"
        )
    _check_count(name, stated, found)
    if undecodable:
        log.warning(f"{name}: {undecodable:,} key(s) are not valid UTF-8, and match no word")


def _read_text(chunks: Iterable[str], name: str) -> Iterator[Rows]:
    blocks = line_blocks(chunks, name, _LONGEST_LINE)
    _, opening = next(blocks, (1, ""))
    if header := re.match(_HEADER, opening):
        first, dim = (2, opening[header.end() :]), int(header[2])
    else:
        lines = opening.split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES]
        widths = Counter(len(line.split()) - 1 for line in lines if line.strip())
        first, dim = (1, opening), max(widths, key=widths.__getitem__, default=1)
    _dimension(dim, name)

    def parse(block: tuple[int, str]) -> tuple[Rows, int]:
        line, text = block
        is_open = bool(text.strip()) and not text.endswith("\n")
        return _parse_lines(text, line, dim, name), line * is_open

    found = unfinished_line = 0
    for rows, line in ordered_map(parse, itertools.chain([first], blocks), thread_count(None)):
        found, unfinished_line = found + len(rows[0]), line
        yield rows
    if header and unfinished_line and found < int(header[1]):
        raise DataError(f"{name}, line {unfinished_line}: the file is truncated; download it again")
    if header:
        _check_count(name, int(header[1]), found)


def _parse_lines(text: str, first_line: int, dim: int, name: str) -> Rows:
    """The last `dim` fields of a line are its numbers, and all before them is the key."""
    lines = pl.Series(text.replace("\t", " ").split("\n")).str.strip_chars_end(" ")
    filled = (lines != "").arg_true()
    if filled.is_empty():
        return lines.clear(), np.zeros((0, dim), np.float32)
    fields = lines.gather(filled).str.split(" ")
    widths = fields.list.len().cast(pl.Int64)
    numbers = fields.list.tail(dim).cast(pl.List(pl.Float32), strict=False)
    keys = fields.list.head(pl.lit((widths - dim).clip(0))).list.join(" ")
    # "route 66" is a key, but "dog 0.25" is a line with a number too many.
    wrong = (widths <= dim) | keys.str.contains(r" -?\d*\.\d\d+(?:[eE][-+]?\d+)?$")
    values = numbers.explode()
    if wrong.any() or values.has_nulls():
        row = (wrong | (numbers.list.drop_nulls().list.len() < dim)).arg_true()[0]
        raise DataError(
            f"{name}, line {first_line + filled[row]}: not a word and {dim} numbers; correct the "
            "line, or download the file again"
        )
    return keys, values.to_numpy().reshape(-1, dim)
