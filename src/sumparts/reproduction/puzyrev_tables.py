"""Tables 3 to 5 of Puzyrev et al."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import polars as pl

from sumparts.arrays import Flags, Floats
from sumparts.config import VectorSettings
from sumparts.errors import DataError
from sumparts.evaluation import splits
from sumparts.evaluation.metrics import bootstrap_spearman, detection, interval, spearman
from sumparts.model.paper import Targets
from sumparts.phrases.noun_phrases import head_places
from sumparts.records import LITERAL_FROM
from sumparts.reproduction import plots, published
from sumparts.reproduction.report import Figure, Report, Table
from sumparts.reproduction.workspace import Workspace
from sumparts.scoring.learners import CLASSIFIERS, paper_learner

_FEWEST_COVERED = 8
_SHOWN = ["spearman_labels", "precision", "recall", "f1", "auc"]


@dataclass
class PuzyrevTables:
    work: Workspace
    ratings: pl.DataFrame
    """A rating of exactly 0.5 is the paper's class "ambiguous"."""
    settings: Mapping[str, VectorSettings]
    """fastText as in the paper, then word2vec, then any others."""

    def report(self) -> Report:
        idioms = int((self.truth[self.covered] < LITERAL_FROM).sum())
        notes = [
            "Each cell is our figure, with the paper's in brackets. The paper's own 220 labels "
            "are not public, so the phrases differ.",
            f"Corpus: {self.work.corpus.token_count:,} tokens. {self.covered.sum():,} of "
            f"{len(self.truth):,} phrases have vectors and a clear class, and {idioms} of those "
            "are idiomatic (the paper: 197 of 220, and 33).",
        ]
        points = {
            name: (self.truth[self.covered], signals["cosine"].to_numpy())
            for name, signals in self.signals.items()
        }
        tables = [self.table_3(), self.table_4(), self.table_5(), self.intervals()]
        figures = [Figure("The cosine against the class.", plots.scatter(points, "cosine"))]
        return Report("Puzyrev et al. 2019, rerun", notes, tables, figures)

    @cached_property
    def targets(self) -> Targets:
        return self.work.targets(self.ratings["phrase"])

    @cached_property
    def truth(self) -> Floats:
        return self.ratings["rating"].to_numpy()

    @cached_property
    def _all_signals(self) -> dict[str, pl.DataFrame]:
        return {
            name: self.targets.distributional(self.work.vectors(settings, self.targets))
            for name, settings in self.settings.items()
        }

    @cached_property
    def covered(self) -> Flags:
        cosines = [signals["cosine"].to_numpy() for signals in self._all_signals.values()]
        covered: Flags = np.isfinite(cosines).all(axis=0) & (self.truth != LITERAL_FROM)
        if covered.sum() < _FEWEST_COVERED:
            raise DataError(
                f"only {covered.sum()} of the rated phrases occur twice in the corpus; give more "
                "text with --corpus"
            )
        return covered

    @cached_property
    def signals(self) -> dict[str, pl.DataFrame]:
        return {name: table.filter(self.covered) for name, table in self._all_signals.items()}

    def table_3(self) -> Table:
        table = Table("Table 3", "The rated phrases by pattern and class.")
        # A Russian noun comes before its genitive, and after its adjective.
        head_first = head_places(self.ratings["phrase"], self.work.language) == 0
        side = np.sign(self.truth - LITERAL_FROM)
        members = [side < 0, side > 0, side == 0, np.isfinite(side)]
        for (name, theirs), rows in zip(published.PUZYREV_CLASSES.items(), members, strict=True):
            ours = [int((rows & pattern).sum()) for pattern in (~head_first, head_first, True)]
            table.add(name, ["adjective-noun", "noun-noun", "all"], ours, theirs)
        return table

    def table_4(self) -> Table:
        table = Table(
            "Table 4",
            f"Classifiers on fastText, over {splits.SPLITS} splits: Spearman on hard labels, and "
            "figures for the idiomatic class. The paper's precision and recall are swapped back. "
            "Splits by modifier keep a learner from memorising the adjective.",
        )
        work, rows, settings = self.work, self.covered, next(iter(self.settings.values()))
        joined, unjoined = (work.vectors(settings, self.targets, joined=j) for j in (True, False))
        features, truth = self.targets.features(joined, unjoined)[rows], self.truth[rows]
        modifiers = self.targets.word_keys("modifier").filter(rows)
        kinds = {
            "stratified": splits.random_splits(truth, seed=work.seed, stratified=True),
            "by modifier": splits.grouped_splits(modifiers, seed=work.seed),
        }

        def measure(name: str, chosen: list[splits.Split]) -> pl.DataFrame:
            learner = paper_learner(name, settings.dim, seed=work.seed)
            return pl.DataFrame([splits.over_splits(learner, features, truth, chosen)])

        for name in CLASSIFIERS:
            for kind, chosen in kinds.items():
                if not chosen:
                    continue
                inputs = features, truth, work.seed
                figures = work.stored.table(
                    f"{name} {kind}", partial(measure, name, chosen), *inputs
                )
                theirs = (
                    [*published.PUZYREV_CLASSIFIERS[name], None] if kind == "stratified" else []
                )
                columns = ["spearman", *_SHOWN[1:]]
                table.add(f"{name}, {kind}", columns, figures.select(_SHOWN).row(0), theirs)
        return table

    def table_5(self) -> Table:
        table = Table("Table 5", "Spearman's correlation of each measure with the class.")
        truth = self.truth[self.covered]
        for measure, theirs in published.PUZYREV_MEASURES.items():
            ours = [float(spearman(s[measure].to_numpy(), truth)) for s in self.signals.values()]
            unpublished = [None] * (len(ours) - len(theirs))
            table.add(measure, list(self.signals), ours, [*theirs, *unpublished])
        return table

    def intervals(self) -> Table:
        table = Table(
            "The cosine",
            "Its 95% interval, and the AUC, which does not depend on the balance of the classes. "
            "N-grams make a longer phrase look more literal, whatever it means.",
        )
        truth = self.truth[self.covered]
        letters = self.targets.keys.filter(self.covered).str.len_chars().to_numpy()
        for name, signals in self.signals.items():
            cosine = signals["cosine"].to_numpy()
            found = detection(cosine, truth, calibrated=False)
            low, high = interval(bootstrap_spearman(cosine, truth, self.work.seed))
            with_length = float(spearman(cosine, letters.astype(float)))
            columns = ["low", "high", "auc", "average precision", "correlation with length"]
            figures = [low, high, found["auc"], found["average_precision"], with_length]
            table.add(name, columns, figures)
        return table
