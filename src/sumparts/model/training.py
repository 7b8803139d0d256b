"""`fit`: a copy of a model with a scorer trained on the given ratings."""

import logging
import shutil
from pathlib import Path

import polars as pl

from sumparts.config import check_range
from sumparts.errors import DataError
from sumparts.formats.phrases import Direction, as_ratings
from sumparts.formats.streams import Source, source_name
from sumparts.model.folder import new_model
from sumparts.model.model import Model, load
from sumparts.model.queries import all_signals, look_up
from sumparts.model.store import Store, write_scorer
from sumparts.scoring.fitting import fit_scorer

FEWEST_RATINGS = 20

log = logging.getLogger(__name__)


def fit(
    ratings: Source | pl.DataFrame,
    target: Source,
    *,
    model: Model | Source = "en",
    column: str | None = None,
    higher_is: Direction | None = None,
    encoding: str | None = None,
    seed: int = 0,
) -> Model:
    """Write to `target` a model with the evidence of `model` and a scorer fitted to `ratings`.

    A DataFrame has `phrase` and a `rating` from 0 (idiomatic) to 1. It may add `head_rating`,
    `modifier_rating`, a `weight`, and a `target` to learn in place of the rating.
    `evaluate` on the same ratings then gives the cross-validated accuracy.
    """
    check_range("seed", seed, 0, 2**32 - 1)
    store = (model if isinstance(model, Model) else load(model)).store
    name = "a table" if isinstance(ratings, pl.DataFrame) else Path(source_name(ratings)).name
    ratings = as_ratings(ratings, column, higher_is, encoding)
    with new_model(Path(target)) as folder:
        signals, table = training_data(store, ratings)
        if (count := table["key"].n_unique()) < FEWEST_RATINGS:
            raise DataError(f"{name}: {count} phrases can be scored; give {FEWEST_RATINGS} or more")
        for entry in store.manifest["contents"]:
            source = store.folder.path / entry
            copy = shutil.copytree if source.is_dir() else shutil.copyfile
            copy(source, folder.path / entry)
        scorer = write_scorer(folder, fit_scorer(signals, table, seed=seed))
        folder.write_manifest({**store.manifest, "scorer": scorer})
    return load(Path(target))


def training_data(store: Store, ratings: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The signals and the completed ratings of the phrases that the model can score."""
    query = look_up(store, ratings["phrase"])
    defaults = {
        "head_rating": None,
        "modifier_rating": None,
        "weight": 1.0,
        "target": ratings["rating"],
    }
    missing = {
        name: pl.lit(value) for name, value in defaults.items() if name not in ratings.columns
    }
    table = ratings.with_columns(**missing).with_columns(
        pl.col(*defaults).cast(pl.Float64), key=query.keys
    )
    usable = query.parts.phrases["reason"].is_null()
    if not usable.all():
        log.warning(f"left out {(~usable).sum():,} rated phrase(s) that the model cannot score")
    return all_signals(store, query).filter(usable), table.filter(usable)
