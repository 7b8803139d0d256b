"""Finding a phrase in its example sentence, in any inflection and with no tagger."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import polars as pl

from sumparts.arguments import single_spaced
from sumparts.languages import Language
from sumparts.phrases.parts import MAX_WORDS, PhraseWords

Span = tuple[int, int]

_WORDS_EACH_SIDE = 12
_CHARACTERS_EACH_SIDE = 120
_WORD = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*"
_SOFT_HYPHEN = "\xad"
_SHORTEST_STEM = 3
_LONGEST_ENDING = 3


@dataclass(frozen=True)
class Use:
    """A stretch of text, and where the parts of a phrase stand in it."""

    text: str
    head: Span
    modifiers: tuple[Span, ...]


@dataclass(frozen=True)
class Phrase:
    words: tuple[str, ...]
    head: int
    modifiers: tuple[int, ...]
    """Places in `words`. The other words are function words."""

    @property
    def reason(self) -> str | None:
        """Why the phrase cannot be scored."""
        if len(self.words) > MAX_WORDS:
            return f"more than {MAX_WORDS} words"
        if not self.modifiers:
            return "a single word: put a space between its parts" if self.words[0] else "no words"
        return None

    @property
    def parts(self) -> tuple[str, str]:
        """The head and the modifier."""
        return self.words[self.head], " ".join(self.words[place] for place in self.modifiers)

    def alone(self) -> Use:
        """The phrase as a text of its own."""
        text, spans = "", []
        for word in self.words:
            text += " " if text and not text.endswith("'") and word[0] != "'" else ""
            spans.append((len(text), len(text) + len(word)))
            text += word
        return self.use(text, dict(enumerate(spans)))

    def use(self, sentence: str, spans: dict[int, Span]) -> Use:
        """The phrase with the words near it. `spans` tells where each of its words stands."""
        start, end = spans[min(spans)][0], spans[max(spans)][1]
        before = sentence[max(start - _CHARACTERS_EACH_SIDE, 0) : start].split(" ")
        after = sentence[end : end + _CHARACTERS_EACH_SIDE].split(" ")
        left = " ".join(before[-_WORDS_EACH_SIDE - 1 :])
        text = left + sentence[start:end] + " ".join(after[: _WORDS_EACH_SIDE + 1])
        shift = len(left) - start
        head, *modifiers = (
            (spans[place][0] + shift, spans[place][1] + shift)
            for place in (self.head, *self.modifiers)
        )
        return Use(text, head, tuple(modifiers))


def parse_phrases(phrases: pl.Series, language: Language) -> list[Phrase]:
    """Unlike `find_parts`, this needs no table of known words: an encoder reads any word."""
    lists = language.split_words(phrases)
    split, parsed, start = PhraseWords.of(lists, language), [], 0
    for words, head in zip(lists.to_list(), split.heads.tolist(), strict=True):
        others = [place for place in range(len(words)) if start + place != head]
        modifiers = [place for place in others if split.modifies[start + place]]
        parsed.append(Phrase(tuple(words), head - start, tuple(modifiers or others)))
        start += len(words)
    return parsed


def single_word(word: str) -> Use:
    """A word on its own, as both head and modifier."""
    span = 0, len(word)
    return Use(word, span, (span,))


def locate(phrases: list[Phrase], sentences: pl.Series, language: Language) -> Iterator[Use | None]:
    """The first use of each phrase in its sentence, or None."""
    texts = single_spaced(sentences).str.replace_all(_SOFT_HYPHEN, "").str.normalize("NFC")
    words = texts.str.extract_all(_WORD)
    own = pl.Series([word for phrase in phrases for word in phrase.words], dtype=pl.String)
    distinct = pl.concat([own, words.explode(empty_as_null=False)]).drop_nulls().unique()
    plain = {word: _plain(word) for word in distinct}
    keys = dict(zip(distinct, language.normalise(distinct), strict=True))

    def same_key(typed: str, word: str) -> bool:
        return keys[typed] == keys[word] or plain[typed] == plain[word]

    def same_stem(typed: str, word: str) -> bool:
        first, second = plain[typed], plain[word]
        stem = max(_SHORTEST_STEM, max(len(first), len(second)) - _LONGEST_ENDING)
        return same_key(typed, word) or first[:stem] == second[:stem]

    for phrase, text, found in zip(phrases, texts, words, strict=True):
        listed = [] if found is None else found.to_list()
        for alike in (same_key, same_stem):
            if places := _find_words(phrase, listed, alike):
                starts = _starts(text, listed)
                spans = {own: (starts[n], starts[n] + len(listed[n])) for own, n in places.items()}
                break
        else:
            spans = _find_spelling(phrase, text or "")
        yield phrase.use(text, spans) if spans else None


def _plain(word: str) -> str:
    """Without case or accents."""
    decomposed = unicodedata.normalize("NFKD", word.casefold().replace("œ", "oe"))
    return re.sub("[\u0300-\u036f]", "", decomposed)


def _starts(text: str, words: list[str]) -> list[int]:
    starts, end = [], 0
    for word in words:
        starts.append(text.index(word, end))
        end = starts[-1] + len(word)
    return starts


def _find_words(
    phrase: Phrase, words: list[str], alike: Callable[[str, str], bool]
) -> dict[int, int]:
    """Where each part stands among `words`. Function words between the parts may differ, and
    there may be one more of them: "droit de l'enfant" for "droits des enfants"."""
    first, *rest = sorted([phrase.head, *phrase.modifiers])
    for start, word in enumerate(words):
        if not alike(phrase.words[first], word):
            continue
        found, last = {first: start}, first
        for place in rest:
            reach = 1 if place == last + 1 else place - last + 1
            following = range(found[last] + 1, min(found[last] + reach + 1, len(words)))
            if not (fitting := [n for n in following if alike(phrase.words[place], words[n])]):
                break
            found[place], last = fitting[0], place
        else:
            return found
    return {}


def _find_spelling(phrase: Phrase, text: str) -> dict[int, Span]:
    """For a compound that is written closed, and for scripts without spaces."""
    pattern = r"[\W_]{0,3}".join(f"({re.escape(word)})" for word in phrase.words)
    found = re.search(rf"(?<![a-zà-ÿ]){pattern}", text, re.IGNORECASE)
    return {place: found.span(place + 1) for place in range(len(phrase.words))} if found else {}
