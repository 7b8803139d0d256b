"""The messages of gettext PO and XLIFF files: the source texts, or their translations."""

import re
from collections.abc import Iterator

from sumparts.errors import DataError
from sumparts.formats.documents.html import INLINE_CODE
from sumparts.formats.documents.prose import (
    BREAK,
    ENTITY,
    OBJECT,
    TAG,
    Edit,
    Prose,
    decode_entity,
    unwrapped,
)
from sumparts.formats.xml import closed_elements

_CHUNK = 1 << 20
_PO_LINE = re.compile(
    r'[ \t]*+(?:#.*|(?P<keyword>msg\w+(?:\[\d+\])?)?[ \t]*+"(?P<text>(?:[^"\\]|\\.)*+)")?\s*+'
)
_PO_ESCAPE = re.compile(r"\\(.)")
_XML_MARKUP = re.compile(
    r"<!--.*?-->|<\?.*?\?>|<!\[CDATA\[(?P<data>.*?)\]\]>"
    r"""|<(?P<closes>/?)(?:[\w.-]+:)?(?P<name>[\w.-]+)(?P<rest>(?:"[^"]*"|'[^']*'|[^>])*+)>""",
    re.S,
)
_NOT_TO_TRANSLATE = re.compile(r"""\stranslate\s*=\s*["']no["']""")
# Native code, and copies of a message that are not the message itself.
_XLIFF_HIDDEN = {"bpt", "ept", "it", "ph", "alt-trans", "match", "ignorable"}
_XLIFF_OBJECTS = {"ph", "x"}
_ENTITY = re.compile(ENTITY)
# What programs put inside a message: placeholders, HTML, and the "&" that marks a shortcut key.
_IN_MESSAGE = re.compile(
    r"(?P<object>%(?:\(\w+\)|\d+\$)?[-#0+]?\d*(?:\.\d+)?l*[a-zA-Z@]|\$?\{\{?[\w.:!-]*+\}\}?"
    rf"|<(?P<element>{'|'.join(INLINE_CODE)})\b.{{1,2000}}?</(?P=element)>|`[^`\n]{{1,2000}}`)"
    rf"|(?P<block></?(?:p|li|div|td|th|h\d)\b[^<>]*+>)|(?P<space><br\s*/?>)|(?P<entity>{ENTITY})"
    rf"|{TAG}|(?<!\w)&(?=[^\W\d_])"
)
_WRAP_IN_MESSAGE = re.compile(r"(?<=\S) ?\n[ \t]*+(?=\S)")


def po_prose(source: str, name: str, translations: bool) -> Prose:
    prose = Prose(source).keep(_po_spans(source, name, "msgstr" if translations else "msgid"))
    prose = prose.sub(_PO_ESCAPE, lambda m: {"n": "\n", "t": " ", "r": ""}.get(m[1], m[1]))
    return prose.sub(_WRAP_IN_MESSAGE, lambda _: " ").sub(_IN_MESSAGE, _message_text)


def _po_spans(source: str, name: str, wanted: str) -> Iterator[Edit]:
    keyword, is_header = "", False
    for number, found in enumerate(re.finditer(r"[^\r\n]*+(?:\r\n|\n|\r|\Z)", source), 1):
        if not (line := _PO_LINE.fullmatch(source, *found.span())):
            raise DataError(
                f"{name}, line {number}: not a PO keyword, string or comment; close its quotes"
            )
        if line["text"] is None:
            continue
        keyword = line["keyword"] or keyword
        if keyword == "msgid":
            is_header = not line["text"] and (is_header or bool(line["keyword"]))
        if (keyword.startswith(wanted) and not is_header) or keyword == wanted == "msgid":
            yield *line.span("text"), BREAK if line["keyword"] else ""


def xliff_prose(source: str, name: str, translations: bool) -> Prose:
    # In well-formed XML a pattern can find the tags, and unlike a parser it knows where.
    chunks = (source[at : at + _CHUNK] for at in range(0, len(source), _CHUNK))
    for element in closed_elements(chunks, name, "export it again"):
        element.clear()
    prose = Prose(source).keep(_xliff_spans(source, "target" if translations else "source"))
    return prose.sub(_ENTITY, decode_entity).sub(_IN_MESSAGE, _message_text)


def _xliff_spans(source: str, wanted: str) -> Iterator[Edit]:
    # For each open element: whether it lies in a wanted one, and whether in a hidden one.
    states, done, separator = [(False, False)], 0, BREAK
    for tag in _XML_MARKUP.finditer(source):
        inside, hidden = states[-1]
        if inside and not hidden:
            yield from unwrapped(source, done, tag.start(), separator)
            if tag["data"]:
                yield from unwrapped(source, *tag.span("data"), "")
            separator = OBJECT if tag["name"] in _XLIFF_OBJECTS else ""
        done = tag.end()
        if tag["name"] == wanted:
            separator = BREAK
        if tag["closes"]:
            states.pop()
        elif tag["name"] and not tag["rest"].endswith("/"):
            hides = tag["name"] in _XLIFF_HIDDEN or bool(_NOT_TO_TRANSLATE.search(tag["rest"]))
            states.append((inside or tag["name"] == wanted, hidden or hides))


def _message_text(match: re.Match[str]) -> str:
    if match["entity"]:
        return decode_entity(match)
    return OBJECT if match["object"] else BREAK if match["block"] else " " if match["space"] else ""
