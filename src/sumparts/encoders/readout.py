"""From the hidden states of one use to its literalness. A phrase's score is the mean of these."""

from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np

from sumparts.arrays import Floats
from sumparts.vectors import cosine, unit

PROBES = Path(__file__).with_name("probes")


@dataclass(frozen=True)
class Geometry:
    """Directions from the centre of an encoder's space, a row for each use."""

    modifier: Floats
    head: Floats
    context: Floats
    """Zero for a phrase that was read alone."""

    @classmethod
    def of(cls, centred_states: Floats) -> Geometry:
        modifier, head, context = unit(centred_states).transpose(1, 0, 2)
        return cls(modifier, head, np.nan_to_num(context))

    @property
    def phrase(self) -> Floats:
        return unit(self.modifier + self.head)

    @property
    def has_context(self) -> np.ndarray:
        return np.asarray(self.context.any(axis=1))

    def signals(self) -> dict[str, Floats]:
        """The words of a literal phrase resemble each other, and the words around them."""
        parts = {"": self.phrase, "_modifier": self.modifier, "_head": self.head}
        fits = {f"context{role}": cosine(part, self.context) for role, part in parts.items()}
        return {"cohesion": np.vecdot(self.modifier, self.head), **fits}

    def features(self) -> dict[str, Floats]:
        """The probe's inputs for each score. They leave out word order, which differs between
        languages. Head and modifier have the same layout, so that one fit serves both."""
        signals = self.signals()

        def described(role: str, *directions: Floats) -> Floats:
            fit = np.nan_to_num(signals[f"context{role}"])
            return np.column_stack([*directions, signals["cohesion"], fit])

        return {
            "score": described("", self.phrase),
            "head_score": described("_head", self.phrase, self.head - self.modifier),
            "modifier_score": described("_modifier", self.phrase, self.modifier - self.head),
        }


@dataclass(frozen=True)
class Probe:
    """Ridge regressions for one encoder, fitted on English by `recipes/encoder_probe.py`.

    Row 0 of each array is for a phrase read alone, and row 1 for a phrase in a sentence.
    """

    layer: int
    centre: Floats
    phrase_weights: Floats
    word_weights: Floats
    """The last weight is the intercept."""
    margins: Floats
    """From a score to the ends of its 80% interval."""

    @classmethod
    def find(cls, fingerprint: str) -> Probe | None:
        if not (file := PROBES / f"{fingerprint}.npz").exists():
            return None
        with np.load(file) as arrays:
            return cls(int(arrays["layer"]), *(arrays[field.name] for field in fields(cls)[1:]))

    def geometry(self, states: Floats) -> Geometry:
        return Geometry.of(states - self.centre)

    def scores(self, geometry: Geometry) -> dict[str, Floats]:
        rows, scores = geometry.has_context.astype(int), {}
        for name, features in geometry.features().items():
            weights = (self.phrase_weights if name == "score" else self.word_weights)[rows]
            scores[name] = np.vecdot(features, weights[:, :-1]) + weights[:, -1]
        low, high = scores["score"] + self.margins[rows].T
        return {**scores, "low": low, "high": high}


@dataclass(frozen=True)
class Formula:
    """The mean of two standardised signals. It uses no rating, and suits any encoder."""

    layer: int
    centre: Floats
    """For the modifier, the head and the context."""
    spread: Floats
    norms: dict[str, tuple[float, float]]

    @classmethod
    def measure(cls, layer: int, reference: Floats) -> Formula:
        """`reference` holds the states of fixed uses, so that no score depends on its batch."""
        words = np.vstack([reference[:, 0], reference[:, 1]])
        centre = np.stack([words.mean(axis=0), words.mean(axis=0), reference[:, 2].mean(axis=0)])
        # A few dimensions of a language model are far larger than all the others.
        spread = words.std(axis=0) + np.float32(1e-6)
        signals = Geometry.of((reference - centre) / spread).signals()
        norms = {name: (float(row.mean()), float(row.std()) or 1) for name, row in signals.items()}
        return cls(layer, centre, spread, norms)

    def geometry(self, states: Floats) -> Geometry:
        return Geometry.of((states - self.centre) / self.spread)

    def scores(self, geometry: Geometry) -> dict[str, Floats]:
        standard = {
            name: (values - self.norms[name][0]) / self.norms[name][1]
            for name, values in geometry.signals().items()
        }
        roles = {"score": "", "head_score": "_head", "modifier_score": "_modifier"}
        sums = {
            name: standard["cohesion"] + np.nan_to_num(standard[f"context{role}"])
            for name, role in roles.items()
        }
        return {name: 1 / (1 + np.exp(-total / 2)) for name, total in sums.items()}
