"""The text that a browser would show of an HTML page, less its code."""

import re
from html.parser import HTMLParser

from sumparts.formats.documents.prose import (
    BREAK,
    ENTITY,
    OBJECT,
    Edit,
    Prose,
    decode_entity,
    unwrapped,
)

# fmt: off
_INLINE = {
    "a", "abbr", "b", "bdi", "bdo", "big", "cite", "data", "del", "dfn", "em", "font", "i", "ins",
    "mark", "nobr", "q", "s", "small", "span", "strike", "strong", "time", "u", "wbr",
}
# fmt: on
INLINE_CODE = ("code", "kbd", "samp", "tt", "var", "math", "svg")
_HIDDEN = {*INLINE_CODE, "pre", "script", "style", "template", "textarea"}
_SEPARATORS = {
    **dict.fromkeys(_INLINE, ""),
    **dict.fromkeys([*INLINE_CODE, "img"], OBJECT),
    **dict.fromkeys(["br", "sub", "sup"], " "),
}
# Inside a script, "<!--" opens no comment.
_SCRIPT_OR_COMMENT = re.compile(
    r"<script\b.*?(?:</script|\Z)|<!(?=--).*?-->|(?P<unclosed><!--.*)", re.S | re.I
)
_ENTITY = re.compile(ENTITY)


def html_prose(source: str) -> Prose:
    return Prose(source).keep(TextFinder().spans(source)).sub(_ENTITY, decode_entity)


class TextFinder(HTMLParser):
    """It may be given a page in several parts, and remembers which code elements are open."""

    def __init__(self) -> None:
        super().__init__()
        self._hidden: list[str] = []

    def spans(self, source: str) -> list[Edit]:
        self.reset()
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", source))]
        self._source, self._separator = source, BREAK
        self._spans: list[Edit] = []
        self._text_start: int | None = None
        # A comment that never ends hides the rest, and after the last ">" there is no tag. The
        # parser of Python 3.11 takes quadratic time over both, and gives up on "<![".
        for found in _SCRIPT_OR_COMMENT.finditer(source):
            if found["unclosed"]:
                source = source[: found.start()]
        tags, last, rest = source.rpartition(">")
        self.feed(tags.replace("<![", "<!_") + last + rest.replace("<", " "))
        self.close()
        self._end_text(len(source))
        return self._spans

    def _position(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column

    def _end_text(self, end: int) -> None:
        if self._text_start is not None:
            self._spans += unwrapped(self._source, self._text_start, end, self._separator)
            self._text_start, self._separator = None, ""

    def _pass_tag(self, tag: str) -> None:
        self._end_text(self._position())
        separator = _SEPARATORS.get(tag, BREAK)
        self._separator = max(self._separator, separator, key=["", " ", OBJECT, BREAK].index)

    def handle_data(self, data: str) -> None:
        if self._text_start is None and not self._hidden:
            self._text_start = self._position()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if not self._hidden:
            self._pass_tag(tag)
        if tag in _HIDDEN:
            self._hidden.append(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag in _HIDDEN and tag in self._hidden:
            del self._hidden[len(self._hidden) - 1 - self._hidden[::-1].index(tag) :]
        if not self._hidden:
            self._pass_tag(tag)

    def handle_comment(self, data: str) -> None:
        self._end_text(self._position())

    def handle_decl(self, decl: str) -> None:
        self._end_text(self._position())

    def handle_pi(self, data: str) -> None:
        self._end_text(self._position())
