"""The build stages of the default scorer: every kind of evidence about every phrase."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from sumparts.arrays import Floats, Integers
from sumparts.corpus.shards import Corpus
from sumparts.languages import Language
from sumparts.lexicon import Lexicon
from sumparts.phrases.parts import Parts
from sumparts.signals.composition import composition_signals
from sumparts.signals.definitions import Definitions, definition_signals
from sumparts.signals.families import learn_partners, word_traits
from sumparts.signals.listing import listing_signals
from sumparts.signals.meaning import make_sketches
from sumparts.signals.reading import Reading, read_uses
from sumparts.signals.register import learn_register, register_signals
from sumparts.signals.space import WordSpace, encode, make_space
from sumparts.signals.substitution import substitution_signals
from sumparts.signals.taxonomy import taxonomy_signals
from sumparts.vectors import Vectors

_WORD_COLUMNS = ["key", "count", "capitalised"]
# Fewer uses than this make a phrase no sure member of its words' families.
_ATTESTED_USES = 3
_RARE_WORD_COUNT = 5


def new_space(
    counts: pl.DataFrame, lexicon: Lexicon, sources: Sequence[Vectors], most: int | None, seed: int
) -> WordSpace:
    """The words that have a vector. If there are too many, names and unlisted words go first."""
    headwords = lexicon.senses.filter(pl.col("headword").str.contains(r"^\p{Ll}+$")).select("key")
    words = (
        counts.join(headwords.unique(), on="key", how="full", coalesce=True)
        .fill_null(0)
        .filter(pl.any_horizontal(pl.col("key").is_in(source.keys.implode()) for source in sources))
        .filter(~pl.col("key").str.contains(" ", literal=True))
    )
    if most:
        lower_case = pl.col("count") - 0.8 * pl.col("capitalised")
        listed = pl.col("key").is_in(headwords["key"].implode())
        worth = (lower_case + 100 * listed) * pl.col("key").str.contains(r"^[\p{L}\d']+$")
        words = words.sort(worth, "key", descending=[True, False]).head(most)
    return make_space(words.sort("key"), sources, seed)


def extend_space(space: WordSpace, words: pl.Series, corpus: Corpus) -> WordSpace:
    """Add the words that the space lacks, each at the mean of its contexts in the corpus."""
    new = words.filter(~words.is_in(space.table["key"].implode()) & ~words.str.contains(" "))
    reading = read_uses(lambda observe: corpus.map(observe, "Placing new words"), new, None, space)
    rows = new.to_frame("key").with_columns(count=_RARE_WORD_COUNT, capitalised=0)
    table = pl.concat([space.table, rows], how="diagonal_relaxed")
    return replace(space, table=table, codes=np.vstack([space.codes, encode(reading.contexts)]))


def gather_evidence(
    corpus: Corpus,
    keys: pl.Series,
    parts: Parts,
    space: WordSpace,
    lexicon: Lexicon,
    language: Language,
) -> tuple[pl.DataFrame, Reading]:
    """What the corpus and the dictionaries say of each phrase on its own."""
    reading = read_uses(lambda observe: corpus.map(observe, "Reading contexts"), keys, parts, space)
    senses, definitions = lexicon.phrase_senses(keys), Definitions.of(lexicon, language, space)
    signals = pl.concat(
        [
            reading.signals(parts, space),
            definition_signals(definitions, senses, lexicon, parts, space),
            taxonomy_signals(senses, lexicon, parts, space.table["key"]),
            listing_signals(keys, senses, lexicon),
        ],
        how="horizontal",
    )
    sketches = make_sketches(
        reading.contexts, reading.uses, definitions.meanings(senses, len(keys))
    )
    return signals.hstack(sketches).with_columns(frequency=reading.frequency), reading


@dataclass(frozen=True)
class Learned:
    """What takes a large inventory to learn. A model built on a base keeps the base's."""

    signals: pl.DataFrame
    space: WordSpace
    register: Floats
    partners: Integers


def learn_from_inventory(
    signals: pl.DataFrame, reading: Reading, parts: Parts, space: WordSpace, lexicon: Lexicon
) -> Learned:
    """Compare each phrase with the others, and each word with its families."""
    contexts, uses = reading.contexts, reading.uses
    attested = (uses >= _ATTESTED_USES) & (signals["capitalised"].fill_null(0).to_numpy() < 0.5)
    listed, idioms = (signals[name].to_numpy() > 0 for name in ("in_dictionary", "listed_idiom"))
    register = learn_register(contexts, listed & attested, idioms)
    tables = [
        signals,
        register_signals(contexts, register),
        composition_signals(contexts, uses, parts, space),
        substitution_signals(contexts, uses, parts, space, attested),
    ]
    traits = word_traits(signals, parts, space, lexicon, attested)
    return Learned(
        pl.concat(tables, how="horizontal"),
        replace(space, table=space.table.select(_WORD_COLUMNS).hstack(traits)),
        register,
        learn_partners(parts, space, attested),
    )
