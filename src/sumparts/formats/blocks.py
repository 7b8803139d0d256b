"""Cutting a stream of text into blocks, at the places where a cut harms least."""

import logging
from collections.abc import Iterator

from sumparts.errors import DataError

LONGEST_UNCUT_LINE = 64_000_000
# Between documents if possible, and else where a line is sure not to be wrapped.
_CUTS = ("\n\n", ".\n", "\n")
_LONGEST_GAP = 10_000

log = logging.getLogger(__name__)


class TextBlocks:
    """The cuts depend on the text alone, however it is divided among the calls of `add`."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._pieces: list[str] = []
        self._length = 0
        self._in_long_line = False

    def add(self, piece: str, name: str) -> Iterator[str]:
        """The blocks that this piece completes. `name` is its file."""
        self._pieces.append(piece)
        self._length += len(piece)
        waits = self._in_long_line and "\n" not in piece and self._length <= LONGEST_UNCUT_LINE
        if self._length <= self._size or waits:
            return
        text, start = "".join(self._pieces), 0
        while len(text) - start > self._size and (cut := self._cut(text, start, name)):
            if not (block := text[start:cut]).isspace():
                yield block
            start = cut
        self._pieces, self._length = [text[start:]], len(text) - start
        self._in_long_line = self._length > self._size

    def finish(self) -> Iterator[str]:
        text = "".join(self._pieces)
        self._pieces, self._length, self._in_long_line = [], 0, False
        if text and not text.isspace():
            yield text

    def _cut(self, text: str, start: int, name: str) -> int | None:
        """Line breaks go to the next block, which needs them to tell where documents open."""
        end = start + self._size
        found = (text.rfind(mark, end - self._size // 4, end) for mark in _CUTS)
        cut = next((at for at in found if at > start), None)
        if cut is None:
            cut = text.find("\n", end, start + LONGEST_UNCUT_LINE)
        if cut >= 0:
            cut = text.index("\n", cut)
            before = text[max(cut - _LONGEST_GAP, start + 1) : cut]
            return cut - len(before) + len(before.rstrip())
        if len(text) - start <= LONGEST_UNCUT_LINE:
            return None
        if (cut := text.rfind(" ", end, start + LONGEST_UNCUT_LINE)) < 0:
            raise DataError(
                f"{name}: about {LONGEST_UNCUT_LINE:,} characters with no space or line break; "
                "check that this is text"
            )
        log.warning(
            f"{name}: cut a line of over {LONGEST_UNCUT_LINE:,} characters between two words"
        )
        return cut
