"""A model whose default scores come from a scikit-learn learner.

Nothing is pickled: the folder keeps the training examples, and the learner is fitted to them
again, with the same seed, when it is first needed.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from sumparts.arrays import Flags, Floats
from sumparts.model.paper import Targets
from sumparts.model.queries import Query
from sumparts.model.store import Store
from sumparts.scoring import learners
from sumparts.scoring.scorer import FOLDS, checksums, squash
from sumparts.signals.meaning import signs_or_zeros
from sumparts.signals.space import DIM
from sumparts.vectors import Vectors, blocks

if TYPE_CHECKING:
    from sumparts.encoders.features import EncoderFeatures

EXAMPLES, EXAMPLE_FEATURES, UNJOINED = "learner-examples", "learner-features", "unjoined"
# The weight and gamma of the kernel on each block of features of the learner "signals".
_SIGNAL_KERNEL = (1.0, 0.3)
_WORD_KERNEL = (0.4, 1.0)
_SKETCH_KERNEL = (0.3, 0.5)
_COSINE_KERNEL = (0.3, 0.3)
_STATE_KERNEL = (0.7, 0.5)
_ENCODER_COSINES = 3


@dataclass(frozen=True)
class Recipe:
    """The `learner` of a manifest."""

    name: str
    alpha: float
    seed: int
    signals: list[str]
    """The names of the features, for the learner "signals"."""
    encoder: str | None


@dataclass
class StoredLearner:
    """A recipe, with the examples in a model's folder that it is fitted to."""

    store: Store
    recipe: Recipe

    @cached_property
    def _spaces(self) -> dict[str, Vectors]:
        """Beside the word vectors, Puzyrev et al. use a second set, and Jana et al. the ball."""
        second = UNJOINED if self.recipe.name in learners.CLASSIFIERS else "ball"
        return {name: self.store.folder.read_vectors(name) for name in ("vectors", second)}

    @cached_property
    def _encoder_features(self) -> EncoderFeatures | None:
        if self.recipe.encoder is None:
            return None
        from sumparts.encoders.features import EncoderFeatures

        return EncoderFeatures(self.recipe.encoder, self.store.language)

    def features(self, query: Query, signals: pl.DataFrame) -> Floats:
        store, targets = self.store, Targets.of(query, self.store)
        if self.recipe.name == "signals":
            words = Vectors(targets.words, store.space.vectors)
            columns = [words.lookup(targets.word_keys(role)) for role in query.parts.roles]
            columns.append(signs_or_zeros(query.stored))
            if self._encoder_features:
                columns.append(
                    self._encoder_features.of(query.stored["phrase"].fill_null(query.keys))
                )
            scalars = signals.select(self.recipe.signals).cast(pl.Float32)
            return np.hstack([scalars.to_numpy(), *columns])
        spaces = self._spaces
        features = [targets.features(spaces["vectors"], spaces.get(UNJOINED))]
        if "ball" in spaces:
            features.append(targets.features(spaces["ball"]))
        return np.hstack(features, dtype=np.float32)

    def estimator(self) -> learners.Learner:
        """A new learner of this recipe, not yet fitted."""
        recipe = self.recipe
        if recipe.name == "signals":
            kernels = [(len(recipe.signals), *_SIGNAL_KERNEL)]
            kernels += [(DIM, *kernel) for kernel in (_WORD_KERNEL, _WORD_KERNEL, _SKETCH_KERNEL)]
            if recipe.encoder:
                kernels.append((_ENCODER_COSINES, *_COSINE_KERNEL))
                states = self.example_features.shape[1] - sum(kernel[0] for kernel in kernels)
                kernels += [(states // 2, *_STATE_KERNEL)] * 2
            return learners.BlockRidge(tuple(kernels))
        dims = {name: vectors.matrix.shape[1] for name, vectors in self._spaces.items()}
        return learners.paper_learner(
            recipe.name, dims["vectors"], dims.get("ball", 0), recipe.alpha, recipe.seed
        )

    @cached_property
    def examples(self) -> pl.DataFrame:
        """`key`, `head`, `modifier` and `rating`, for each row of `example_features`."""
        return self.store.folder.read_table(EXAMPLES)

    @cached_property
    def example_features(self) -> Floats:
        return self.store.folder.read_array(EXAMPLE_FEATURES)

    def _fit(self, rows: Flags) -> learners.Learner:
        ratings = self.examples["rating"].to_numpy()
        fitted: learners.Learner = self.estimator().fit(self.example_features[rows], ratings[rows])
        return fitted

    @cached_property
    def _fitted(self) -> learners.Learner:
        return self._fit(np.ones(len(self.examples), bool))

    def has_seen(self, keys: pl.Series) -> Flags:
        return np.isin(checksums(keys), checksums(self.examples["key"]))

    def scores(self, query: Query, signals: pl.DataFrame, *, held_out: bool) -> pl.DataFrame:
        """With `held_out`, a rated phrase is scored by a fit without its fold."""
        features, raw = self.features(query, signals), np.empty(len(query.keys))
        folds = np.where(held_out & self.has_seen(query.keys), checksums(query.keys) % FOLDS, -1)
        for fold in np.unique(folds):
            others = checksums(self.examples["key"]) % FOLDS != fold
            fitted = self._fitted if fold < 0 else self._fit(others)
            rows = np.flatnonzero(folds == fold)
            for part in blocks(len(rows)):
                raw[rows[part]] = fitted.predict(features[rows[part]])
        known = pl.Series(np.count_nonzero(~np.isnan(features), axis=1) > 0)
        return pl.select(
            score=pl.Series(raw if self.recipe.name in learners.CLASSIFIERS else squash(raw)),
            basis=pl.lit(self.recipe.name),
            reason=pl.when(~known).then(pl.lit("no vector for the phrase or its words")),
        )


@lru_cache(maxsize=2)
def stored_learner(store: Store) -> StoredLearner:
    """Cached, so that the learner is not fitted again for every query."""
    return StoredLearner(store, Recipe(**store.manifest["learner"]))
