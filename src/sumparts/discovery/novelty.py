"""Whether a phrase that no dictionary lists behaves like the idioms that they do list.

The scorer leans on dictionaries, and so tells unlisted phrases apart only weakly. This classifier
sees corpus evidence alone. It learned from no rating: its examples are the bundled model's listed
phrases that score low, against the unlisted ones.
"""

from pathlib import Path

import polars as pl

from sumparts.scoring.logistic import log_odds, read_weights
from sumparts.signals.catalogue import CONTEXTS, KINDS

WEIGHTS_FILE = Path(__file__).with_name("novelty.json")
CENTRES_FILE = Path(__file__).with_name("novelty_centres.json")
SIGNALS = (
    *CONTEXTS,
    *("after_modifier", "plural", "echo_modifier", "echo_head", "word_similarity", "word_fit"),
    *KINDS["composition"],
    *KINDS["substitution"],
)


def centred(signals: pl.DataFrame, centres: dict[str, float]) -> pl.DataFrame:
    """A missing signal takes its centre, which is its mean among unlisted phrases."""
    return signals.select(
        pl.col(name).cast(pl.Float64).fill_null(centres[name]) for name in SIGNALS
    )


def idiom_likeness(signals: pl.DataFrame) -> pl.Series:
    """The log odds that a phrase is an idiom, if idioms and other phrases were equally common."""
    return log_odds(centred(signals, read_weights(CENTRES_FILE)), read_weights(WEIGHTS_FILE))
