"""The text that a browser would show of an HTML page, less its code and what is marked as
not to be translated."""

import re
from collections import Counter
from html.parser import HTMLParser
from typing import NamedTuple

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
_VOID = {
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track",
    "wbr",
}
_BLOCKS = {
    "article", "aside", "blockquote", "div", "dl", "figure", "footer", "form", "h1", "h2", "h3",
    "h4", "h5", "h6", "header", "hr", "li", "main", "nav", "ol", "p", "pre", "section", "table",
    "ul",
}
# fmt: on
# The elements whose end tag may be left out, and the start tags that then end them.
_ENDED_BY = {
    "p": {*_BLOCKS, "td", "th", "tr", "dd", "dt"},
    **{tag: {tag} for tag in ("li", "tr", "option")},
    **{tag: {"dd", "dt"} for tag in ("dd", "dt")},
    **{tag: {"td", "th", "tr"} for tag in ("td", "th")},
}
INLINE_CODE = ("code", "kbd", "samp", "tt", "var", "math", "svg")
_HIDDEN = {*INLINE_CODE, "pre", "script", "style", "template", "textarea"}
_SEPARATORS = {
    **dict.fromkeys(_INLINE, ""),
    **dict.fromkeys([*INLINE_CODE, "img"], OBJECT),
    **dict.fromkeys(["br", "sub", "sup"], " "),
}
_ENTITY = re.compile(ENTITY)


def html_prose(source: str) -> Prose:
    return Prose(source).keep(TextFinder().spans(source)).sub(_ENTITY, decode_entity)


class _Element(NamedTuple):
    tag: str
    is_code: bool
    is_translated: bool


class TextFinder(HTMLParser):
    """It may be given a page in several parts, and remembers which elements are open."""

    def __init__(self) -> None:
        super().__init__()
        self._open = [_Element("", is_code=False, is_translated=True)]
        self._open_tags: Counter[str] = Counter()

    @property
    def is_translated(self) -> bool:
        """Whether text at this point is outside every `translate="no"`."""
        return self._open[-1].is_translated

    @property
    def _hidden(self) -> bool:
        return self._open[-1].is_code or not self.is_translated

    def spans(self, source: str) -> list[Edit]:
        self.reset()
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", source))]
        self._source, self._separator = source, BREAK
        self._spans: list[Edit] = []
        self._text_start: int | None = None
        # To a browser "<![CDATA[" opens a comment that ends at ">"; the parser would await "]]>".
        self.feed(source.replace("<![", "<!_"))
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

    def _separate(self, separator: str) -> None:
        self._end_text(self._position())
        self._separator = max(self._separator, separator, key=["", " ", OBJECT, BREAK].index)

    def _close_last(self) -> str:
        tag = self._open.pop().tag
        self._open_tags[tag] -= 1
        return tag

    def handle_data(self, data: str) -> None:
        if self._text_start is None and not self._hidden:
            self._text_start = self._position()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        while tag in _ENDED_BY.get(self._open[-1].tag, ()):
            self._close_last()
        parent = self._open[-1]
        translated = _is_translated(tag, dict(attrs), parent.is_translated)
        if not parent.is_code:
            self._separate(_SEPARATORS.get(tag, BREAK))
        if translated != parent.is_translated:
            self._separate(OBJECT)
        if tag not in _VOID:
            self._open.append(_Element(tag, parent.is_code or tag in _HIDDEN, translated))
            self._open_tags[tag] += 1

    def handle_endtag(self, tag: str) -> None:
        was_translated = self.is_translated
        while self._open_tags[tag] and self._close_last() != tag:
            pass
        if not self._open[-1].is_code:
            self._separate(_SEPARATORS.get(tag, BREAK))
        if was_translated and not self.is_translated:
            self._separate(OBJECT)

    def handle_comment(self, data: str) -> None:
        self._end_text(self._position())

    def handle_decl(self, decl: str) -> None:
        self._end_text(self._position())

    def handle_pi(self, data: str) -> None:
        self._end_text(self._position())


def _is_translated(tag: str, attributes: dict[str, str | None], inherited: bool) -> bool:
    """On a whole page, the mark only tells a browser not to offer a translation."""
    if tag in ("html", "body"):
        return inherited
    if "translate" in attributes:
        return (attributes["translate"] or "").lower() != "no"
    return inherited and "notranslate" not in (attributes.get("class") or "").split()
