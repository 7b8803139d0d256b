"""What to label next: the model's scores, corrected by the labels that have arrived."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from sumparts.annotation.projects import Project, Strategy
from sumparts.arrays import Floats, Integers
from sumparts.model.methods import score_query
from sumparts.model.queries import all_signals, look_up
from sumparts.model.store import Store
from sumparts.records import Method
from sumparts.vectors import ridge

_MOST_DEVIATIONS = 3
_PENALTY = 300.0
# A large constant feature is hardly penalised, so annotators may be stricter than the model.
_OFFSET_EMPHASIS = 20.0


@dataclass(frozen=True)
class Pool:
    """The model's view of the phrases to be labelled."""

    scores: Floats
    features: Floats

    @classmethod
    def of(cls, store: Store, phrases: pl.Series, method: Method = "default") -> Pool:
        """A phrase that the model cannot score counts as average."""
        from sumparts.scoring.fitting import FEATURES

        query = look_up(store, phrases)
        scores = score_query(store, query, method)["score"]
        values = pl.all().cast(pl.Float64)
        standard = ((values - values.mean()) / values.std()).fill_nan(0).fill_null(0)
        features = all_signals(store, query).select(list(FEATURES)).select(standard)
        features = features.select(pl.all().clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS))
        return cls(
            scores.fill_null(strategy="mean").fill_null(0.5).to_numpy(),
            features.with_columns(offset=_OFFSET_EMPHASIS).to_numpy(order="c"),
        )

    def refit(self, rows: Integers, ratings: Floats) -> Floats:
        """Every score, plus a ridge regression of the model's errors on the rated rows."""
        errors = ratings - self.scores[rows]
        return self.scores + self.features @ ridge(self.features[rows], errors, _PENALTY)

    def choose(self, strategy: Strategy, rows: Integers, ratings: Floats) -> int:
        """The row to label after `rows`, which have `ratings` from 0 to 1."""
        scores = self.refit(rows, ratings)
        ranks = scores if strategy == "idiomatic" else np.abs(scores - 0.5)
        ranks[rows] = np.inf
        return int(ranks.argmin())


def next_item(project: Project, done: pl.Series, pool: Pool | None) -> int | None:
    """The next item for an annotator who has labelled those in `done`; None at the end.

    Without a `pool`, items come in the sample's order. With one, those that others have labelled
    come first, so that labels overlap, and then the pool chooses.
    """
    items = project.item_ids()
    left = items.filter(~items.is_in(done.implode()))
    if left.is_empty() or pool is None:
        return int(left[0]) if len(left) else None
    rated = project.mean_labels()
    if len(begun := left.filter(left.is_in(rated["item"].implode()))):
        return int(begun[0])
    rows = items.to_numpy().searchsorted(rated["item"].to_numpy())
    return int(items[pool.choose(project.strategy, rows, rated["rating"].to_numpy())])
