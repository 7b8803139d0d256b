"""What a tagged corpus teaches about its words. A model keeps this, and then needs no tagger.

A key needs no context, so a query gets the key that the same words have in the corpus. Words
whose usual lemmas lead to one another share a key.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from sumparts.indexing import find_keys, nullable
from sumparts.languages.tokens import Tag
from sumparts.languages.universal.spelling import as_word

ROLES = ("before", "head", "after")
SCHEMA = {"word": pl.String, "key": pl.String, "tag": pl.UInt8} | dict.fromkeys(ROLES, pl.Float32)
# Phrases are made of nouns and adjectives, so "avions" is a plural and not a form of "avoir".
_NOMINAL_WEIGHT = 20
_IS_NOMINAL = pl.col("tag").is_in([Tag.NOUN, Tag.ADJ])
_LONGEST_ENDING = 5
_SHORTEST_STEM = 3
_WORDS_FOR_ENDINGS = 30_000
_DICTIONARY_CODES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs"}
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"


@dataclass(frozen=True)
class WordList:
    code: str
    table: pl.DataFrame
    """Each `word`, commonest first, with its `key`, its usual `tag` and a weight for each role."""

    def rows(self, words: pl.Series) -> pl.DataFrame:
        """The row of each word or of its stand-in. An unknown word has only a key."""
        distinct = words.unique()
        unlisted = distinct.filter(find_keys(distinct, self.table["word"]) < 0)
        if len(unlisted):
            words = words.replace(unlisted, self._stand_ins(unlisted))
        found = self.table.select(pl.all().gather(nullable(find_keys(words, self.table["word"]))))
        return found.with_columns(pl.coalesce("key", words))

    def _stand_ins(self, words: pl.Series) -> pl.Series:
        """The lemma of each unlisted word, or else the listed word that it is without accents."""
        lemmas = self.guess_lemmas(words)
        accented = words.replace_strict(*self._without_accents, default=lemmas)
        return lemmas.zip_with(lemmas.is_in(self.table["word"].implode()), accented)

    @cached_property
    def _without_accents(self) -> list[pl.Series]:
        plain = pl.col("word").str.normalize("NFD").str.replace_all(r"[\u0300-\u036f]", "")
        pairs = self.table.select(plain.alias("plain"), "word").filter(
            pl.col("plain") != pl.col("word")
        )
        return pairs.unique("plain", keep="first").get_columns()

    def guess_lemmas(self, words: pl.Series) -> pl.Series:
        guesses = pl.Series([word and self._guess(word) for word in words], dtype=pl.String)
        return pl.select(as_word(pl.lit(guesses))).to_series()

    @cached_property
    def _guess(self) -> Callable[[str], str]:
        """simplemma's dictionary where it has the language, and else analogy with listed words."""
        import simplemma
        from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

        if (code := _DICTIONARY_CODES.get(self.code, self.code)) in SUPPORTED_LANGUAGES:
            return lambda word: simplemma.lemmatize(word, lang=code)
        return _by_analogy(self.table)

    def segment(self, phrases: pl.Series, *, join_syllables: bool) -> pl.Series:
        """Put spaces around the listed words of scripts that have none. `join_syllables` makes
        one word of a listed word that is written with spaces."""
        if not (join_syllables or phrases.str.contains(_UNSPACED).any()):
            return phrases
        word = pl.col("word")
        listed = self.table.filter(word.str.contains("_" if join_syllables else f"^{_UNSPACED}"))
        if listed.is_empty():
            return phrases
        words = listed.sort(word.str.len_chars(), descending=True, maintain_order=True)["word"]
        # Doubled spaces give each word its own on both sides.
        typed = " " + words.str.replace_all("_", "  ") + " " if join_syllables else words
        spaced = " " + phrases.str.replace_all(" ", "  ", literal=True) + " "
        return spaced.str.replace_many(list(typed), list(" " + words + " "), leftmost=True)


