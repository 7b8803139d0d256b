"""Tables 1 to 7 of Jana et al., the tests that the paper lacks, and the figures."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from sumparts.arrays import Flags, Floats
from sumparts.config import Architecture
from sumparts.evaluation import splits
from sumparts.evaluation.grid import ALPHAS, CELLS, Cell, Grid, blend
from sumparts.evaluation.metrics import compare, fill_gaps, spearman
from sumparts.reproduction import plots, published
from sumparts.reproduction.jana_parts import MODEL_DP, JanaParts
from sumparts.reproduction.report import Figure, Report, Table
from sumparts.scoring.learners import paper_learner

SETS = ("reddy", "reddy++", "farahmand")
_ALPHA = 0.4
_TABLE_ALPHAS = (0.2, 0.4, 0.6)
_REGRESSORS = ("kernel-ridge", "pls")
_FEWEST_RANKED = 3
_FEWEST_LEARNED = 20
_DRAWN_PHRASES = 6


@dataclass
class JanaTables:
    """A helper that takes `among`, a mask or True for all, gives a figure for each of `SETS`."""

    parts: JanaParts

    def report(self) -> Report:
        parts = self.parts
        extracted = parts.extracted.pairs.select(pl.len()).collect().item()
        dims = ", ".join(f"{name} {parts.vectors(name).matrix.shape[1]}" for name in parts.settings)
        notes = [
            "Each cell is our figure, with the paper's in brackets: Spearman's correlation with "
            "the ratings, unless it says otherwise.",
            f"Corpus: {parts.work.corpus.token_count:,} tokens. Hypernym pairs: "
            f"{extracted:,} (the paper has 27.6 million). Dimensions: {dims}.",
            "A reduced set holds the phrases that have vectors and hypernyms here, so it is not "
            "the paper's. Small sets give wide intervals; see the last two tables.",
        ]
        tables = [
            self.table_1(), self.table_2(), self.table_3(), self.table_4(), self.table_5(),
            *([self.table_6()] if parts.lexicons else []), self.table_7(), self.significance(),
            self.grid_search(),
        ]  # fmt: skip
        return Report("Jana et al. 2019, rerun", notes, tables, self.figures())

    @cached_property
    def hypernymy(self) -> dict[Cell, Floats]:
        values = self.parts.work.workers.map(self.parts.extracted.hypernymy, CELLS)
        return dict(zip(CELLS, values, strict=True))

    def _subsets(self, among: Flags | bool) -> list[Flags]:
        return [self.parts.rows_of(name) & among for name in SETS]

    def _sizes(self, among: Flags | bool) -> list[int]:
        return [int(rows.sum()) for rows in self._subsets(among)]

    def _correlate(self, scores: Floats, rows: Flags) -> float:
        if rows.sum() < _FEWEST_RANKED:
            return np.nan
        return float(spearman(fill_gaps(scores[rows]), self.parts.truth[rows]))

    def _alone(self, scores: Floats, among: Flags | bool) -> list[float]:
        return [self._correlate(scores, rows) for rows in self._subsets(among)]

    def _blend(
        self, hypernymy: Floats, alpha: float, rows: Flags, vectors: Architecture = "cbow"
    ) -> Floats:
        """Eq. 6, with the fallback scaled on these rows; NaN on the others."""
        scores = np.full(len(rows), np.nan)
        scores[rows] = blend(
            self.parts.cosines[vectors][rows], hypernymy[rows], alpha, as_published=True
        )
        return scores

    def _blended(
        self, hypernymy: Floats, alpha: float, among: Flags | bool, vectors: Architecture = "cbow"
    ) -> list[float]:
        return [
            self._correlate(self._blend(hypernymy, alpha, rows, vectors), rows)
            for rows in self._subsets(among)
        ]

    def _add_cell(self, table: Table, label: str, cell: Cell) -> None:
        for alpha in _TABLE_ALPHAS:
            ours = self._blended(self.hypernymy[cell], alpha, self.parts.reduced)
            theirs = published.JANA_BLENDS[cell.k, cell.m, cell.drop, alpha]
            table.add(f"{label}, alpha {alpha}", SETS, ours, theirs)

    def table_1(self) -> Table:
        table = Table("Table 1", "Each signal alone, on the reduced sets.")
        reduced = self.parts.reduced
        signals = [*self.parts.cosines.items(), ("poincare", self.hypernymy[MODEL_DP])]
        for name, scores in signals:
            table.add(name, SETS, self._alone(scores, reduced), published.JANA_BASELINES[name])
        table.add("phrases", SETS, self._sizes(reduced), published.JANA_SIZES["reduced"])
        return table

    def table_2(self) -> Table:
        table = Table("Table 2", "CBOW with hypernymy, by the share m of pairs added (k = 5).")
        for share in (0, 1, 5, 10):
            self._add_cell(table, f"m {share}%", Cell(5, share, 0))
        return table

    def table_3(self) -> Table:
        table = Table("Table 3", "MODEL-DP: m = 10% without the top 1%, with two vector models.")
        self._add_cell(table, "cbow", MODEL_DP)
        for alpha in _TABLE_ALPHAS:
            ours = self._blended(self.hypernymy[MODEL_DP], alpha, self.parts.reduced, "skipgram")
            theirs = published.JANA_SKIPGRAM_BLENDS.get(alpha, ())
            table.add(f"skipgram, alpha {alpha}", SETS, ours, theirs)
        return table

    def table_4(self) -> Table:
        table = Table("Table 4", "MODEL-DP by the number k of hypernyms.")
        for k in (3, 5, 10):
            self._add_cell(table, f"k {k}", Cell(k, 10, 1))
        return table

    def table_5(self) -> Table:
        table = Table(
            "Table 5",
            "The reduced sets, and the full ones with the fallback. A phrase without a vector "
            "takes the median score.",
        )
        cosine, hypernymy = self.parts.cosines["cbow"], self.hypernymy[MODEL_DP]
        best = published.JANA_BLENDS[MODEL_DP.k, MODEL_DP.m, MODEL_DP.drop, _ALPHA]
        on_reduced = {"cbow": published.JANA_BASELINES["cbow"], "MODEL-DP": best}
        subsets: list[tuple[str, Flags | bool, published.Figures]] = [
            ("reduced", self.parts.reduced, on_reduced),
            ("full", True, published.JANA_FULL),
        ]
        for name, among, theirs in subsets:
            table.add(f"{name}, cbow", SETS, self._alone(cosine, among), theirs["cbow"])
            ours = self._blended(hypernymy, _ALPHA, among)
            table.add(f"{name}, MODEL-DP", SETS, ours, theirs["MODEL-DP"])
        table.add("full, phrases", SETS, self._sizes(True))
        table.add("full, with a vector", SETS, self._sizes(np.isfinite(cosine)))
        return table

    @cached_property
    def lexical_hypernymy(self) -> Floats:
        return self.parts.lexical.hypernymy(MODEL_DP)

    def table_6(self) -> Table:
        table = Table(
            "Table 6", "Pairs from a lexicon (MODEL-DP-L), on the phrases that both cover."
        )
        both = self.parts.reduced & np.isfinite(self.lexical_hypernymy)
        rows = {
            "cbow": self._alone(self.parts.cosines["cbow"], both),
            "MODEL-DP-L": self._blended(self.lexical_hypernymy, _ALPHA, both),
            "MODEL-DP": self._blended(self.hypernymy[MODEL_DP], _ALPHA, both),
        }
        for name, ours in rows.items():
            table.add(name, SETS, ours, published.JANA_LEXICAL[name])
        table.add("phrases", SETS, self._sizes(both), published.JANA_SIZES["lexical"])
        return table

    def table_7(self) -> Table:
        parts = self.parts
        table = Table(
            "Table 7",
            f"Regression on Farahmand (Eq. 7): the mean and deviation over {splits.SPLITS} random "
            "splits, and the mean over splits that keep each head word on one side.",
        )
        points = parts.targets.features(parts.extracted.ball(MODEL_DP)[1])
        spaces = {"long": parts.vectors("cbow"), "short": parts.short_vectors()}
        columns = [f"{name}{kind}" for name in _REGRESSORS for kind in ("", " sd", " by head")]
        for subset, length in dict.fromkeys(key[:2] for key in published.JANA_SUPERVISED):
            rows = parts.rows_of("farahmand") & (parts.reduced | (subset == "full"))
            features = np.hstack([parts.targets.features(spaces[length]), points])
            dim = spaces[length].matrix.shape[1]
            alphas = [0.0, *_TABLE_ALPHAS]
            figures = np.hstack(
                [self._regress(name, features, dim, rows, alphas) for name in _REGRESSORS]
            )
            for alpha, ours in zip(alphas, figures.tolist(), strict=True):
                theirs = published.JANA_SUPERVISED[subset, length, alpha]
                label = f"{subset}, {length} vectors ({dim}), alpha {alpha}"
                table.add(label, columns, ours, [*theirs[:2], None, *theirs[2:], None])
        return table

    def _regress(
        self, name: str, features: Floats, dim: int, rows: Flags, alphas: list[float]
    ) -> Floats:
        """For each alpha: the mean and deviation over random splits, and the mean by head."""
        if rows.sum() < _FEWEST_LEARNED:
            return np.full((len(alphas), 3), np.nan)
        parts, seed, truth = self.parts, self.parts.work.seed, self.parts.truth[rows]
        learner = paper_learner(name, dim, features.shape[1] // 3 - dim)
        heads = parts.targets.word_keys("head").filter(rows)

        def correlations(chosen: list[splits.Split]) -> Floats:
            fits = splits.fit_splits(learner, features[rows], truth, chosen)
            found = [spearman(np.array(f.predict_mixtures(x, alphas)), y) for f, x, y in fits]
            return np.nan_to_num(found) if found else np.full((1, len(alphas)), np.nan)

        def measure() -> pl.DataFrame:
            random = correlations(splits.random_splits(truth, seed=seed))
            by_head = correlations(splits.grouped_splits(heads, seed=seed))
            return pl.DataFrame([random.mean(0), random.std(0, ddof=1), by_head.mean(0)])

        inputs = features[rows].tobytes(), truth.tobytes(), alphas, seed
        table = parts.work.stored.table(f"{name} on {rows.sum()} phrases", measure, inputs)
        return table.to_numpy()

    def significance(self) -> Table:
        table = Table(
            "Significance",
            "The gain of each blend over CBOW alone, with its 95% interval and p by a paired "
            "bootstrap. Wilcoxon's test, the paper's, only shows that the scores differ.",
        )
        parts, cosine = self.parts, self.parts.cosines["cbow"]
        blends: list[tuple[str, Floats, Flags | bool]] = [
            ("MODEL-DP, reduced", self.hypernymy[MODEL_DP], parts.reduced),
            ("MODEL-DP, full", self.hypernymy[MODEL_DP], True),
        ]
        if parts.lexicons:
            blends.append(("MODEL-DP-L, full", self.lexical_hypernymy, True))
        columns = ["gain", "low", "high", "p", "Wilcoxon p"]
        for label, hypernymy, among in blends:
            for name, rows in zip(SETS, self._subsets(among), strict=True):
                figures: Sequence[float] = [np.nan] * len(columns)
                if rows.sum() >= _FEWEST_RANKED:
                    scores, alone = self._blend(hypernymy, _ALPHA, rows), fill_gaps(cosine[rows])
                    lead = compare(scores[rows], alone, parts.truth[rows], parts.work.seed)
                    figures = list(lead.values())
                table.add(f"{label}, {name}", columns, figures)
        return table

    def grid_search(self) -> Table:
        table = Table(
            "Grid",
            f"{len(CELLS) * len(ALPHAS)} settings of k, m and alpha, on the reduced sets. The "
            "paper reports the best on the test set; nested, it is chosen on the other 9 of 10 "
            "folds.",
        )
        parts = self.parts
        for name, rows in zip(SETS, self._subsets(parts.reduced), strict=True):
            if rows.sum() < 2 * _FEWEST_RANKED:
                table.add("cbow", [name], [None])
                continue
            cells = ((cell, values[rows]) for cell, values in self.hypernymy.items())
            grid = Grid.of(parts.cosines["cbow"][rows], cells, as_published=True)
            best, nested, alone = grid.report(parts.truth[rows], parts.work.seed).head(3).to_dicts()
            figures = {
                "cbow": alone["spearman"],
                "best cell": best["spearman"],
                **{f"its {key}": best[key] for key in ("k", "m", "drop", "alpha")},
                "nested": nested["spearman"],
                "p of its gain over cbow": nested["p_bootstrap"],
            }
            for row, value in figures.items():
                table.add(row, [name], [value])
        return table

    def figures(self) -> list[Figure]:
        parts, hypernymy = self.parts, self.hypernymy[MODEL_DP]
        scored = self._subsets(np.isfinite(parts.cosines["cbow"]))
        points = {
            name: (parts.truth[rows], self._blend(hypernymy, _ALPHA, rows)[rows])
            for name, rows in zip(SETS, scored, strict=True)
        }
        alphas = [step / 10 for step in range(11)]
        cells = {f"m {m}%": Cell(5, m, 0) for m in (0, 1, 5, 10)} | {"MODEL-DP": MODEL_DP}
        by_cell = {
            label: np.array([self._blended(self.hypernymy[cell], a, parts.reduced) for a in alphas])
            for label, cell in cells.items()
        }
        lines = {
            name: {label: values[:, place].tolist() for label, values in by_cell.items()}
            for place, name in enumerate(SETS)
        }
        return [
            Figure("MODEL-DP against the ratings.", plots.scatter(points, "score")),
            Figure("The weight of hypernymy, on the reduced sets.", plots.curves(alphas, lines)),
            *self._disk(),
        ]

    def _disk(self) -> list[Figure]:
        parts = self.parts
        rows = np.flatnonzero(parts.rows_of("reddy++") & parts.reduced)
        if not len(rows):
            return []
        places = np.linspace(0, len(rows) - 1, _DRAWN_PHRASES).astype(int)
        drawn = rows[np.argsort(parts.truth[rows], kind="stable")][places]
        phrases = parts.targets.keys.gather(drawn)
        terms = pl.concat([phrases, parts.targets.word_keys("head").gather(drawn)])
        hierarchy, ball = parts.extracted.ball(MODEL_DP)
        top = hierarchy.top.filter(pl.col("hyponym").is_in(terms.implode()))
        edges = top.filter(pl.int_range(pl.len()).over("hyponym") < 2).select("hyponym", "hypernym")
        caption = (
            "Phrases from the most idiomatic to the most literal (orange) and their heads, each "
            "joined to its two best hypernyms. A point keeps its distance from the centre of the "
            "50-dimensional ball; its direction comes from the two principal axes."
        )
        return [Figure(caption, plots.disk(ball, edges.rows(), phrases.to_list()))]
