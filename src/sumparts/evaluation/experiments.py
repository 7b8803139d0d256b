"""The papers' experiments on one model: a learner over many splits, and the grid of k, m, alpha."""

import polars as pl

from sumparts.api.model import Model
from sumparts.arrays import Floats
from sumparts.config import BuildSettings, PairSettings, PoincareSettings, Ray, check_range
from sumparts.errors import DataError, UsageError
from sumparts.evaluation import splits as protocol
from sumparts.evaluation.grid import CELLS, Cell, Grid, train_cell
from sumparts.execution.starting import start_workers
from sumparts.formats.ratings import as_ratings
from sumparts.formats.streams import Source
from sumparts.hypernyms.selection import Hierarchy
from sumparts.model.learner import stored_learner
from sumparts.model.paper import Targets
from sumparts.model.queries import look_up
from sumparts.progress import progress_bar
from sumparts.scoring.learners import CLASSIFIERS
from sumparts.signals.hypernymy import HypernymSets

MOST_SPLITS = 1000
_FEWEST_PHRASES = 6


def cross_validate(model: Model, splits: int = protocol.SPLITS, seed: int = 0) -> pl.DataFrame:
    """The mean figures of a model's learner over 75/25 splits of the ratings it was fitted to.

    One row is for random splits. In the others, phrases that share a word stay on one side.
    """
    check_range("splits", splits, 1, MOST_SPLITS)
    if not model.store.has_learner:
        raise UsageError("this model has no learner; make one with 'sumparts fit --learner'")
    learned = stored_learner(model.store)
    name, ratings = learned.recipe.name, learned.examples["rating"].to_numpy()
    kinds = {
        "random": protocol.random_splits(ratings, splits, seed, stratified=name in CLASSIFIERS),
        "by head": protocol.grouped_splits(learned.examples["head"], splits, seed),
        "by modifier": protocol.grouped_splits(learned.examples["modifier"], splits, seed),
    }
    rows = [
        {"learner": name, "splits": kind, "n": len(ratings)}
        | protocol.over_splits(learned.estimator(), learned.example_features, ratings, chosen)
        for kind, chosen in kinds.items()
        if chosen
    ]
    return pl.DataFrame(rows).with_columns(pl.selectors.float().round(4))


def search_grid(
    ratings: Source | pl.DataFrame,
    model: Model,
    *,
    threads: int | None = None,
    ray: Ray = False,
    seed: int = 0,
) -> pl.DataFrame:
    """Eq. 6 for each k, m and alpha, with a ball trained around the rated phrases for each.

    The first rows are the `best` cell on these ratings, which is what the paper reports and is
    optimistic; the `nested` choice, made without the phrases it is tested on; and the `cosine`.
    """
    check_range("seed", seed, 0, 2**32 - 1)
    store, ratings = model.store, as_ratings(ratings, None, None, None)
    store.require_vectors("--grid")
    built, pairs = store.manifest["settings"], store.folder.scan_table("pairs")
    settings = BuildSettings(
        pairs=PairSettings(**built["pairs"]), poincare=PoincareSettings(**built["poincare"])
    )
    query, as_published = look_up(store, ratings["phrase"]), built["preset"] == "paper"
    if (covered := query.stored["cosine"].count()) < _FEWEST_PHRASES:
        raise DataError(
            f"--grid needs vectors for {_FEWEST_PHRASES} rated phrases, and the model has "
            f"{covered}; build it on more text, with the ratings as --phrases"
        )
    targets = Targets.of(query, store)

    def score_cell(cell: Cell) -> tuple[Cell, Floats]:
        hierarchy = Hierarchy.of(pairs, targets.terms, cell.apply(settings.pairs))
        sets = HypernymSets.of(hierarchy.top, train_cell(hierarchy, settings, seed))
        return cell, targets.hypernymy(sets, as_published=as_published)["poincare"].to_numpy()

    cells = []
    with (
        start_workers(threads, ray) as workers,
        progress_bar("Training balls", len(CELLS), "balls") as advance,
    ):
        workers.check_shared(store.folder.path)
        for cell in workers.map(score_cell, CELLS):
            cells.append(cell)
            advance(1)
    grid = Grid.of(query.stored["cosine"].to_numpy(), cells, as_published=as_published)
    report = grid.report(ratings["rating"].to_numpy(), seed)
    return report.with_columns(pl.selectors.float().fill_nan(None).round(4))
