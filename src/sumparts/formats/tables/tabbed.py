"""The cells of tab-separated lines, which some programs quote and most do not."""

import itertools
import re
from collections.abc import Iterator

_MOST_LINES_IN_A_ROW = 100
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_QUOTED_BETWEEN_TABS = re.compile(rf"(?:{_QUOTED.pattern}(?=\t|\Z)|([^\t\n]*+))(\t|\Z)")
_OPEN_QUOTE = re.compile(r'(?<![^\t])"(?:[^"\t]|"")*+(?!")')


def tabbed_rows(
    batch: list[str], later: Iterator[str], first: int, width: int, always_quoted: bool
) -> Iterator[tuple[int, list[str]]]:
    """Spreadsheets quote a cell that holds a tab or a line break, but a lone quote must not swallow
    lines. So quotes join cells only where that mends lines of the wrong width.

    The batch takes as many of the `later` lines as it needs.
    """
    place = 0
    while place < len(batch):
        line = batch[place]
        cells, taken = tabbed_cells(line), 1
        if '"' in line and _OPEN_QUOTE.search(line):
            end = place + _MOST_LINES_IN_A_ROW
            batch += itertools.islice(later, max(end - len(batch), 0))
            own = _until_quotes_close(batch[place:end])
            joined = _quoted_cells("\n".join(own))
            mends = any(each.count("\t") + 1 != width for each in own)
            if len(joined) == width and (mends or always_quoted):
                cells, taken = joined, len(own)
        yield first + place, cells
        place += taken


def _until_quotes_close(lines: list[str]) -> list[str]:
    quotes = itertools.accumulate(line.count('"') for line in lines)
    return lines[: next((count for count, seen in enumerate(quotes, 1) if seen % 2 == 0), 1)]


def _quoted_cells(text: str) -> list[str]:
    """No cells if a line break stands outside quotes."""
    cells, done = [], 0
    while match := _QUOTED_BETWEEN_TABS.match(text, done):
        quoted, bare, tab = match.groups()
        cells.append(bare if quoted is None else quoted.replace('""', '"'))
        if not tab:
            return cells
        done = match.end()
    return []


def tabbed_cells(line: str) -> list[str]:
    cells = line.split("\t")
    return list(map(_unquote, cells)) if '"' in line else cells


def _unquote(cell: str) -> str:
    return match[1].replace('""', '"') if (match := _QUOTED.fullmatch(cell)) else cell
