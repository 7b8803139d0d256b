"""Why a phrase got its score."""

import itertools
import math

import numpy as np
import polars as pl

from sumparts.arrays import Floats
from sumparts.config import check_range
from sumparts.indexing import find_keys
from sumparts.model.methods import evidence_scores
from sumparts.model.queries import Query, all_signals, look_up, with_derived_signals
from sumparts.model.store import Store
from sumparts.phrases.concordance import sentences_with
from sumparts.records import Contribution, Explanation, Score, Term
from sumparts.scoring.interface import PLACES
from sumparts.signals.catalogue import AXES, KINDS, SKETCH
from sumparts.signals.meaning import sketch_signs

_NEIGHBOURS = _HYPERNYMS = 6
_FAMILIAR_COUNT = 100
# Columns that are hidden together with a kind of evidence, though they are no signals of it.
_COMPANIONS = {"contexts": ("uses",)}


def explain(store: Store, result: Score, examples: int) -> Explanation:
    check_range("examples", examples, 0)
    if result.score is None:
        return Explanation(result, None, [], [], [])
    query = look_up(store, pl.Series([result.phrase]))
    baseline, effects = _shapley_effects(store, query)
    contributions = [
        Contribution(
            kind,
            round(effect, PLACES),
            {name: result.signals[name] for name in KINDS[kind] if name not in AXES},
        )
        for kind, effect in effects.items()
    ]
    # A learner or an inner phrase moves the score after the scorer, and so gets what is left over.
    if store.has_learner or "inner phrase" in (result.basis or ""):
        rest = round(result.score - baseline - sum(effects.values()), PLACES)
        evidence = "learner" if store.has_learner else "inner phrase"
        contributions.append(Contribution(evidence, rest, {}))
    contributions.sort(key=lambda contribution: -abs(contribution.effect))
    sentences = _examples(store, query, examples) if result.signals["frequency"] else []
    terms = _terms(store, query, result)
    return Explanation(result, round(baseline, PLACES), contributions, terms, sentences)


def _examples(store: Store, query: Query, count: int) -> list[str]:
    """The first distinct sentences of the corpus that use the phrase."""
    if not count or (corpus := store.corpus) is None:
        return []
    found: dict[str, None] = {}
    for sentence in sentences_with(corpus, query.stored_keys[0]):
        found[sentence] = None
        if len(found) == count:
            break
    return list(found)


def _shapley_effects(store: Store, query: Query) -> tuple[float, dict[str, float]]:
    """The score with no evidence, and each kind's mean effect over all orders of adding them."""
    signals = all_signals(store, query)
    kinds = [
        kind
        for kind, names in KINDS.items()
        if any(v is not None for v in signals[list(names)].row(0))
    ]
    # The phrase is scored once with each subset of the kinds, and the others are hidden.
    present = np.array(list(itertools.product([False, True], repeat=len(kinds))))
    variants = signals[[0] * len(present)].with_columns(
        pl.when(pl.Series(present[:, place])).then(pl.col(*KINDS[kind], *_COMPANIONS.get(kind, ())))
        for place, kind in enumerate(kinds)
    )
    scores = evidence_scores(store, query, with_derived_signals(store, variants), "default")[
        "score"
    ].to_numpy()
    size = len(kinds)
    shares = np.array([1 / (size * math.comb(size - 1, others)) for others in range(size)])
    effects = {}
    for place, kind in enumerate(kinds):
        with_kind = present[:, place]
        gains = scores[with_kind] - scores[~with_kind]
        effects[kind] = float(shares[present[~with_kind].sum(axis=1)] @ gains)
    return float(scores[0]), effects


def _terms(store: Store, query: Query, result: Score) -> list[Term]:
    space, stored = store.space, query.stored.row(0, named=True)
    words = pl.Series(f"{result.modifier} {result.head}".split(" "))
    keys = store.language.word_keys(words)
    sketch = None if stored[SKETCH[0]] is None else sketch_signs(query.stored)[0]
    directions = [sketch, *space.vectors[find_keys(keys, space.table["key"])]]
    texts = [stored["phrase"] or result.phrase, *words]
    return [
        Term(
            text,
            _neighbours(store, direction, [key, *keys]),
            store.hypernyms.filter(key=key)["hypernym"].to_list()[:_HYPERNYMS],
        )
        for text, key, direction in zip(
            texts, [query.stored_keys[0], *keys], directions, strict=True
        )
    ]


def _neighbours(store: Store, direction: Floats | None, own: list[str]) -> list[str]:
    """The nearest words that a reader is likely to know."""
    if direction is None:
        return []
    words = store.space.table.with_columns(nearness=store.space.vectors @ direction)
    familiar = pl.col("count") - pl.col("capitalised") >= pl.min_horizontal(
        _FAMILIAR_COUNT, pl.col("count").quantile(0.75)
    )
    nearest = words.filter(familiar, ~pl.col("key").is_in(own)).sort("nearness", descending=True)
    return nearest["key"].head(_NEIGHBOURS).to_list()
