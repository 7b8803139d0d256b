"""Plain text, in which some line breaks end a sentence and others only wrap it."""

import re
from collections.abc import Iterator

from sumparts.formats.documents.prose import Edit, Prose, line_joint

# A single line break, with the indent or the quote marks of the next line.
_LINE_BREAK = re.compile(r"\n[ \t>]*+(?=\S)")
_LIST_ITEM = re.compile(r"(?:[-*+•#=]+|\w{1,2}[.)])\s")
# A shorter line is a heading or an entry, and a longer one a paragraph that nobody wrapped.
_WRAPPED_WIDTHS = range(45, 121)


def plain_prose(source: str) -> Prose:
    return Prose(source).edit(_wraps(source.replace("\r\n", "\n ").replace("\r", "\n")))


def _wraps(source: str) -> Iterator[Edit]:
    line_start = 0
    for wrap in _LINE_BREAK.finditer(source):
        start, end = wrap.span()
        line = source[line_start:start].rpartition("\n")[2]
        line_start = end
        carries_on = source[end].islower() or len(line) in _WRAPPED_WIDTHS
        if carries_on and line.strip(" \t>") and not _LIST_ITEM.match(source, end):
            yield start, end, line_joint(source, start)
