"""A phrase read on its own by an encoder, as features for a learner."""

import math
from dataclasses import replace

import numpy as np
import polars as pl

from sumparts.arrays import Floats
from sumparts.encoders.transformer import Transformer
from sumparts.encoders.uses import Use, parse_phrases, single_word
from sumparts.indexing import intern
from sumparts.languages import Language
from sumparts.vectors import cosine

# By this depth each word has taken in the other, and the output task has not yet taken over.
_DEPTH = 0.75
# A Hearst pattern makes the encoder think of what kind of thing the phrase names.
_FRAMES = {"en": " and other "}


class EncoderFeatures:
    def __init__(self, name: str, language: Language) -> None:
        self.transformer, self.language = Transformer(name), language
        self.layer = math.ceil(_DEPTH * self.transformer.layers)
        self.transformer.drop_layers_after(self.layer)

    def of(self, phrases: pl.Series) -> Floats:
        """For each phrase: three cosines, the states of its modifier and its head, and how far
        each has moved from that word alone. NaN if it has no parts."""
        parsed = parse_phrases(phrases, self.language)
        rows = [row for row, phrase in enumerate(parsed) if not phrase.reason]
        inside = self._read([parsed[row].alone() for row in rows])[:, :2]
        parts = [part for row in rows for part in reversed(parsed[row].parts)]
        words, places = intern(pl.Series(parts, dtype=pl.String))
        single = self._read([single_word(word) for word in words])
        alone = single[places, 0].reshape(inside.shape)
        cosines = np.column_stack([cosine(inside, alone), cosine(inside[:, 0], inside[:, 1])])
        states = np.concatenate([inside, inside - alone], axis=1).reshape(-1, 4 * inside.shape[2])
        features = np.full((len(parsed), cosines.shape[1] + states.shape[1]), np.nan, np.float32)
        features[rows] = np.hstack([cosines, states])
        return features

    def _read(self, uses: list[Use]) -> Floats:
        frame, mask = _FRAMES.get(self.language.code), self.transformer.mask
        if frame and mask:
            uses = [replace(use, text=use.text + frame + mask) for use in uses]
        return self.transformer.states(uses, self.layer)
