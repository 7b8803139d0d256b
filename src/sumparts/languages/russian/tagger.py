"""A conditional random field that chooses among the dictionary's readings of each word."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import polars as pl

from sumparts.arrays import Floats, Integers
from sumparts.indexing import spread
from sumparts.languages import cases
from sumparts.languages.lattice import MOST_READINGS, Lattice
from sumparts.languages.russian.kinds import DECLINED, Kind
from sumparts.languages.russian.memory import WordMemory
from sumparts.languages.russian.readings import find_readings, join_plural_twins
from sumparts.languages.russian.spelling import without_dots

WEIGHTS_FILE = Path(__file__).with_name("tagger.npz")
LEXEMES_FILE = Path(__file__).with_name("lexemes.parquet")
STEPS_PER_NAT = 64
LOWER, TITLE, UPPER = SHAPES = range(3)

# These have a state each, since each asks for its own case.
LEXICAL = (  # noqa: SIM905
    "в на с к по о об у из за от до для при под над без через после перед про между со во ко "
    "и а но или как что чем не ни быть два три четыре"
).split()
_LEXICAL_KINDS = [Kind.PREPOSITION, Kind.CONJUNCTION, Kind.PARTICLE, Kind.VERB, Kind.NUMERAL]
FIRST_UNDECLINED = 1 + DECLINED * cases.CELLS
FIRST_LEXICAL = FIRST_UNDECLINED + len(Kind) - DECLINED
STATES = FIRST_LEXICAL + len(LEXICAL)
_KEPT = (
    "word",
    "spelled",
    "slot",
    "kind",
    "lemma",
    "key",
    "cell",
    "cells",
    "animate",
    "plural_only",
)
# No context makes up for a score this far behind the best.
_BEAM = 7 * STEPS_PER_NAT


@dataclass(frozen=True)
class Tagger:
    lexemes: pl.DataFrame
    """The `count` of each `key` and `family` in a corpus, and any `plural` to cite it by."""
    traits: Floats
    shapes: Floats
    """For each kind, in each shape."""
    transitions: Integers

    @cached_property
    def read(self) -> WordMemory:
        """`find_readings`, with the `state` and the `score` of each."""
        return WordMemory(self._read)

    def _read(self, words: pl.Series) -> pl.DataFrame:
        readings = weigh_lexemes(join_plural_twins(find_readings(words)), self.lexemes)
        # One dot product for each row rounds alike in any batch; matmul does not.
        scores = np.vecdot(trait_values(readings), self.traits)
        return readings.select(*_KEPT, state=states_of(readings), score=scores)

    def choose(
        self, readings: pl.DataFrame, options: Integers, owners: Integers, scores: Floats,
        ids: Integers, opens: np.ndarray,
    ) -> Integers:  # fmt: skip
        """The reading of each token. `options` are rows of `readings`, each with its score and the
        type that it is open to; `ids` has the type of each token."""
        steps = np.rint(scores * STEPS_PER_NAT).astype(np.int32)
        starts = spread(np.bincount(owners))[0]
        kept = np.flatnonzero(steps >= np.maximum.reduceat(steps, starts)[owners] - _BEAM)
        kept = kept[spread(np.bincount(owners[kept]))[1] < MOST_READINGS]
        bounds = np.append(0, np.cumsum(np.bincount(owners[kept]))).astype(np.int32)
        states = readings["state"].to_numpy()[options[kept]]
        lattice = Lattice(bounds, states, steps[kept], self.transitions)
        return kept[lattice.best_path(ids, opens)]


@cache
def load_tagger() -> Tagger:
    with np.load(WEIGHTS_FILE) as weights:
        return Tagger(pl.read_parquet(LEXEMES_FILE, glob=False), **weights)


def weigh_lexemes(readings: pl.DataFrame, lexemes: pl.DataFrame) -> pl.DataFrame:
    """Add each lexeme's `count`. One that is hardly used in the singular is cited in the plural."""
    lexemes = lexemes.filter(pl.col("key").is_in(readings["key"].implode()))
    joined = readings.join(lexemes, on=["key", "family"], how="left", maintain_order="left")
    plural = pl.col("plural")
    return joined.with_columns(
        pl.col("count").fill_null(0),
        lemma=pl.coalesce(plural, "lemma"),
        key=pl.coalesce(without_dots(plural), "key"),
        plural_only=pl.col("plural_only") | plural.is_not_null(),
    ).drop("plural")


def trait_values(readings: pl.DataFrame) -> Floats:
    """A column for each thing that speaks for a reading, or against it."""
    words, share = readings["word"].to_numpy(), readings["share"].to_numpy()
    guessed, count = readings["guessed"].to_numpy(), np.log1p(readings["count"].to_numpy())
    annotated = (np.bincount(words, share * ~guessed) > 0)[words]
    columns = [
        np.log(share + 0.002) * annotated,
        np.log(share + 0.002) * guessed,
        count * annotated,
        count * ~annotated,
        readings["spelled"].str.contains("ё", literal=True).to_numpy(),
        *(readings[name].to_numpy() for name in ("abbreviated", "unchanging", "unusual")),
    ]
    return np.stack(columns, axis=1, dtype=np.float32)


def states_of(readings: pl.DataFrame) -> pl.Series:
    kind, cell = pl.col("kind").cast(pl.Int32), pl.col("cell")
    lexical = pl.col("key").replace_strict(LEXICAL, range(FIRST_LEXICAL, STATES), default=None)
    declined = 1 + kind * cases.CELLS + (cell.bitwise_trailing_zeros() % 32).cast(pl.Int32)
    # Only in these cases do два, три and четыре take a genitive singular.
    governs = (kind != Kind.NUMERAL) | (cell & (cases.NOMINATIVE | cases.ACCUSATIVE) != 0)
    state = pl.coalesce(
        pl.when(kind.is_in(_LEXICAL_KINDS) & governs).then(lexical),
        pl.when(kind < DECLINED).then(declined),
        FIRST_UNDECLINED + kind - DECLINED,
    )
    return readings.select(state.cast(pl.Int16)).to_series()


def shapes_of(forms: pl.Series) -> Integers:
    upper, title = (forms.str.contains(p).to_numpy() for p in (r"^\p{Lu}{2}", r"^\p{Lu}"))
    return np.select([upper, title], [UPPER, TITLE], LOWER)


def options_of(readings: pl.DataFrame, words: Integers) -> tuple[Integers, Integers]:
    """The rows of the readings of each of `words`, and the place in `words` of each row."""
    counts = np.bincount(readings["word"].to_numpy())
    rows = np.repeat(spread(counts)[0][words], counts[words]) + spread(counts[words])[1]
    return rows, np.repeat(np.arange(len(words)), counts[words])
