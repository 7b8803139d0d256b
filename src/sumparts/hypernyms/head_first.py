"""Hearst patterns where modifiers follow their noun: "des fruits rouges tels que les fraises".

N noun   S plural noun   P name   z noun that makes no hypernym   x untagged word
A adjective   q quantifier or number   d determiner   V verb   & and, or   - inner hyphen
f linking preposition   p other preposition   , ( ) : " themselves   . anything else
s such as   c like   i including   o and other   _ the further words of a cue
"""

import re
from collections.abc import Iterator

import polars as pl

from sumparts.languages.tokens import Tag

Span = tuple[int, int]

_CUE = re.compile(rb"[scio]_*+")
_COMPOUND = rb"[^|-](?:-[^|-]){1,3}+"
_NAME = rb"(?:%b|P){1,4}+(?:fd?P{1,3}+)?+" % _COMPOUND
_NOUN = rb"(?:%b|[NSxz])" % _COMPOUND
# A complement without an article is a part of the term: "pomme de terre".
_TERM = rb"(?=P)%b|%bA{0,2}+(?:f[NS]A?+)?+" % (_NAME, _NOUN)
_ITEM = re.compile(rb"(f?+)[dq]{0,2}+\"?+((?:A(?!-))?+(?:%b))(?!-)\"?+" % _TERM)
_ITEM_AT_END = re.compile(rb"(?<!-)[dq]{0,2}((?:A(?!-))?(?:%b))$" % _TERM)
# Adjectives before a class praise or count its members, and do not narrow it.
_CLASS = re.compile(rb"A{0,2}+([NS]A{0,2}+(?:f[NS]A?+)?+)(?![-f])")
_CLASS_AT_END = re.compile(rb"(?<!-)([NS]A{0,2}(?:f[NS]A?)?)$")
_SEPARATOR = re.compile(rb"(?:\([^()|]{1,12}+\))?+(,?&|,)")
_LONGEST_TERM = 12


def find_pairs(letters: bytes) -> Iterator[tuple[Span, Span]]:
    """The spans of each hyponym and its hypernym."""
    for cue in _CUE.finditer(letters):
        kind, start = cue[0][:1], cue.start()
        if kind == b"o":
            found = _CLASS.match(letters, cue.end())
            hypernym = found.span(1) if found else None
            hyponyms = _list_before(letters, start)
        else:
            hypernym = _class_before(letters, start, kind)
            first = cue.end() + (letters[cue.end()] in b",:")
            hyponyms = _list_after(letters, first, kind)
        if hypernym:
            yield from ((hyponym, hypernym) for hyponym in hyponyms)


def _class_before(letters: bytes, cue: int, kind: bytes) -> Span | None:
    set_off = letters[cue - 1] in b",(:"
    end = cue - set_off
    found = _CLASS_AT_END.search(letters, max(end - _LONGEST_TERM, 0), end)
    if not found or (kind == b"i" and not set_off):
        return None
    start = found.start()
    # In "une gamme de produits" the class is the plural.
    if letters[start] == ord("N") and b"fS" in found[0]:
        start += found[0].index(b"fS") + 1
    # Only "such as" is sure enough to follow a singular.
    if letters[start] != ord("S") and (kind != b"s" or letters[start - 1] in b"f"):
        return None
    return start, end


def _list_after(letters: bytes, position: int, kind: bytes) -> list[Span]:
    items: list[Span] = []
    closed, after_comma = False, False
    while found := _ITEM.match(letters, position):
        term, following = found[2], letters[found.end()]
        separator = _SEPARATOR.match(letters, found.end())
        # "la perte de la vue": the term is only a part of the item.
        if following == ord("f") or b"z" in term or (found[1] and b"P" in term):
            break
        # A verb shows the item to be a subject: "dont le maire est", ", le maire est".
        if following == ord("V") and (kind == b"i" if not items else after_comma):
            break
        if after_comma and not separator and following not in b"|.)":
            break
        items.append(found.span(2))
        if closed or not separator or (len(items) == 1 and separator[1] == b",&"):
            break
        position = separator.end()
        closed, after_comma = separator[1].endswith(b"&"), separator[1] == b","
    # A lone bare noun after "comme" is a role: "utilise des pierres comme projectiles".
    is_role = kind == b"c" and len(items) == 1 and letters[items[0][0] - 1] in b"c_"
    return [] if is_role and letters[items[0][0]] != ord("P") else items


def _list_before(letters: bytes, cue: int) -> list[Span]:
    items: list[Span] = []
    end = cue - (letters[cue - 1] == ord(","))
    while found := _ITEM_AT_END.search(letters, max(end - _LONGEST_TERM, 0), end):
        link = found.start() - 1
        # "En 1990, Paris et": what a preposition opens the sentence with is no item.
        if b"z" in found[1] or (items and letters[max(link - 1, 0) : link + 1] == b"|p"):
            break
        items.append(found.span(1))
        link -= letters[link - 1 : link + 1] == b",f"
        if letters[link] != ord(","):
            break
        end = link
    return items[::-1]


def cited_word(feminine_plural: str | None) -> pl.Expr:
    """Each word of a term in its dictionary form: "eau douce", "boîte à outils"."""
    tag, form = pl.col("tag"), pl.col("form").str.to_lowercase()
    lemma = pl.col("lemma").str.to_lowercase()
    in_complement = (tag.is_in([Tag.ADP, Tag.DET]).cum_sum() > 0).over("term")
    plural = (tag == Tag.ADJ) & form.str.contains("[sx]$")
    feminine = form.str.ends_with(feminine_plural) if feminine_plural else pl.lit(False)
    return (
        pl.when(in_complement)
        .then(form)
        .when(plural & feminine)
        .then(form.str.head(-1))
        .when(plural | (tag == Tag.NOUN))
        .then(lemma)
        .otherwise(form)
    )
