"""Hearst's six patterns, where modifiers stand before their noun: "red fruits such as plums".

N noun   S plural noun   P name   z noun that makes no hypernym   A adjective
v adjective of praise   q quantifier or number   d determiner   V verb
f of   p other preposition   & and, or   n not   ' possessive   - inner hyphen
s such   a as   o other   i including   e especially   , ( ) " themselves   . anything else
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import polars as pl

from sumparts.languages.tokens import Tag

# "such as", "such X as", "and other", "not including", "including" and "especially". Each begins
# with its own letter and only then looks behind, so that `re` can skip to those letters.
_CUE = re.compile(rb"sa|s(?=[vANSP-]{1,8}a)|&o|n(?<=[,(]n)i|i(?<=[,(S]i)|e(?<=[,(]e)")
_HYPHENATED = rb"(?:[NSPAVvzqpof.&](?:-[NSPAVvzqpof.&d]){1,4}+)"
_MAX_PHRASE = 12
# A noun phrase, read forwards. Group 1 is the term; what precedes it only points or counts.
_PHRASE = re.compile(
    rb"[dq]{0,3}+(?!-)\"?v{0,2}+(?!-)((?:%b|[NSPAvz]){1,6}+(?:(?<=P)(?:fd?P{1,4}+|'[NSP]{1,3}+))?+)\"?"
    % _HYPHENATED
)
# The same, read backwards from its head.
_PHRASE_BACKWARDS = re.compile(rb"(?:%b|[NSPAvz]){1,6}+" % _HYPHENATED)
_SEPARATOR = re.compile(rb"(?:\([^()|]{1,12}+\))?+(,?&|,)")
_NOUNS = b"NSP"


class _Span(NamedTuple):
    start: int
    end: int


def find_pairs(letters: bytes) -> Iterator[tuple[_Span, _Span]]:
    """The spans of each hyponym and its hypernym."""
    return _Reader(letters).pairs()


class _Reader:
    def __init__(self, letters: bytes) -> None:
        self.letters = letters

    def pairs(self) -> Iterator[tuple[_Span, _Span]]:
        for cue in _CUE.finditer(self.letters):
            if cue[0] == b"&o":
                hypernym, hyponyms = self._class_after(cue.end()), self._list_before(cue.start())
            elif cue[0] == b"s":
                hypernym = self._class_after(cue.end())
                ends_at_cue = hypernym and self._at(hypernym.end, b"a")
                hyponyms = self._list_after(hypernym.end + 1) if hypernym and ends_at_cue else []
            else:
                hypernym = self._class_before(cue.start(), cue[0] == b"sa")
                hyponyms = self._list_after(cue.end()) if hypernym else []
            if hypernym:
                yield from ((hyponym, hypernym) for hyponym in hyponyms)

    def _at(self, position: int, letters: bytes) -> bool:
        return self.letters[position] in letters

    def _phrase_after(self, position: int) -> tuple[_Span, int] | None:
        """The term that begins at `position`, and where its phrase ends."""
        match = _PHRASE.match(self.letters, position)
        if not match or not self._has_head(_Span(*match.span(1))):
            return None
        return _Span(*match.span(1)), match.end()

    def _phrase_before(self, end: int) -> _Span | None:
        backwards = self.letters[max(0, end - _MAX_PHRASE) : end][::-1]
        match = _PHRASE_BACKWARDS.match(backwards)
        if not match:
            return None
        start = end - match.end()
        while self._at(start, b"v") and start + 1 < end and not self._at(start + 1, b"-"):
            start += 1
        return _Span(start, end) if self._has_head(_Span(start, end)) else None

    def _has_head(self, span: _Span) -> bool:
        return self._at(span.end - 1, _NOUNS) and not self._at(span.end, b"-")

    def _before_determiners(self, span: _Span) -> int:
        """The position of the last token before the whole phrase."""
        position = span.start - 1
        while self._at(position, b"dqvos") and span.start - position < _MAX_PHRASE:
            position -= 1
        return position

    def _as_class(self, span: _Span | None) -> _Span | None:
        """A name is no class, and capitalised words before a class only narrow it."""
        return span if span and not self._at(span.end - 1, b"P") else None

    def _class_after(self, position: int) -> _Span | None:
        found = self._phrase_after(position)
        if not found or self._at(found[1], b"'"):
            return None
        # In "and other forms of art" the class is not "forms".
        return None if self._at(found[1], b"f") else self._as_class(found[0])

    def _class_before(self, cue: int, singular_allowed: bool) -> _Span | None:
        """The phrase that a list of examples belongs to, or None where two could be meant."""
        set_off = self._at(cue - 1, b",(")
        nearest = self._phrase_before(cue - set_off)
        if not nearest:
            return None
        link = self._before_determiners(nearest)
        outer = self._phrase_before(link) if self._at(link, b"fp") else None
        outer_is_plural = outer is not None and self._at(outer.end - 1, b"S")
        if self._at(nearest.end - 1, b"S"):
            counted = any(self._at(n, b"qo") for n in range(link + 1, nearest.start))
            return None if set_off and outer_is_plural and not counted else nearest
        if outer_is_plural:
            return outer if self._at(link, b"f") and not set_off else None
        return self._as_class(nearest) if singular_allowed and not outer else None

    def _list_after(self, position: int) -> list[_Span]:
        items: list[_Span] = []
        last, after_comma = False, False
        while found := self._phrase_after(position):
            item, end = found
            # "gulls and cormorants nest": among plurals, a last singular is the verb, mistagged.
            among_plurals = items and all(self._at(other.end - 1, b"S") for other in items[-2:])
            if last and among_plurals and self.letters.endswith(b"SN", item.start, item.end):
                return [*items, _Span(item.start, item.end - 1)]
            # "the loss of", "his wife's": the term is only a part of the item.
            if self._at(end, b"f'"):
                break
            # A verb shows the item to be the next subject, and a cue that it heads its own list.
            starts_clause = after_comma and not last and self._at(end, b"V")
            if items and (starts_clause or self._at(end, b"si")):
                break
            separator = _SEPARATOR.match(self.letters, end)
            # "such as Paris, France": after a lone comma the list must go on, or it is no list.
            if after_comma and not last and not separator:
                break
            items.append(item)
            # One item and ", and" is how a new clause begins, not how two items are listed.
            if last or not separator or (len(items) == 1 and separator[1] == b",&"):
                break
            position = separator.end()
            last, after_comma = separator[1].endswith(b"&"), separator[1].startswith(b",")
        return items

    def _list_before(self, cue: int) -> list[_Span]:
        items: list[_Span] = []
        end = cue - self._at(cue - 1, b",")
        while item := self._phrase_before(end):
            link = self._before_determiners(item)
            opens_sentence = self._at(link, b"p") and self._at(link - 1, b"|")
            # "After lunch, lawyers and": and "the Bank of Spain and", where "Spain" is no item.
            if items and opens_sentence:
                break
            if self._at(link, b"f") and self._at(link - 1, b"P" if not items else b"PN"):
                break
            items.append(item)
            if not self._at(link, b","):
                break
            end = link
        return items[::-1]


def cited_word() -> pl.Expr:
    """Lower case, and a noun as its lemma. Other words keep their form: "fried egg"."""
    form = pl.col("form").str.to_lowercase()
    mistagged = (pl.col("tag") == Tag.ADJ) | (pl.col("letter") == ord("S"))
    return (
        pl.when(pl.col("tag") == Tag.NOUN)
        .then(pl.col("lemma").str.to_lowercase())
        .when(mistagged & form.str.contains("^[a-z]+$"))
        .then("key")
        .otherwise(form)
    )
