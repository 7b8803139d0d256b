"""The limits on lists, tables and lexicons. They keep the cost of a file in step with its size."""

import itertools
from collections.abc import Iterable, Iterator

from sumparts.errors import DataError

LONGEST_LINE = 20_000_000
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
    line, rest = 1, ""
    for chunk in chunks:
        if len(rest) + len(chunk.partition("\n")[0]) > longest:
            raise DataError(
                f"{name}, line {line}: too long, at over {longest:,} characters; write an entry "
                "on each line"
            )
        block, newline, rest = (rest + chunk).rpartition("\n")
        if newline:
            yield line, block + newline
            line += block.count("\n") + 1
    if rest:
        yield line, rest


def bounded_lines(chunks: Iterable[str], name: str, longest: int = LONGEST_LINE) -> Iterator[str]:
    """Lines without their ends. One that is too long is refused before it fills the memory."""
    blocks = (block.removesuffix("\n") for _, block in line_blocks(chunks, name, longest))
    return itertools.chain.from_iterable(block.split("\n") for block in blocks)
