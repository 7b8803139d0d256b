"""A grid over Jana et al.'s k, m and alpha, and the two ways to choose from it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from scipy.stats import rankdata
from sklearn.model_selection import KFold

from sumparts.arrays import Floats
from sumparts.config import BuildSettings, PairSettings
from sumparts.embeddings.poincare import train_poincare
from sumparts.evaluation.metrics import compare, fill_gaps, spearman
from sumparts.hypernyms.selection import Hierarchy
from sumparts.scoring.blend import fit_blend
from sumparts.vectors import Vectors

ALPHAS = (0.0, 0.2, 0.4, 0.6, 0.8, 1.0)
_FOLDS = 10


@dataclass(frozen=True)
class Cell:
    k: int = 5
    m: int = 10
    drop: int = 1
    """The percentage of the very best pairs that is left out; 1 is the paper's MODEL-DP."""

    def apply(self, pairs: PairSettings) -> PairSettings:
        return replace(
            pairs, top_k=self.k, top_percent=self.m, drop_percent=self.drop, top_pairs=None
        )


CELLS = [
    Cell(k, m, drop) for k in (3, 5, 10) for m, drop in [(0, 0), (1, 0), (5, 0), (10, 0), (10, 1)]
]


def train_cell(hierarchy: Hierarchy, settings: BuildSettings, seed: int) -> Vectors:
    """On one thread, so that cells can run side by side and a seed fixes each."""
    return train_poincare(hierarchy.edges, settings.poincare, seed=seed, quiet=True)


def blend(cosine: Floats, hypernymy: Floats, alpha: float, *, as_published: bool) -> Floats:
    """Eq. 6 with its fallback. A phrase that still has no score takes the median."""
    signals = pl.DataFrame({"d": cosine, "h": hypernymy}, nan_to_null=True).cast(pl.Float64)
    score = fit_blend(cosine, hypernymy, alpha, as_published=as_published).score(
        pl.col("d"), pl.col("h")
    )
    return fill_gaps(signals.select(score).to_series().to_numpy())


@dataclass(frozen=True)
class Grid:
    settings: pl.DataFrame
    """`k`, `m`, `drop` and `alpha`, for each row of `scores`."""
    scores: Floats
    cosine: Floats

    @classmethod
    def of(
        cls, cosine: Floats, hypernymy: Iterable[tuple[Cell, Floats]], *, as_published: bool
    ) -> Grid:
        rows, scores = [], []
        for cell, values in hypernymy:
            rows += [{**vars(cell), "alpha": alpha} for alpha in ALPHAS]
            scores += [blend(cosine, values, alpha, as_published=as_published) for alpha in ALPHAS]
        return cls(pl.DataFrame(rows), np.array(scores), fill_gaps(cosine.astype(np.float64)))

    def correlations(self, ratings: Floats, rows: slice | np.ndarray = slice(None)) -> Floats:
        """For choosing a cell: one whose scores do not vary comes last."""
        return np.nan_to_num(spearman(self.scores[:, rows], ratings[rows]), nan=-1)

    def nested_scores(self, ratings: Floats, seed: int) -> Floats:
        """Each phrase's rank in the cell that did best on the other folds."""
        ranks, chosen = rankdata(self.scores, axis=1), np.empty(len(ratings))
        folds = KFold(min(_FOLDS, len(ratings)), shuffle=True, random_state=seed)
        for train, test in folds.split(ratings):
            chosen[test] = ranks[self.correlations(ratings, train).argmax(), test]
        return chosen

    def report(self, ratings: Floats, seed: int = 0) -> pl.DataFrame:
        """The cosine alone, the best cell on these ratings, the nested choice, then every cell."""
        cells = self.settings.with_columns(spearman=spearman(self.scores, ratings))
        best, nested = int(self.correlations(ratings).argmax()), self.nested_scores(ratings, seed)
        lead = compare(nested, self.cosine, ratings, seed) | {"p_wilcoxon": None}
        chosen = [
            {"choice": "best", **cells.row(best, named=True)}
            | compare(self.scores[best], self.cosine, ratings, seed),
            {"choice": "nested", "spearman": float(spearman(nested, ratings)), **lead},
            {"choice": "cosine", "spearman": float(spearman(self.cosine, ratings))},
        ]
        tables = [pl.DataFrame(chosen), cells.with_columns(choice=pl.lit("cell"))]
        return pl.concat(tables, how="diagonal_relaxed").with_columns(n=len(ratings))
