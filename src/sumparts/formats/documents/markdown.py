"""The prose of a Markdown file. A CommonMark parser finds the blocks; as it keeps no offsets
within them, a pattern takes out the inline markup."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from markdown_it import MarkdownIt

from sumparts.formats.documents.html import INLINE_CODE, TextFinder
from sumparts.formats.documents.prose import (
    BREAK,
    ENTITY,
    OBJECT,
    TAG,
    Edit,
    Prose,
    decode_entity,
    line_joint,
    line_starts,
)

_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*\r?\n(?=\S).*?\n(?:\1|\.\.\.)[ \t]*\r?$", re.S | re.M
)
# The opening line of an admonition or a tab of MkDocs, whose indented text is no code.
_ADMONITION = re.compile(r'(?:(?:!!!|\?\?\?\+?) +[\w -]++|===[!+]* +(?="))(?:"(.*)")?\s*+')
_FENCE = re.compile(r"\s*+(`{3,}+|~{3,}+)")
_MDX_MODULE = re.compile(r"(?:import|export)[ {*]")
# The parser rewrites NULs and a table's "\|"; what lies between them is as in the file.
_VERBATIM = re.compile(r"[^\ufffd|]+|\|")
# Each search for a closing mark is bounded, so that marks never closed cost little.
_INLINE = re.compile(
    r"(?=[\\`<&{$!\[\]*~_])(?:"
    r"\\(?P<escaped>[!-/:-@\[-`{-~])"
    r"|(?P<object>(?P<ticks>`++).{1,2000}?(?<!`)(?P=ticks)(?!`)"
    rf"|<(?P<element>{'|'.join(INLINE_CODE)})\b.{{1,2000}}?</(?P=element)>"
    r"""|<(?P<kept>[a-z]++)\s[^<>]{0,500}?(?:\btranslate=["']?no|\bnotranslate)\b"""
    r".{1,2000}?</(?P=kept)>"
    r"|<[\w.+-]++[:@][^\s<>]*+>|\{\{.{1,500}?\}\}|\{%.{1,500}?%\}|\$\$.{1,2000}?\$\$)"
    rf"|(?P<entity>{ENTITY})"
    r"|(?P<space><br\s*/?>|\\(?= )|!\[)"
    rf"|<!--.{{0,2000}}?-->|{TAG}|\[\^[^\s\]]{{1,100}}\]|\["
    r"|\](?:\((?:[^()\n]|\([^()\n]*+\))*+\)|\[[^\[\]\n]*+\])?"
    r"|(?<!\S)(?P<lone>[*_]++)(?!\S)|\*++|~~|`++|(?<![^\W_])_++|_++(?![^\W_])|(?P<inner>_++))"
)
# Expressions and comments, and the tags of components, which may hold expressions.
_BRACES = r"\{(?:[^{}\n]{1,2000}+|\{[^{}\n]{0,2000}+\}){0,100}+\}"
_MDX_INLINE = re.compile(
    rf"(?P<script><[A-Z](?:[^<>{{\n]{{1,2000}}+|{_BRACES}){{0,100}}+>|{_BRACES})|{_INLINE.pattern}"
)


def markdown_prose(source: str, *, mdx: bool = False) -> Prose:
    """MDX has JavaScript in it, and in return no indented code."""
    blocks = Prose(source).keep(_block_spans(source, mdx))
    return blocks.sub(_MDX_INLINE if mdx else _INLINE, _inline_text)


def _block_spans(source: str, mdx: bool) -> Iterator[Edit]:
    body = match.end() if (match := _FRONT_MATTER.match(source)) else 0
    lines = [*(body + start for start in line_starts(source[body:])), len(source)]
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table").disable("inline")
    texts: Iterable[str] = (source[start:end] for start, end in pairwise(lines))
    if mdx:
        parser.disable("code")
        texts = _without_modules(texts)
    page, done = TextFinder(), 0
    for block in parser.parse("".join(_without_admonitions(texts))):
        if block.map and block.type == "html_block":
            start, end = (lines[number] for number in block.map)
            yield from ((start + a, start + b, gap) for a, b, gap in page.spans(source[start:end]))
        elif block.map and block.type == "inline" and page.is_translated:
            separator = BREAK
            for number, line in enumerate(block.content.split("\n"), block.map[0]):
                for piece in _VERBATIM.findall(line.strip()):
                    start = source.find(piece, max(done, lines[number]), lines[number + 1])
                    if start >= 0:
                        done = start + len(piece)
                        yield start, done, separator
                        separator = line_joint(source, done)


def _without_modules(lines: Iterable[str]) -> Iterator[str]:
    """The same lines, but blank where they belong to an import or export. That opens a block, and
    runs to a blank line outside brackets."""
    in_module, after_blank, fence, depth = False, True, "", 0
    for line in lines:
        if not in_module and (mark := _FENCE.match(line)):
            fence = mark[1] if not fence else "" if mark[1].startswith(fence) else fence
        if after_blank and not fence and not in_module and _MDX_MODULE.match(line):
            in_module, depth = True, 0
        after_blank = not line.strip()
        if in_module:
            depth += sum(map(line.count, "({[")) - sum(map(line.count, ")}]"))
            in_module = depth > 0 or not after_blank
        yield " \n" if in_module else line


def _without_admonitions(lines: Iterable[str]) -> Iterator[str]:
    """The same lines, with each admonition as a heading and its text no longer indented."""
    indents = [0]
    for line in lines:
        text = line.lstrip(" \t")
        if not text.strip():
            yield line
            continue
        indent = len(line[: len(line) - len(text)].expandtabs(4))
        while indent < indents[-1]:
            indents.pop()
        own = indent - indents[-1]
        if own < 4 and (opening := _ADMONITION.fullmatch(text)):
            indents.append(indent + 4)
            yield f"# {opening[1] or ''}{text[len(text.rstrip()) :]}"
        else:
            yield " " * own + text if indents[-1] else line


def _inline_text(match: re.Match[str]) -> str:
    if match["entity"]:
        return decode_entity(match)
    if match["object"] or match.lastgroup == "script":
        return OBJECT
    return " " if match["space"] else match["escaped"] or match["lone"] or match["inner"] or ""
