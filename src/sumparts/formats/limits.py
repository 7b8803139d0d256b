"""The limits on tables, lexicons and documents, which keep their cost in step with their size."""

import itertools
from collections.abc import Iterable, Iterator

from sumparts.errors import DataError

LONGEST_LINE = 20_000_000
LONGEST_DOCUMENT_LINE = 200_000_000
MOST_COLUMNS = 16_384
DEEPEST_XML = 100
# Memory is spent on empty cells too, though a file need not store them.
_CELLS_OF_ANY_TABLE = 30_000_000
_CELLS_FOR_EACH_FILLED = 20


def check_sparseness(place: str, cells: int, filled: int) -> None:
    if cells > max(_CELLS_OF_ANY_TABLE, _CELLS_FOR_EACH_FILLED * filled):
        raise DataError(
            f"{place}: {cells:,} cells, of which only {filled:,} are filled; delete stray cells "
            "and unused columns"
        )


def check_width(place: str, columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise DataError(f"{place}: more than {MOST_COLUMNS:,} columns; write a row on each line")


def line_blocks(
    chunks: Iterable[str], name: str, longest: int = LONGEST_LINE
) -> Iterator[tuple[int, str]]:
    """Blocks of whole lines, each with its first line's number. An unended last line is alone."""
    line, size, unended = 1, 0, list[str]()
    for chunk in chunks:
        if size + len(chunk.partition("\n")[0]) > longest:
            raise DataError(
                f"{name}, line {line}: too long, at over {longest:,} characters; split it"
            )
        block, newline, rest = chunk.rpartition("\n")
        if newline:
            yield line, "".join([*unended, block, newline])
            line, size, unended = line + block.count("\n") + 1, 0, []
        unended.append(rest)
        size += len(rest)
    if size:
        yield line, "".join(unended)


def bounded_text(chunks: Iterable[str], name: str) -> str:
    """A whole file, of a kind that programs write as one line."""
    return "".join(block for _, block in line_blocks(chunks, name, LONGEST_DOCUMENT_LINE))


def bounded_lines(chunks: Iterable[str], name: str, longest: int = LONGEST_LINE) -> Iterator[str]:
    """Lines without their ends. One that is too long is refused before it fills the memory."""
    blocks = (block.removesuffix("\n") for _, block in line_blocks(chunks, name, longest))
    return itertools.chain.from_iterable(block.split("\n") for block in blocks)
