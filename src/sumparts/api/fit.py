"""`fit`: a copy of a model with a scorer trained on the given ratings."""

import logging
import shutil
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import polars as pl

from sumparts.api.model import Model, load
from sumparts.building.drafts import Draft, new_model
from sumparts.config import VectorSettings, check_choice, check_range
from sumparts.errors import DataError, UsageError
from sumparts.execution import thread_count
from sumparts.execution.workers import Workers
from sumparts.formats.ratings import as_ratings
from sumparts.formats.streams import Source, source_name
from sumparts.model.folder import CACHE, Folder
from sumparts.model.learner import EXAMPLE_FEATURES, EXAMPLES, UNJOINED, Recipe, StoredLearner
from sumparts.model.paper import Targets
from sumparts.model.queries import all_signals, look_up
from sumparts.model.store import Store, write_scorer
from sumparts.records import LITERAL_FROM, Direction, Learner
from sumparts.scoring.fitting import FEATURES, fit_scorer
from sumparts.scoring.learners import CLASSIFIERS
from sumparts.scoring.scorer import checksums

FEWEST_RATINGS = 20
_FEWEST_IN_A_CLASS = 4

log = logging.getLogger(__name__)


def fit(
    ratings: Source | pl.DataFrame,
    target: Source,
    *,
    model: Model | Source = "en",
    learner: Learner | None = None,
    alpha: float = 0.4,
    encoder: str | None = None,
    column: str | None = None,
    higher_is: Direction | None = None,
    data: Source | None = None,
    encoding: str | None = None,
    threads: int | None = None,
    seed: int = 0,
) -> Model:
    """Train a scorer on your own ratings, and write a copy of `model` that uses it.

    `evaluate` on the same ratings then gives the cross-validated accuracy.

    Args:
        ratings: A table file, the name of a published set, or a DataFrame of `phrase` and a
            `rating` from 0 (idiomatic) to 1. That may add `head_rating`, `modifier_rating`, a
            `weight`, and a `target` to learn in place of the rating.
        target: The folder to write.
        model: Whose evidence to keep: a model, its folder or a language code.
        learner: A learner of the papers, or "signals", in place of the default scorer.
        alpha: With one of Jana et al.'s regressors, the weight of the ball in Eq. 7.
        encoder: With the learner "signals", a Hugging Face encoder whose states are added.
        column: The file's column of ratings, if it is not obvious.
        higher_is: What a high rating in the file means: "compositional" or "idiomatic".
        data: A folder that holds a published set, which is otherwise downloaded.

    Returns:
        The new model.
    """
    check_range("seed", seed, 0, 2**32 - 1)
    check_range("alpha", alpha, 0, 1)
    if learner is not None:
        check_choice("learner", learner, Learner)
    if encoder and learner != "signals":
        raise UsageError("--encoder goes with --learner signals; add that, or leave it out")
    store = (model if isinstance(model, Model) else load(model)).store
    name = "a table" if isinstance(ratings, pl.DataFrame) else Path(source_name(ratings)).name
    ratings = as_ratings(ratings, column, higher_is, encoding, data)
    if learner and learner != "signals":
        store.require_vectors(f"--learner {learner}")
    with new_model(Path(target)) as draft:
        folder = draft.folder
        signals, table = training_data(store, ratings, quiet=learner is not None)
        if (count := table["key"].n_unique()) < FEWEST_RATINGS:
            raise DataError(f"{name}: {count} phrases can be scored; give {FEWEST_RATINGS} or more")
        _copy_evidence(store, folder)
        if learner is None:
            scorer = write_scorer(folder, fit_scorer(signals, table, seed=seed))
            fields: dict[str, Any] = {"scorer": scorer, "learner": None}
        else:
            recipe = Recipe(learner, alpha, seed, list(FEATURES), _absolute_name(encoder))
            if learner in CLASSIFIERS:
                _require_both_classes(ratings, name)
                _train_unjoined(store, draft, thread_count(threads))
            _write_examples(StoredLearner(Store(folder.path), recipe), ratings)
            fields = {"learner": asdict(recipe)}
        folder.write_manifest({**store.manifest, **fields})
    return load(Path(target))


def _copy_evidence(store: Store, folder: Folder) -> None:
    """All of the model but an earlier learner, and what only a rebuild needs."""
    for entry in store.manifest["contents"]:
        if entry != CACHE and not entry.startswith("learner-"):
            source = store.folder.path / entry
            copy = shutil.copytree if source.is_dir() else shutil.copyfile
            copy(source, folder.path / entry)


def _absolute_name(encoder: str | None) -> str | None:
    """An encoder's folder must be found again from any working folder."""
    return str(Path(encoder).resolve()) if encoder and Path(encoder).is_dir() else encoder


def _require_both_classes(ratings: pl.DataFrame, name: str) -> None:
    literal = ratings["rating"] >= LITERAL_FROM
    if min(literal.sum(), (~literal).sum()) < _FEWEST_IN_A_CLASS:
        raise DataError(
            f"{name}: a classifier needs {_FEWEST_IN_A_CLASS} or more phrases rated on each side "
            "of the middle of the scale"
        )


def _train_unjoined(store: Store, draft: Draft, threads: int) -> None:
    """Puzyrev et al.'s second model: the same training, with no phrase joined."""
    from sumparts.embeddings.training import corpus_trainer

    if store.holds(f"{UNJOINED}.npy"):
        return
    assert store.corpus
    built = store.manifest["settings"]
    corpus = replace(store.corpus, workers=Workers(threads, scratch=draft.scratch))
    settings = VectorSettings(**built["vectors"])
    with corpus_trainer(
        corpus, corpus.word_counts(), pl.Series(dtype=pl.String), min_count=settings.min_count,
        seed=built["seed"],
    ) as trainer:  # fmt: skip
        draft.folder.write_vectors(UNJOINED, trainer.train(settings))


def _write_examples(learned: StoredLearner, ratings: pl.DataFrame) -> None:
    """Every rated phrase, once. As in the papers, one that lacks vectors stays, with zeros."""
    store = learned.store
    distinct = ratings.group_by(
        pl.Series("checksum", checksums(store.language.normalise(ratings["phrase"]))),
        maintain_order=True,
    ).agg(pl.col("phrase").first(), pl.col("rating").mean())
    query = look_up(store, distinct["phrase"])
    if unknown := query.parts.phrases["reason"].count():
        log.warning(f"{unknown:,} rated phrase(s) cannot be scored, and are learned from as zeros")
    targets = Targets.of(query, store)
    words = {role: targets.word_keys(role) for role in query.parts.roles}
    store.folder.write_table(EXAMPLES, distinct.select("rating", key=query.keys, **words))
    store.folder.write_array(EXAMPLE_FEATURES, learned.features(query, all_signals(store, query)))


def training_data(
    store: Store, ratings: pl.DataFrame, *, quiet: bool = False
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The signals and the ratings of the phrases that the model can score, as `fit_scorer` takes
    them: with defaults for the optional columns."""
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
    if not (quiet or usable.all()):
        log.warning(f"left out {(~usable).sum():,} rated phrase(s) that the model cannot score")
    return all_signals(store, query).filter(usable), table.filter(usable)
