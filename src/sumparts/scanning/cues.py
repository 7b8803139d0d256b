"""What a sentence shows about one use of a phrase. NumPy alone, so that a page scans quickly."""

from pathlib import Path

import numpy as np
import polars as pl

from sumparts.arrays import Floats, Integers
from sumparts.corpus.words import Words
from sumparts.model.queries import Query, familiarity
from sumparts.model.store import Store
from sumparts.phrases.matching import Matches
from sumparts.phrases.noun_phrases import in_longer_name, in_quotes, telling_capitals
from sumparts.scoring.logistic import probability, read_weights
from sumparts.signals.meaning import signs_or_zeros
from sumparts.vectors import blocks, unit

WEIGHTS_FILE = Path(__file__).with_name("literal_here.json")
# The distances, in words, at which a word counts as context.
_REACH = np.arange(1, 16)
# Above this score a phrase seldom has an idiomatic sense at all, and below it the sentence decides.
_PLAIN_SCORE = 0.6


def literal_here(cues: pl.DataFrame) -> pl.Series:
    """The probability that each use is meant literally, from its row of `use_cues`."""
    return probability(cues, read_weights(WEIGHTS_FILE)).alias("literal_here")


def use_cues(
    store: Store, words: Words, found: Matches, query: Query, scores: Floats
) -> pl.DataFrame:
    """A row for each match. `query` and `scores` have one for each phrase."""
    capitals, score = telling_capitals(words), scores[found.phrases]
    cues = {
        "score": score,
        "plainness": np.maximum(score - _PLAIN_SCORE, 0),
        "familiarity": query.stored.select(familiarity()).to_series().to_numpy()[found.phrases],
        "capitalised": capitals[found.ends - 1],
        "in_longer_name": in_longer_name(words, found, capitals),
        "quoted": in_quotes(words, found),
    }
    return pl.DataFrame(cues).hstack(_context_cues(store, words, found, query)).cast(pl.Float64)


def _context_cues(store: Store, words: Words, found: Matches, query: Query) -> pl.DataFrame:
    """How near in meaning the words around a use are to its modifier, to its head, and to the
    phrase's usual contexts. `near_*` is for their mean, and `nearest_*` for the closest of them."""
    space, own = store.space, query.parts.last_pairs()
    ids, sentences = words.lookup(space.table["key"]), np.cumsum(words.opens_sentence)
    usual = np.nan_to_num(unit(signs_or_zeros(query.stored)))

    def directions(rows: Integers) -> Floats:
        distinct, places = np.unique(rows, return_inverse=True)
        vectors = np.nan_to_num(unit(space.codes[distinct].astype(np.float32)))
        vectors[distinct < 0] = 0
        return vectors[places]

    def measure(some: Matches) -> pl.DataFrame:
        window = np.hstack([some.starts[:, None] - _REACH, some.ends[:, None] - 1 + _REACH])
        places = window.clip(0, len(ids) - 1)
        inside = (places == window) & (sentences[places] == sentences[some.starts, None])
        near, pair = np.where(inside, ids[places], -1), own[some.phrases]
        near[(near[:, :, None] == pair[:, None]).any(axis=2)] = -1
        vectors, rarity = directions(near), space.weights[near] * (near >= 0)
        weights = (rarity / np.sqrt(np.tile(_REACH, 2))).astype(np.float32)
        context = np.nan_to_num(unit(np.einsum("mw,mwd->md", weights, vectors)))
        modifier, head = directions(pair.T)

        def nearest(target: Floats) -> Floats:
            best: Floats = (np.vecdot(vectors, target[:, None]) * np.sqrt(rarity)).max(axis=1)
            return best

        return pl.DataFrame(
            {
                "near_modifier": np.vecdot(context, modifier),
                "near_head": np.vecdot(context, head),
                "near_usual": np.vecdot(context, usual[some.phrases]),
                "nearest_modifier": nearest(modifier),
                "nearest_usual": nearest(usual[some.phrases]),
                "register": np.vecdot(context, store.register),
            }
        )

    return pl.concat(measure(found[part]) for part in blocks(len(found)))
