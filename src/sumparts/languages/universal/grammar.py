"""Noun phrases in any word order: from dependencies where there are some, and else from tags."""

from functools import reduce

import numpy as np
import polars as pl

from sumparts.arrays import Flags, Integers
from sumparts.languages.shapes import Shape, dependents, has_dependencies
from sumparts.languages.tokens import Tag, Tokens
from sumparts.languages.universal.profile import Profile
from sumparts.languages.universal.spelling import as_word
from sumparts.languages.universal.wordlist import ROLES


def default_roles(profile: Profile) -> dict[str, float]:
    """How likely an unknown word is to stand before the head, to be it, and to follow it."""
    before, after = (0.1, 0.4) if profile.adjectives_follow else (0.4, 0.1)
    return dict(zip(ROLES, (before, 0.5, after), strict=True))


def phrase_shapes(tokens: Tokens, profile: Profile) -> list[Shape]:
    word, parsed = as_word(pl.col("form")), has_dependencies(tokens)
    lettered = word.str.contains(r"^\p{L}[\p{L}\p{M}·'_]*$") & ~word.str.contains(
        r"^[\p{Latin}\p{Cyrillic}\p{Greek}]$"
    )
    content = tokens.where(lettered & ~word.is_in(profile.listed("quantifiers")))

    def tagged(*tags: Tag) -> Flags:
        return tokens.where(pl.col("tag").is_in(tags).fill_null(False))

    def attached(offset: int, *relations: str) -> Flags:
        return reduce(np.logical_or, (dependents(tokens, name, offset) for name in relations))

    noun, adjective = content & tagged(Tag.NOUN), content & tagged(Tag.ADJ)
    nominal, attribute = noun | content & tagged(Tag.PROPN), adjective | content & tagged(Tag.VERB)
    head = noun & parsed

    def modifier(offset: int) -> Flags:
        return nominal & attached(offset, "nmod", "compound")

    def case(offset: int) -> Flags:
        return tagged(Tag.ADP, Tag.PART) & attached(offset, "case")

    shapes = [
        Shape("ADJ NOUN", 1, (attribute & attached(1, "amod"), head)),
        Shape("NOUN ADJ", 0, (head, attribute & attached(-1, "amod"))),
        Shape("NOUN NOUN", 1, (modifier(1), head)),
        Shape("NOUN NOUN", 0, (head, modifier(-1))),
        Shape("NOUN ADP NOUN", 0, (head, case(1), modifier(-2))),
        Shape("NOUN ADP NOUN", 2, (modifier(2), case(-1), head)),
        Shape("NOUN ADP DET NOUN", 0, (head, case(2), attached(1, "det"), noun & modifier(-3))),
    ]
    noun, adjective, linker = noun & ~parsed, adjective & ~parsed, tagged(Tag.ADP) & ~parsed
    return [
        *shapes,
        Shape("ADJ NOUN", 1, (adjective, noun)),
        Shape("NOUN ADJ", 0, (noun, adjective & profile.adjectives_follow)),
        Shape("NOUN NOUN", 0 if profile.nouns_follow else 1, (noun, noun)),
        Shape("NOUN ADP NOUN", 2 if profile.postpositions else 0, (noun, linker, noun)),
    ]


def count_roles(tokens: Tokens, shapes: list[Shape]) -> dict[str, Integers]:
    """How often each type stands before the head of a phrase, is the head, and follows it."""
    counts: dict[str, Integers] = {role: np.zeros(len(tokens.types), np.int64) for role in ROLES}
    for shape in shapes:
        starts = np.flatnonzero(shape.slots[0][: max(len(tokens.ids) - len(shape.slots) + 1, 0)])
        for place, slot in enumerate(shape.slots):
            starts = starts[slot[starts + place]]
        for place in range(len(shape.slots)):
            role = ROLES[1 + np.sign(place - shape.head)]
            counts[role] += np.bincount(tokens.ids[starts + place], minlength=len(tokens.types))
    return counts


def head_positions(weights: pl.DataFrame, lengths: Integers) -> Integers:
    """The head that gives the words of each phrase their likeliest roles (naive Bayes)."""
    before, head, after = (pl.col(role).cast(pl.Float64).log() for role in ROLES)
    gain = before - after
    likelihood = (gain.cum_sum() - gain).over("phrase") + head - after
    words = weights.with_columns(phrase=np.repeat(np.arange(len(lengths)), lengths))
    best = words.with_columns(likelihood=likelihood).group_by("phrase", maintain_order=True)
    return best.agg(pl.col("likelihood").arg_max())["likelihood"].cast(pl.Int64).to_numpy()
