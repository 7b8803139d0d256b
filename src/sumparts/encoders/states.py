"""A phrase read on its own by an encoder, as features for a learner."""

import math

import numpy as np
import polars as pl

from sumparts.arrays import Floats
from sumparts.encoders.transformer import Transformer
from sumparts.encoders.uses import parse_phrases
from sumparts.languages import Language

# By this depth each word has taken in the other, and the output task has not yet taken over.
_DEPTH = 0.75


class PhraseStates:
    def __init__(self, name: str, language: Language) -> None:
        self.transformer, self.language = Transformer(name), language
        self.layer = math.ceil(_DEPTH * self.transformer.layers)
        self.transformer.drop_layers_after(self.layer)

    def of(self, phrases: pl.Series) -> Floats:
        """The states of each phrase's modifier and head side by side; NaN if it has no parts."""
        parsed = parse_phrases(phrases, self.language)
        rows = [row for row, phrase in enumerate(parsed) if not phrase.reason]
        states = self.transformer.states([parsed[row].alone() for row in rows], self.layer)
        features = np.full((len(parsed), 2, states.shape[2]), np.nan, np.float32)
        features[rows] = states[:, :2]
        return features.reshape(len(parsed), 2 * states.shape[2])
