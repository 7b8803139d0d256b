"""Refit the weights by which `discover` ranks phrases that no dictionary lists.

    python recipes/novelty.py

It needs only the bundled English model.
"""

import polars as pl

import sumparts
from sumparts.discovery import novelty
from sumparts.scoring.logistic import fit_weights, write_weights
from sumparts.signals.catalogue import LISTED

FEWEST_USES = 8
IDIOMATIC = 0.5
# The log count above which a word is a function word.
COMMONNESS = 12

if __name__ == "__main__":
    model = sumparts.load("en")
    pairs = model.store.phrases.filter(
        pl.col("uses") >= FEWEST_USES, pl.col("key").str.count_matches(" ") == 1
    )
    scores = model.score_many(pairs.select(pl.coalesce("phrase", "key")).to_series())
    examples = (
        scores.drop_nulls("score")
        .unnest("signals")
        .filter(pl.col("capitalised") < 0.3, ~LISTED | (pl.col("score") < IDIOMATIC))
        .filter(pl.max_horizontal("commonness_head", "commonness_modifier") < COMMONNESS)
        .with_columns(listed=LISTED, band=(3 * pl.col("uses").log()).floor().clip(0, 18))
    )
    # Listed phrases were sampled more often, so the classes are balanced within each frequency.
    counts = pl.when("listed").then((1 / pl.col("listed").mean().over("band")).clip(0, 100))
    means = examples.filter(~pl.col("listed")).select(pl.col(novelty.SIGNALS).mean().round(4))
    centres = means.row(0, named=True)
    weights = fit_weights(
        novelty.centred(examples, centres),
        examples["listed"],
        examples.select(counts.otherwise(1)).to_series().to_numpy(),
    )
    write_weights(centres, novelty.CENTRES_FILE)
    write_weights(weights, novelty.WEIGHTS_FILE)
