"""English lemmas, from a word's form and its tag."""

from functools import cache, lru_cache
from pathlib import Path

import polars as pl
import simplemma

from sumparts.languages.tokens import Tag

# Verb forms that simplemma gets wrong. It sees no tags, so it leaves "building" alone.
VERBS_FILE = Path(__file__).with_name("verbs.tsv")
# fmt: off
_CLOSED_CLASS = {
    "i": "I", "me": "I", "us": "we", "him": "he", "them": "they", "an": "a", "these": "this",
    "those": "that", "n't": "not", "nt": "not", "'": "'s", "s": "'s", "na": "to",
}
_IRREGULAR_VERBS = {
    "'s": "be", "s": "be", "'m": "be", "m": "be", "'re": "be", "'ve": "have", "ve": "have",
    "'ll": "will", "'d": "would", "would": "would", "could": "could", "should": "should",
    "might": "might", "gone": "go", "left": "leave", "thought": "think", "felt": "feel",
    "shot": "shoot", "bit": "bite", "rose": "rise", "fell": "fall", "won": "win", "lost": "lose",
}
_PLURAL_ONLY = [
    "thanks", "regards", "clothes", "goods", "troops", "means", "pants", "jeans", "scissors",
    "trousers", "savings", "earnings", "belongings", "surroundings", "remains", "premises",
]
# fmt: on
_OF_A_PLACE_OR_PEOPLE = r"^\p{Lu}\p{Ll}{2,}(?:an|ese|ish|[^ts]ic|i|nch|tch)$"


def lemmatise(types: pl.DataFrame, lower: pl.Series, singulars: pl.Series) -> pl.Series:
    """`lower` has each type's form in lower case, and `singulars` the singular of that."""
    tag, form = pl.col("tag"), pl.col("form")
    verb = tag.is_in([Tag.VERB, Tag.AUX])
    graded = (tag == Tag.ADJ) & form.str.contains("e(?:r|st)$")
    # The dictionary also knows which words take a capital: "chicago", "KENNEDY".
    miscased_name = (tag == Tag.PROPN) & form.str.contains(r"^\p{Ll}{4,}$|^\p{Lu}{6,}$")
    rows = types.select(verb | graded | miscased_name).to_series().arg_true()
    entries = pl.Series(
        [_dictionary_lemma(word) for word in lower[rows].to_list()], dtype=pl.String
    )
    looked_up = pl.lit(lower.clone().scatter(rows, entries))
    word, noun = pl.lit(lower), pl.lit(singulars)
    return types.select(
        pl.when(verb)
        .then(word.replace_strict(_verb_lemmas(), default=looked_up.str.to_lowercase()))
        .when(graded)
        .then(looked_up)
        .when(miscased_name & (looked_up.str.to_lowercase() == word))
        .then(looked_up)
        .when((tag == Tag.ADJ) & form.str.contains(_OF_A_PLACE_OR_PEOPLE))
        .then(form)
        .when((tag == Tag.NOUN) & form.str.contains(r"^\p{Lu}(?:\p{Lu}{1,2}|\d+)$"))
        .then(form)
        .when((tag == Tag.NOUN) & ~word.is_in(_PLURAL_ONLY))
        .then(noun)
        .when((tag == Tag.PROPN) & (noun != word) & form.str.contains(r"^\p{Lu}\p{Ll}+$"))
        .then(noun.str.to_titlecase())
        .when(tag.is_in([Tag.PROPN, Tag.PUNCT, Tag.SYM, Tag.X]) | form.str.contains(r"\d"))
        .then(form)
        .otherwise(word.replace(_CLOSED_CLASS))
    ).to_series()


@cache
def _verb_lemmas() -> dict[str, str]:
    lines = VERBS_FILE.read_text(encoding="utf-8").splitlines()[1:]
    return dict(line.split("\t") for line in lines) | _IRREGULAR_VERBS


@lru_cache(maxsize=200_000)
def _dictionary_lemma(word: str) -> str:
    return simplemma.lemmatize(word, lang="en") if word.strip() else word
