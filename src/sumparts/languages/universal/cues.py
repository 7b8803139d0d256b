"""A language's Hearst cues and word classes, as the letters that `hypernyms.head_first` reads."""

import polars as pl

from sumparts.languages.letters import classify, mark_cues
from sumparts.languages.tokens import Tag, Tokens
from sumparts.languages.universal.profile import Profile
from sumparts.languages.universal.spelling import as_word, tokenise

_CUE_LETTERS = {"such_as": "s", "like": "c", "including": "i", "other": "o"}


def hearst_classes(tokens: Tokens, profile: Profile) -> bytes:
    if not profile.cues:
        return b"." * len(tokens.ids)
    tokens = tokens.with_types(tokens.types.with_columns(word=_word_or_mark()))
    tag, key, word = pl.col("tag"), pl.col("key"), pl.col("word")

    def listed(name: str) -> pl.Expr:
        return word.is_in([entry.rstrip("'") for entry in profile.listed(name)])

    stated = pl.col("feats").str.contains("Number=Plur") if "feats" in tokens.types else None
    plural = pl.coalesce(stated, word.str.contains("[sx]$") & (word != key))
    noun = (tag == Tag.NOUN) & (key != "")
    rules = [
        (word.is_in(["-", "‐", "‑"]) & (pl.col("space") == ""), "-"),
        *[(word == mark, mark) for mark in ",):"],
        (word.is_in(["(", "—", "–", "-"]), "("),
        (word.is_in(list('"“”«»')), '"'),
        (listed("conjunctions"), "&"),
        (listed("linking"), "f"),
        (listed("quantifiers") | (tag == Tag.NUM), "q"),
        (tag == Tag.DET, "d"),
        (noun & key.is_in(profile.listed("empty_nouns")), "z"),
        (noun & plural, "S"),
        (noun, "N"),
        ((tag == Tag.PROPN) & (key != ""), "P"),
        ((tag == Tag.ADJ) & (key != ""), "A"),
        (tag == Tag.ADP, "p"),
        (tag.is_in([Tag.VERB, Tag.AUX]), "V"),
        ((tag == Tag.X) & pl.col("form").str.contains(r"^\p{Lu}"), "P"),
        ((tag == Tag.X) & (key != ""), "x"),
    ]
    classes = classify(tokens, rules)
    mark_cues(classes, tokens, word, _cues(profile))
    return classes.tobytes()


def _word_or_mark() -> pl.Expr:
    word = as_word(pl.col("form"))
    return pl.when(word != "").then(word).otherwise("form")


def _cues(profile: Profile) -> list[tuple[list[str], str]]:
    """The words of each cue, and its letter."""
    cues = []
    for kind, phrases in profile.cues.items():
        for phrase in phrases:
            cut = tokenise(phrase, profile.elision)
            words = cut.types.select(_word_or_mark()).to_series()[cut.ids].to_list()
            cues.append((words, _CUE_LETTERS[kind]))
    return cues
