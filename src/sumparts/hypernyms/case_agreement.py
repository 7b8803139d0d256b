"""Hearst patterns in a language that marks case, where agreement shows what belongs together.

Besides its letter, each token has the cells of `languages.cases` that it can be.

    N noun   P name   z noun that makes no hypernym   A adjective   v adjective of praise
    d determiner   q number   V verb   p preposition   & and   / or   n not
    s such   a as   o other   i including   e especially   x for example   w among which
    _ further word of a cue   ( bracket or dash   , : ) " themselves   ! other punctuation
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import polars as pl

from sumparts.arrays import Integers
from sumparts.languages import Language
from sumparts.languages.cases import (
    ACCUSATIVE,
    ANY,
    GENITIVE,
    INSTRUMENTAL,
    NOMINATIVE,
    PLURAL,
    cases_of,
)

Span = tuple[int, int, int]

_CUE = re.compile(
    rb"(?P<such_as>s,?a(?:,?x_*+)?[,:]?)"
    rb"|(?P<such>s)(?=[dvAP]{0,4}N)"
    rb"|(?P<other>,?[&/]_*+d?o)"
    rb"|(?P<including>[,(]i)"
    rb"|(?P<especially>[,(]e_*+[,:]?&?)"
    rb"|(?P<example>[,(](?:a,?)?x_*+[,:]?)"
    rb"|(?P<among>,w_*+[:(]?)"
)
_PHRASE = re.compile(rb'[dq]{0,2}+"?v{0,2}+(?P<term>[Av]{0,3}+(?:[Nz]|P{1,3}+))"?')
_AS = re.compile(rb",?a(?:,?x_*+)?[,:]?")
_SEPARATOR = re.compile(rb"(?:\([^()|]{1,12}+\))?+(,?[&/]_*+|,)")
_LONGEST_PHRASE = 8
_LONGEST_CHAIN = 3
_LONGEST_LIST = 50


class _Phrase(NamedTuple):
    """Modifiers and their head, and perhaps a genitive. `opening` counts its determiners in."""

    start: int
    head: int
    end: int
    opening: int
    closing: int
    cells: int

    @property
    def span(self) -> Span:
        return self.start, self.end, self.head


def find_pairs(letters: bytes, cells: Integers, keys: Integers) -> Iterator[tuple[Span, Span]]:
    """The start, end and head of each hyponym and its hypernym. Equal words have equal `keys`."""
    for hyponym, hypernym in _Reader(letters, cells, keys).pairs():
        yield hyponym.span, hypernym.span


class _Reader:
    def __init__(self, letters: bytes, cells: Integers, keys: Integers) -> None:
        self.letters, self.cells, self.keys = letters, cells, keys

    def pairs(self) -> Iterator[tuple[_Phrase, _Phrase]]:
        patterns = {
            "such_as": self._such_as,
            "such": self._such,
            "other": self._other,
            "including": self._including,
            "especially": self._especially,
            "example": self._example,
            "among": self._among,
        }
        for cue in _CUE.finditer(self.letters):
            hypernym, hyponyms = patterns[str(cue.lastgroup)](*cue.span())
            if hypernym and self._at(hypernym.head, b"N"):
                yield from ((item, hypernym) for item in hyponyms if not self._at(item.head, b"z"))

    def _such(self, start: int, end: int) -> tuple[_Phrase | None, list[_Phrase]]:
        """о таких птицах, как сова"""
        # In the singular these compare: не такой птицей, с таким искусством, такого калибра.
        names_class = PLURAL | (0 if self._at(start - 1, b"n") else ANY ^ (GENITIVE | INSTRUMENTAL))
        hypernym = self._phrase_after(end, self._cells(start) & names_class)
        cue = hypernym and _AS.match(self.letters, self._with_genitives(hypernym)[-1].closing)
        if not hypernym or not cue:
            return None, []
        return hypernym, self._list_after(cue.end(), NOMINATIVE | cases_of(hypernym.cells))

    def _such_as(self, start: int, end: int) -> tuple[_Phrase | None, list[_Phrase]]:
        """болезни скота, такие как ящур"""
        wanted = self._cells(start)
        chain = self._chain_before(start - self._at(start - 1, b",("))
        hypernym = next((phrase for phrase in chain if phrase.cells & wanted), None)
        return hypernym, self._list_after(end, NOMINATIVE | cases_of(wanted))

    def _other(self, start: int, end: int) -> tuple[_Phrase | None, list[_Phrase]]:
        """молотков, пил и прочих инструментов"""
        hypernym = self._phrase_after(end, self._cells(end - 1))
        # "and another thing" names no class, but "or another document" does.
        if not hypernym or not (hypernym.cells & PLURAL or b"/" in self.letters[start:end]):
            return None, []
        return hypernym, self._list_before(start, cases_of(hypernym.cells))

    def _including(self, start: int, end: int) -> tuple[_Phrase | None, list[_Phrase]]:
        """мебель, включая столы и стулья. The case of the list tells nothing of its class."""
        items, chain = self._list_after(end, ACCUSATIVE), self._chain_before(start)
        direct = len(chain) == 1 and chain[0].cells & (NOMINATIVE | ACCUSATIVE)
        if direct and len(items) > 1 and not self._at(chain[0].opening - 1, b"p"):
            return chain[0], items
        return self._only_plural(chain), items

    def _among(self, start: int, end: int) -> tuple[_Phrase | None, list[_Phrase]]:
        """птицы, среди которых совы"""
        return self._only_plural(self._chain_before(start)), self._list_after(end, NOMINATIVE)

    def _especially(self, start: int, end: int) -> tuple[_Phrase | None, list[_Phrase]]:
        """ягоды, особенно малину"""
        return self._apposition(start, end, PLURAL)

    def _example(self, start: int, end: int) -> tuple[_Phrase | None, list[_Phrase]]:
        """крупу, например гречку. Between two commas the cue is as often a mere aside."""
        return self._apposition(start, end, PLURAL if self._at(end - 1, b",") else ANY)

    def _apposition(
        self, start: int, end: int, number: int
    ) -> tuple[_Phrase | None, list[_Phrase]]:
        """The list has the case of its class, and repeats its preposition if it has one."""
        preposition = self.keys[end] if self._at(end, b"p") else None
        found = []
        for phrase in self._chain_before(start):
            before = phrase.opening - 1
            if preposition is None or (self._at(before, b"p") and self.keys[before] == preposition):
                wanted = cases_of(phrase.cells & number)
                if items := self._list_after(end + (preposition is not None), wanted, preposition):
                    found.append((phrase, items))
        return found[0] if len(found) == 1 else (None, [])

    def _only_plural(self, chain: list[_Phrase]) -> _Phrase | None:
        plurals = [phrase for phrase in chain if phrase.cells & PLURAL]
        return plurals[0] if len(plurals) == 1 else None

    def _at(self, position: int, letters: bytes) -> bool:
        return self.letters[position] in letters

    def _cells(self, position: int) -> int:
        """A word that does not decline fits anywhere."""
        return int(self.cells[position]) or ANY

    def _phrase_after(self, position: int, wanted: int) -> _Phrase | None:
        match = _PHRASE.match(self.letters, position)
        if not match:
            return None
        start, end = match.span("term")
        for word in range(position, end):
            wanted &= self._cells(word) if self._at(word, b"dvANzP") else ANY
        return _Phrase(start, end - 1, end, position, match.end(), wanted) if wanted else None

    def _phrase_before(self, end: int) -> _Phrase | None:
        """The longest phrase that ends here and agrees within itself."""
        for start in range(max(end - _LONGEST_PHRASE, 0), end):
            phrase = self._phrase_after(start, ANY)
            if phrase and phrase.closing == end:
                return phrase
        return None

    def _with_genitives(self, phrase: _Phrase) -> list[_Phrase]:
        chain = [phrase]
        while len(chain) <= _LONGEST_CHAIN and (
            genitive := self._phrase_after(chain[-1].closing, GENITIVE)
        ):
            chain.append(genitive)
        return chain

    def _chain_before(self, end: int) -> list[_Phrase]:
        """The phrase that ends here, and those of which it is the genitive, nearest first."""
        chain: list[_Phrase] = []
        while len(chain) <= _LONGEST_CHAIN and (phrase := self._phrase_before(end)):
            if chain:
                if not chain[-1].cells & GENITIVE:
                    break
                chain[-1] = chain[-1]._replace(cells=chain[-1].cells & GENITIVE)
            chain.append(phrase)
            end = phrase.opening
        return chain

    def _list_after(
        self, position: int, wanted: int, preposition: int | None = None
    ) -> list[_Phrase]:
        items: list[_Phrase] = []
        last = after_comma = False
        while len(items) < _LONGEST_LIST and (item := self._phrase_after(position, wanted)):
            chain = self._with_genitives(item)
            end, wanted = chain[-1].closing, wanted & cases_of(item.cells)
            separator = _SEPARATOR.match(self.letters, end)
            # After a lone comma the list must go on or end the sentence, or a new clause has begun.
            if after_comma and not separator and not self._at(end, b"!|)"):
                break
            if self._at(end, b"NzPAq"):
                break
            if len(chain) <= 2:
                items.append(item._replace(end=chain[-1].end))
            # "пьесы Шекспира, Мольера": further names would be further authors.
            if last or not separator or (len(chain) > 1 and self._at(chain[-1].head, b"P")):
                break
            position, last = separator.end(), separator[1] != b","
            after_comma = separator[1].startswith(b",")
            position += self._at(position, b"p") and self.keys[position] == preposition
        return items

    def _list_before(self, end: int, wanted: int) -> list[_Phrase]:
        items: list[_Phrase] = []
        while len(items) < _LONGEST_LIST and (chain := self._chain_before(end)):
            depth = next((n for n, phrase in enumerate(chain[:2]) if phrase.cells & wanted), None)
            if depth is None:
                break
            item = chain[depth]
            items.append(item._replace(end=chain[0].end))
            end, wanted = item.opening - 1, wanted & cases_of(item.cells)
            if not self._at(end, b","):
                break
        return items[::-1]


def cite(words: pl.DataFrame, language: Language) -> pl.Series:
    """Each term in its dictionary form."""
    terms = (
        words.filter(pl.col("key") != "")
        .group_by("term", maintain_order=True)
        .agg(
            pl.col("key").str.join(" "),
            phrase=pl.col("form").str.join(" "),
            head_index=(pl.col("head") - pl.col("token")).first(),
        )
    )
    # Classes are named in the plural, so how often they are says nothing of their usual number.
    spellings = terms.drop("term").unique().with_columns(frequency=1)
    forms = language.dictionary_forms(spellings)
    cited = terms.select("key").join(forms, on="key", how="left", maintain_order="left")
    texts: pl.Series = cited["phrase"]
    return texts.str.to_lowercase()
