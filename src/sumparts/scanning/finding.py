"""The uses of a model's less literal phrases in running text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import polars as pl

from sumparts.arguments import one_or_many
from sumparts.arrays import Flags, Integers
from sumparts.config import ScanSettings
from sumparts.corpus.words import Words
from sumparts.languages import Language
from sumparts.model.methods import evidence_scores, score_query
from sumparts.model.queries import Query, all_signals, look_up
from sumparts.model.store import Store
from sumparts.phrases.matching import Matches, PhraseMatcher, possible_rows, without_overlaps
from sumparts.phrases.noun_phrases import (
    are_noun_phrases,
    has_capital,
    head_places,
    in_longer_name,
    may_open,
    read_words,
    telling_capitals,
)
from sumparts.scanning.cues import literal_here, use_cues

USE_FIELDS = {
    "start": pl.Int64,
    "end": pl.Int64,
    "phrase": pl.String,
    "score": pl.Float64,
    "literal_here": pl.Float64,
}
# Shares of capitalised uses: "White House" is a name even in a heading, "Prime Minister" elsewhere.
_ALWAYS_A_NAME, _MOSTLY_A_NAME = 0.9, 0.7
_IDENTIFIER = re.compile(r"_|\w[./\\@=]\w|^\W?(?:--|[./#$@])\w")
_LONGEST_IDENTIFIER = 60


def character_spans(words: Words, found: Matches) -> tuple[Integers, Integers]:
    """Where each match starts and ends in the text that `words` were read from."""
    tokens, form = words.tokens, pl.col("form").str.len_chars().cast(pl.Int64)
    lengths = tokens.column(form)
    ends = np.cumsum(lengths + tokens.column(pl.col("space").str.len_chars()))
    first, last = words.positions[found.starts], words.positions[found.ends - 1]
    return ends[first] - lengths[first], ends[last]


def _keyed_list(phrases: Iterable[str], language: Language) -> pl.DataFrame:
    typed = one_or_many(phrases)
    table = pl.DataFrame({"key": language.normalise(typed), "phrase": typed.str.strip_chars()})
    return table.filter(pl.col("key") != "").unique("key", keep="first", maintain_order=True)


@dataclass(frozen=True)
class Finder:
    """A model with the settings of one scan. The two lists have a `key` and a `phrase`."""

    store: Store
    settings: ScanSettings
    allowed: pl.DataFrame
    """Phrases to pass over."""
    wanted: pl.DataFrame | None
    """Phrases to find whatever their scores, in place of the model's."""

    @classmethod
    def of(
        cls,
        store: Store,
        settings: ScanSettings,
        allow: Iterable[str] = (),
        phrases: Iterable[str] | None = None,
    ) -> Finder:
        wanted = None if phrases is None else _keyed_list(phrases, store.language)
        return cls(store, settings, _keyed_list(allow, store.language), wanted)

    def find(self, text: str) -> pl.DataFrame:
        """A row of `USE_FIELDS` for each use, in order. A line break in `text` ends a sentence."""
        nothing, language = pl.DataFrame(schema=USE_FIELDS), self.store.language
        words = read_words(text, language)
        if not len(words.positions) or (phrases := self._inventory(words)).is_empty():
            return nothing
        found = PhraseMatcher(phrases["key"]).find(words)
        heads = head_places(phrases["phrase"], language)
        found = found[are_noun_phrases(words, found, heads, language)]
        phrases, found = _only_matched(phrases, found)
        is_allowed = pl.col("key").is_in(self.allowed["key"].implode())
        if self.wanted is None and len(found):
            query = look_up(self.store, phrases["phrase"])
            allowed = phrases.select(is_allowed).to_series().to_numpy()
            reported = self._score_low(query)[found.phrases] & ~_are_names(words, found, query)
            phrases, found = _only_matched(phrases, found[reported | allowed[found.phrases]])
        if not len(found):
            return nothing

        query = look_up(self.store, phrases["phrase"])
        scores = score_query(self.store, query, "default")["score"].to_numpy()
        allowed = phrases.select(is_allowed).to_series().to_numpy()[found.phrases]
        # An allowed "hot water bottle" silences the "hot water" in it.
        kept = without_overlaps(found, ~allowed, scores[found.phrases])
        found = found[kept[~allowed[kept]]]
        found = found[~_are_identifiers(text, words, found)]
        if not len(found):
            return nothing
        starts, ends = character_spans(words, found)
        judged = literal_here(use_cues(self.store, words, found, query, scores))
        columns = [starts, ends, phrases["phrase"][found.phrases], scores[found.phrases], judged]
        uses = pl.DataFrame(dict(zip(USE_FIELDS, columns, strict=True))).fill_nan(None)
        return uses.filter(pl.col("literal_here").fill_null(0) <= self.settings.max_literal)

    def _score_low(self, query: Query) -> Flags:
        """Inner phrases do not count here, so that "couch potato" is reported, and not the longer
        "couch potato lifestyle" that scores low only because of it."""
        scores = evidence_scores(self.store, query, all_signals(self.store, query), "default")
        low = scores["score"].round(4) <= self.settings.threshold
        return (low & query.parts.phrases["reason"].is_null()).fill_null(False).to_numpy()

    def _inventory(self, words: Words) -> pl.DataFrame:
        """The phrases to match in this text. Allowed ones are matched too, to hide overlaps."""
        if (phrases := self.wanted) is None:
            known = self.store.phrases
            rows = possible_rows(known["key"], words, may_open(words))
            phrases = known.select("key", "phrase")[rows].with_columns(pl.coalesce("phrase", "key"))
        return pl.concat([phrases, self.allowed]).unique("key", keep="first", maintain_order=True)


def _only_matched(phrases: pl.DataFrame, found: Matches) -> tuple[pl.DataFrame, Matches]:
    """The phrases that have a match, and the matches renumbered for them."""
    used, rows = np.unique(found.phrases, return_inverse=True)
    return phrases[used], Matches(found.starts, found.ends, rows)


def _are_names(words: Words, found: Matches, query: Query) -> Flags:
    share = query.stored["capitalised"].fill_null(0).to_numpy()[found.phrases]
    capitals, last = telling_capitals(words), found.ends - 1
    names: Flags = (
        (has_capital(words)[last] & (share >= _ALWAYS_A_NAME))
        | (capitals[last] & (share >= _MOSTLY_A_NAME))
        | in_longer_name(words, found, capitals)
    )
    return names


def _are_identifiers(text: str, words: Words, found: Matches) -> Flags:
    """Outside marked code too, "red_tape", "--red-tape" and "red-tape.md" are not prose."""
    flags = np.zeros(len(found), bool)
    starts, ends = character_spans(words, found)
    for match in np.flatnonzero(words.glued[found.starts + 1]):
        start, end = starts[match], ends[match]
        before = re.split(r"\s", text[max(start - _LONGEST_IDENTIFIER, 0) : start])[-1]
        whole = (before + text[start : end + _LONGEST_IDENTIFIER]).split()[0]
        flags[match] = bool(_IDENTIFIER.search(whole.strip("_")))
    return flags