def _by_analogy(table: pl.DataFrame) -> Callable[[str], str]:
    """Change a word as most listed words with its ending are changed, if that gives a key."""
    nominal = table.filter(_IS_NOMINAL).head(_WORDS_FOR_ENDINGS)
    changes: dict[str, Counter[tuple[int, str]]] = defaultdict(Counter)
    for word, key in nominal.select("word", "key").iter_rows():
        stem = next(n for n in range(len(word), -1, -1) if key.startswith(word[:n]))
        cut = len(word) - stem
        for length in range(max(cut, 1), min(_LONGEST_ENDING, len(word)) + 1):
            changes[word[-length:]][cut, key[stem:]] += 1
    keys = set(table["key"])

    def guess(word: str) -> str:
        for length in range(min(_LONGEST_ENDING, len(word) - 1), 0, -1):
            for (cut, ending), _ in changes.get(word[-length:], Counter()).most_common(1):
                stem = word[: len(word) - cut]
                if len(stem) >= _SHORTEST_STEM and stem + ending in keys:
                    return stem + ending
        return word

    return guess


def learn_words(code: str, uses: pl.DataFrame, default: dict[str, float]) -> WordList:
    """`uses` has the `count` of each `word`, `lemma` and `tag`, and its count in each role.

    `default` weighs the roles where the corpus says nothing.
    """
    count, tag = pl.col("count"), pl.col("tag")
    uses = uses.filter(pl.col("word") != "")
    weight = count * pl.when(_IS_NOMINAL).then(_NOMINAL_WEIGHT).otherwise(1)
    words = (
        uses.group_by("word")
        .agg(pl.col("count", *ROLES).sum(), weight=weight.sum())
        .join(_usual(uses.filter(pl.col("lemma") != ""), "lemma", weight), on="word", how="left")
        .join(_usual(uses, "tag", count), on="word", how="left")
        .sort("count", "word", descending=[True, False])
    )
    words = words.with_columns(_with_guesses(code, words))

    # A lemma that the corpus never shows gets a row too.
    words = pl.concat([words, words.select("lemma", word="lemma")], how="diagonal").unique(
        "word", keep="first", maintain_order=True
    )
    words = words.with_columns(pl.col("count", *ROLES).fill_null(0))
    words = words.with_columns(key=_shared_keys(words))
    words = words.with_columns(tag.fill_null(tag.drop_nulls().first().over("key")))

    def role_weight(role: str) -> pl.Expr:
        """A word's own uses, and one more that is shared out as for the words of its tag."""
        of_tag = (pl.col(role).sum() + default[role]) / (pl.sum_horizontal(ROLES).sum() + 1)
        return pl.col(role).sum().over("key") + of_tag.over("tag")

    table = words.with_columns(map(role_weight, ROLES)).select(*SCHEMA)
    return WordList(code, table.cast(pl.Schema(SCHEMA)))


def _with_guesses(code: str, words: pl.DataFrame) -> pl.Series:
    """The lemmas, with a guess where there is none. A guess that names a noun or an adjective of
    the corpus also outweighs a few uses as something else: "coupes", seen once as a verb."""
    lemma = pl.col("lemma")
    given = words.drop_nulls("lemma").select("word", "tag", key=lemma)
    unsure = words.with_row_index().filter(
        lemma.is_null() | (pl.col("weight") < _NOMINAL_WEIGHT / 2)
    )
    guesses = pl.lit(WordList(code, given).guess_lemmas(unsure["word"]))
    better = lemma.is_null() | guesses.is_in(given.filter(_IS_NOMINAL)["key"].implode())
    chosen = unsure.select(pl.when(better).then(guesses).otherwise(lemma)).to_series()
    return words["lemma"].clone().scatter(unsure["index"], chosen)


def _usual(uses: pl.DataFrame, column: str, weight: pl.Expr) -> pl.DataFrame:
    totals = uses.drop_nulls(column).group_by("word", column).agg(weight=weight.sum())
    best = totals.sort("weight", column, descending=[True, False]).unique("word", keep="first")
    return best.drop("weight")


def _shared_keys(words: pl.DataFrame) -> pl.Series:
    """For each group of words that lemmas link, the lemma of its commonest word."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    size = len(words)
    links = np.arange(size), find_keys(words["lemma"], words["word"])
    _, groups = connected_components(coo_array((np.ones(size), links), (size, size)))
    return words.select(pl.col("lemma").first().over(pl.Series(groups))).to_series()
