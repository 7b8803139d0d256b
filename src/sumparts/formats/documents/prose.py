"""The running text of a document, which remembers where each character stood in the file."""

import html
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from sumparts.arrays import Integers

Edit = tuple[int, int, str]
"""A span and the text that takes its place."""
BREAK = "\n\n"
# Stands for code or a placeholder. It is no word, so no phrase reaches across it.
OBJECT = "\ufffc"
ENTITY = r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});"
TAG = r"""</?[A-Za-z][\w:.-]*+(?:"[^"<\n]*+"|'[^'<\n]*+'|[^<>"'\n])*+>"""
_WRAP = re.compile(r"[\r\n]\s*")


@dataclass(frozen=True)
class Prose:
    """A line break in `text` ends a sentence; those that only wrapped a line are gone."""

    text: str
    layers: tuple[Integers, ...] = ()
    """For each round of edits: their starts and ends in the new text, then in the old."""

    def edit(self, edits: Iterable[Edit]) -> Prose:
        """Apply edits that are in order and do not overlap."""
        pieces, rows, done, size = [], [(0, 0, 0, 0)], 0, 0
        for start, end, replacement in edits:
            pieces += [self.text[done:start], replacement]
            size += start - done
            rows.append((size, size + len(replacement), start, end))
            size, done = size + len(replacement), end
        if not pieces:
            return self
        return Prose("".join([*pieces, self.text[done:]]), (*self.layers, np.array(rows).T))

    def sub(self, pattern: re.Pattern[str], replace: Callable[[re.Match[str]], str]) -> Prose:
        return self.edit((*match.span(), replace(match)) for match in pattern.finditer(self.text))

    def keep(self, spans: Iterable[Edit]) -> Prose:
        """Keep only these spans. The text of each goes before it, in place of what was dropped."""
        edits, done = [], 0
        for start, end, separator in spans:
            edits.append((done, start, separator))
            done = end
        return self.edit([*edits, (done, len(self.text), "")])

    def locate(self, starts: Integers, ends: Integers) -> tuple[Integers, Integers]:
        """Where spans of `text` lie in the original."""
        for new_starts, new_ends, old_starts, old_ends in reversed(self.layers):
            first, last = (new_starts.searchsorted(at, "right") - 1 for at in (starts, ends - 1))
            past = starts - new_ends[first]
            starts = np.where(past < 0, old_starts[first], old_ends[first] + past)
            ends = old_ends[last] + np.maximum(ends - new_ends[last], 0)
        return starts, ends


def line_starts(source: str) -> list[int]:
    # A pattern that opens with one letter is sought many times faster than a choice of two.
    uniform = source.replace("\r\n", " \n").replace("\r", "\n")
    return [0, *(end.end() for end in re.finditer("\n", uniform))]


def unwrapped(text: str, start: int, end: int, separator: str) -> list[Edit]:
    """The spans to keep of a stretch of markup in which a line break is only a space."""
    spans = []
    for wrap in _WRAP.finditer(text, start, end):
        spans.append((start, wrap.start(), separator))
        start, separator = wrap.end(), line_joint(text, wrap.start())
    return [*spans, (start, end, separator)]


def line_joint(text: str, line_end: int) -> str:
    """What a wrapped line break stands for: nothing after the hyphen of "low-", else a space."""
    ending = text[max(line_end - 2, 0) : line_end]
    return "" if ending[:1].isalpha() and ending[1:] in ("-", "‐", "\u00ad") else " "


def decode_entity(match: re.Match[str]) -> str:
    return html.unescape(match[0]).replace("\n", " ").replace("\r", " ")
