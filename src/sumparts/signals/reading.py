"""One pass over text that gathers, for every phrase, its mean context and its usage."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import polars as pl

from sumparts.arrays import Floats, Integers
from sumparts.corpus.words import Words
from sumparts.languages.tokens import Tokens
from sumparts.phrases.matching import PhraseMatcher
from sumparts.phrases.parts import Parts
from sumparts.signals import usage
from sumparts.signals.contexts import accumulate, context_signals, context_vectors
from sumparts.signals.space import WordSpace

Observed = tuple[Integers, Floats, Floats]
Scan = Callable[[Callable[[Tokens], Observed]], Iterable[Observed]]


@dataclass(frozen=True)
class Reading:
    frequency: Integers
    uses: Floats
    """The uses that had a known word beside them."""
    contexts: Floats
    """Each phrase's mean context, over those uses."""
    usage: Floats
    """For each phrase, the share of its uses under each of `usage.NAMES`."""

    def signals(self, parts: Parts, space: WordSpace) -> pl.DataFrame:
        shares = pl.DataFrame(self.usage, schema=list(usage.NAMES), orient="row", nan_to_null=True)
        table = context_signals(self.contexts, parts, space).hstack(shares)
        return table.with_columns(uses=self.uses.astype(np.int32))


def read_uses(
    scan: Scan,
    keys: pl.Series,
    parts: Parts | None,
    space: WordSpace,
    owners: Integers | None = None,
) -> Reading:
    """`scan` applies a function to each shard. With `owners`, document n counts only for the
    phrase in row `owners[n]`."""
    matcher = PhraseMatcher(keys)
    _ = space.vectors, space.weights  # Made here, so that each worker need not make them.
    own_words = parts.last_pairs() if parts else np.full((len(keys), 2), -1)

    def observe(tokens: Tokens) -> Observed:
        words = Words.of(tokens)
        found, ids = matcher.find(words), words.lookup(space.table["key"])
        if owners is not None:
            document = np.cumsum(tokens.opens_document)[words.sentence_of(found.starts)] - 1
            found = found[owners[document] == found.phrases]
        contexts = context_vectors(words, ids, found, space)
        marks = usage.usage_marks(words, ids, found, own_words)
        seen = [
            np.ones((len(marks), 1)),
            np.any(contexts, axis=1, keepdims=True),
            np.nan_to_num(marks),
            ~np.isnan(marks),
        ]
        return found.phrases, contexts, np.hstack(seen)

    contexts = np.zeros((len(keys), space.codes.shape[1]), np.float32)
    totals = np.zeros((len(keys), 2 + 2 * len(usage.NAMES)))
    for phrases, vectors, counts in scan(observe):
        accumulate(contexts, phrases, vectors)
        accumulate(totals, phrases, counts)
    frequency, uses, marked, judged = np.split(totals, [1, 2, 2 + len(usage.NAMES)], axis=1)
    contexts /= np.where(uses, uses, np.nan)
    shares = (marked / np.where(judged, judged, np.nan)).astype(np.float32)
    return Reading(frequency[:, 0].astype(np.int64), uses[:, 0], contexts, shares)
