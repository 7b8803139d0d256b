"""The bundled model against human ratings, out of fold, and what each kind of evidence adds."""

import logging
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import polars as pl
from measuring import data_folder, show

import sumparts
from sumparts.api.fit import training_data
from sumparts.evaluation.metrics import spearman
from sumparts.formats.phrases import read_phrases
from sumparts.formats.ratings import read_ratings
from sumparts.formats.streams import read_text
from sumparts.model.methods import score_query
from sumparts.model.queries import look_up, with_derived_signals
from sumparts.scoring.fitting import FEATURES, fit_scorer
from sumparts.signals.catalogue import KINDS

sys.path.append(str(Path(__file__).parents[1] / "recipes"))
from english_model import training_ratings

SETS = ["reddy", "reddy-plus-plus", "farahmand", "ladec", "chip"]
SHOWN = [
    "method",
    "target",
    "spearman",
    "low",
    "high",
    "n",
    "covered",
    "without_frequency",
    "interval_coverage",
]


def ablation(model: sumparts.Model, data: Path) -> list[dict[str, object]]:
    """Refit without one kind of evidence at a time; on the phrases that can be scored."""
    signals, ratings = training_data(model.store, training_ratings(data))
    rows = []
    for kind, names in {"nothing": (), **KINDS}.items():
        # The formula and the other derived features lose the evidence too.
        hidden = [*names, *(["uses"] if kind == "contexts" else [])]
        rest = with_derived_signals(
            model.store, signals.with_columns(pl.lit(None, pl.Float32).alias(n) for n in hidden)
        )
        scorer = fit_scorer(rest, ratings, {n: w for n, w in FEATURES.items() if n not in names})
        scored = ratings.with_columns(
            scorer.predict(rest, scorer.held_out_fits(ratings["key"]))["score"]
        )
        groups = scored.group_by("set", maintain_order=True)
        figures = {
            name: float(spearman(*g["score", "rating"].to_numpy().T)) for (name,), g in groups
        }
        rows.append({"without": kind, **figures})
    return rows


def own_text(model: sumparts.Model, data: Path) -> list[dict[str, object]]:
    """Models built on a million words, and on those with unlabelled sentences of the rated phrases.

    The bundled model has read the million words already, so they can only show harm.
    """
    files = ["reddy-plus-plus-sentences", "astitch-in-context", "nctti-in-context"]
    sentences = pl.concat(
        read_phrases(data / f"ratings/en-{f}.tsv").cells["sentence"] for f in files
    )
    general = "".join(read_text(data / "en/corpus/wikinews.txt.xz"))[:6_200_000]
    texts = {"1M words": general, "with new sentences": "\n\n".join([general, *sentences])}
    models, rows = {"bundled": model}, []
    with tempfile.TemporaryDirectory() as folder:
        for name, text in texts.items():
            Path(folder, "text.txt").write_text(text, encoding="utf-8")
            models[name] = sumparts.build(Path(folder, "text.txt"), Path(folder, name))
        for name, own in models.items():
            reports = {s: sumparts.evaluate(data / f"ratings/en-{s}.tsv", own) for s in SETS[:3]}
            rows.append(
                {"model": name, **{s: report["spearman"][0] for s, report in reports.items()}}
            )
    return rows


def as_if_unknown(model: sumparts.Model, data: Path) -> list[dict[str, object]]:
    """Reddy++ with everything stored about its phrases hidden, then with a few sentences each."""
    ratings = read_ratings(data / "ratings/en-reddy-plus-plus.tsv")
    examples = read_phrases(data / "ratings/en-reddy-plus-plus-sentences.tsv").cells
    table = ratings.join(examples, on="phrase", how="left", maintain_order="left")
    query = look_up(model.store, table["phrase"])
    hidden = replace(query, stored=query.stored.clear(len(table)))
    rows = []
    for name, sentences in {"words alone": None, "and sentences": table["sentence"]}.items():
        scores = score_query(model.store, hidden, "default", sentences, held_out=True)["score"]
        pairs = table.with_columns(scores).unique("phrase")["score", "rating"].to_numpy()
        rows.append(
            {"evidence": name, "phrases": len(pairs), "spearman": float(spearman(*pairs.T))}
        )
    return rows


if __name__ == "__main__":
    logging.disable()
    data, model = data_folder(), sumparts.load()
    for name in SETS:
        ratings = read_ratings(data / f"ratings/en-{name}.tsv")
        default, unsupervised = (
            sumparts.evaluate(ratings, model, m) for m in ("default", "unsupervised")
        )
        report = pl.concat(
            [default, unsupervised.filter(method="unsupervised")], how="diagonal_relaxed"
        )
        show(report.select(pl.lit(name).alias("set"), *SHOWN))
    show(as_if_unknown(model, data))
    show(own_text(model, data))
    show(ablation(model, data))
