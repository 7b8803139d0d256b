"""The build stages of the default scorer: every kind of evidence about every phrase."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from sumparts.arrays import Floats, Integers
from sumparts.config import BuildSettings
from sumparts.corpus.shards import Corpus
from sumparts.languages import Language
from sumparts.lexicon import Lexicon
from sumparts.model.folder import Folder
from sumparts.model.queries import stored_rows
from sumparts.model.store import Store, write_phrases, write_scorer, write_space
from sumparts.phrases.parts import Parts
from sumparts.scoring.unsupervised import measure_norms
from sumparts.signals.catalogue import SKETCH, STORED, from_stored, pool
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
from sumparts.vectors import Vectors, blocks

_WORD_COLUMNS = ["key", "count", "capitalised"]
# A phrase needs this many uses to count in its words' families.
_ATTESTED_USES = 3
_RARE_WORD_COUNT = 5
# The formula is centred on the phrases of the dictionaries, if there are this many.
_FEWEST_DEFINED = 100


def place_words(
    corpus: Corpus,
    counts: pl.DataFrame,
    sources: Sequence[Vectors],
    lexicon: Lexicon,
    settings: BuildSettings,
    base: Store | None,
    seed: int,
) -> WordSpace:
    """The base's space, or one made from `sources`, with the corpus's other words added."""
    floor = min(settings.vectors.min_count, settings.min_phrase_count)
    wanted, most = counts.filter(pl.col("count") >= floor)["key"], settings.max_words
    if base:
        return extend_space(base.space, wanted, corpus)
    space = new_space(counts, lexicon, sources, most, seed)
    # The words of every mined phrase get a place, though some are too rare to be trained.
    return space if most else extend_space(space, wanted, corpus)


def new_space(
    counts: pl.DataFrame, lexicon: Lexicon, sources: Sequence[Vectors], most: int | None, seed: int
) -> WordSpace:
    """The words that have a vector. Past `most` words, names and unlisted ones are dropped."""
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
    codes = [encode(reading.contexts[part]) for part in blocks(len(new))]
    return replace(space, table=table, codes=np.vstack([space.codes, *codes]))


@dataclass(frozen=True)
class Evidence:
    corpus: Corpus
    space: WordSpace
    lexicon: Lexicon
    language: Language

    def write(
        self, folder: Folder, phrases: pl.DataFrame, parts: Parts, base: Store | None
    ) -> dict[str, Any]:
        """Write the phrases with their signals, and the words. Return the rest for the manifest."""
        keys, space = phrases["key"], self.space
        signals, reading = self._gather(keys, parts)
        if base is None:
            learned = learn_from_inventory(signals, reading, parts, space, self.lexicon)
            table = phrases.hstack(learned.signals).with_columns(hypernym_likeness="poincare")
            write_phrases(folder, table)
            write_space(folder, learned.space, learned.register, learned.partners)
            defined = table.drop_nulls("definition")
            return {"norms": measure_norms(defined if len(defined) >= _FEWEST_DEFINED else table)}

        # The papers' signals come from this corpus alone; the scorer's are pooled with the base's.
        inherited = [*STORED, "uses", *SKETCH]
        signals = signals.hstack(register_signals(reading.contexts, base.register))
        del reading
        pooled = pool(stored_rows(base, keys).select(inherited), signals)
        own = phrases.hstack(pooled).with_columns(
            signals["frequency"], *(pl.coalesce(name, signals[name]) for name in SKETCH)
        )
        rest = base.phrases.select("key", "phrase", *inherited).join(phrases, on="key", how="anti")
        rest = rest.with_columns(from_stored(STORED), frequency=0)
        write_phrases(folder, pl.concat([own, rest], how="diagonal_relaxed"))
        write_space(folder, space, base.register, base.partners)
        manifest = {name: base.manifest.get(name) for name in ("norms", "attribution")}
        return {**manifest, "scorer": base.scorer and write_scorer(folder, base.scorer)}

    def _gather(self, keys: pl.Series, parts: Parts) -> tuple[pl.DataFrame, Reading]:
        """What the corpus and the dictionaries say of each phrase on its own."""
        space, lexicon = self.space, self.lexicon
        scan = partial(self.corpus.map, description="Reading contexts")
        reading, senses = read_uses(scan, keys, parts, space), lexicon.phrase_senses(keys)
        definitions = Definitions.of(lexicon, self.language, space)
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
