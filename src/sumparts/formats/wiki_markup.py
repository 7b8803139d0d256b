"""From wikitext to prose.

mwparserfromhell backtracks on unclosed templates, tags and tables, and one page can cost it
minutes. None of those holds prose, so they are first cut out in linear time, which also halves
its work. It then reads the links and entities of one paragraph at a time.
"""

import re
from collections.abc import Sequence

import polars as pl
from mwparserfromhell.parser import CTokenizer, tokens
from mwparserfromhell.parser.tokenizer import Tokenizer

from sumparts.formats.documents.prose import ENTITY, decode_entity

# An element can hold those of an earlier group, so each group is cut in a pass of its own.
_ELEMENTS_WITHOUT_PROSE = (
    "nowiki|math|chem|ce|code|pre|source|syntaxhighlight|score|hiero|includeonly",
    "ref",
    "references|gallery|imagemap|timeline|graph|mapframe|maplink|templatedata|inputbox",
    "table",
)
_INNERMOST_BRACES = r"\{\{[^{}]*\}\}|\{\|[^{}]*\|\}|\{[^{}\n]*\}"
_DEEPEST_BRACES = 40
_SIMPLE_LINK = r"\[\[[^\[\]]*\]\]|\[[^\[\]]*\]"
_MOST_UNCLOSED_BRACKETS = 4
_MEDIA_SUFFIXES = "jpe?g|png|svg|gif|tiff?|webp|webm|og[gav]|mp3|wav|flac|mid|pdf|djvu"
_ATTRIBUTES = r"(?:\s[^<>]*)?"
_LABEL_OPENERS = (tokens.WikilinkSeparator, tokens.ExternalLinkSeparator)
_ENTITY_MARKS = {
    tokens.HTMLEntityStart: "&",
    tokens.HTMLEntityNumeric: "#",
    tokens.HTMLEntityHex: "x",
    tokens.HTMLEntityEnd: ";",
}


def plain_text(pages: Sequence[str], namespaces: Sequence[str]) -> str:
    """`namespaces` are the local names of "File" and "Category"."""
    text = _without_templates(_without_elements(pl.Series(pages, dtype=pl.String)))
    text = _without_formatting(_without_hidden_links(text, namespaces))
    lines = text.str.split("\n").to_frame("line").with_row_index("page").explode("line")
    line = pl.col("line")
    lines = lines.with_columns(line.str.replace(r"^[\s*#:;-]+", ""))
    # Headings, and the rows of tables that a template opened.
    lines = lines.filter(line.str.contains(r"^[^=|!{}]"))
    # Brackets are all that is left to backtrack on.
    unclosed = line.str.replace_all(_SIMPLE_LINK, "").str.count_matches("[", literal=True)
    paragraphs = lines.select(
        pl.when(unclosed > _MOST_UNCLOSED_BRACKETS)
        .then(line.str.replace_all(r"[\[\]]", ""))
        .otherwise(line)
    ).to_series()
    marked = paragraphs.str.contains(r"[\[&]|://").arg_true()
    tokeniser = (CTokenizer or Tokenizer)()
    shown = [_shown(tokeniser.tokenize(each, 0, True)) for each in paragraphs.gather(marked)]
    lines = lines.with_columns(paragraphs.scatter(marked, pl.Series(shown, dtype=pl.String)))
    # A pronunciation in a template leaves its parentheses behind.
    tidy = line.str.replace_all(r" \([\s,;]*\)|\r", "").str.strip_chars()
    lines = lines.with_columns(tidy).filter(line.str.contains(r"\w"))
    opening = pl.when(pl.col("page").is_first_distinct()).then(pl.lit("\n\n"))
    prose: str = lines.select((opening.otherwise(pl.lit("\n")) + line).str.join("")).item()
    return prose


def _without_elements(text: pl.Series) -> pl.Series:
    text = text.str.replace_all(r"(?s)<!--.*?(?:-->|\z)", "")
    text = text.str.replace_all(rf"(?i)<(?:{'|'.join(_ELEMENTS_WITHOUT_PROSE)})\b[^<>]*/\s*>", "")
    for names in _ELEMENTS_WITHOUT_PROSE:
        text = text.str.replace_all(rf"(?is)<(?:{names}){_ATTRIBUTES}>.*?</(?:{names})\s*>", "")
    return text


def _without_templates(text: pl.Series) -> pl.Series:
    """Tables go too, as they nest with templates."""
    for _ in range(_DEEPEST_BRACES):
        size = text.str.len_bytes().sum()
        text = text.str.replace_all(_INNERMOST_BRACES, "")
        if text.str.len_bytes().sum() == size:
            break
    return text


def _without_hidden_links(text: pl.Series, namespaces: Sequence[str]) -> pl.Series:
    """Files, categories, and the same article in other languages."""
    names = "|".join(map(pl.escape_regex, ["File", "Image", "Category", *filter(None, namespaces)]))
    # A dump does not list the aliases of its namespaces, so these are told by their form.
    target = rf"(?:{names})\s*:|[^\[\]|:\n]+:[^\[\]|\n]*\.(?:{_MEDIA_SUFFIXES})\s*\|"
    with_caption = rf"(?i)\[\[\s*(?:{target})(?:[^\[\]]|{_SIMPLE_LINK})*\]\]"
    prefixed_without_label = r"\[\[[\p{L}-]+:[^\s\[\]|][^\[\]|\n]*\]\]"
    return text.str.replace_all(with_caption, "").str.replace_all(prefixed_without_label, "")


def _without_formatting(text: pl.Series) -> pl.Series:
    return (
        text.str.replace_all(rf"(?i)</?(?:br|p|div|li|dd|dt|blockquote){_ATTRIBUTES}/?>", "\n")
        .str.replace_all(rf"</?[A-Za-z][A-Za-z0-9]*{_ATTRIBUTES}/?>", "")
        .str.replace_all(r"'''''|'''|''|__[\p{Lu}_]+__|\{[{|]+|\}\}+", "")
        .str.replace_all("<", "&lt;", literal=True)
    )


def _shown(stream: list[tokens.Token]) -> str:
    """What a reader sees. The library's own tree would take four times as long to build."""
    pieces: list[str] = []
    start = 0
    hides_address = False
    for token in stream:
        kind = type(token)
        if kind is tokens.Text:
            pieces.append(token["text"])
        elif kind is tokens.WikilinkOpen or kind is tokens.ExternalLinkOpen:
            start, hides_address = len(pieces), kind is tokens.ExternalLinkOpen
        elif kind in _LABEL_OPENERS or (kind is tokens.ExternalLinkClose and hides_address):
            del pieces[start:]
            hides_address = False
        elif kind in _ENTITY_MARKS:
            pieces.append(_ENTITY_MARKS[kind])
    return re.sub(ENTITY, decode_entity, "".join(pieces))
