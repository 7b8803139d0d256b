"""The names of the signals, by kind of evidence, and how stored ones are kept and pooled."""

from functools import cache

import polars as pl

from sumparts.arrays import Floats


def _by_role(*names: str) -> tuple[str, ...]:
    return tuple(f"{name}_{role}" for name in names for role in ("modifier", "head"))


# The measures of the two papers, and the three hypernyms that win Eq. 6.
PAPER = (
    "cosine",
    "cosine_modifier",
    "cosine_head",
    "l1",
    "l2",
    "linf",
    "poincare",
    "poincare_head",
)
TRIPLE = ("phrase_hypernym", "modifier_hypernym", "head_hypernym")
CONTEXTS = ("context", "context_overlap", *_by_role("context"), "register")
USAGE = ("capitalised", "after_modifier", "plural", *_by_role("echo"))

# Stored for each phrase that the model knows.
PHRASE_KINDS = {
    "contexts": (*CONTEXTS, *USAGE),
    "composition": ("composition",),
    "substitution": _by_role("substitutes", "rivals", "analogy"),
    "definitions": ("definition", *_by_role("definition", "nearest_word", "mention", "sense")),
    "taxonomy": _by_role("class", "kinship"),
    "hypernymy": ("hypernym_likeness",),
    "listing": ("in_wordnet", "in_dictionary", "defined", "listed_idiom"),
}
STORED = tuple(name for names in PHRASE_KINDS.values() for name in names)
# The two 64-bit halves of the sketch in `signals.meaning`.
SKETCH = ("sketch_0", "sketch_1")

# Stored for each word: once, and for each of its two roles.
WORD_TRAITS = ("commonness", "name_share", "adjective_share", "verb_share", "senses")
FAMILY_TRAITS = (
    *("family_size", "family_idioms", "family_listed", "family_context", "family_definition"),
    *("listing_prone", "idiom_prone"),
)

# Coordinates along the main axes of the word space, such as concrete against abstract.
WORD_AXES = tuple(f"axis{number}" for number in range(1, 13))
MEANING_AXES = tuple(f"meaning_{axis}" for axis in WORD_AXES)
AXES = (*_by_role(*WORD_AXES), *MEANING_AXES)

# Every signal that the scorer reads, by the kind of evidence that `explain` reports.
KINDS = {
    **PHRASE_KINDS,
    "meaning": MEANING_AXES,
    "words": ("word_similarity", "word_fit", *_by_role(*WORD_TRAITS, *FAMILY_TRAITS, *WORD_AXES)),
}

LISTED = pl.max_horizontal(KINDS["listing"]) > 0
"""Whether any dictionary has the phrase; null for a phrase that the model lacks."""

_STEPS = 100
# Past this many uses a source is reliable, and should not drown the other.
_MOST_USES = 100
_HALF_TRUSTED_USES = 10


def trust[Uses: (Floats, pl.Expr)](uses: Uses) -> Uses:
    """From 0 to 1: how far the mean context of a phrase with so many uses can be trusted."""
    return uses / (uses + _HALF_TRUSTED_USES)


def to_stored(names: tuple[str, ...]) -> pl.Expr:
    """Hundredths are finer than any signal is accurate, and take a quarter of the space."""
    return (pl.col(names).fill_nan(None) * _STEPS).round().cast(pl.Int16)


@cache
def from_stored(names: tuple[str, ...]) -> pl.Expr:
    return pl.col(names).cast(pl.Float32) / _STEPS


def pool(known: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
    """Add new evidence, row by row. Uses in text are averaged with the known ones; a new
    dictionary adds its listings, and its definitions take the place of the known ones."""
    weights = [table["uses"].fill_null(0).clip(0, _MOST_USES) for table in (known, new)]
    columns = [known["uses"].fill_null(0) + new["uses"].fill_null(0)]
    for name in set(STORED) & set(new.columns):
        old, added = known[name], new[name]
        if name in PHRASE_KINDS["contexts"]:
            added = added.set(weights[1] == 0, None)
            mean = (old * weights[0] + added * weights[1]) / (weights[0] + weights[1])
            merged = pl.coalesce(mean, added, old)
        elif name in PHRASE_KINDS["listing"]:
            merged = pl.max_horizontal(old, added)
        else:
            merged = pl.coalesce(added, old)
        columns.append(pl.select(merged.cast(pl.Float32).alias(name)).to_series())
    return known.with_columns(columns)
