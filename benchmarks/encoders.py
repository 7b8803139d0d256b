"""`score --encoder` against human ratings: python benchmarks/encoders.py DATA [en|fr [ENCODER...]]

A probe was fitted on the English ratings; `recipes/encoder_probe.py` cross-validates it there.
"""

import sys

import polars as pl
from measuring import data_folder, show, timed

import sumparts
from sumparts.evaluation.metrics import bootstrap_spearman, fill_gaps, interval, spearman
from sumparts.formats.phrases import read_phrases
from sumparts.formats.ratings import read_ratings

SETS = {"en": "en-reddy-plus-plus", "fr": "fr-ramisch"}


def agreement(scores: pl.DataFrame, ratings: pl.DataFrame) -> dict[str, object]:
    table = ratings.join(scores.unique("phrase"), on="phrase", how="left", maintain_order="left")
    own, truth = fill_gaps(table["score"].to_numpy()), table["rating"].to_numpy()
    low, high = interval(bootstrap_spearman(own, truth))
    return {
        "spearman": float(spearman(own, truth)),
        "low": low,
        "high": high,
        **{
            part: table.select(pl.corr(f"{part}_score", f"{part}_rating", method="spearman")).item()
            for part in ("head", "modifier")
        },
        "covered": table["score"].count(),
        "in_interval": table["rating"].is_between(table["low"], table["high"]).mean(),
        "mean_error": (table["score"] - table["rating"]).mean(),
    }


def main() -> None:
    folder, (lang, *names) = data_folder() / "ratings", sys.argv[2:] or ["fr"]
    ratings = read_ratings(folder / f"{SETS[lang]}.tsv")
    uses = read_phrases(folder / f"{SETS[lang]}-sentences.tsv").cells
    rows = []
    for name in names or ["default"]:
        encoder = sumparts.load_encoder(name, lang=lang)
        runs = [("unsupervised", uses["sentence"])]
        if encoder.probe and lang != "en":
            runs = [("default", uses["sentence"]), ("default", None), *runs, ("cosine", None)]
        for method, sentences in runs:
            seconds, scores = timed(
                lambda e=encoder, m=method, s=sentences: e.score_many(
                    uses["phrase"], m, sentences=s
                )
            )
            run = {"encoder": name.split("/")[-1], "method": method}
            run["sentences"] = sentences is not None
            rows.append(run | agreement(scores, ratings) | {"seconds": seconds})
    show(rows)


if __name__ == "__main__":
    main()
