"""Fit the probe that `score --encoder` uses for one encoder. Only English takes part.

    python recipes/encoder_probe.py DATA MODEL [ENCODER LAYER]

MODEL is a folder built on the English corpus, which supplies sentences. The probe learns from the
180 ratings of Reddy++, and at a tenth of their weight from the bundled model's scores for
dictionary phrases. The figures printed are cross-validated: no word of a test phrase occurs in a
training phrase. The bundled model has seen these ratings, so they are slightly optimistic.
"""

import sys
from dataclasses import asdict
from pathlib import Path

import numpy as np
import polars as pl
from scipy.sparse.csgraph import connected_components
from scipy.stats import spearmanr
from sklearn.linear_model import Ridge
from sklearn.model_selection import GroupKFold

import sumparts
from sumparts.encoders.encoder import DEFAULT_ENCODER
from sumparts.encoders.readout import PROBES, Geometry, Probe
from sumparts.encoders.transformer import Transformer
from sumparts.encoders.uses import locate, parse_phrases
from sumparts.formats.phrases import read_phrases
from sumparts.formats.ratings import read_ratings
from sumparts.languages import get_language

DEFAULT_LAYER = 9
TAUGHT_WEIGHT = 0.1
TAUGHT_IN_EACH_FIFTH = 400
PENALTY = 1.0
SCORES = ["score", "head_score", "modifier_score"]
ENGLISH = get_language("en")


def rated_phrases(data: Path) -> tuple[pl.DataFrame, pl.DataFrame]:
    ratings = read_ratings(data / "ratings/en-reddy-plus-plus.tsv")
    ratings.columns = ["phrase", *SCORES]
    sentences = read_phrases(data / "ratings/en-reddy-plus-plus-sentences.tsv").cells
    return ratings.with_columns(weight=1.0), sentences


def taught_phrases(model: Path, rated: pl.Series) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Common two-word dictionary phrases that look like noun phrases, spread over the scale."""
    bundled = sumparts.load("en")
    words, parts = bundled.store.space.table, pl.col("key").str.split(" ")
    nominal = words.filter(pl.col("verb_share") < 40, pl.col("count") < 150_000)
    nouns = nominal.filter(pl.col("adjective_share") < 30)
    listed = bundled.store.phrases.filter(
        pl.col("key").str.contains(r"^[a-z]{3,} [a-z]{3,}$"),
        ~pl.col("key").is_in(ENGLISH.normalise(rated).implode()),
        pl.max_horizontal("in_wordnet", "in_dictionary") > 0,
        pl.col("frequency") >= 8,
        pl.col("capitalised") < 30,
        parts.list.first().is_in(nominal["key"].implode()),
        parts.list.last().is_in(nouns["key"].implode()),
    )
    scores = bundled.score_many(listed.select(pl.coalesce("phrase", "key")).to_series())
    chosen = (
        scores.select("phrase", *SCORES)
        .drop_nulls()
        .sample(fraction=1, shuffle=True, seed=0)
        .filter(pl.int_range(pl.len()).over((pl.col("score") * 5).floor()) < TAUGHT_IN_EACH_FIFTH)
    )
    lines = sumparts.load(model).concordance(chosen["phrase"], limit=2, width=6)
    return chosen.with_columns(weight=TAUGHT_WEIGHT), lines.select("phrase", "sentence")


def fit(features: dict[str, np.ndarray], table: pl.DataFrame, names: list[str]) -> np.ndarray:
    ridge = Ridge(PENALTY).fit(
        np.vstack([features[name] for name in names]),
        np.concatenate([table[name] for name in names]),
        np.tile(table["weight"], len(names)),
    )
    return np.append(ridge.coef_, ridge.intercept_).astype(np.float32)


def out_of_fold(features: dict[str, np.ndarray], table: pl.DataFrame) -> dict[str, np.ndarray]:
    """Predictions for the rated phrases, which come first in the table."""
    words = [set(key.split()) for key in ENGLISH.normalise(table["phrase"])]
    rated = int((table["weight"] == 1).sum())
    shares_word = np.array([[bool(own & other) for other in words] for own in words[:rated]])
    groups = connected_components(shares_word[:, :rated])[1]
    predicted = {name: np.zeros(rated) for name in SCORES}
    for _, test in GroupKFold(10).split(groups, groups=groups):
        train = ~shares_word[test].any(axis=0)
        seen = {name: values[train] for name, values in features.items()}
        for names in (SCORES[:1], SCORES[1:]):
            weights = fit(seen, table.filter(train), names)
            for name in names:
                predicted[name][test] = features[name][test] @ weights[:-1] + weights[-1]
    return predicted


def main(data: str, model: str, name: str = DEFAULT_ENCODER, layer: int = DEFAULT_LAYER) -> None:
    rated, own = rated_phrases(Path(data))
    taught, found = taught_phrases(Path(model), rated["phrase"])
    table, layer = pl.concat([rated, taught]), int(layer)
    rows = pl.concat([own, found]).join(table.with_row_index(), on="phrase", maintain_order="left")
    phrases = parse_phrases(table["phrase"], ENGLISH)
    uses = list(locate([phrases[n] for n in rows["index"]], rows["sentence"], ENGLISH))
    owners = rows["index"].filter([use is not None for use in uses]).to_numpy()

    transformer = Transformer(name)
    transformer.drop_layers_after(layer)
    alone = transformer.states([phrase.alone() for phrase in phrases], layer)
    in_context = transformer.states(list(filter(None, uses)), layer)
    centre = in_context[:, :2].mean(axis=(0, 1))

    fits = []
    for states, rows_of in ((alone, np.arange(len(table))), (in_context, owners)):
        present, places, counts = np.unique(rows_of, return_inverse=True, return_counts=True)
        pooling = (places == np.arange(len(present))[:, None]) / counts[:, None].astype(np.float32)
        features = {n: pooling @ x for n, x in Geometry.of(states - centre).features().items()}
        known, predicted = table[present], out_of_fold(features, table[present])
        truth = known.filter(weight=1)
        figures = (f"{n} {spearmanr(predicted[n], truth[n])[0]:.3f}" for n in SCORES)
        print("alone:" if states is alone else "in context:", len(truth), "phrases,", *figures)
        margins = np.quantile(truth["score"].to_numpy() - predicted["score"], [0.1, 0.9])
        fits.append((fit(features, known, SCORES[:1]), fit(features, known, SCORES[1:]), margins))
    probe = Probe(layer, centre, *map(np.stack, zip(*fits, strict=True)))
    np.savez(PROBES / f"{transformer.fingerprint}.npz", encoder=name, **asdict(probe))


if __name__ == "__main__":
    if len(sys.argv) not in (3, 5):
        sys.exit(__doc__)
    main(*sys.argv[1:])
