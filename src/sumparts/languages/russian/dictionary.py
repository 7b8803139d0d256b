"""pymorphy3's dictionary of OpenCorpora, asked about many words at once.

`MorphAnalyzer.parse` builds objects for every reading. Here one graph look-up gives a word's slots,
which are rows in a table of all the paradigms, and the rest is done on columns.
"""

import json
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import pymorphy3_dicts_ru
from dawg import BytesDAWG, IntCompletionDAWG

from sumparts.arrays import Flags, Floats, Integers
from sumparts.indexing import spread
from sumparts.languages import cases
from sumparts.languages.russian.kinds import ADJECTIVAL, NOUNS, describe_tags

_LONGEST_ENDING = 5
_ENTRY = np.dtype([("paradigm", ">u2"), ("place", ">u2")])
_GUESS = np.dtype([("count", ">u4"), *_ENTRY.descr])


class Dictionary:
    def __init__(self) -> None:
        self._folder = Path(pymorphy3_dicts_ru.get_path())
        self._words = BytesDAWG().load(str(self._folder / "words.dawg"))
        self._shares = IntCompletionDAWG().load(str(self._folder / "p_t_given_w.intdawg"))
        self._dots = self._words.compile_replaces({"е": "ё"})
        self.tags = describe_tags(self._json("gramtab-opencorpora-int"))
        self._suffixes = pl.Series(self._json("suffixes"))
        options = dict(self._json("meta"))["compile_options"]
        self._prefixes = pl.Series(options["paradigm_prefixes"])

        # Each paradigm is its length, then the suffixes, the tags and the prefixes of its slots.
        numbers = np.fromfile(self._folder / "paradigms.array", "<u2").astype(np.int32)
        offsets = [1]
        for _ in range(numbers[0] - 1):
            offsets.append(offsets[-1] + 1 + numbers.item(offsets[-1]))
        sizes = numbers[offsets] // 3
        self._starts, places = spread(sizes)
        first, stride = np.repeat(offsets, sizes) + 1 + places, np.repeat(sizes, sizes)
        self._suffix, self.tag, self._prefix = (numbers[first + n * stride] for n in range(3))
        self.lemma_slot = self._find_lemma_slots(np.repeat(self._starts, sizes))

    def _json(self, name: str) -> list[Any]:
        return list(json.loads((self._folder / f"{name}.json").read_bytes()))

    def trait(self, name: str) -> Integers:
        """A column of `tags`, for each slot."""
        values: Integers = self.tags[name].to_numpy()[self.tag]
        return values

    def _find_lemma_slots(self, starts: Integers) -> Integers:
        """A noun's is its usual nominative: счастье, where the dictionary has счастие first.

        A participle or a superlative has its own, since высшая школа is no высокая школа.
        """
        slots, kind, cell = np.arange(len(starts)), self.trait("kind"), self.trait("cell")
        nominative = (cell & cases.NOMINATIVE != 0) & ~self.trait("unusual")
        opens_block = nominative & (cell & cases.MASCULINE != 0)
        blocks = np.maximum.accumulate(np.where(opens_block, slots, starts))
        firsts = slots.copy()
        singular = np.flatnonzero(nominative & (cell & cases.SINGULAR != 0))[::-1]
        firsts[starts[singular]] = singular
        by_kind = [np.isin(kind, ADJECTIVAL), np.isin(kind, NOUNS)]
        return np.select(by_kind, [blocks, firsts[starts]], starts)

    def look_up(self, words: pl.Series) -> pl.DataFrame:
        """A row for each reading: the `word`'s number, its `slot` and its spelling with ё."""
        numbers: list[int] = []
        counts: list[int] = []
        spellings: list[str] = []
        entries: list[bytes] = []
        exact, similar, dots = self._words.get, self._words.similar_items, self._dots
        for number, word in enumerate(words.to_list()):
            for spelling, found in (
                similar(word, dots) if "е" in word else [(word, exact(word, ()))]
            ):
                numbers.append(number)
                counts.append(len(found))
                spellings.append(spelling)
                entries += found
        rows = np.repeat(np.arange(len(counts)), counts)
        return pl.DataFrame(
            {
                "word": pl.Series(numbers, dtype=pl.Int32).gather(rows),
                "spelled": pl.Series(spellings, dtype=pl.String).gather(rows),
                "slot": self._slots(np.frombuffer(b"".join(entries), _ENTRY)),
            }
        )

    def _slots(self, entries: np.ndarray) -> Integers:
        slots: Integers = self._starts[entries["paradigm"]] + entries["place"]
        return slots.astype(np.int32)

    @cached_property
    def _endings(self) -> BytesDAWG:
        return BytesDAWG().load(str(self._folder / "prediction-suffixes-0.dawg"))

    def guess(self, words: pl.Series) -> pl.DataFrame:
        """As `look_up`, by the longest known ending, with each reading's `share` of such words."""
        numbers: list[int] = []
        entries: list[bytes] = []
        for number, word in enumerate(words.to_list()):
            for length in range(min(_LONGEST_ENDING, len(word) - 1), 0, -1):
                if found := self._endings.similar_item_values(word[-length:], self._dots):
                    for guesses in found:
                        numbers += [number] * len(guesses)
                        entries += guesses
                    break
        table = np.frombuffer(b"".join(entries), _GUESS)
        rows, counts = np.array(numbers, np.int32), table["count"].astype(np.float32)
        return pl.DataFrame(
            {
                "word": rows,
                "spelled": words.gather(rows),
                "slot": self._slots(table),
                "share": (counts / np.bincount(rows, counts)[rows]).astype(np.float32),
            }
        )

    def tag_shares(self, words: pl.Series, slots: Integers) -> Floats:
        """How often annotators gave each word the slot's tag; 0 for a word they never met."""
        entries = (words + ":" + self.tags["name"].gather(self.tag[slots])).to_list()
        millionths = pl.Series(list(map(self._shares.get, entries)), dtype=pl.Float32)
        return (millionths.fill_null(0) / 1e6).to_numpy()

    def find_slots(self, slots: Integers, cells: Integers, animate: Flags) -> Integers:
        """For each slot, the first of its lexeme that has one of `cells`, or -1.

        An adjective's accusative depends on whether its noun is `animate`.
        """
        asked = pl.DataFrame(
            {"lexeme": self.lemma_slot[slots], "wanted": cells, "of_animate": animate}
        )
        table = self.tags[self.tag].with_columns(lexeme=self.lemma_slot).with_row_index("found")
        fits = (pl.col("cell") & pl.col("wanted") != 0) & ~(
            pl.when("of_animate").then("with_inanimate").otherwise("with_animate")
        )
        best = (
            asked.unique()
            .join(table, on="lexeme")
            .filter(fits)
            .sort("unusual", "found")
            .unique(asked.columns, keep="first")
        )
        found = asked.join(best, on=asked.columns, how="left", maintain_order="left")["found"]
        return np.where(slots < 0, -1, found.cast(pl.Int32).fill_null(-1).to_numpy())

    def inflect(self, spelled: pl.Series, slots: Integers, targets: Integers) -> pl.Series:
        """Each word, moved from its slot to another of the same paradigm."""
        start = self._prefixes.str.len_chars().to_numpy()[self._prefix[slots]].astype(np.int32)
        cut = self._suffixes.str.len_chars().to_numpy()[self._suffix[slots]]
        length = np.maximum(spelled.str.len_chars().to_numpy().astype(np.int32) - start - cut, 0)
        stems = spelled.str.slice(pl.Series(start), pl.Series(length))
        prefixes = self._prefixes.gather(self._prefix[targets])
        return prefixes + stems + self._suffixes.gather(self._suffix[targets])


@cache
def load_dictionary() -> Dictionary:
    return Dictionary()
